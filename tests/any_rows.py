"""Gives every agent and judge spoilt rows, with bounds checks on. `test_any_rows.py` runs it in a new process."""

import sys
from contextlib import suppress

import numba
import numpy as np

import chicken_envs
from chicken_agents import judge
from chicken_agents.core.weights import Weights
from chicken_agents.games.networks import NetworkAgent
from chicken_envs import BadInput, game_spec, load_agent

SCRIPTED = ("random", "novice", "heuristic")
CASES = {
    "dice": [
        ({}, ("learned",)),
        ({"target": 1000, "opening": 300}, (*SCRIPTED, "optimal", "judge")),
        ({"preset": "farkle", "target": 1000, "players": 3, "least_bank": 300}, (*SCRIPTED, "learned", "judge")),
    ],
    "chickenfoot": [
        ({}, (*SCRIPTED, "learned", "search:worlds=2", "judge")),
        (
            {"max_pip": 4, "hand_size": 3, "players": 3, "opening_double": "set_out", "draw": "until_fit", "toes": 2},
            (*SCRIPTED, "learned", "search:worlds=2", "judge"),
        ),
    ],
}


def real_rows(spec, count, seed=0):
    """Observations and masks from all stages of random games."""
    games, rows = chicken_envs.batch(spec, 4, seed=seed), []
    agent = load_agent("random", spec)
    for _ in range(count // 4):
        rows.append((games.observations.copy(), games.masks.copy()))
        games.step(agent.act(games.observations, games.masks, games.keys))
    return tuple(map(np.concatenate, zip(*rows, strict=True)))


def spoilt(spec, observations, generator):
    """Each kind of damage. The last two keep every value one that could be shown, so that many rows look real."""
    shape = observations.shape
    for scale in (0.02, 0.2, 5):
        yield observations + generator.normal(0, scale, shape)
    for scale in (-1, 0.5, 2, 1e30):
        yield observations * scale
    yield (observations - observations.mean(axis=0)) / (observations.std(axis=0) + 1e-8)
    for value in (np.nan, np.inf, -np.inf, 0, 1):
        for share in (0.03, 0.5, 1):
            yield np.where(generator.random(shape) < share, value, observations)
    yield generator.permuted(observations, axis=1)
    yield generator.permuted(observations, axis=0)
    for field in spec.fields.values():
        mixed = observations.copy()
        mixed[:, field] = generator.permutation(mixed[:, field])
        yield mixed


def masks_like(masks, generator):
    """Each row's own mask, a full one, an empty one or a random one."""
    kinds = masks, np.ones_like(masks), np.zeros_like(masks), generator.random(masks.shape) < 0.3
    return np.choose(generator.choice(4, (len(masks), 1), p=(0.45, 0.3, 0.05, 0.2)), kinds)


def check_moves(actions, masks):
    assert np.where(masks.any(axis=1), masks[np.arange(len(masks)), actions] & (actions >= 0), actions == -1).all()


def check_values(values, masks):
    valued = ~np.isnan(values)
    assert not (valued & ~masks).any() and ((values[valued] >= 0) & (values[valued] <= 1)).all()
    assert valued.any() or not masks[:, 1:].any()


def try_rows(spec, names, seed):
    """Returns how many rows were answered by something that checks them, and how many were refused."""
    generator, (observations, masks) = np.random.default_rng(seed), real_rows(spec, 400, seed)
    layers = [(generator.normal(size=(spec.features, spec.actions)).astype("f4"), np.zeros(spec.actions, "f4"))]
    agents = [load_agent(name, spec, threads=1) for name in names if name != "judge"]
    agents += [NetworkAgent(spec, 0, Weights(spec, "policy", layers), "policy", samples) for samples in (False, True)]
    judges, answered, asked = [judge(spec, effort=30, threads=1)] * ("judge" in names), 0, 0
    for rows in spoilt(spec, observations, generator):
        allowed = masks_like(masks, generator)
        for agent in agents:
            with suppress(BadInput):  # rows that were changed in a batch's own arrays come this way
                check_moves(agent.act_unchecked(spec, rows.astype("f4"), allowed, np.arange(len(rows))), allowed)
        for row in generator.choice(len(rows), 12):  # one at a time, since one bad row refuses a batch
            one = rows[row : row + 1], allowed[row : row + 1]
            for each in (*judges, *(agent for agent in agents if agent.needs_positions)):
                asked += 1
                with suppress(BadInput):
                    if each in judges:
                        check_values(each.values(*one)[0], one[1])
                    else:
                        check_moves(each.act(*one), one[1])
                    answered += 1
    return answered, asked - answered


if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK
    game, *seeds = sys.argv[1:]
    for seed in map(int, seeds):
        for options, names in CASES[game]:
            counts = try_rows(game_spec(game, **options), names, seed)
            assert min(counts) > 20, f"{counts} rows were answered and refused under {options}"
