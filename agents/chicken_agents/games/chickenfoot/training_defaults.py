"""The settings with which each learner did best in short runs at the default rules."""

from typing import Any

TRAINING_DEFAULTS: dict[str, dict[str, Any]] = {
    "value": {
        "hidden": (128, 32),
        "learning_rate": 7e-3,
        "games": 64,
        "batch": 2560,
        "lambda_": 0.35,
        "foresight": 0.5,
    },
    "any-rules": {"hidden": (96, 32), "learning_rate": 6e-3, "games": 160, "batch": 2560, "lambda_": 0.35},
    "ppo": {"shaping": 20.0, "gamma": 0.9},
    "selfplay-ppo": {"shaping": 40.0, "critic": "state"},
}
# Pips that no later round adds up are worth nothing, and paying for them teaches another game.
ONE_ROUND: dict[str, dict[str, Any]] = {"selfplay-ppo": {"shaping": 0.0}}
