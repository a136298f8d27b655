"""Random options over all that a game allows. Small amounts come up as often as large ones."""

import math
from random import Random
from typing import Any

from chicken_envs import GAMES, BadInput, game_spec
from chicken_envs.options import Option, find_option

# The share of options that keep their default. It is larger for house rules, most of which need five or six dice.
LEFT_ALONE = 0.3, 0.7


def random_value(option: Option, luck: Random) -> Any:
    if option.choices or option.is_switch:
        return luck.choice(option.choices or (False, True))
    steps = (option.high - option.low) // option.step
    drawn = luck.randint(0, steps) if steps < 16 else math.floor((steps + 2) ** luck.random()) - 1
    return option.low + option.step * drawn


def random_options(game: str, luck: Random) -> dict[str, Any]:
    kind = GAMES[game]
    rare = (*kind.HOUSE_RULES, find_option(kind.OPTIONS, "preset"))
    while True:
        changed = [each for each in kind.OPTIONS if luck.random() > LEFT_ALONE[each in rare]]
        options = {each.name: random_value(each, luck) for each in changed}
        try:
            game_spec(game, **options)
        except BadInput:
            continue
        return options
