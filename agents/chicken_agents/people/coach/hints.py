"""A hint for the seat to move."""

from typing import Any

from chicken_agents.advice.choices import choices
from chicken_agents.grading.judges import judge
from chicken_envs import Table

ONE_POSITION = {"dice": 4000}  # the default effort, which is more than a whole game's review can afford for each move


def hint(
    table: Table, *, effort: int | None = None, threads: int | None = None, show_progress: bool = False
) -> dict[str, Any]:
    """`{"exact", "judge", "moves"}`, best first, from what that seat can see. See `choices` for a move's keys."""
    spec = table.game_spec
    referee = judge(spec, effort=effort or ONE_POSITION.get(spec.game), threads=threads, show_progress=show_progress)
    return {"exact": referee.exact, "judge": referee.name, "moves": choices(referee, table)}
