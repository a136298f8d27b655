"""The learning algorithms, and the table in which `algo` finds one. Reading the table does not import torch."""

from typing import Any, NamedTuple


class Algorithm(NamedTuple):
    home: str  # of its `Learner`, as module:Class
    network: str  # the kind of weights that it makes
    defaults: dict[str, Any]  # for any game; a game's `Support.training_defaults` come on top
    own_settings: tuple[str, ...]  # those that it uses, and some other learner does not


_VALUE_SETTINGS = ("device", "epsilon", "foresight")
_PPO_SETTINGS = ("ent_coef", "rollout", "gamma", "shaping", "clip_range", "vf_coef", "max_grad_norm")

LEARNERS = {
    "value": Algorithm(f"{__name__}.value:ValueLearner", "value", {}, _VALUE_SETTINGS),
    "any-rules": Algorithm(f"{__name__}.any_rules:AnyRulesLearner", "any-rules", {}, _VALUE_SETTINGS),
    "ppo": Algorithm(
        f"{__name__}.ppo:PpoLearner",
        "policy",
        {
            "opponent": "league",
            "threads": 1,  # its matrices are small, and on a busy machine torch's threads mostly wait for each other
            "learning_rate": 4e-3,
            "games": 1024,
            "batch": 1024,
            "epochs": 2,
        },
        ("device", *_PPO_SETTINGS),
    ),
    "selfplay-ppo": Algorithm(
        f"{__name__}.selfplay.learner:SelfPlayPpo",
        "policy",
        {"learning_rate": 4e-3, "games": 1024, "batch": 2048, "lambda_": 0.6, "ent_coef": 0.2},
        (*_PPO_SETTINGS, "optimizer", "weight_decay", "critic", "magnet_coef", "magnet_rate", "temperature"),
    ),
}
