"""Means and their 95% intervals.

One person's games are alike, so between people the unit of evidence is the person, and not the game. Within one
person's results it is the game.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from chicken_agents.apps.study.report.sittings import ABANDONED, FINISHED, NO_WINNER, Sitting
from chicken_agents.core.statistics.intervals import Interval, bounded_interval, luck_free_interval, student_interval

K = TypeVar("K", bound=Hashable)
Units = Sequence[Sequence[Sitting]]  # taken to be independent of each other
Measure = Callable[[Sitting], float | None]


@dataclass(frozen=True)
class Figure:
    """A mean.

    Attributes:
        value: The mean itself.
        interval: Its 95% interval, or None where there is nothing to tell the spread from.
        units: How many people, or for one person how many games, it is the mean of.
    """

    value: float
    interval: Interval | None
    units: int


@dataclass(frozen=True)
class Results:
    """People's results against one opponent, or one person's results. A figure with no games behind it is None.

    Attributes:
        name: The opponent's, or the person's.
        people: How many began a game.
        people_with_result: How many of them the win rate is made from.
        games: Games begun. A game counts once for each person in it.
        finished: Games that somebody won.
        abandoned: Games that are unfinished.
        no_winner: Games that ran out of turns.
        hinted: Games in which the person took a hint.
        win_rate: The people's share of the wins in finished games.
        adjusted: The win rate without luck.
        loss_per_move: The chance to win that was given away at each unforced move.
        abandoned_as_losses: The win rate if abandoned games are losses.
        without_hints: The win rate with hinted games left out.
    """

    name: str
    people: int
    people_with_result: int
    games: int
    finished: int
    abandoned: int
    no_winner: int
    hinted: int
    win_rate: Figure | None
    adjusted: Figure | None
    loss_per_move: Figure | None
    abandoned_as_losses: Figure | None
    without_hints: Figure | None


@dataclass(frozen=True)
class Gap:
    """How much better the same people did against one opponent than against another.

    Attributes:
        against: The first opponent.
        than: The second.
        win_rate: The win rate against the first, less that against the second.
        adjusted: The same without luck, if the moves were judged.
    """

    against: str
    than: str
    win_rate: Figure
    adjusted: Figure | None


def grouped(sittings: Iterable[Sitting], key: Callable[[Sitting], K]) -> dict[K, list[Sitting]]:
    groups = defaultdict(list)
    for sitting in sittings:
        groups[key(sitting)].append(sitting)
    return dict(groups)


def circles(sittings: Sequence[Sitting]) -> list[list[Sitting]]:
    """The sittings of each person. People who have shared a table are one unit, since one's win is another's loss."""
    circle_of = {sitting.identity: frozenset([sitting.identity]) for sitting in sittings}
    for table in grouped(sittings, lambda sitting: sitting.game_id).values():
        circle = frozenset().union(*(circle_of[sitting.identity] for sitting in table))
        circle_of |= dict.fromkeys(circle, circle)
    return list(grouped(sittings, lambda sitting: circle_of[sitting.identity]).values())


def _mean(sittings: Iterable[Sitting], measure: Measure) -> float | None:
    values = [value for sitting in sittings if (value := measure(sitting)) is not None]
    return fmean(values) if values else None


def _figure(values: Iterable[float | None], interval: Callable[[list[float]], Interval | None]) -> Figure | None:
    known = [value for value in values if value is not None]
    return Figure(fmean(known), interval(known), len(known)) if known else None


def _rate_interval(rates: list[float]) -> Interval:
    return bounded_interval(rates, seats=1)  # a unit may be a single game


def _adjusted_interval(results: list[float]) -> Interval:
    """It stops at 0 and 1, between which the true rate lies, except on a side where the figure itself passes them."""
    mean, (low, high) = fmean(results), luck_free_interval(results)
    least, most = student_interval(results) or (mean, mean)
    return max(least, mean - 1) if mean < low else low, min(most, mean + 1) if mean > high else high


def _loss_per_move(units: Units, is_pooled: bool) -> Figure | None:
    """Pooled, every choice counts alike; otherwise every unit does."""
    totals = [(sum(one.loss or 0 for one in unit), sum(one.choices or 0 for one in unit)) for unit in units]
    if not (totals := [(loss, count) if is_pooled else (loss / count, 1) for loss, count in totals if count]):
        return None
    mean_loss, mean_count = map(fmean, zip(*totals, strict=True))
    ratio = mean_loss / mean_count
    # The delta method: a ratio of means varies as the mean of these does.
    interval = student_interval([ratio + (loss - ratio * count) / mean_count for loss, count in totals])
    if interval and ratio >= 0:  # estimated losses can add up to less
        interval = max(interval[0], 0.0), min(interval[1], max(ratio, 1.0))
    return Figure(ratio, interval, len(totals))


def _results(name: str, units: Units, is_pooled: bool) -> Results:
    def rate(measure: Measure) -> Figure | None:
        return _figure((_mean(unit, measure) for unit in units), _rate_interval)

    sittings = [sitting for unit in units for sitting in unit]
    statuses = [sitting.status for sitting in sittings]
    return Results(
        name=name,
        people=len({sitting.identity for sitting in sittings}),
        people_with_result=len({sitting.identity for sitting in sittings if sitting.result is not None}),
        games=len(sittings),
        finished=statuses.count(FINISHED),
        abandoned=statuses.count(ABANDONED),
        no_winner=statuses.count(NO_WINNER),
        hinted=sum(sitting.hints > 0 for sitting in sittings),
        win_rate=rate(lambda sitting: sitting.result),
        adjusted=_figure((_mean(unit, lambda sitting: sitting.adjusted) for unit in units), _adjusted_interval),
        loss_per_move=_loss_per_move(units, is_pooled),
        abandoned_as_losses=rate(lambda sitting: 0.0 if sitting.status == ABANDONED else sitting.result),
        without_hints=rate(lambda sitting: None if sitting.hints else sitting.result),
    )


def across_people(name: str, sittings: Sequence[Sitting]) -> Results:
    """Each person counts once, however many games they played."""
    return _results(name, circles(sittings), is_pooled=False)


def of_one_person(sittings: Sequence[Sitting]) -> Results:
    return _results(sittings[0].who, [[sitting] for sitting in sittings], is_pooled=True)


def without_games(name: str) -> Results:
    return _results(name, [], is_pooled=True)


def gap_between(sittings: Sequence[Sitting], one: str, other: str) -> Gap | None:
    """From the people who met both, so that their own strength cancels. None if there are fewer than two."""
    met = [grouped(circle, lambda sitting: sitting.opponent) for circle in circles(sittings)]

    def gaps(measure: Measure) -> list[float]:
        means = ((_mean(games.get(one, ()), measure), _mean(games.get(other, ()), measure)) for games in met)
        return [first - second for first, second in means if first is not None and second is not None]

    def within_bounds(values: list[float]) -> Interval:
        low, high = _rate_interval([(value + 1) / 2 for value in values])
        return 2 * low - 1, 2 * high - 1

    wins = _figure(gaps(lambda sitting: sitting.result), within_bounds)
    adjusted = _figure(gaps(lambda sitting: sitting.adjusted), student_interval)
    return Gap(one, other, wins, adjusted) if wins and wins.units > 1 else None
