"""Every choice of the seat to move, best first."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from chicken_agents.core.judge import Judge
from chicken_agents.core.reports.console import cost
from chicken_agents.core.reports.text import table as text_table
from chicken_agents.evaluation.grading.losses import is_clear, keys_for
from chicken_agents.games import support
from chicken_envs import BadInput, Table
from chicken_envs.compiled import Array


def values_at(judge: Judge, tables: list[Table]) -> tuple[Array, Array]:
    """`Judge.values` for the seat to move at each table."""
    observations, masks, _ = (np.array(part) for part in zip(*(table.observe() for table in tables), strict=True))
    histories = None
    with suppress(BadInput):  # a table from a batch may not have kept the start of its round
        histories = np.array([table.history(table.to_move or 0) for table in tables])
    return judge.values(observations, masks, keys_for(observations, "pick"), histories)


def _best_moves(judge: Judge, tables: list[Table]) -> list[str]:
    best = np.nanargmax(values_at(judge, tables)[0], axis=1) if tables else []
    return [table.game_spec.action_names[action] for table, action in zip(tables, best, strict=True)]


def choices(judge: Judge, table: Table) -> list[dict[str, Any]]:
    """Each legal move with its chance to win, judged on what the mover can see.

    Each is a dict with the fields of `advice.MoveAdvice`.
    """
    if table.over:
        raise BadInput("The game is over, so there is no move to choose.")
    if not table.legal_actions():  # a throw that was typed in, and is a bust
        return []
    (values,), (errors,) = values_at(judge, [table])
    actions = sorted(table.legal_actions(), key=lambda action: -values[action])
    spec = table.game_spec
    follow_ups = support(spec).advisor().follow_ups(table, partial(_best_moves, judge))
    return [
        {
            "action": action,
            "move": spec.action_names[action],
            "spoken": support(spec).presenter().spoken(spec, spec.action_names[action]),
            "then": follow_ups.get(action),
            "win_chance": float(values[action]),
            "error": float(errors[action]),
            "worse": bool(is_clear(values[actions[0]] - values[action], errors[action])),
        }
        for action in actions
    ]


def choices_table(moves: list[dict[str, Any]], exact: bool) -> str:
    """What `choices` gives, as a table for a terminal."""
    rows = []
    for place, move in enumerate(moves):
        gap = cost(moves[0]["win_chance"] - move["win_chance"], move["error"]) if place else ""
        verdict = "best" if not place else "" if move["worse"] else "as good" if exact else "too close to call"
        name = move["spoken"] + (f", then {move['then']}" if move["then"] else "")
        chance = f"{move['win_chance']:.2%}" if exact else f"{move['win_chance']:.1%}"
        rows.append((name, chance, gap, verdict))
    return text_table(("move", "chance to win", "costs", ""), rows, text=(0, 3))
