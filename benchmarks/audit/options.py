"""Random options over all that a game allows. Small amounts come up as often as large ones."""

import math
from random import Random
from typing import Any

from chicken_envs import GAMES, BadInput, game_spec
from chicken_envs.options import Option

LEFT_ALONE = 0.3  # the share of options that keep their default, which ordinary games are near


def random_value(option: Option, luck: Random) -> Any:
    if option.choices or option.is_switch:
        return luck.choice(option.choices or (False, True))
    steps = (option.high - option.low) // option.step
    drawn = luck.randint(0, steps) if steps < 16 else math.floor((steps + 2) ** luck.random()) - 1
    return option.low + option.step * drawn


def random_options(game: str, luck: Random) -> dict[str, Any]:
    while True:
        options = {each.name: random_value(each, luck) for each in GAMES[game].OPTIONS if luck.random() > LEFT_ALONE}
        try:
            game_spec(game, **options)
        except BadInput:
            continue
        return options
