"""The whole report, as data. Games under other rules, or of another study, are never pooled."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.study.report.figures import Gap, Results, across_people, gap_between, grouped, of_one_person
from chicken_agents.apps.study.report.sittings import ABANDONED, Sitting, sittings_in
from chicken_agents.apps.study.report.sources import Found
from chicken_agents.core.progress import progress_bar


@dataclass(frozen=True)
class Setting:
    study: str | None
    rules: str
    joined: int | None  # in a study: the people who joined,
    completed: int | None  # and those who played all their games
    exact: bool | None
    judge: str | None
    opponents: list[Results]
    gaps: list[Gap]
    people: list[Results]
    meetings: dict[str, list[Results]]  # by opponent, each person's results against it


@dataclass(frozen=True)
class Report:
    settings: list[Setting]
    sittings: list[Sitting]
    games: int
    without_people: int  # games that are left out

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def make_report(
    found: Found, shelf: ReviewCache | None, threads: int | None = None, show_progress: bool = False
) -> Report:
    """Without a shelf no move is judged, so there are no luck-adjusted results or losses."""
    sittings: list[Sitting] = []
    with progress_bar("Reviewing", len(found.records), show_progress) as update:
        for number, record in enumerate(found.records, 1):
            sittings += sittings_in(record, number, shelf.review(record, threads) if shelf else None)
            update(number)
    groups = grouped(sittings, lambda sitting: (sitting.study is None, sitting.study or "", sitting.rules))
    settings = [_setting(groups[key], found.joined) for key in sorted(groups)]
    return Report(settings, sittings, len(found.records), found.without_people)


def _by_person(sittings: Sequence[Sitting]) -> list[list[Sitting]]:
    in_order = sorted(sittings, key=lambda sitting: (sitting.participant or 0, sitting.identity))
    return list(grouped(in_order, lambda sitting: sitting.identity).values())


def _has_completed(own: Sequence[Sitting]) -> bool:
    return sum(sitting.status != ABANDONED for sitting in own) == own[0].planned


def _setting(sittings: Sequence[Sitting], joined: dict[str, int]) -> Setting:
    first, people = sittings[0], _by_person(sittings)
    against = dict(sorted(grouped(sittings, lambda sitting: sitting.opponent).items()))
    return Setting(
        study=first.study,
        rules=first.rules,
        joined=None if first.study is None else max(joined.get(first.study, 0), len(people)),
        completed=None if first.study is None else sum(map(_has_completed, people)),
        exact=first.exact,
        judge=first.judge,
        opponents=[across_people(name, games) for name, games in against.items()],
        gaps=[gap for pair in combinations(against, 2) if (gap := gap_between(sittings, *pair))],
        people=[of_one_person(own) for own in people],
        meetings={name: [of_one_person(own) for own in _by_person(games)] for name, games in against.items()},
    )
