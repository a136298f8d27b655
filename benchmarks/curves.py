"""Draws the shipped agents' learning curves: `python benchmarks/curves.py DICE_RUN CHICKENFOOT_RUN`."""

import argparse
import csv
from pathlib import Path

import numpy as np

from chicken_agents.core.reports import plots

PANELS = (
    ("Chicken Dice", "optimal", "wins against perfect play (%)"),
    ("Chickenfoot", "heuristic", "wins against heuristic (%)"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs=2, type=Path)
    parser.add_argument("--plot", type=Path, default=Path("learning.png"), metavar="FILE")
    arguments = parser.parse_args()
    figure, panels = plots.new_figure(1, 2, size=(8, 3.2))
    for run, axes, (title, rival, label) in zip(arguments.runs, panels, PANELS, strict=True):
        _, *trained = csv.DictReader((run / "metrics.csv").read_text().splitlines())
        steps = [int(row["steps"]) / 1e6 for row in trained]
        rates = 100 * np.array(
            [[float(row[f"{rival}_{part}"]) for row in trained] for part in ("win_rate", "low", "high")]
        )
        axes.plot(steps, rates[0], marker=".")
        axes.fill_between(steps, *rates[1:], alpha=0.18, linewidth=0)
        axes.set(title=title, xlabel="millions of moves of self-play", ylabel=label, xlim=(0, None))
    plots.save(figure, arguments.plot)


if __name__ == "__main__":
    main()
