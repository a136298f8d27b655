"""The tokens of a Chickenfoot history, which is one round. Its codes are the actions, the endings, the deals."""

from collections.abc import Sequence

from chicken_envs.compiled import Array, Rules, State, inner, select
from chicken_envs.games.chickenfoot.state import BLOCKED, DEALT, DRAW, DREW, PASS, PLAYED, WENT_OUT
from chicken_envs.games.history import add_token, drop_tokens

_ENDINGS = ("out", "blocked")
_FIRST_DEAL = len(_ENDINGS)


def history_length(players: int, tiles: int, hand_size: int) -> int:
    """The longest round: its deal and its end, every draw, and every play after a pass by each other seat."""
    return 2 + (tiles - players * hand_size) + tiles * players


def token_texts(action_names: Sequence[str], max_pip: int) -> list[str]:
    return [*action_names, *_ENDINGS, *(f"start the {pip}-{pip} round" for pip in range(max_pip + 1))]


@inner
def note_tokens(game: State, rules: Rules, history: Array, kind: int, seat: int, what: int) -> None:
    code = select(kind == PLAYED, what, select(kind == DREW, DRAW, PASS))
    if kind == DEALT:
        drop_tokens(history)
        code = rules.actions + _FIRST_DEAL + what
    elif kind in (WENT_OUT, BLOCKED):
        code = rules.actions + (kind == BLOCKED)
    add_token(history, rules, code, seat)
