"""Who sits where: `human:Ann`, or an agent."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from chicken_agents.apps.names import HUMAN, checked_name, person_in
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.matches.entrants import is_registered
from chicken_envs import Agent, BadInput, Record, Spec, load_agent
from chicken_envs.errors import quoted


class Seat(NamedTuple):
    given: str  # as it was typed
    player: str  # as the record names it
    agent: Agent | None


def take_seats(spec: Spec, players: Sequence[Any]) -> list[Seat]:
    if len(players) != spec.players:
        raise BadInput(f"This game has {spec.players} seats, and {len(players)} players are named.")
    return [_take_seat(spec, number, player) for number, player in enumerate(players, 1)]


def _take_seat(spec: Spec, number: int, player: Any) -> Seat:
    given = os.fspath(player).strip() if isinstance(player, str | os.PathLike) else None
    if given and (person := person_in(given)) is not None:
        name = HUMAN + checked_name(f"Player {number}" if person == given else person)
        return Seat(name, name, None)
    agent = load_agent(player, spec)
    own_name = str(getattr(agent, "name", given or type(agent).__name__))
    return Seat(given or own_name, own_name if not given or is_registered(given) else given, agent)


def must_be_named(player: str) -> bool:
    """A file may name built-in agents only, so that resuming a game never runs code that the file chose."""
    return person_in(player) is None and not is_registered(player)


def seats_in(record: Record, opponent: Any) -> list[Any]:
    """The seats of a saved game, with any `opponent` in place of its agents."""
    saved = record.notes.get("seats")
    usable = isinstance(saved, list) and len(saved) == len(record.players) and all(isinstance(n, str) for n in saved)
    names = [*(saved if saved and usable else record.players)]
    if opponent:
        return [opponent if person_in(name) is None else name for name in names]
    for name in filter(must_be_named, names):
        raise BadInput(f"{quoted(name)} is not built in. To load it, name it again with --opponent or --seats.")
    return names


def _shown_name(player: str) -> str:
    """A built-in agent's version and settings, as in `search-v1:worlds=200`, are for the record alone."""
    bare = re.sub(r"(-v[0-9]+)?(:.*)?$", "", player, count=1)
    return printable(person_in(player) or (bare if is_registered(bare) else player))


def shown_names(players: Sequence[str]) -> list[str]:
    """Names for the screen, numbered where two are alike."""
    names = [_shown_name(player) for player in players]
    return [
        f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name for seat, name in enumerate(names)
    ]
