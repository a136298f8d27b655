"""One throw of expectimax over a value network. Its mean over all throws evens out most of the network's error."""

import numpy as np

from chicken_agents.core.row_loop import row_loop
from chicken_agents.games.dice.odds import MOST_BRANCHES, MOST_GAINS, hand_of
from chicken_agents.games.dice.value_network import Valuer, after_move, after_turn, best_move
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import bank, bust, may_bank, move
from chicken_envs.games.dice.state import DECIDING, KEEPING, POINT
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS

CLOSE = 0.02  # in chance to win; the network alone settles wider gaps
FULL_TRUST = 7.0  # mean turns from the target; any nearer, a move changes enough to stand out from the noise
_GAINS_BY_SEAT = MOST_GAINS * MOST_SEATS


@jit
def back_up(position: State, rules: Rules, valuer: Valuer, chances: Array) -> None:
    """Writes every seat's mean chance over the throw that `position` is about to make."""
    game, odds, hand, seat = copy_of(position), valuer.odds[0], hand_of(position), position.to_move + 0
    after, best = scratch(_GAINS_BY_SEAT, np.float64), scratch(MOST_BRANCHES, np.int32)
    shares = scratch(MOST_GAINS, np.float64)
    game.chance_due, game.phase = False, KEEPING
    for gain in range(odds.gains[hand]):
        after_move(game, rules, valuer, odds.keep[hand, gain] + 0, after[gain * MOST_SEATS :])
        shares[gain] = 0
    for branch in range(1, odds.branches[hand]):
        parent, gain = odds.parent[hand, branch], odds.gain[hand, branch] + 0
        inherited = best[parent] if parent else gain
        best[branch] = gain if after[gain * MOST_SEATS + seat] > after[inherited * MOST_SEATS + seat] else inherited
        shares[best[branch]] += odds.chance[hand, branch]
    bust(game, rules)
    after_turn(game, rules, valuer, chances)
    for each in range(rules.players):
        chances[each] *= odds.bust[hand]
        for gain in range(odds.gains[hand]):
            chances[each] += shares[gain] * after[gain * MOST_SEATS + each]


@inner
def _looked_ahead(position: State, rules: Rules, valuer: Valuer, action: int) -> float:
    """The mover's chance after a move, as in `after_move`, but with the throw that follows it worked through."""
    game, seat, chances = copy_of(position), position.to_move + 0, scratch(MOST_SEATS, np.float64)
    move(game, rules, action)
    best, has_ended = 0.0, not game.chance_due and game.phase != DECIDING
    if not has_ended:
        back_up(game, rules, valuer, chances)
        best, has_ended = chances[seat], not game.chance_due and may_bank(game, rules)
        if has_ended:
            bank(game, rules)
    if has_ended:
        after_turn(game, rules, valuer, chances)
        best = max(best, chances[seat])
    return best


@inner
def _settle_close_calls(game: State, rules: Rules, moves: Array, valuer: Valuer) -> int:
    values, chances, top = scratch(MOST_MOVES, np.float64), scratch(MOST_SEATS, np.float64), 0
    for index in range(len(moves)):
        after_move(game, rules, valuer, moves[index] + 0, chances)
        values[index] = chances[game.to_move]
        top = index if values[index] >= values[top] else top
    least, contenders, best = values[top] - CLOSE, 0, -1.0
    for index in range(len(moves)):
        contenders += values[index] >= least
    for index in range(len(moves)):
        if contenders > 1 and values[index] >= least:
            value = _looked_ahead(game, rules, valuer, moves[index] + 0)
            if value >= best:
                top, best = index, value
    return moves[top] + 0


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, valuer: Valuer) -> int:
    """The move of the network for any rules, guarded against that network's noise.

    With two seats, close calls are settled by looking one throw further. With more, nearly every call is close and each
    look costs more. So while the end is far off, and a move changes little, the network's output is shrunk instead.
    """
    if rules.players == 2:
        return _settle_close_calls(game, rules, moves, valuer)
    mean_turn = POINT * max(valuer.tables.points[1, 0, valuer.tables.fresh], 0.5)
    turns_left = (rules.target - game.scores[game.leader]) / mean_turn
    trust = FULL_TRUST / max(turns_left, FULL_TRUST)
    return best_move(game, rules, Valuer(valuer.net, True, valuer.tables, valuer.odds, trust), moves, len(moves))
