"""How an agent plays: what a match counts at each move, and the figures that are made of the counts."""

from dataclasses import dataclass

from chicken_envs.compiled import Array, Rules, State, by_default
from chicken_envs.games.kernels import play

COUNTS = 7  # of each seat in each game


@by_default
def play_counted(game: State, rules: Rules, action: int, counts: Array) -> None:
    """Makes a legal move, and adds to `counts`, which has a row for each seat. A game binds its own with `by_game`."""
    play(game, rules, action)


@dataclass(frozen=True)
class Ratio:
    """One count over another."""

    key: str
    label: str
    form: str  # for `format`
    count: int
    per: int
    rest_key: str = ""  # given, the ratio is of what `count` leaves of `per`, and that total has this key


@dataclass(frozen=True)
class PlayStatistics:
    totals: tuple[str, ...] = ()  # the key of each count
    ratios: tuple[Ratio, ...] = ()
    margin_form: str = "+.1f"  # for a lead in points

    def figures(self, counts: Array) -> dict[str, float | None]:
        """One agent's ratios, which are None where it never had the occasion, and then the totals behind them."""
        ratios: dict[str, float | None] = {}
        totals = dict(zip(self.totals, map(int, counts), strict=False))
        for ratio in self.ratios:
            count, per = int(counts[ratio.count]), int(counts[ratio.per])
            if ratio.rest_key:
                count = totals[ratio.rest_key] = per - count
            ratios[ratio.key] = count / per if per else None
        return ratios | totals

    def cells(self, figures: dict[str, float | None]) -> list[str]:
        """The ratios among `figures`, as a table shows them."""
        return ["-" if figures[each.key] is None else format(figures[each.key], each.form) for each in self.ratios]
