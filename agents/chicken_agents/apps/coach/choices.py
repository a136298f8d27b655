"""Every choice of the seat to move, best first."""

from typing import Any

import numpy as np

from chicken_agents.core.judge import Judge
from chicken_agents.core.reports.console import cost
from chicken_agents.core.reports.text import table as text_table
from chicken_agents.evaluation.grading.losses import is_clear, keys_for
from chicken_envs import BadInput, Table
from chicken_envs.compiled import Array


def _values(judge: Judge, tables: list[Table]) -> tuple[Array, Array]:
    observations, masks, _ = (np.array(part) for part in zip(*(table.observe() for table in tables), strict=True))
    return judge.values(observations, masks, keys_for(observations, "pick"))


def _follow_ups(judge: Judge, table: Table, actions: list[int]) -> dict[int, str]:
    """What to do after each keep: roll, bank, or nothing since it went past an exact target."""
    names, after = table.game_spec.action_names, {}
    for action in actions:
        if names[action].startswith("keep"):
            after[action] = table.copy()
            after[action].play(action)
    alive = {action: kept for action, kept in after.items() if kept.to_move == table.to_move}
    best = np.nanargmax(_values(judge, list(alive.values()))[0], axis=1) if alive else []
    return dict.fromkeys(after, "bust") | {action: names[then] for action, then in zip(alive, best, strict=True)}


def choices(judge: Judge, table: Table) -> list[dict[str, Any]]:
    """Each legal move with its chance to win, judged on what the mover can see.

    `error` is the standard error of the gap to the first move, and `worse` says whether that gap is beyond doubt.
    """
    if table.over:
        raise BadInput("The game is over, so there is no move to choose.")
    if not table.legal_actions():  # a throw that was typed in, and is a bust
        return []
    (values,), (errors,) = _values(judge, [table])
    actions = sorted(table.legal_actions(), key=lambda action: -values[action])
    follow_ups = _follow_ups(judge, table, actions)
    return [
        {
            "action": action,
            "move": table.game_spec.action_names[action],
            "then": follow_ups.get(action),
            "win_chance": float(values[action]),
            "error": float(errors[action]),
            "worse": bool(is_clear(values[actions[0]] - values[action], errors[action])),
        }
        for action in actions
    ]


def choices_table(moves: list[dict[str, Any]], exact: bool) -> str:
    rows = []
    for place, move in enumerate(moves):
        gap = cost(moves[0]["win_chance"] - move["win_chance"], move["error"]) if place else ""
        verdict = "best" if not place else "" if move["worse"] else "as good" if exact else "too close to call"
        name = move["move"] + (f", then {move['then']}" if move["then"] else "")
        chance = f"{move['win_chance']:.2%}" if exact else f"{move['win_chance']:.1%}"
        rows.append((name, chance, gap, verdict))
    return text_table(("move", "chance to win", "costs", ""), rows, text=(0, 3))
