"""What a round of Chickenfoot is worth toward winning the whole game.

Between rounds, a seat's chance is modelled from the totals and from `spread`, the standard deviation of one round's
margin between two seats. A round's worth is the change in that chance, over its usual size (the stake), so that
every round teaches a network about as much as any other.
"""

import math
from functools import lru_cache

import numpy as np

import chicken_envs
from chicken_agents.games.chickenfoot.scripted import Heuristic
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, inner, jit

LOGISTIC = 1.7  # makes the logistic curve follow the normal one
DECIDED = 0.01  # under this chance * (1 - chance), pips count a little for their own sake
SAMPLE_ROUNDS = 2000


@lru_cache(maxsize=32)
def round_spread(spec: Spec) -> float:
    """Measured on fixed games between copies of `heuristic`."""
    games = chicken_envs.batch(spec.game, SAMPLE_ROUNDS // spec.rules["rounds"], seed=0, autoreset=False, **spec.rules)
    agent, margins = Heuristic(spec, 0), []
    while not games.over.all():
        before = games.states["rounds_done"].copy()
        games.step(agent.act(games.observations, games.masks, games.keys))
        points = games.states["last_points"][games.states["rounds_done"] > before]
        margins.append(points[:, 0] - points[:, 1])
    return max(1.0, round(float(np.concatenate(margins).std()), 1))


@jit
def win_chance(scores: Array, players: int, seat: int, rounds_left: int, spread: float) -> float:
    total = 0.0
    for other in range(players):
        lead = scores[other] - scores[seat]
        if rounds_left:
            total += math.exp(min(-lead * LOGISTIC / (spread * math.sqrt(rounds_left)), 60.0))
        elif lead < 0:
            return 0.0
        else:
            total += lead == 0
    return 1 / total


@inner
def chance_before(game: State, rules: Rules, seat: int, spread: float) -> float:
    """A seat's chance as the game's current round was dealt."""
    return win_chance(game.scores, rules.players, seat, rules.rounds - game.rounds_done, spread)


@inner
def stake(game: State, rules: Rules, chance: float) -> float:
    return 1.3 * max(chance * (1 - chance), DECIDED) ** 0.75 / math.sqrt(rules.rounds - game.rounds_done)


@jit
def round_worth(game: State, rules: Rules, seat: int, spread: float, totals: Array) -> float:
    """What it is worth to `seat` if the round that `game` is in ends with these totals."""
    before = chance_before(game, rules, seat, spread)
    after = win_chance(totals, rules.players, seat, rules.rounds - game.rounds_done - 1, spread)
    margin = 0
    for other in range(rules.players):
        margin += totals[other] - game.scores[other] - totals[seat] + game.scores[seat]
    for_pips = 0.3 * max(0.0, 1 - before * (1 - before) / DECIDED) * margin / (spread * (rules.players - 1))
    return (after - before) / stake(game, rules, before) + for_pips


@inner
def chance_of_worth(game: State, rules: Rules, seat: int, spread: float, worth: float) -> float:
    """The chance to win that goes with a worth of the round that `game` is in."""
    before = chance_before(game, rules, seat, spread)
    return min(max(before + worth * stake(game, rules, before), 0.0), 1.0)
