"""A run's settings: what each means, what it allows, and its preset for each learner and game."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from chicken_envs import BadInput
from chicken_envs.errors import quoted, unknown
from chicken_envs.options import one_of, whole_number

SELF, LEAGUE = "self", "league"  # opponents that are no agent's name
LEARNED = "learned"


def _count(name: str, value: Any, low: int, high: int) -> int:
    number = _number(name, value, -math.inf, math.inf) if isinstance(value, str | float) else value
    if isinstance(value, str) and value.isdecimal() and len(value) < 30:
        number = int(value)  # a float would round a long seed
    return whole_number(name, int(number) if isinstance(number, float) and number.is_integer() else number, low, high)


def _number(name: str, value: Any, low: float, high: float) -> float:
    try:
        number = float(value.replace(",", "") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if isinstance(value, bool) or not low <= number <= high:
        bounds = f" from {low:g} to {high:g}" if high < math.inf else ""
        raise BadInput(f"{name} must be a number{bounds}, not {quoted(value)}.")
    return number


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise BadInput(f"{name} must be a name, not {quoted(value)}.")
    return value.strip().lower() if value.strip().lower() in (SELF, LEAGUE, LEARNED, "cpu", "auto") else value.strip()


def _widths(name: str, value: Any) -> tuple[int, ...]:
    parts = value.replace(",", " ").split() if isinstance(value, str) else value
    widths = tuple(_count(name, part, 16, 1024) for part in parts) if isinstance(parts, list | tuple) else ()
    if not 1 <= len(widths) <= 6 or any(width % 16 for width in widths):
        raise BadInput(f"{name} must be 1 to 6 multiples of 16, like 256,64, not {quoted(value)}.")
    return widths


def _setting(default: Any, meaning: str, check: Callable[..., Any], **bounds: Any) -> Any:
    return field(default=default, metadata={"meaning": meaning, "check": partial(check, **bounds)})


@dataclass(frozen=True)
class Settings:
    """Each is a flag of train.py and a key of its settings file. PRESETS overrides these defaults."""

    algo: str = _setting("value", "the learner: value or ppo", one_of, choices=("value", "ppo"))
    minutes: float | None = _setting(None, "train for this long; 10 by default", _number, low=0.001, high=1e6)
    steps: int | None = _setting(None, "or for this many moves, which repeats exactly", _count, low=1, high=10**15)
    opponent: str = _setting("self", "an agent, self, or league", _text)
    start_from: str | None = _setting(None, "value: the first weights; a run, a weights file, or learned", _text)
    seed: int = _setting(0, "of the games, the first weights and the league's draws", _count, low=0, high=2**63 - 1)
    device: str = _setting("cpu", "for gradients: cpu, auto (a GPU if there is one), cuda, cuda:1, ...", _text)
    threads: int = _setting(0, "0 uses every core", _count, low=0, high=256)
    hidden: tuple[int, ...] = _setting((64, 64), "the widths of the hidden layers", _widths)
    learning_rate: float = _setting(1e-3, "at the start; it falls to nothing", _number, low=1e-7, high=1)
    games: int = _setting(256, "played at once", _count, low=2, high=4096)
    batch: int = _setting(512, "positions in one gradient step", _count, low=16, high=16384)
    epochs: int = _setting(1, "passes over each lesson's positions", _count, low=1, high=100)
    trace: float = _setting(0.7, "lambda, of the returns or of GAE", _number, low=0, high=1)
    foresight: float = _setting(0.0, "value, chickenfoot: lambda, in comparing plays", _number, low=0, high=1)
    explore: float = _setting(0.03, "value: the share of random moves; ppo: the entropy weight", _number, low=0, high=1)
    rollout: int = _setting(16, "ppo: steps of each game in a lesson", _count, low=2, high=256)
    discount: float = _setting(1.0, "ppo: gamma", _number, low=0, high=1)
    shaping: float = _setting(0.0, "ppo: how much of the points reward is added to the win", _number, low=0, high=1000)
    checkpoints: int = _setting(20, "how many are made and measured, evenly spaced", _count, low=1, high=1000)
    test_games: int = _setting(0, "per baseline and checkpoint; 0 suits the run's length", _count, low=0, high=10**6)


_PPO: dict[str, Any] = {
    "opponent": "league",
    "threads": 1,  # its matrices are small, and on a busy machine torch's threads mostly wait for each other
    "hidden": (64, 64),
    "learning_rate": 4e-3,
    "games": 1024,
    "batch": 1024,
    "epochs": 2,
    "trace": 0.7,
    "explore": 0.01,
}
PRESETS: dict[tuple[str, str], dict[str, Any]] = {
    ("value", "dice"): {
        "hidden": (64, 32),
        "learning_rate": 6e-3,
        "games": 32,
        "batch": 256,
        "epochs": 2,
        "trace": 0.5,
        "explore": 0.05,
    },
    ("value", "chickenfoot"): {
        "hidden": (128, 32),
        "learning_rate": 7e-3,
        "games": 64,
        "batch": 2560,
        "trace": 0.35,
        "foresight": 0.5,
        "explore": 0.03,
    },
    ("ppo", "dice"): _PPO | {"shaping": 1.0, "discount": 1.0},
    ("ppo", "chickenfoot"): _PPO | {"shaping": 20.0, "discount": 0.9},
}
MEANINGS = {setting.name: setting.metadata["meaning"] for setting in fields(Settings)}


def check_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings from flags or a file, as checked values."""
    checks = {setting.name: setting.metadata["check"] for setting in fields(Settings)}
    for name in given.keys() - checks.keys():
        raise unknown("setting", name, checks)
    checked = {name: checks[name](name, value) for name, value in given.items() if value is not None}
    if "minutes" in checked and "steps" in checked:
        raise BadInput("Give minutes or steps, not both.")
    return checked


def settings_for(game: str, **given: Any) -> Settings:
    checked = check_settings(given)
    length: dict[str, Any] = {} if "steps" in checked else {"minutes": 10.0}
    return Settings(**length | PRESETS[checked.get("algo", Settings.algo), game] | checked)
