"""Checks on the keywords that several environments take."""

from chicken_envs.options import Option, whole_number


def switch(name: str, value: object) -> bool:
    """A keyword that is on or off. A text such as `"false"` means what it says."""
    return bool(Option(name, False, "").parse(False if value is None else value))


def step_limit(name: str, value: object) -> int | None:
    """A limit as `gymnasium.make` and `pettingzoo.make` take it, where None and -1 mean that there is none."""
    return None if value is None or value == -1 else whole_number(name, value, 1)
