"""The tokens of a Chicken Dice history. Its codes are the actions, then three other events, then the throws."""

from collections.abc import Sequence

from chicken_envs.compiled import Array, Rules, State, inner, select
from chicken_envs.games.dice.notation import THROW_TEXTS
from chicken_envs.games.dice.state import BANK, BANKED, BONUS, BUST, FACES, KEPT, ROLLED, STEAL, STOLE
from chicken_envs.games.history import add_token

_OTHER_EVENTS = ("bonus", "bust", "shot")
_FIRST_THROW = len(_OTHER_EVENTS)


def token_texts(action_names: Sequence[str], dice: int) -> list[str]:
    throws = 3 * sum(len(faces) <= dice for faces in FACES)
    return [*action_names, *_OTHER_EVENTS, *(f"throw {text}" for text in THROW_TEXTS[:throws])]


@inner
def note_tokens(game: State, rules: Rules, history: Array, kind: int, seat: int, what: int) -> None:
    """A roll is just its throw. A steal is two tokens: the steal, then its throw."""
    if kind == STOLE:
        add_token(history, rules, STEAL, seat)
    code = rules.actions + select(kind == BONUS, 0, select(kind == BUST, 1, 2))
    code = select((kind == ROLLED) | (kind == STOLE), rules.actions + _FIRST_THROW + what, code)
    code = select(kind == KEPT, what, code)
    add_token(history, rules, select(kind == BANKED, BANK, code), seat)
