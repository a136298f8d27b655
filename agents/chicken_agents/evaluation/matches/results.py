"""What a match found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from chicken_agents.core import provenance
from chicken_agents.core.statistics.intervals import (
    Interval,
    Moments,
    bounded_interval,
    luck_free_interval,
    student_interval,
)
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.evaluation.matches.sprt import SprtRun
from chicken_agents.evaluation.matches.tally import CHANCE, WIN, Tally
from chicken_agents.games import support
from chicken_envs import Spec

FORMAT, VERSION = "chicken-match", 1


@dataclass(frozen=True)
class Rate:
    """A share of the wins.

    Attributes:
        win_rate: From 0 to 1.
        interval: Its 95% interval.
    """

    win_rate: float
    interval: Interval

    @classmethod
    def of(cls, results: Moments) -> "Rate":
        """The rate of groups of games whose results have these moments."""
        return cls(results.mean, bounded_interval(results))


@dataclass(frozen=True)
class AgentResult:
    """How one agent did in a match. Intervals are 95% ones.

    Attributes:
        name: The agent as it was given.
        version: What it calls itself.
        sha256: The digest of its weights, or of its factory's file.
        win_rate: A shared win counts as its share, and a truncated game as no win.
        interval: The interval of `win_rate`.
        adjusted: The win rate with the luck taken out, where the game is solved.
        mean_score: Its mean final score.
        margin: Its lead over its rivals' mean score. In Chickenfoot, fewer points lead.
        margin_interval: The interval of `margin`, or `None` until two groups of games have shown one.
        by_seat: Its win rate from each seat.
        habits: Its play statistics, such as how often it busts.
    """

    name: str
    version: str
    sha256: str | None
    win_rate: float
    interval: Interval
    adjusted: Rate | None
    mean_score: float
    margin: float
    margin_interval: Interval | None
    by_seat: tuple[Rate, ...]
    habits: dict[str, float | None]


def plain_data(value: Any) -> Any:
    """As JSON would give it back."""
    if isinstance(value, dict):
        return {key: plain_data(part) for key, part in value.items()}
    return [plain_data(part) for part in value] if isinstance(value, list | tuple) else value


class MatchResult:
    """What a match found. `print` shows it as the `match` command does.

    Attributes:
        spec: The game and its rules.
        seed: The seed that picked the luck.
        agents: Each agent's figures, in the order given.
        seats: The win rate from each seat, whoever sat there.
        games: How many games were played.
        groups: How many sets of throws or deals those had. Each is played in every rotation of the seats.
        games_asked: More than `games` if a sequential test stopped the match early.
        truncated: How many games were stopped at `max_turns`.
        shared: How many wins were shared.
        luck: Whether luck-free win rates were asked for.
        sprt: The sequential test, if there was one.
        tally: The sums from which all these figures come.
    """

    def __init__(
        self,
        spec: Spec,
        entrants: Sequence[Entrant],
        seed: int,
        tally: Tally,
        luck: bool,
        sprt: SprtRun | None = None,
        games_asked: int | None = None,
    ) -> None:
        self.spec, self.seed, self.tally, self.luck, self.sprt = spec, seed, tally, luck, sprt
        self.groups, self.games = tally.groups, tally.groups * spec.players
        self.truncated, self.shared = tally.truncated, tally.shared
        self.agents = [self._agent(place, entrant) for place, entrant in enumerate(entrants)]
        self.seats = [Rate.of(tally.moments(sums, WIN * spec.players)) for sums in tally.seats]
        self.games_asked = games_asked or self.games
        self._sources = [entrant.source for entrant in entrants]

    def _agent(self, place: int, entrant: Entrant) -> AgentResult:
        spec, tally, players = self.spec, self.tally, self.spec.players
        wins, adjusted = tally.moments(tally.wins[place], WIN * players), None
        if self.luck and not tally.truncated:  # the table's chances are those of games that are played out
            free = tally.moments(tally.luck_free[place], CHANCE * players, 0.5)  # the two seats' starts add up to 1
            adjusted = Rate(min(max(free.mean, 0.0), 1.0), luck_free_interval(free))
        margins = tally.moments(tally.margins[place], int(np.sign(spec.per_point("points"))) * players * (players - 1))
        return AgentResult(
            entrant.name,
            entrant.version,
            entrant.digest,
            wins.mean,
            bounded_interval(wins, seats=players),
            adjusted,
            float(tally.scores[place]) / self.games,
            margins.mean,
            student_interval(margins, telling=int(tally.uneven[place])),
            tuple(Rate.of(tally.moments(sums, WIN)) for sums in tally.seat_wins[place]),
            support(spec).play_statistics.figures(tally.counts[place]),
        )

    @property
    def command(self) -> str | None:
        """The command that repeats this match; None if an agent was given as an object."""
        flags: list[object] = ["--games", self.games_asked, "--seed", self.seed, *["--luck-free", "yes"] * self.luck]
        if self.sprt:
            flags += ["--sprt", *(f"--{name}={value!r}" for name, value in asdict(self.sprt.settings).items())]
        return provenance.command("match", self.spec, self._sources, *flags) if all(self._sources) else None

    def to_dict(self) -> dict[str, Any]:
        """What `match --json` prints."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.spec.game,
            "games": self.games,
            "groups": self.groups,
            "truncated": self.truncated,
            "shared_wins": self.shared,
            "agents": [plain_data(asdict(agent)) for agent in self.agents],
            "seats": [plain_data(asdict(seat)) for seat in self.seats],
            **({"sprt": self.sprt.to_dict()} if self.sprt else {}),
            "rules": dict(self.spec.options),
            "seed": self.seed,
            "versions": provenance.versions(),
            "command": self.command,
        }

    def __str__(self) -> str:
        from chicken_agents.evaluation.matches.formatting import match_text  # which imports this module

        return match_text(self)

    def __repr__(self) -> str:
        rates = (
            f"{each.name} {each.win_rate:.1%} ({each.interval[0]:.1%} to {each.interval[1]:.1%})"
            for each in self.agents
        )
        return f"<{self.games:,} games of {self.spec.title}: {', '.join(rates)}>"
