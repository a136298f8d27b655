"""The whole report, as data. Games under other rules, or of another study, are never pooled."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.names import is_unnamed
from chicken_agents.apps.study.report import figures
from chicken_agents.apps.study.report.figures import Gap, Results, across_people, gap_between, grouped, of_one_person
from chicken_agents.apps.study.report.sittings import ABANDONED, Sitting, game_ids, sittings_in
from chicken_agents.apps.study.report.sources import Found, Roster
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.reports.console import rules_text


@dataclass(frozen=True)
class Setting:
    """The results of one study, or of free play under one set of rules.

    Attributes:
        study: The study's title, or None for free play.
        rules: The game, and the rules that are not its defaults.
        joined: In a study, how many people joined.
        completed: How many of them played all their games.
        exact: Whether luck and loss are exact. None if no move was judged.
        judge: Where they come from.
        opponents: People's results against each opponent.
        gaps: The differences between each two opponents.
        people: Each person's results.
        meetings: By opponent, each person's results against it.
        unnamed: How many seats had a person who gave no name.
    """

    study: str | None
    rules: str
    joined: int | None
    completed: int | None
    exact: bool | None
    judge: str | None
    opponents: list[Results]
    gaps: list[Gap]
    people: list[Results]
    meetings: dict[str, list[Results]]
    unnamed: int = 0


@dataclass(frozen=True)
class Report:
    """What `report_games` returns.

    Attributes:
        settings: The figures of each study, and of free play under each set of rules.
        sittings: One row for each person in each game, as in the sheet.
        games: How many games had a person in them.
        without_people: How many were left out for having none.
    """

    settings: list[Setting]
    sittings: list[Sitting]
    games: int
    without_people: int

    def to_dict(self) -> dict[str, Any]:
        """Every figure and row, ready for JSON."""
        return asdict(self)

    def __str__(self) -> str:
        from chicken_agents.apps.study.report.formatting import report_text

        return report_text(self)


def make_report(
    found: Found, reviews: ReviewCache | None, threads: int | None = None, show_progress: bool = False
) -> Report:
    """Without `reviews` no move is judged, so there are no luck-adjusted results or losses."""
    sittings: list[Sitting] = []
    with progress_bar("Reviewing", len(found.records), show_progress) as update:
        for done, (record, game_id) in enumerate(zip(found.records, game_ids(found.records), strict=True), 1):
            sittings += sittings_in(record, game_id, reviews.review(record, threads) if reviews else None)
            update(done)
    rosters = {(key, rules_text(roster.study.spec)): roster for key, roster in found.rosters.items()}
    groups = grouped(sittings, lambda sitting: (sitting.study_id or "", sitting.rules))
    keys = sorted(groups.keys() | rosters.keys(), key=lambda key: (not key[0], key))
    settings = [_setting(key[1], groups.get(key, []), rosters.get(key)) for key in keys]
    return Report(settings, sittings, len(found.records), found.without_people)


def _by_person(sittings: Sequence[Sitting]) -> list[list[Sitting]]:
    in_order = sorted(sittings, key=lambda sitting: (sitting.participant or 0, sitting.identity))
    return list(grouped(in_order, lambda sitting: sitting.identity).values())


def _has_completed(own: Sequence[Sitting]) -> bool:
    return sum(sitting.status != ABANDONED for sitting in own) == own[0].planned


def _everyone(played: Sequence[Sequence[Sitting]], roster: Roster | None) -> list[Results]:
    """With those who joined and never played."""
    numbers = {own[0].participant for own in played}
    people = [(own[0].participant or 0, of_one_person(own)) for own in played]
    for number, name in enumerate(roster.names if roster else (), 1):
        people += [(number, figures.without_games(f"{number}. {name}"))] * (number not in numbers)
    return [results for _, results in sorted(people, key=lambda pair: pair[0])]


def _setting(rules: str, sittings: Sequence[Sitting], roster: Roster | None) -> Setting:
    first, played = next(iter(sittings), None), _by_person(sittings)
    study, people = roster.study.name if roster else sittings[-1].study, _everyone(played, roster)
    against = dict(sorted(grouped(sittings, lambda sitting: sitting.opponent).items()))
    return Setting(
        study=study,
        rules=rules,
        joined=None if study is None else len(people),
        completed=None if study is None else sum(map(_has_completed, played)),
        exact=first.exact if first else None,
        judge=first.judge if first else None,
        opponents=[across_people(name, games) for name, games in against.items()],
        gaps=[gap for pair in combinations(against, 2) if (gap := gap_between(sittings, *pair))],
        people=people,
        meetings={name: [of_one_person(own) for own in _by_person(games)] for name, games in against.items()},
        unnamed=sum(one.participant is None and is_unnamed(one.person) for one in sittings),
    )
