"""The one reader of numbers that people type: in flags, in rule, settings and study files, and in records."""

import math
import re
from decimal import Decimal
from numbers import Integral, Real

from chicken_envs.errors import BadInput, quoted

_SEPARATOR = "[, '\u2019\u00a0\u2009\u202f]"  # between thousands
_DIGITS = r"\d+(?:_\d+)*"
# Groups of three, or India's 1,00,000. No grouped number starts with 0, so 0,500 is not five hundred.
_GROUPED = rf"[1-9]\d{{0,2}}(?:{_SEPARATOR}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
_NUMBER = re.compile(rf"[-+]?(?:(?:{_GROUPED}|{_DIGITS})(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?\d{{1,4}})?")
_DECIMAL_COMMA = re.compile(r"[-+]?[\d. ]*,\d+(?:[eE][-+]?\d+)?")
_LONGEST = 200  # characters
_POINTED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+")  # 10.000 is ten, or in Germany ten thousand


class _Pointed(float):
    """A number that a file spelt like 10.000."""


def parse_float(text: str) -> float:
    """For JSON and TOML parsers, so that `read_whole` can still tell 10.000 from 10.0."""
    return _Pointed(text) if text.endswith(".000") else float(text)


def _tidy(text: str) -> str:
    return text.strip().strip("\"'").replace("\u2212", "-")


def _exact(value: object) -> Decimal | None:
    """The finite number that a value is or spells."""
    if isinstance(value, str):
        text = _tidy(value)
        return Decimal(re.sub(_SEPARATOR, "", text)) if len(text) <= _LONGEST and _NUMBER.fullmatch(text) else None
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    if isinstance(value, Integral):
        return Decimal(int(value))
    return Decimal(float(value)) if math.isfinite(value) else None


def _refusal(name: str, wanted: str, value: object) -> BadInput:
    cause = ""
    if isinstance(value, str) and _exact(value) is None and _DECIMAL_COMMA.fullmatch(_tidy(value)[:_LONGEST]):
        cause = " A comma only separates thousands, as in 1,500. A fraction takes a decimal point, as in 0.5."
    return BadInput(f"{name} must be {wanted}, not {quoted(value)}.{cause}")


def _whole_between(low: int, high: int | None) -> str:
    return f"a whole number of {low} or more" if high is None else f"a whole number from {low} to {high}"


def whole_number(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """Checks an argument that a program gave, which must be an integer within the bounds. Text is refused."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number and (high is None or number <= high):
            return number
    raise BadInput(f"{name} must be {_whole_between(low, high)}, not {quoted(value)}.")


def read_whole(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """The whole number that a person typed, within the bounds.

    >>> [read_whole("games", text) for text in ("1,000", "1 000", "1_000", "1e3", 1000.0)]
    [1000, 1000, 1000, 1000, 1000]
    """
    if isinstance(value, _Pointed):
        value = f"{value:.3f}"
    if isinstance(value, str) and _POINTED_THOUSANDS.fullmatch(text := _tidy(value)):
        raise BadInput(
            f"{name} must be a whole number, and the point in {quoted(text)} could be a decimal point. "
            f"If it separates thousands, write {text[:_LONGEST].replace('.', '')}."
        )
    number = _exact(value)
    if number is None or number != number.to_integral_value() or number < low or (high is not None and number > high):
        raise _refusal(name, _whole_between(low, high), value)
    return int(number)


def read_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """The finite number that a person typed, within the bounds.

    >>> [read_number("minutes", text) for text in ("0.5", "5e-1", "1,500.5")]
    [0.5, 0.5, 1500.5]
    """
    exact = _exact(value)
    number = math.nan if exact is None else float(exact)
    if not (math.isfinite(number) and low <= number <= high):
        bounds = f" from {low:g} to {high:g}" if high < math.inf else f" of {low:g} or more" if low > -math.inf else ""
        raise _refusal(name, f"a number{bounds}", value)
    return number
