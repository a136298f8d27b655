"""A hint for the seat to move."""

from typing import Any

from chicken_agents.apps.coach.choices import choices
from chicken_agents.evaluation.grading.judges import judge
from chicken_agents.games import support
from chicken_envs import Table


def hint(
    table: Table, *, effort: int | None = None, threads: int | None = None, show_progress: bool = False
) -> dict[str, Any]:
    """`{"exact", "judge", "moves", "guess"}`, from what that seat can see.

    The moves come best first, with the keys of `choices`. `guess` is a sentence on the hidden tiles, or `None`.
    """
    spec = table.game_spec
    referee = judge(spec, effort=effort or support(spec).hint_effort, threads=threads, show_progress=show_progress)
    moves, guess = choices(referee, table), support(spec).advisor().hidden_guess(table)
    return {"exact": referee.exact, "judge": referee.name, "moves": moves, "guess": guess}
