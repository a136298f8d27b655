"""A match's result in words and tables."""

from collections.abc import Sequence

from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.reports.text import printable, table
from chicken_agents.core.statistics.intervals import Interval
from chicken_agents.evaluation.matches.results import MatchResult, Rate
from chicken_agents.evaluation.matches.sprt import BETTER, NOT_BETTER
from chicken_agents.games import support


def rate_text(rate: float, interval: Interval) -> str:
    form = ".1%" if interval[1] - interval[0] > 0.005 else ".2%"
    return f"{rate:{form}} ({interval[0]:{form}} to {interval[1]:{form}})"


def _rate(rate: Rate | None) -> str:
    return rate_text(rate.win_rate, rate.interval) if rate else ""


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with #2, #3 and so on after those that repeat."""
    given: list[str] = []
    for name in names:
        tries = (name if count == 1 else f"{name} #{count}" for count in range(1, len(names) + 2))
        given.append(next(label for label in tries if label not in given))
    return given


def _main_table(result: MatchResult, names: list[str]) -> str:
    form, free = support(result.spec).play_statistics.margin_form, bool(result.agents[0].adjusted)
    rows = []
    for name, agent in zip(names, result.agents, strict=True):
        ends = (
            f" ({' to '.join(format(end + 0.0, form) for end in agent.margin_interval)})"
            if agent.margin_interval
            else ""
        )
        wins = rate_text(agent.win_rate, agent.interval)
        rows.append([name, wins, *[_rate(agent.adjusted)] * free, f"{agent.margin + 0.0:{form}}{ends}"])
    return table(["", "win rate (95% interval)", *["luck-free win rate"] * free, "lead in points"], rows)


def _seat_table(result: MatchResult, names: list[str]) -> str:
    columns = [*(agent.by_seat for agent in result.agents), result.seats]
    brief = result.spec.players > 2  # the agents' intervals would not fit
    rows = [
        [f"seat {seat}", *(f"{rate.win_rate:.1%}" if brief else _rate(rate) for rate in rates[:-1]), _rate(rates[-1])]
        for seat, rates in enumerate(zip(*columns, strict=True))
    ]
    return table(["wins from", *names, "any agent"], rows)


def _verdict(result: MatchResult, names: list[str]) -> str:
    assert result.sprt
    test, settings = result.sprt, result.sprt.settings
    finding = {BETTER: "is better than", NOT_BETTER: f"is not {settings.elo1:g} Elo better than"}.get(test.verdict)
    words = f"{names[0]} {finding} {names[1]}" if finding else "undecided, so allow more --games"
    return (
        f"Sequential test of {settings.elo0:g} against {settings.elo1:g} Elo: {words}. "
        f"LLR {test.llr:.2f}, bounds {settings.bounds[0]:.2f} and {settings.bounds[1]:.2f}."
    )


def _notes(result: MatchResult, names: list[str]) -> list[str]:
    notes = [
        f"{name} is {agent.version}."
        for name, agent in zip(names, result.agents, strict=True)
        if agent.version != agent.name and ":" not in agent.name
    ]
    if result.truncated:
        limit = result.spec.options["max_turns"]
        notes.append(f"{result.truncated:,} games were truncated at {limit:,} turns. Nobody wins those.")
        notes += ["Luck cannot be taken out of games that do not end."] * result.luck
    if result.shared:
        notes.append(f"Wins that were shared: {result.shared:,}. Each winner gets its share.")
    if result.sprt:
        notes.append(_verdict(result, names))
        notes.append("The intervals do not allow for stopping early: quote them from a match of fixed length.")
    return notes + [f"To repeat: {result.command}"] * bool(result.command)


def match_text(result: MatchResult) -> str:
    spec, names = result.spec, numbered([agent.name for agent in result.agents])
    statistics = support(spec).play_statistics
    ratios = zip(statistics.ratios, *(statistics.cells(agent.habits) for agent in result.agents), strict=True)
    parts = (
        f"{rules_text(spec)}: {result.games:,} games, {result.groups:,} in each of {spec.players} seatings with the "
        f"same luck; {result.truncated:,} truncated; seed {result.seed}",
        _main_table(result, names),
        _seat_table(result, names),
        table(["how they play", *names], [[ratio.label, *cells] for ratio, *cells in ratios]) * bool(statistics.ratios),
        "\n".join(map(printable, _notes(result, names))),
    )
    return "\n\n".join(filter(None, parts)).rstrip()
