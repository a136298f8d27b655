"""A tournament's pictures."""

from typing import Any

import numpy as np

from chicken_agents.core.reports.plots import COLOURS, INK, new_figure, plain
from chicken_agents.evaluation.tournaments.standings import Standings

MOST_LABELLED = 16  # agents, beyond which the cross-table's cells are too small for figures


def ratings_plot(standings: Standings) -> Any:
    """A figure of each rating and its interval, the best on top."""
    agents = [standings.agents[place] for place in standings.ranking]
    rated = [(agent.name, agent.rating, *agent.interval) for agent in agents if agent.interval]
    names, ratings, lows, highs = zip(*rated, strict=True)
    figure, axes = new_figure(size=(7.5, 1.0 + 0.32 * len(names)))
    axes.hlines(range(len(names)), lows, highs, color=COLOURS[5], linewidth=5)
    axes.plot(ratings, range(len(names)), "o", color=COLOURS[0], markersize=5)
    axes.set_yticks(range(len(names)), [plain(name) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel="rating (Elo)")
    return figure


def cross_table_plot(standings: Standings) -> Any:
    """A heat map of each agent's win rate against each other."""
    order = [place for place in standings.ranking if standings.agents[place].games]
    cells = [[standings.against(one, other) for other in order] for one in order]
    rates = np.array([[100 * cell.win_rate if cell else np.nan for cell in row] for row in cells])
    side = min(1.6 + 0.45 * len(order), 4 + 0.2 * len(order))
    figure, axes = new_figure(size=(max(7.5, side + 3), side))
    image = axes.imshow(rates, cmap="RdBu", vmin=0, vmax=100)
    labels = [f"{plain(standings.agents[place].name)}  {rank}" for rank, place in enumerate(order, 1)]
    axes.set_yticks(range(len(order)), labels)
    axes.set_xticks(range(len(order)), map(str, range(1, len(order) + 1)), size=10 if len(order) < 20 else 6)
    axes.set_xlabel("opponent")
    axes.grid(visible=False)
    for row, column in np.argwhere(~np.isnan(rates)) if len(order) <= MOST_LABELLED else ():
        rate = rates[row, column]
        axes.text(column, row, f"{rate:.0f}", ha="center", va="center", color="white" if abs(rate - 50) > 30 else INK)
    figure.colorbar(image, label="win rate (%)", shrink=0.8)
    return figure
