"""Small sets, held as the bits of an integer."""

from chicken_envs.compiled.jit import inner


@inner
def has_bit(bits: int, place: int) -> bool:
    """Whether `place` is in the set."""
    return ((bits >> place) & 1) == 1
