"""How people are named in records: `human:Ann`."""

import re
import unicodedata

from chicken_envs import BadInput
from chicken_envs.errors import quoted

HUMAN = "human:"
LONGEST_NAME = 40
_TURNS_TEXT_ROUND = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def checked_name(text: str) -> str:
    """A name as it is stored. Any printable text will do."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}.")
    if any(unicodedata.category(mark) in ("Cc", "Cs") or mark in _TURNS_TEXT_ROUND for mark in name):
        raise BadInput(f"The name {quoted(name)} has a control character in it. Leave that out.")
    return name


def is_unnamed(person: str) -> bool:
    """Whether this is what the lobby or the terminal calls someone who gave no name."""
    return bool(re.fullmatch(r"(?:player \d|human)?", person, re.IGNORECASE))


def person_in(player: str) -> str | None:
    """The name of the person in a record's seat, or None for an agent."""
    if player.lower() == HUMAN[:-1]:
        return player
    return player[len(HUMAN) :].strip() if player.lower().startswith(HUMAN) else None
