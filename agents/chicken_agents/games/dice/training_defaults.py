"""The settings with which each learner did best in short runs at the default rules."""

from typing import Any

TRAINING_DEFAULTS: dict[str, dict[str, Any]] = {
    "value": {
        "hidden": (64, 32),
        "learning_rate": 6e-3,
        "games": 32,
        "batch": 256,
        "epochs": 2,
        "lambda_": 0.5,
        "epsilon": 0.05,
    },
    "any-rules": {
        "hidden": (64, 32),
        "learning_rate": 4e-3,
        "games": 128,
        "batch": 512,
        "epochs": 2,
        "lambda_": 0.85,
        "epsilon": 0.04,
    },
    "ppo": {"shaping": 1.0},
    "selfplay-ppo": {"shaping": 0.2, "rollout": 8, "lambda_": 0.5, "learning_rate": 6e-3},
}
