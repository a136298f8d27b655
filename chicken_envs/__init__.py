"""Chicken Dice and Chickenfoot dominoes as reinforcement-learning environments."""

from typing import Any

from chicken_envs import old_names  # noqa: F401
from chicken_envs.agents import Agent, agent_names, load_agent
from chicken_envs.context import Context
from chicken_envs.envs.aec import ChickenEnv
from chicken_envs.envs.batch import Batch
from chicken_envs.errors import BadInput, IllegalMove
from chicken_envs.games import GAMES, Spec, game_spec, register_game
from chicken_envs.record_files import RecordWriter, read_records, write_records
from chicken_envs.records import Record
from chicken_envs.table import Table

__version__ = "0.1.0"

__all__ = [
    "GAMES",
    "Agent",
    "BadInput",
    "Batch",
    "ChickenEnv",
    "Context",
    "IllegalMove",
    "Record",
    "RecordWriter",
    "Spec",
    "Table",
    "agent_names",
    "batch",
    "env",
    "game_spec",
    "load_agent",
    "read_records",
    "register_game",
    "write_records",
]


def env(game: str | Spec, **keywords: Any) -> ChickenEnv:
    """A PettingZoo AEC environment for `"dice"` or `"chickenfoot"`."""
    return ChickenEnv(game, **keywords)


def batch(game: str | Spec, size: int, **keywords: Any) -> Batch:
    """`size` games that step together, with every seat's decisions left to the caller."""
    return Batch(game, size, **keywords)
