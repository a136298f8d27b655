"""The games. Each is a `Spec` (`spec.py`) and a set of compiled functions (`interface.py`)."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from chicken_envs.errors import BadInput
from chicken_envs.games.chickenfoot.spec import Chickenfoot
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.spec import Spec, View
from chicken_envs.options import one_of

GAMES: dict[str, type[Spec]] = {kind.game: kind for kind in (Dice, Chickenfoot)}

__all__ = ["GAMES", "Spec", "View", "game_spec", "game_type"]


def game_type(game: object) -> type[Spec]:
    return type(game) if isinstance(game, Spec) else GAMES[one_of("game", game, list(GAMES))]


def game_spec(game: str | Spec, /, **options: object) -> Spec:
    """A game under the given options. Given a spec, `options` change that spec's.

    >>> game_spec("dice", target=2000).rules["target"]
    2000
    """
    if isinstance(game, Spec):
        return game_spec(game.game, **changed_options(game) | game.with_preset(options)) if options else game
    kind = game_type(game)
    return _shared(kind.game, *kind.checked(options).items())


def changed_options(spec: Spec) -> dict[str, Any]:
    """The fewest options that give `spec`: those that neither are defaults nor follow from the others."""
    given = dict(spec.options)
    for name in reversed(spec.options):
        others = {key: value for key, value in given.items() if key != name}
        with suppress(BadInput):
            if game_spec(spec.game, **others) == spec:
                given = others
    return given


@lru_cache(maxsize=32)
def _shared(game: str, *options: tuple[str, object]) -> Spec:
    return GAMES[game](**dict(options))
