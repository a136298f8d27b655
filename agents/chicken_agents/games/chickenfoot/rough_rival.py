"""A model of a rough rival: one who looks ahead as `rollouts` does, expecting `heuristic` to finish every round."""

from chicken_agents.games.chickenfoot.flat_rollouts import pip_margin
from chicken_agents.games.chickenfoot.value_network import Valuer, valuer_of
from chicken_agents.games.networks import shipped_for
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, jit


def rough_valuer(spec: Spec) -> Valuer | None:
    """A network fitted to the margins that `rollouts` goes by, if one ships for these rules."""
    weights = shipped_for(spec.game, "rough-rival")
    return valuer_of(weights, spec) if weights and not weights.differences(spec) else None


@jit
def rough_endgame_move(game: State, rules: Rules, moves: Array, count: int) -> int:
    """With nothing hidden, one world is all worlds, so this is exactly the play of `rollouts`."""
    trial, chosen, best = copy_of(game), 0, 0
    for index in range(count if count > 1 else 0):
        copy_into(trial, game)
        margin = pip_margin(trial, rules, moves[index])
        if not index or margin > best:
            chosen, best = index, margin
    return moves[chosen] + 0
