"""A tournament's standings for a terminal, a spreadsheet and a browser."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chicken_agents.core import provenance
from chicken_agents.core.reports import page, text
from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.reports.sheets import write_csv
from chicken_agents.evaluation.matches.formatting import rate_text
from chicken_agents.evaluation.tournaments import journal
from chicken_agents.evaluation.tournaments.plots import cross_table_plot, ratings_plot
from chicken_agents.evaluation.tournaments.standings import Standings
from chicken_agents.games import support
from chicken_envs import BadInput
from chicken_envs.files import write_whole

FILES = "results.json", "ratings.csv", "pairs.csv", "report.html", "faults.jsonl"
RESULTS, RATINGS, PAIRS, REPORT, FAULTS = FILES
WIDEST_CROSS_TABLE = 14  # agents, in a terminal
UNCHECKED = "saved games: --fresh if it has changed"

Rows = list[list[Any]]


def _summary(standings: Standings) -> str:
    return (
        f"{len(standings.agents)} agents, {standings.games:,} games, {standings.games_a_pair:,} for each pair; "
        f"{standings.truncated:,} truncated; seed {standings.seed}"
    )


def _ladder(standings: Standings) -> tuple[list[str], Rows]:
    rows = []
    for rank, place in enumerate(standings.ranking, 1):
        agent = standings.agents[place]
        rating = "unrated" if agent.rating is None else f"{round(agent.rating):+}"
        ends = " to ".join(f"{round(end):+}" for end in agent.interval or ())
        shown = ("0", "anchor") if agent.name == standings.anchor else (rating, ends)
        rows.append([rank, agent.name, *shown, f"{agent.games:,}", *_warning(standings, agent.name)])
    return ["", "agent", "rating", "95% interval", "games", *["warning"] * bool(standings.unchecked)], rows


def _warning(standings: Standings, name: str) -> list[str]:
    """An agent's cell in the column of warnings, if there is such a column."""
    return [UNCHECKED if name in standings.unchecked else ""] if standings.unchecked else []


def _cross_table(standings: Standings) -> tuple[list[str], Rows]:
    order, rows = standings.ranking, []
    for rank, one in enumerate(order, 1):
        cells = (standings.against(one, other) for other in order)
        rows.append([rank, standings.agents[one].name, *(f"{cell.win_rate:.1%}" if cell else "-" for cell in cells)])
    return ["", "wins against", *map(str, range(1, len(order) + 1))], rows


def _notes(standings: Standings) -> Iterator[str]:
    zero = f"{standings.anchor} at 0" if standings.anchor else "their mean at 0"
    yield f"Ratings are Bradley-Terry on the Elo scale, with {zero}. A lead of 100 means winning 64%."
    if standings.has_open_gap:
        yield "Some agents never beat those above them, so that gap may be any amount larger than shown."
    if standings.truncated:
        yield "Nobody wins a truncated game. Ratings count it as a draw."


def fault_lines(standings: Standings) -> Iterator[str]:
    """Each failing agent's first fault. The others are in the JSON."""
    pairs, line = Counter(fault.agent for fault in standings.faults.values()), 0
    for pair, fault in standings.faults.items():
        line += bool(fault.record)
        if count := pairs.pop(fault.agent, 0):
            shown = f" The game is line {line} of {FAULTS}." if fault.record else ""
            names = " against ".join(standings.agents[place].name for place in pair)
            more = f", with {count - 1} more of its pairs in which it failed" if count > 1 else ""
            yield f"{fault}{shown} {names} is left out{more}."


def standings_text(standings: Standings) -> str:
    """The ratings and the cross-table, for a terminal."""
    parts = [f"{rules_text(standings.spec)}: {_summary(standings)}", text.table(*_ladder(standings), text=2)]
    if len(standings.agents) <= WIDEST_CROSS_TABLE:
        parts.append(text.table(*_cross_table(standings), text=2))
    lines = [
        *_notes(standings),
        *fault_lines(standings),
        *[f"To repeat: {standings.command}"] * bool(standings.command),
    ]
    return "\n\n".join([*parts, "\n".join(map(text.printable, lines))])


def _pair_rows(standings: Standings) -> Iterator[list[str]]:
    order = standings.ranking
    for rank, one in enumerate(order, 1):
        for other in order[rank:]:
            if (cell := standings.against(one, other)) and (match := standings.match(one, other)):
                rate, lead = rate_text(cell.win_rate, cell.interval), f"{cell.margin:+,.1f}"
                yield [cell.name, standings.agents[other].name, rate, lead, f"{match.truncated:,}", str(match.seed)]


def standings_page(standings: Standings) -> str:
    """The report, as an HTML page that needs no other file."""
    spec, agents = standings.spec, [standings.agents[place] for place in standings.ranking]
    ratings = [page.table(*_ladder(standings), text=2), *map(page.note, _notes(standings))]
    cross = [page.table(*_cross_table(standings), text=2, cards=False)]
    if standings.pairs:
        ratings.append(page.plot(ratings_plot(standings), "Each agent's rating, with its 95% interval."))
        cross.append(page.plot(cross_table_plot(standings), "How often the row's agent beats the column's."))
    pairs = ["agent", "opponent", "win rate (95% interval)", "lead in points", "truncated", "seed"]
    statistics = support(spec).play_statistics
    figures = ([agent.name, *statistics.cells(agent.habits)] for agent in agents)
    return page.page(
        f"{rules_text(spec)}: tournament",
        f"{_summary(standings)}. Each game number is played from both seats with the same luck.",
        *[page.section("Faults", page.bullets(fault_lines(standings)))] * bool(standings.faults),
        page.section("Ratings", *ratings),
        page.section("Cross-table", *cross),
        page.section("Each pair", page.table(pairs, _pair_rows(standings), text=2)),
        page.section("How they play", page.table(["agent", *(ratio.label for ratio in statistics.ratios)], figures)),
        page.section(
            "To repeat it",
            page.code(standings.command or "The agents were given as objects, so there is no command."),
            page.table(["agent", "version", "SHA-256"], ([a.name, a.version, a.sha256] for a in agents), text=3),
            f"Rules: {_listed(spec.options, '=')}.",
            f"Versions: {_listed(provenance.versions(), ' ')}.",
        ),
    )


def _listed(values: dict[str, Any], between: str) -> str:
    return ", ".join(f"{name}{between}{str(value).lower()}" for name, value in values.items())


def _write_sheets(standings: Standings, folder: Path) -> None:
    origin = ["game", "rules", "versions", "seed", "command"]
    same = standings.spec.game, _listed(standings.spec.options, "="), _listed(provenance.versions(), " ")
    ladder, pairs = [], []
    for one in standings.ranking:
        agent = standings.agents[one]
        figures = agent.rating, *(agent.interval or (None, None)), agent.games
        last = standings.seed, standings.command, *_warning(standings, agent.name)
        ladder.append([agent.name, agent.version, *figures, *same, *last])
        for other in standings.ranking:
            if (cell := standings.against(one, other)) and (match := standings.match(one, other)):
                found = match.games, cell.win_rate, *cell.interval, cell.margin, match.truncated
                pairs.append([agent.name, standings.agents[other].name, *found, *same, match.seed, match.command])
    header = ["agent", "version", "rating", "low", "high", "games", *origin, *["warning"] * bool(standings.unchecked)]
    write_csv(folder / RATINGS, header, ladder)
    header = ["agent", "opponent", "games", "win_rate", "low", "high", "margin", "truncated", *origin]
    write_csv(folder / PAIRS, header, pairs)


def check_folder(folder: Path) -> None:
    """Refuses a folder in which `save_standings` would replace files that are not a tournament's."""
    if not (folder / journal.NAME).exists() and (taken := [name for name in FILES if (folder / name).exists()]):
        raise BadInput(f"{folder} holds no tournament, and its {taken[0]} would be replaced. Give another --out.")


def save_standings(standings: Standings, folder: Path) -> None:
    """Writes results.json, ratings.csv, pairs.csv and report.html, and the games in which agents failed."""
    write_whole(folder / RESULTS, json.dumps(standings.to_dict(), indent=2, allow_nan=False) + "\n")
    _write_sheets(standings, folder)
    if records := [fault.record for fault in standings.faults.values() if fault.record]:
        write_whole(folder / FAULTS, "\n".join([*records, ""]))
    else:
        (folder / FAULTS).unlink(missing_ok=True)
    write_whole(folder / REPORT, standings_page(standings))
