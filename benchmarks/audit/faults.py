"""Faults planted on purpose, one for each invariant, to show that its check can fail."""

from collections.abc import Callable

import numpy as np

from audit import chickenfoot, common, dice
from audit.auditor import Auditor, Violation
from audit.common import Step
from chicken_envs.games.chickenfoot.state import DRAW
from chicken_envs.games.dice.state import BANK, ROLL

Fault = Callable[[np.ndarray, np.ndarray, Step], object]  # takes the states before and after a step, and the step

SIZE = 20_000  # so that some row gets even the rarest check
STEPS = 4


def add(values: np.ndarray, amount: object) -> None:
    values += amount


def put(values: np.ndarray, value: object) -> None:
    values[...] = value


def rivals_could_hold_nothing(before: np.ndarray, games: np.ndarray, step: Step) -> None:
    games["could_hold"][np.arange(len(games)), 1 - step.to_move] = 0


COMMON: dict[int, Fault] = {
    common.A_MOVER: lambda before, games, step: put(games["to_move"], 2),
    common.ONE_MOVE: lambda before, games, step: add(games["moves"], 1),
    common.MASK: lambda before, games, step: add(step.masks, step.masks),
    common.IN_SPACE: lambda before, games, step: put(step.observations[-1, :1], np.nan),
    common.ENDINGS: lambda before, games, step: put(step.truncated[-1:], True),
    common.REWARDS: lambda before, games, step: put(step.rewards[-1], [1, -1]),
    common.RESTORED: lambda before, games, step: put(step.observations[:, -1], 1 / 3),
}
FAULTS: dict[str, dict[int, Fault]] = {
    "dice": {
        **COMMON,
        dice.SCORES: lambda before, games, step: (add(before["scores"], 50), add(games["scores"], 50)),
        dice.TURN: lambda before, games, step: add(games["turn_points"], 1),
        dice.THROW: lambda before, games, step: put(games["chicken_left"], ~games["chicken_left"]),
        dice.CHOICES: lambda before, games, step: put(step.masks[:, BANK], step.masks[:, ROLL]),
        dice.BANKING: lambda before, games, step: add(games["scores"], 1000),
        dice.ORDER: lambda before, games, step: add(games["turns"], 1),
        dice.WINNER: lambda before, games, step: put(games["turns"], 10**9),
    },
    "chickenfoot": {
        **COMMON,
        chickenfoot.TILES: lambda before, games, step: add(games["boneyard"], 1),
        chickenfoot.HAND: lambda before, games, step: add(games["pips"], 1),
        chickenfoot.PLAYS: lambda before, games, step: put(step.masks[:, DRAW], 1),
        chickenfoot.ENDS: lambda before, games, step: add(games["table"], 1),
        chickenfoot.WORLDS: rivals_could_hold_nothing,
        chickenfoot.ORDER: lambda before, games, step: put(before["to_move"], games["to_move"]),
        chickenfoot.SCORING: lambda before, games, step: add(games["scores"], 1),
        chickenfoot.WINNERS: lambda before, games, step: (add(before["rounds_done"], 7), add(games["rounds_done"], 7)),
    },
}


def caught_as(game: str, fault: Fault) -> int:
    """The invariant that a fault is found to break, or 0."""
    auditor = Auditor(game, SIZE, seed=0)
    for _ in range(STEPS):
        auditor.check(auditor.play())
    step = auditor.play()
    fault(auditor.before, auditor.games.states, step)
    try:
        auditor.check(step)
    except Violation as violation:
        return violation.broken
    return 0
