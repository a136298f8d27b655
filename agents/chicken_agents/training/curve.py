"""The learning curve: win rates against the baselines, and the score on the run's task, over choices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chicken_agents.core.reports import plots
from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.statistics.intervals import student_interval
from chicken_agents.training.folder import unless_open
from chicken_agents.training.log import Log
from chicken_agents.training.run import Run
from chicken_envs.compiled.jit import Array


def _line(log: Log, baseline: str, axis: str) -> Array:
    """Steps or choices, win rates, and the two ends of their intervals."""
    points = ((getattr(each, axis), score) for each in log.checkpoints if (score := each.scores.get(baseline)))
    return np.array([(steps, score.win_rate, score.low, score.high) for steps, score in points]).T


def mean_line(lines: Sequence[Array], bounds: tuple[float, float] = (0, 1)) -> Array:
    """The seeds' mean, with a 95% interval over seeds, as far as the shortest of them goes."""
    steps = min(lines, key=lambda line: line[0, -1])[0]
    rates = np.array([np.interp(steps, line[0], line[1]) for line in lines])
    ends = np.clip(np.array([student_interval(column) for column in rates.T], float), *bounds)
    return np.vstack([steps, rates.mean(axis=0), ends.T])


def _draw_score(axes: Any, run: Run, logs: Sequence[Log], axis: str) -> None:
    lines = [
        np.array([(getattr(each, axis), each.task.score, *each.task.interval) for each in log.checkpoints if each.task])
        for log in logs
    ]
    steps, scores, low, high = lines[0].T if len(lines) == 1 else mean_line([line.T for line in lines], (-1, 2))
    axes.plot(steps, scores, marker=".", color=plots.INK)
    axes.fill_between(steps, low, high, color=plots.INK, alpha=0.15, linewidth=0)
    for anchor in (0, 1):
        axes.axhline(anchor, color=plots.INK, linewidth=0.8, linestyle=":")
    axes.set(ylabel=f"score on {run.settings.task}")


def draw_curve(run: Run, logs: Sequence[Log]) -> None:
    """Writes curve.png, of one run or of the mean of several."""
    if not all(log.checkpoints for log in logs):
        return
    from matplotlib.ticker import EngFormatter, PercentFormatter

    figure, _ = plots.new_figure(2, size=(7.5, 6.5), sharex=True) if run.settings.task else plots.new_figure()
    top, axes = figure.axes[0], figure.axes[-1]
    axis = "steps" if any(log.choices is None for log in logs) else "choices"
    if run.settings.task:
        _draw_score(top, run, logs, axis)
    for baseline in logs[0].checkpoints[-1].scores:
        lines = [_line(log, baseline, axis) for log in logs]
        if all(len(line) for line in lines):
            steps, rates, low, high = lines[0] if len(lines) == 1 else mean_line(lines)
            (drawn,) = axes.plot(steps, rates, marker=".", label=baseline)
            axes.fill_between(steps, low, high, color=drawn.get_color(), alpha=0.18, linewidth=0)
    axes.axhline(1 / run.spec.players, color=plots.INK, linewidth=0.8, linestyle=":", label="a fair share")
    band = "95% intervals" if len(logs) == 1 else f"mean of {len(logs)} seeds, with 95% intervals"
    title = f"{run.settings.task or rules_text(run.spec)}: {run.settings.algo} against {run.settings.opponent}"
    top.set(title=plots.plain(title, 80))
    axes.set(xlabel=axis, ylabel=f"win rate ({band})", ylim=(0, 1.02))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper" if top is axes else "outside right lower", title="against", frameon=False)
    with unless_open(run.folder / "curve.png") as path:
        plots.save(figure, path)
