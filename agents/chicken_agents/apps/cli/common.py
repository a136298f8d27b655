"""What the commands share: flags, JSON output, and how a mistake ends."""

import argparse
import json
import os
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from chicken_envs import GAMES, BadInput, Spec, game_spec
from chicken_envs.errors import MissingExtra, quoted, unknown
from chicken_envs.files import tidy_key
from chicken_envs.games import game_type
from chicken_envs.options import read_options

MISTAKE, INTERRUPTED = 2, 130


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, and takes no abbreviations, which a new flag could break."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **{"allow_abbrev": False, **keywords})

    def error(self, message: str) -> NoReturn:
        if flag := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            rules = {option.name for kind in GAMES.values() for option in kind.OPTIONS}
            if (name := tidy_key(flag[1][2:])) in rules and "--rule" in self._option_string_actions:
                raise BadInput(f"Unknown flag {flag[1]!r}. It is a rule, so write --rule {name}=VALUE.")
            raise unknown("flag", flag[1], [name for name in self._option_string_actions if name.startswith("--")])
        raise BadInput(f"{message[:1].upper()}{message[1:300]}. See {self.prog} --help.")


def whole(low: int = 0, high: int = 2**63 - 1) -> Callable[[str], int]:
    """An argument type: a whole number within bounds, which may be written 1,000 or 1_000 or 1e3."""

    def parse(text: str) -> int:
        match = re.fullmatch(r"([0-9]{1,40})(?:e([0-9]{1,2}))?", text.strip().lower().replace(",", "").replace("_", ""))
        if not match or not low <= (number := int(match[1]) * 10 ** int(match[2] or 0)) <= high:
            allowed = f"of {low} or more" if high == 2**63 - 1 and len(text) < 19 else f"from {low} to {high:,}"
            raise argparse.ArgumentTypeError(f"needs a whole number {allowed}, not {quoted(text)}")
        return number

    return parse


def add_game(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    """Adds GAME, --rule and --rules, which `spec_from` reads."""
    parser.add_argument("game", metavar="GAME", nargs="?" if optional else None, help=" or ".join(GAMES))
    add_rules(parser)


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rule", action="append", default=[], metavar="KEY=VALUE", help="a rule option; repeatable")
    parser.add_argument("--rules", metavar="FILE.toml", help="rule options as top-level keys")


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return read_options(game_type(arguments.game).OPTIONS, arguments.rule, arguments.rules)


def spec_from(arguments: argparse.Namespace, **defaults: Any) -> Spec:
    """The game and rules that were asked for. `defaults` stand where no flag or file says otherwise."""
    return game_spec(arguments.game, **defaults | given_options(arguments))


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON")


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def exit_status(command: Callable[[], int | None]) -> int:
    """Runs a command. A user's mistake ends in status 2 and a line that names it."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            status = command() or 0
        sys.stdout.flush()
        return status
    except (BadInput, MissingExtra) as error:
        print(f"Error: {error}", file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    return MISTAKE
