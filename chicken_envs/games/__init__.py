"""The registry of games. Each is a `Spec` (`spec.py`) and a set of compiled functions (`interface.py`)."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import gymnasium
import pettingzoo

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games.chickenfoot.spec import Chickenfoot
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.spec import Spec, View
from chicken_envs.options import one_of

GAMES: dict[str, type[Spec]] = {}
"""Each registered game's subclass of `Spec`, by the game's name."""
ARTISTS: dict[str, str] = {}  # by game: the `module:Class` that draws it, which is imported on first use

__all__ = ["GAMES", "Spec", "View", "game_spec", "game_type", "register_game"]


def register_game(kind: type[Spec], artist: str = "chicken_envs.drawing.artist:Artist") -> None:
    """Adds a game, which then works wherever `"dice"` does.

    It becomes `chicken/<game>-v0` in PettingZoo, and its title without spaces, then `-v0`, in Gymnasium. Call this when
    the game's package is imported, so that workers learn of it too.

    Args:
        kind: The game's subclass of `Spec`.
        artist: The `module:Class` of its subclass of `Artist`. The default lists what a view holds.
    """
    if not (isinstance(kind, type) and issubclass(kind, Spec)):
        raise BadInput(f"A game is registered by its subclass of Spec, not {quoted(kind)}.")
    game, is_new = kind.game, kind.game not in GAMES
    if not is_new and GAMES[game].__qualname__ != kind.__qualname__:  # a notebook may define the same class again
        raise BadInput(f"There is already a game named {game!r}. Give {kind.__name__} another name.")
    GAMES[game], ARTISTS[game] = kind, artist
    _shared.cache_clear()
    if is_new:
        pettingzoo.register("aec", f"chicken/{game}-v0", entry_point="chicken_envs:env", kwargs={"game": game})
        gymnasium.register(
            f"{kind.title.replace(' ', '')}-v0",
            entry_point="chicken_envs.envs.single:SingleSeatEnv",
            vector_entry_point="chicken_envs.envs.vector:SingleSeatVectorEnv",
            kwargs={"game": game},
            # The environment checks its own calls, and these two wrappers would hide action_masks and set_opponent.
            order_enforce=False,
            disable_env_checker=True,
        )


def game_type(game: object) -> type[Spec]:
    """The subclass of `Spec` for a game's name, or for a spec."""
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


register_game(Dice, "chicken_envs.drawing.dice:DiceArtist")
register_game(Chickenfoot, "chicken_envs.drawing.chickenfoot:ChickenfootArtist")
