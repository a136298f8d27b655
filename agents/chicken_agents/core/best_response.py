"""What a game's exact best response gives."""

from dataclasses import dataclass
from typing import NamedTuple

from chicken_envs import Agent
from chicken_envs.compiled import Array


@dataclass(frozen=True)
class Gain:
    """A position in which the response does better than the agent would have done in its place.

    Attributes:
        position: As the seat to move sees it.
        history: The round's events so far.
        chance: How often that seat meets the position when the agent plays itself.
        agent_move: The agent's move there; the likeliest, if it plays by chance.
        agent_wins: The chance to win with the agent's choice, if the response plays on from there.
        best_move: The response's move.
        best_wins: The chance to win with that.
    """

    position: str
    history: tuple[str, ...]
    chance: float
    agent_move: str
    agent_wins: float
    best_move: str
    best_wins: float

    @property
    def gain(self) -> float:
        """This position's part of the response's lead. Over all positions, these add up to its wins less one half."""
        return self.chance * (self.best_wins - self.agent_wins)


class BestResponse(NamedTuple):
    wins: Array  # the response's share of the wins with each of its starts that was solved; all are equally likely
    starts: int  # how many there are in all, such as the hands that it can be dealt
    agent: Agent
    gains: list[Gain]
