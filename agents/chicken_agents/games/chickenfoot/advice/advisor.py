"""What `advise` takes for Chickenfoot."""

from collections.abc import Sequence
from typing import Any

from chicken_agents.core.advisor import Advisor, Detail
from chicken_agents.games.chickenfoot.advice.holdings import likely_holdings
from chicken_agents.games.chickenfoot.advice.position import chickenfoot_position
from chicken_envs import BadInput, Spec, Table


class ChickenfootAdvisor(Advisor):
    details = (
        Detail("hand", "TILES", "as it is now, or as it was dealt, like 6-3 5-0 4-4", has_spaces=True),
        Detail(
            "moves",
            "MOVES",
            "every turn of this round, like '6-6, 6-3, draw, draw 6-1, pass'; 6-3 lays the 6 against the table",
            has_spaces=True,
        ),
        Detail("double", "N", "the round's double, if it was not the first move", is_number=True),
    )

    def position(self, spec: Spec, scores: Sequence[int] | None, details: dict[str, Any]) -> Table:
        if "hand" not in details:
            raise BadInput(
                'Give your tiles and the moves so far, like --hand "6-3 6-1 5-0 4-4 4-1 3-2 1-0" --moves 6-6.'
            )
        return chickenfoot_position(spec, scores=scores, **details)

    def hidden_guess(self, table: Table) -> str | None:
        return likely_holdings(table)
