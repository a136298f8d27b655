"""A hint for the seat to move."""

from typing import Any

from chicken_agents.advice.choices import choices
from chicken_agents.grading.judges import judge
from chicken_envs import Table


def hint(table: Table, *, threads: int | None = None, show_progress: bool = False) -> dict[str, Any]:
    """`{"exact", "judge", "moves"}`, best first, from what that seat can see. See `advice.choices` for a move's keys."""
    referee = judge(table.game_spec, threads=threads, show_progress=show_progress)
    return {"exact": referee.exact, "judge": referee.name, "moves": choices(referee, table)}
