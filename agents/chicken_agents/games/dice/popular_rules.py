"""Random options from the range that people play, for training and measuring the network for any rules."""

from typing import Any

import numpy as np

from chicken_envs.games.dice.scoring import COMBINATIONS

CHANGED = 0.2  # the share of options that a family changes
CHOICES: dict[str, list[Any]] = {
    "opening": [0, 300, 350, 500, 750, 1000],
    "bonus": [0, 250, 500, 1000],
    "steal": [True, False],
    "exact": [True, False],
    "final_round": [True, False],
    "dice": [5, 6],
    "chicken_faces": [0, 1, 2, 3],
    "sets": ["double", "triples", "add", "fixed"],
    "three_ones": [300, 1000],
    "least_bank": [0, 300, 350, 500],
    **{name: [0, 500, 750, 1000, 1500, 2500] for name in COMBINATIONS},
}


def popular_options(generator: np.random.Generator) -> dict[str, Any]:
    """All but `players`. They may clash, and are then drawn again."""
    options = {name: values[generator.integers(len(values))] for name, values in CHOICES.items()}
    options = {name: value for name, value in options.items() if generator.random() < CHANGED}
    preset = (None, None, None, "farkle", "farkle", "simple-farkle")[generator.integers(6)]
    return options | {"preset": preset, "target": 500 * int(generator.integers(4, 41))}
