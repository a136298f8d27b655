"""A run's results in words and tables."""

import statistics
from collections.abc import Sequence

from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.reports.text import table
from chicken_agents.evaluation.matches.formatting import rate_text
from chicken_agents.training.folder import Run
from chicken_agents.training.history import History, Score


def _rate(score: Score) -> str:
    return rate_text(score.win_rate, (score.low, score.high))


def _label(baseline: str, score: Score) -> str:
    return f"{baseline} (luck-free)" if score.luck_free else baseline


def _heading(run: Run, trained: str) -> str:
    share = f"; a fair share is {1 / run.spec.players:.1%}" if run.spec.players > 2 else ""
    return f"{rules_text(run.spec)}: {trained}. The best weights, on games that training never saw{share}:"


def run_text(run: Run, history: History) -> str:
    rows = [[_label(name, score), _rate(score), f"{score.games:,}"] for name, score in history.final.items()]
    heading = _heading(run, f"{history.steps:,} steps in {history.seconds / 60:.1f} minutes")
    return f"{heading}\n\n{table(['against', 'win rate (95% interval)', 'games'], rows)}"


def seeds_text(group: Run, histories: Sequence[History]) -> str:
    rows = []
    for name, first in histories[0].final.items():
        if all(name in history.final for history in histories):
            scores = [history.final[name] for history in histories]
            rows += [
                ["" if place else _label(name, first), group.settings.seed + place, _rate(score), f"{score.games:,}"]
                for place, score in enumerate(scores)
            ]
            rows.append(["", "median", f"{statistics.median(score.win_rate for score in scores):.1%}", ""])
    columns = ["against", "seed", "win rate (95% interval)", "games"]
    return f"{_heading(group, f'{len(histories)} seeds')}\n\n{table(columns, rows, text=3)}"
