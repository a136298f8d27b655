"""Fits the network that predicts the plays of `rollouts`. `search` uses it as its model of such a rival.

python benchmarks/fit_rough_rival.py FILE [--steps 12000]
"""

import argparse

import numpy as np
import torch

import chicken_envs
from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.flat_rollouts import pip_margin
from chicken_agents.games.chickenfoot.targets import list_inputs
from chicken_agents.games.chickenfoot.value_network import Valuer, best_move, valuer_of
from chicken_agents.games.networks import shipped_weights
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.learners.sparse_model import SparseModel
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.chickenfoot.rules import draw_chance, lay, list_moves, move, settle_chance
from chicken_envs.games.chickenfoot.worlds import redraw_unseen
from chicken_envs.games.interface import MOST_MOVES

HIDDEN, LEARNING_RATE, WARM_UP = (128, 32), 6e-3, 50
GAMES, WORLDS = 12, 6  # a step; many noisy targets teach more than a few precise ones
MOST_ROWS, MOST_INPUTS = 2000 * GAMES, 300
FIRST_SEED = 1_000_000


@inner
def mean_margins(game: State, rules: Rules, plays: Array, key: int, margins: Array) -> None:
    """What `rollouts` goes by, from fewer worlds."""
    world, trial = copy_of(game), copy_of(game)
    for number in range(WORLDS):
        redraw_unseen(world, rules, game.to_move, fold_in(key, number))
        for index in range(len(plays)):
            copy_into(trial, world)
            margins[index] += pip_margin(trial, rules, plays[index]) / WORLDS


@jit
def play(games: Array, rulebook: Array, valuer: Valuer, positions: Array, margins: Array, choices: Array) -> int:
    """Plays `learned` against those margins. Writes a row for each play of each choice, and returns their count."""
    rules, moves, rows, choice = rulebook[0], scratch(MOST_MOVES, np.int16), 0, 0
    for game in games:
        while game.rounds_done < rules.rounds:
            if game.chance_due:
                draw_chance(game, rules)
                settle_chance(game, rules)
            count, best = list_moves(game, rules, moves), 0
            if count > 1 and game.boneyard:
                mean_margins(game, rules, moves[:count], fold_in(game.luck, rows), margins[rows:])
                for index in range(count):
                    copy_into(positions[rows + index], game)
                    lay(positions[rows + index], rules, game.to_move, moves[index])
                    choices[rows + index] = choice
                    best = index if margins[rows + index] > margins[rows + best] else best
                rows, choice = rows + count, choice + 1
            move(game, rules, moves[best] + 0 if game.to_move else best_move(game, rules, valuer, moves, count))
    return rows


def fit(steps: int) -> Weights:
    """Learns the gaps between the margins of one choice's plays, in units of the spread."""
    spec = chicken_envs.game_spec("chickenfoot")
    learned = shipped_weights(spec)
    valuer, model = valuer_of(learned, spec), SparseModel([learned.shape()[0], *HIDDEN, 1], np.random.default_rng(0))
    optimizer, positions = Muon(model.parameters()), np.empty(MOST_ROWS, spec.STATE)
    choices, starts = np.empty(MOST_ROWS, np.int64), np.zeros(MOST_ROWS, np.int32)
    places, values = (np.empty(MOST_ROWS * MOST_INPUTS, kind) for kind in (np.int32, np.float32))
    for step in range(steps):
        games, margins = chicken_envs.batch("chickenfoot", GAMES, seed=FIRST_SEED + step), np.zeros(MOST_ROWS, "f4")
        rows = play(games.states.copy(), spec.rulebook, valuer, positions, margins, choices)
        list_inputs(positions, spec.rulebook, valuer, np.arange(rows), places, values, starts)
        errors = model(places, values, starts[: rows + 1])[:, 0] - torch.from_numpy(margins[:rows]) / valuer.spread
        groups = torch.from_numpy(choices[:rows])
        loss = (errors - (torch.zeros(rows).index_add(0, groups, errors)[groups] / groups.bincount()[groups])).square()
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / steps)
        optimizer.zero_grad()
        loss.mean().backward()
        optimizer.step()
        if step % 1000 == 0:
            print(f"step {step:,}: {loss.mean().item() ** 0.5 * valuer.spread:.2f} pips off", flush=True)
    return Weights(spec, "value", model.layers(), spread=valuer.spread, notes={"imitates": "rollouts", "steps": steps})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="where the weights go")
    parser.add_argument("--steps", type=int, default=12_000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    fit(arguments.steps).save(arguments.file)


if __name__ == "__main__":
    main()
