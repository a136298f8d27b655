"""What a tournament found."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from chicken_agents.core import provenance
from chicken_agents.core.play_statistics import COUNTS
from chicken_agents.core.statistics.intervals import Interval
from chicken_agents.evaluation.matches.chunks import Fault
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.evaluation.matches.results import AgentResult, MatchResult, plain_data
from chicken_agents.evaluation.tournaments.ratings import Rating, has_open_gap, ratings
from chicken_agents.games import support
from chicken_envs import Spec

FORMAT, VERSION = "chicken-tournament", 1


@dataclass(frozen=True)
class Standing:
    """One agent's result in a tournament.

    Attributes:
        name: As it was given, with a number if it was given twice.
        version: What the agent calls itself.
        sha256: Of its weights, or of its factory's file.
        rating: On the Elo scale. None where no finished pair links it to the rest.
        interval: The rating's 95% interval.
        games: How many it played.
        habits: Its play statistics, by name.
    """

    name: str
    version: str
    sha256: str | None
    rating: float | None
    interval: Interval | None
    games: int
    habits: dict[str, float | None]


class Standings:
    """What `play_tournament` returns. Print it for the ratings and the cross-table.

    Attributes:
        agents: A `Standing` for each agent, in the order given.
        pairs: Each pair's match, by its two places in `agents`.
        faults: For each pair that was left out, how an agent failed.
        games: How many games count.
        truncated: How many of them reached the limit on turns. Ratings count those as draws.
        resumed: How many of them an earlier run had saved.
        unchecked: The names of the `module:factory` agents with saved games. Such an agent may have been retrained
            since, which nothing here would show.
        command: The command that repeats the tournament. None if an agent was given as an object.
    """

    def __init__(
        self,
        spec: Spec,
        entrants: Sequence[Entrant],
        seed: int,
        games_a_pair: int,
        pairs: dict[tuple[int, int], MatchResult],
        faults: dict[tuple[int, int], Fault],
        anchor: str | None,
        command: str | None,
        resumed: int,
        unchecked: Collection[str] = (),
    ) -> None:
        self.spec, self.seed, self.games_a_pair, self.pairs, self.faults = spec, seed, games_a_pair, pairs, faults
        self.command, self.resumed, self.unchecked = command, resumed, unchecked
        self.games = sum(result.games for result in pairs.values())
        self.truncated = sum(result.truncated for result in pairs.values())
        points = {pair: result.tally.points() for pair, result in pairs.items()}
        place = None if anchor is None else [entrant.name for entrant in entrants].index(anchor)
        place = place if any(place in pair for pair in pairs) else None  # an anchor that failed anchors nothing
        self.anchor, self.has_open_gap = None if place is None else anchor, has_open_gap(len(entrants), points)
        rated = ratings(len(entrants), points, place)
        self.agents = [self._standing(place, entrant, rated[place]) for place, entrant in enumerate(entrants)]

    def __str__(self) -> str:
        from chicken_agents.evaluation.tournaments.report import standings_text

        return standings_text(self)

    def _standing(self, place: int, entrant: Entrant, rating: Rating | None) -> Standing:
        counts = [result.tally.counts[pair.index(place)] for pair, result in self.pairs.items() if place in pair]
        elo, interval = (rating.elo, rating.interval) if rating else (None, None)
        habits = support(self.spec).play_statistics.figures(sum(counts, np.zeros(COUNTS)))
        return Standing(
            entrant.name, entrant.version, entrant.digest, elo, interval, len(counts) * self.games_a_pair, habits
        )

    @property
    def ranking(self) -> list[int]:
        """Places in `agents`, the best first and the unrated last."""
        return sorted(
            range(len(self.agents)), key=lambda at: (self.agents[at].rating is None, -(self.agents[at].rating or 0))
        )

    def match(self, one: int, other: int) -> MatchResult | None:
        """The match between the agents at two places; None if it was not finished."""
        return self.pairs.get((one, other)) or self.pairs.get((other, one))

    def against(self, one: int, other: int) -> AgentResult | None:
        """How one agent did against another; None if their match was not finished."""
        result = self.match(one, other)
        return result.agents[(one, other) not in self.pairs] if result else None

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `results.json` holds it. It is the same whether or not the tournament was resumed."""
        places, shared = range(len(self.agents)), ("format", "version", "game", "rules", "versions")
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.spec.game,
            "games": self.games,
            "games_a_pair": self.games_a_pair,
            "truncated": self.truncated,
            "anchor": self.anchor,
            "open_gap": self.has_open_gap,
            "agents": [plain_data(asdict(agent)) for agent in self.agents],
            "cross_table": [
                [cell.win_rate if (cell := self.against(one, other)) else None for other in places] for one in places
            ],
            "pairs": [
                {key: value for key, value in result.to_dict().items() if key not in shared}
                for result in self.pairs.values()
            ],
            "faults": [
                {
                    "pair": [self.agents[place].name for place in pair],
                    **{key: getattr(fault, key) for key in ("agent", "problem", "number", "position")},
                    "record": fault.record and json.loads(fault.record),
                }
                for pair, fault in self.faults.items()
            ],
            "rules": dict(self.spec.options),
            "seed": self.seed,
            "versions": provenance.versions(),
            "command": self.command,
        }
