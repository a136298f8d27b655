"""The errors that a user's mistake raises, and the wording they share."""

import difflib
import importlib.util
import os
import reprlib
import traceback
from collections.abc import Iterable

_NOT_THE_USERS = ("chicken_envs", "chicken_agents", "importlib")
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 80


class BadInput(ValueError):
    """A mistake in an argument, option or file. The message names the cause and the cure.

    Examples:
        >>> import chicken_envs
        >>> try:
        ...     chicken_envs.game_spec("dice", players=1)
        ... except chicken_envs.BadInput as error:
        ...     print(error)
        players must be a whole number from 2 to 8, not 1.
    """


class IllegalMove(BadInput):
    """A move that the position does not allow. No game has changed."""


class CannotWrite(BadInput, OSError):
    """A file could not be written, as on a full disk. The message names it, and says what is safe."""


class MissingExtra(ImportError):
    """An optional dependency is not installed. The message gives the line that installs it."""


def quoted(value: object) -> str:
    """A value as an error shows it: escaped, and cut short if it is long."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # an integer with too many digits to print
        return "a huge number"


def describe(error: BaseException) -> str:
    """What a user's code raised, in one line."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".removesuffix(": ")


def raised_at(error: BaseException) -> str:
    """Where that was, like ` (mine.py, line 8)`. Empty if it was in this library, or in importing."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS:
            return f" ({os.path.basename(frame.f_code.co_filename)}, line {line})"
    return ""


def unknown(kind: str, name: object, known: Iterable[str], also: Iterable[str] = ()) -> BadInput:
    """The error for a name that is not one of `known`, with the nearest of those or of `also` suggested."""
    names = list(known)
    near = [*names, *(other for other in also if other != name)]
    nearest = difflib.get_close_matches(name[:80].lower(), near, n=1, cutoff=0.5) if isinstance(name, str) else []
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return BadInput(f"Unknown {kind} {quoted(name)}.{hint} Allowed: {', '.join(names)}.")


def require(extra: str, *modules: str) -> None:
    """Raises MissingExtra unless all of `modules`, which `extra` installs, can be imported."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtra(
                f"This needs {module}, from the {extra!r} extra. "
                f'Install it with: pip install "chicken-envs[{extra}]" (in a checkout: pip install ".[{extra}]")'
            )
