"""evaluate.py: finds the command, and imports that one alone."""

import importlib
import os
import sys
from collections.abc import Sequence

from chicken_agents.apps.cli.common import MISTAKE, Parser, exit_status
from chicken_envs import __version__
from chicken_envs.options import one_of

COMMANDS = {
    "match": "play agents against each other, with seats rotated over the same luck",
    "tournament": "a round robin, with ratings",
    "benchmark": "an agent's scores on the named tasks",
    "exploit": "how often a rival who knows an agent's policy would beat it",
    "solve": "solve two-player Chicken Dice and chart perfect play, or solve a small round of Chickenfoot",
    "advise": "the value of every choice in a position at a real table",
    "grade": "how much an agent's moves give away, and where",
    "play": "play in the terminal",
    "serve": "a table in the browser",
    "review": "the coach's view of a recorded game",
    "report": "results of people's games",
}


def main(argv: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(list(sys.argv[1:] if argv is None else argv)))


def _run(words: list[str]) -> int | None:
    program = os.path.basename(sys.argv[0])
    if not words or words[0] in ("-h", "--help"):
        lines = (f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
        print(f"usage: {program} COMMAND [--help] ...\n", *lines, sep="\n", file=sys.stdout if words else sys.stderr)
        return 0 if words else MISTAKE
    if words[0] == "--version":
        print(f"chicken-envs {__version__}")
        return 0
    name = one_of("command", words[0], list(COMMANDS))
    command = importlib.import_module(f"chicken_agents.apps.cli.commands.{name}")
    parser = Parser(prog=f"{program} {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    return command.run(parser.parse_intermixed_args(words[1:]))
