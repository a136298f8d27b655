"""Who sits where: `human:Ann`, or an agent."""

from collections.abc import Sequence
from typing import NamedTuple

from chicken_agents.apps.names import HUMAN, checked_name, person_in
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.matches.entrants import is_registered
from chicken_envs import Agent, BadInput, Record, Spec, load_agent
from chicken_envs.errors import quoted


class Seat(NamedTuple):
    given: str  # as it was typed
    player: str  # as the record names it
    agent: Agent | None


def take_seats(spec: Spec, names: Sequence[str]) -> list[Seat]:
    if len(names) != spec.players:
        raise BadInput(f"This game has {spec.players} seats, and --seats names {len(names)}.")
    seats = []
    for number, given in enumerate(name.strip() for name in names):
        if (person := person_in(given)) is not None:
            player = HUMAN + checked_name(f"Player {number + 1}" if person == given else person)
            seats.append(Seat(player, player, None))
        else:
            agent = load_agent(given, spec)
            seats.append(Seat(given, str(getattr(agent, "name", given)) if is_registered(given) else given, agent))
    return seats


def seats_in(record: Record, opponent: str | None) -> list[str]:
    """The seats of a saved game. A file may name built-in agents only, so that resuming one never runs its code."""
    saved = record.notes.get("seats")
    usable = isinstance(saved, list) and len(saved) == len(record.players) and all(isinstance(n, str) for n in saved)
    names = [*(saved if saved and usable else record.players)]
    for place, name in enumerate(names):
        if person_in(name) is None:
            if not opponent and not is_registered(name):
                raise BadInput(f"{quoted(name)} is not built in. To load it, name it again with --opponent or --seats.")
            names[place] = opponent or name
    return names


def shown_names(players: Sequence[str]) -> list[str]:
    """Names for the screen, numbered where two are alike."""
    names = [printable(person_in(player) or player) for player in players]
    return [
        f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name for seat, name in enumerate(names)
    ]
