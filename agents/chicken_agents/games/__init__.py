"""The registry: a game's name leads to its `Support`, which is imported on first use.

Code outside a game's own folder never asks which game it has. It calls `support(spec)`.
"""

from functools import cache
from pkgutil import resolve_name

from chicken_agents.core.support import Support
from chicken_envs import Spec

_SUPPORTS: dict[str, str | type[Support]] = {
    "dice": "chicken_agents.games.dice.support:DiceSupport",
    "chickenfoot": "chicken_agents.games.chickenfoot.support:ChickenfootSupport",
}


def register_support(game: str, kind: str | type[Support]) -> None:
    """Gives a game its agents, judge and statistics. `kind` is a subclass of `Support`, or its `module:Class`."""
    _SUPPORTS[game] = kind
    _loaded.cache_clear()


def support(game: Spec | str) -> Support:
    """What is known about playing a game. One that registered nothing gets the defaults of `Support`."""
    return _loaded(game if isinstance(game, str) else game.game)


@cache
def _loaded(game: str) -> Support:
    kind = _SUPPORTS.get(game, Support)
    return (resolve_name(kind) if isinstance(kind, str) else kind)()
