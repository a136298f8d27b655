"""Random options from the range that people play, for training and measuring the network for any rules."""

from typing import Any

import numpy as np

CHANGED = 0.4  # the share of options that a family changes
CHOICES: dict[str, list[Any]] = {
    "hand_size": [3, 5, 6, 7, 8, 9, 10, 12],
    "rounds": [1, 1, 2, 3, 4, 7],
    "opening_arms": [2, 3, 4, 6],
    "double_blank": [0, 25, 50],
    "opening_double": ["set_out"],
    "draw": ["one", "until_fit"],
    "toes": [1, 2, 3],
}
SETS: list[dict[str, Any]] = [
    *({"max_pip": pip} for pip in (6, 6, 6, 7, 8, 9, 10, 12)),
    *({"preset": preset} for preset in ("double-nine", "double-nine", "double-twelve")),
]


def popular_options(generator: np.random.Generator) -> dict[str, Any]:
    """All but `players`. They may clash, and are then drawn again."""
    options = {name: values[generator.integers(len(values))] for name, values in CHOICES.items()}
    options = {name: value for name, value in options.items() if generator.random() < CHANGED}
    return SETS[generator.integers(len(SETS))] | options
