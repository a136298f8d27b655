"""What the commands share: flags, JSON output, and how a mistake ends."""

import argparse
import difflib
import json
import math
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn, TypeVar

from chicken_agents.apps.cli.launch import INTERRUPTED, MISTAKE
from chicken_envs import GAMES, BadInput, Spec, game_spec
from chicken_envs.errors import MissingExtra, quoted
from chicken_envs.files import tidy_key
from chicken_envs.games import game_type
from chicken_envs.options import read_options
from chicken_envs.typed_numbers import read_number, read_whole

T = TypeVar("T")


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, and takes no abbreviations, which a new flag could break."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **{"allow_abbrev": False, **keywords})

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message[:1].upper()}{message[1:300]}. See {self.prog} --help.")

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        arguments, left_over = self.parse_known_intermixed_args(args, namespace)
        for word in left_over:
            if flag := re.match(r"--?[a-zA-Z][\w-]*", word):
                game = str(getattr(arguments, "game", "")).strip().lower()
                raise BadInput(f"Unknown flag {quoted(flag[0])}. {self._suggestion(flag[0], game)}")
        if left_over:
            self.error(f"unexpected {quoted(' '.join(left_over))}")
        return arguments

    def _suggestion(self, flag: str, game: str) -> str:
        """What to write instead, among the flags and rules that this command takes for this game."""
        games = [game] if game in GAMES else list(GAMES)
        groups = [group for group in self._action_groups if group.title in games or group.title not in GAMES]
        flags = [name for group in groups for action in group._group_actions for name in action.option_strings]
        cures = {tidy_key(name[2:]): f"Did you mean {name!r}?" for name in flags if name.startswith("--")}
        if "--rule" in flags:
            rules = (option.name for each in games for option in GAMES[each].OPTIONS)
            cures = {name: f"To set the rule {name}, write --rule {name}=VALUE." for name in rules} | cures
        typed = tidy_key(flag.lstrip("-"))[:80]
        shortened = (name for name in cures if name.startswith(typed) or typed == _initials(name))
        nearest = [*difflib.get_close_matches(typed, cures, n=1, cutoff=0.75), *shortened]
        return cures[nearest[0]] if nearest else f"See {self.prog} --help."


def _initials(name: str) -> str:
    return "".join(word[:1] for word in name.split("_"))


def whole(low: int = 0, high: int = 2**63 - 1) -> Callable[[str], int]:
    """An argument type: a whole number within bounds, which may be written 1,000 or 1_000 or 1e3."""

    def read(text: str) -> int:
        is_small = high == 2**63 - 1 and len(text) < 19 and "e" not in text.lower()  # so that limit is no news
        try:
            return read_whole("It", text, low, None if is_small else high)
        except BadInput as error:
            raise BadInput(str(error).replace(f" to {high},", f" to {high:,},", 1)) from None

    return _argument_type(read)


def number(low: float = -math.inf, high: float = math.inf) -> Callable[[str], float]:
    """An argument type: any number within bounds."""
    return _argument_type(lambda text: read_number("It", text, low, high))


def _argument_type(read: Callable[[str], T]) -> Callable[[str], T]:
    """argparse names the flag in an `ArgumentTypeError`, and throws the message of any other error away."""

    def parse(text: str) -> T:
        try:
            return read(text)
        except BadInput as error:
            raise argparse.ArgumentTypeError(str(error).removeprefix("It ").removesuffix(".")) from None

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


def print_result(result: Any, as_json: bool) -> None:
    """Prints what a command's function returned."""
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Keeps what agents print out of a command's result, even from compiled code or a process that they start."""
    sys.stdout.flush()
    stdout, ours = os.dup(1), sys.stdout
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        ours.flush()  # an agent may have kept it, or written to sys.__stdout__
        os.dup2(stdout, 1)
        os.close(stdout)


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
