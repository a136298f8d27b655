"""The sums that a match keeps in place of its games, so that its memory does not grow.

They are whole numbers, so that how a match is cut into chunks changes nothing. They are held as floats, which cannot
overflow.
"""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.play_statistics import COUNTS
from chicken_agents.core.statistics.intervals import Moments
from chicken_agents.evaluation.matches.loop import Played
from chicken_envs.compiled import Array

WIN = 840  # parts in a win: any number of seats up to eight can share it evenly
CHANCE = 1 << 20  # parts in a chance to win


def _by_agent(by_seat: Array) -> Array:
    """[game, seat, ...] as [group, agent, seat, ...]."""
    players = by_seat.shape[1]
    agents, seats = np.indices((players, players))
    return by_seat.reshape(-1, players, *by_seat.shape[1:])[:, (agents - seats) % players, seats]


def _shares(played: Played) -> Array:
    won = played.winners[:, None].astype(np.int64) >> np.arange(played.scores.shape[1]) & 1
    return _by_agent(won * (WIN // np.maximum(won.sum(1, keepdims=True), 1)))


def first_agents_points(played: Played) -> Array:
    """By group, from 0 to 1: how the first of two agents did, with a game that has no winner counted as a draw."""
    wins = _shares(played).sum(2)
    return 0.5 + (wins[:, 0] - wins[:, 1]) / (4 * WIN)


class Groups(NamedTuple):
    """What each group of games gave each agent, as whole numbers: [group, agent, ...]."""

    seat_wins: Array  # by seat, in parts of a win
    scores: Array
    margins: Array  # its score less each rival's
    luck_free: Array  # what its rivals gave away, less what it did, in parts of a chance

    @classmethod
    def of(cls, played: Played) -> "Groups":
        scores = _by_agent(played.scores).sum(2, dtype=np.int64)
        given_away = np.rint(_by_agent(played.given_away).sum(2) * CHANCE)
        margins = scores.shape[1] * scores - scores.sum(1, keepdims=True)
        return cls(_shares(played), scores, margins, given_away.sum(1, keepdims=True) - 2 * given_away)


def _sums(by_group: Array) -> Array:
    values = by_group.astype(np.float64)
    return np.stack([values.sum(0), (values * values).sum(0)], axis=-1)


@dataclass(frozen=True)
class Tally:
    """Arrays whose last axis is 2 hold a sum over groups, and the sum of the squares."""

    groups: int
    truncated: int  # games
    shared: int  # games with several winners
    wins: Array  # [agent]
    seat_wins: Array  # [agent, seat]
    seats: Array  # [seat]: its wins, whoever sat there
    lead: Array  # the first agent's wins less the second's
    margins: Array  # [agent]
    luck_free: Array  # [agent]
    uneven: Array  # [agent]: groups in which its margin was not zero
    scores: Array  # [agent], a plain sum
    counts: Array  # [agent, count], plain sums

    @classmethod
    def of(cls, played: Played) -> "Tally":
        players, (shares, scores, margins, luck_free) = played.scores.shape[1], Groups.of(played)
        wins = shares.sum(2)
        counts = played.counts.reshape(-1, players, players, COUNTS).sum(0, dtype=np.float64)
        return cls(
            groups=len(shares),
            truncated=int(played.truncated.sum()),
            shared=int(np.count_nonzero(played.winners & played.winners - 1)),
            wins=_sums(wins),
            seat_wins=_sums(shares),
            seats=_sums(shares.sum(1)),
            lead=_sums(wins[:, 0] - wins[:, 1]),
            margins=_sums(margins),
            luck_free=_sums(luck_free),
            uneven=np.count_nonzero(margins, axis=0).astype(np.float64),
            scores=scores.sum(0, dtype=np.float64),
            counts=_by_agent(counts)[0].sum(1),
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    def moments(self, sums: Array, unit: float, base: float = 0.0) -> Moments:
        """The groups' results, where a result is `base` plus its sum over `unit`."""
        total, squares = map(int, sums)
        spread = max(0, squares * self.groups - total * total) / self.groups / unit**2
        return Moments(self.groups, base + total / (self.groups * unit), spread)

    def points(self) -> Moments:
        """As `first_agents_points`."""
        return self.moments(self.lead, 4 * WIN, 0.5)

    def to_dict(self) -> dict[str, Any]:
        return {part.name: np.asarray(getattr(self, part.name)).tolist() for part in fields(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any], players: int) -> "Tally":
        """Raises KeyError, TypeError or ValueError for what `to_dict` would not have made."""
        parts: dict[str, Any] = {}
        for name, like in cls.of(Played.blank(players, players)).to_dict().items():
            part = np.array(data[name], np.float64).reshape(np.shape(like))
            if not np.isfinite(part).all():
                raise ValueError(name)
            parts[name] = part if part.ndim else int(part)
        return cls(**parts)
