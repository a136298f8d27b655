"""Which rules are small enough to walk whole."""

import math

import numpy as np

import chicken_envs
from chicken_agents.core.fixed_policy import OutOfReach
from chicken_envs import BadInput, Spec

LEAST_HAND_TO_EXPLOIT = {3: 1, 4: 6}  # by max_pip; smaller hands leave a larger boneyard, and so more to hide
LEAST_HAND_TO_SOLVE = {3: 1, 4: 7}
SAMPLES = 256  # random games, for an estimate of the size


def _is_within(spec: Spec, least_hand: dict[int, int]) -> bool:
    is_duel = spec.players == 2 and spec.rules["rounds"] == 1
    return is_duel and spec.rules["hand_size"] >= least_hand.get(spec.rules["max_pip"], math.inf)


def digits_of_size(spec: Spec) -> int:
    """The power of ten of how many ways a game can go, by Knuth's estimate from random games of one round."""
    one_round = chicken_envs.game_spec(spec, rounds=1)
    games, size = chicken_envs.batch(one_round, SAMPLES, seed=0, autoreset=False), spec.rules["hand_size"]
    boneyard, generator = games.states["boneyard"].copy(), np.random.default_rng(0)
    unseen = range(int(boneyard[0]) + size, int(boneyard[0]) + size * spec.players + 1, size)
    logs = np.full(SAMPLES, sum(math.log(math.comb(tiles, size)) for tiles in unseen))
    while not games.over.all():
        logs += np.log(np.maximum(games.masks.sum(axis=1), 1))
        games.step(np.where(games.over, -1, (generator.random(games.masks.shape) * games.masks).argmax(axis=1)))
        logs += np.log(np.where(games.states["boneyard"] < boneyard, boneyard, 1))
        boneyard = games.states["boneyard"].copy()
    return round(spec.rules["rounds"] * (np.logaddexp.reduce(logs) - math.log(SAMPLES)) / math.log(10))


def check_exploitable(spec: Spec) -> None:
    if not _is_within(spec, LEAST_HAND_TO_EXPLOIT):
        raise OutOfReach(
            "these rules are past the limit, which is players=2 and rounds=1, "
            "with max_pip=3, or with max_pip=4 and hand_size=6 or 7"
        )


def check_solvable(spec: Spec) -> None:
    if not _is_within(spec, LEAST_HAND_TO_SOLVE):
        raise BadInput(
            f"Under these rules a game can go about 10^{digits_of_size(spec)} ways. Perfect play is known only for "
            "two-player Chicken Dice, and for Chickenfoot with players=2, rounds=1, and either max_pip=3, "
            "or max_pip=4 and hand_size=7 (about 10^8 ways). Use the agent best."
        )
