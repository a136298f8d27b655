"""A run's results in words and tables."""

import statistics
from collections.abc import Sequence

from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.reports.text import table
from chicken_agents.evaluation.matches.formatting import rate_text
from chicken_agents.evaluation.tasks import score_text
from chicken_agents.training.log import Log, Score
from chicken_agents.training.run import Run, log_of
from chicken_agents.training.settings import OPPONENT


def win_rates_note(log: Log) -> str:
    """The latest checkpoint's win rates, for a progress bar."""
    if not log.checkpoints:
        return ""
    latest = log.checkpoints[-1]
    rates = " ".join(f"{name} {score.win_rate:.0%}" for name, score in latest.scores.items())
    return f"score {latest.task.score:.2f} {rates}" if latest.task else rates


def results_text(run: Run) -> str:
    logs = [log_of(each) for each in run.runs]
    text = _seeds_text(run, logs) if run.seeds > 1 else _run_text(run, logs[0])
    scores = [
        f"Score on {run.settings.task}{f', seed {each.settings.seed}' * (run.seeds > 1)}: {score_text(log.final_task)}"
        for each, log in zip(run.runs, logs, strict=True)
        if log.final_task
    ]
    return "\n".join([text, "", *scores]) if scores else text


def _rate(score: Score) -> str:
    return rate_text(score.win_rate, (score.low, score.high))


def _label(run: Run, rival: str, score: Score) -> str:
    if rival == OPPONENT:
        return f"{run.settings.opponent} (its opponent)"
    return f"{rival} (luck-free)" if score.luck_free else rival


def _heading(run: Run, trained: str) -> str:
    share = f"; a fair share is {1 / run.spec.players:.1%}" if run.spec.players > 2 else ""
    return f"{rules_text(run.spec)}: {trained}. The best weights, on games that training never saw{share}:"


def _run_text(run: Run, log: Log) -> str:
    rows = [[_label(run, name, score), _rate(score), f"{score.games:,}"] for name, score in log.final.items()]
    heading = _heading(run, f"{log.steps:,} steps in {log.seconds / 60:.1f} minutes")
    return f"{heading}\n\n{table(['against', 'win rate (95% interval)', 'games'], rows)}"


def _seeds_text(group: Run, logs: Sequence[Log]) -> str:
    rows = []
    for name, first in logs[0].final.items():
        if all(name in log.final for log in logs):
            scores = [log.final[name] for log in logs]
            rows += [
                [
                    "" if place else _label(group, name, first),
                    group.settings.seed + place,
                    _rate(score),
                    f"{score.games:,}",
                ]
                for place, score in enumerate(scores)
            ]
            rows.append(["", "median", f"{statistics.median(score.win_rate for score in scores):.1%}", ""])
    columns = ["against", "seed", "win rate (95% interval)", "games"]
    return f"{_heading(group, f'{len(logs)} seeds')}\n\n{table(columns, rows, text=3)}"
