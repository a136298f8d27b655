"""Agents for the chicken environments, and the means to train and measure them."""

import importlib
from typing import Any

from chicken_agents import old_names  # noqa: F401

# Imported on first use, so that playing needs none of the extras.
_HOMES = {
    "FastMaskablePolicy": "chicken_agents.training.sb3.policy",
    "action_values": "chicken_agents.evaluation.grading.judges",
    "grade_agent": "chicken_agents.evaluation.grading.grades",
    "grade_records": "chicken_agents.evaluation.grading.grades",
    "review_game": "chicken_agents.apps.coach.review",
    "judge": "chicken_agents.evaluation.grading.judges",
    "sb3_vec_env": "chicken_agents.training.sb3.vec_env",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
