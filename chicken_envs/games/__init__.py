"""The games. Each is a `Spec` (`spec.py`) and a set of compiled functions (`interface.py`)."""

from functools import lru_cache

from chicken_envs.games.chickenfoot.spec import Chickenfoot
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.spec import Spec, View
from chicken_envs.options import check_options, one_of

GAMES: dict[str, type[Spec]] = {kind.game: kind for kind in (Dice, Chickenfoot)}

__all__ = ["GAMES", "Spec", "View", "game_spec", "game_type"]


def game_type(game: object) -> type[Spec]:
    return GAMES[one_of("game", game, list(GAMES))]


def game_spec(game: str, /, **options: object) -> Spec:
    """A game under the given options. Equal options share their lookup tables."""
    kind = game_type(game)
    return _shared(kind.game, *check_options(kind.OPTIONS, options).items())


@lru_cache(maxsize=32)
def _shared(game: str, *options: tuple[str, object]) -> Spec:
    return GAMES[game](**dict(options))
