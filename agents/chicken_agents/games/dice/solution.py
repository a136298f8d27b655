"""The dice table in the cache. After its header, a file holds the caps as int64, then the values as float32."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from chicken_agents.core.progress import progress_bar
from chicken_agents.core.table_cache import TableCache
from chicken_agents.games.dice.solved_values import Solution
from chicken_agents.games.dice.solver import check_solvable, solve
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array
from chicken_envs.games.dice.state import POINT

FORMAT, VERSION = "chicken-dice-table", 1


class _DiceTables(TableCache[Solution]):
    format, version, named_by = FORMAT, VERSION, "target"

    def check(self, spec: Spec) -> None:
        check_solvable(spec)

    def solve(self, spec: Spec, show_progress: bool) -> Solution:
        with progress_bar("Solving Chicken Dice, once for these rules", 1, show_progress) as update:
            return solve(spec, progress=update)

    def arrays(self, solved: Solution) -> Sequence[Array]:
        return solved.table.caps.astype("<i8"), solved.table.values.astype("<f4", copy=False)

    def parse(self, spec: Spec, data: memoryview, path: Path) -> Solution:
        scores = spec.rules["target"] // POINT
        caps = np.frombuffer(data, "<i8", scores**2).reshape(scores, scores)
        return Solution(spec, caps, np.frombuffer(data, "<f4", offset=caps.nbytes), path)


_TABLES = _DiceTables()


def table_path(spec: Spec) -> Path:
    return _TABLES.path(spec)


def can_solve(spec: Spec) -> bool:
    try:
        check_solvable(spec)
    except BadInput:
        return False
    return True


def is_solved(spec: Spec) -> bool:
    return _TABLES.is_solved(spec)


def solution(spec: Spec, show_progress: bool = False) -> Solution:
    """The solution from the cache. It is solved first where it is missing or damaged."""
    return _TABLES.solution(spec, show_progress)
