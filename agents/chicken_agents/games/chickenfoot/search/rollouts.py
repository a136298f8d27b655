"""Trying plays in sampled worlds. In each, every seat plays on from what it alone would know there."""

from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.search.endgame import Workspace, best_margin
from chicken_agents.games.chickenfoot.value_network import Valuer, best_move, value_plays
from chicken_agents.games.chickenfoot.win_chance import chance_of_worth, round_worth, win_chance
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint, shuffle
from chicken_envs.games.chickenfoot.rules import empty_hand, give, list_moves, move
from chicken_envs.games.chickenfoot.state import UNSEEN
from chicken_envs.games.chickenfoot.worlds import redraw_unseen
from chicken_envs.games.interface import MOST_MOVES

FEW_TILES = 14  # in two hands; such an endgame is solved about as fast as the network would play it
LONG_ROUND, HORIZON = 28, 8  # with more tiles than a double-six set still to lay, the network values the table after 8
UNLIMITED = 1 << 62
SLIPS = 8  # where all worlds are alike, one move in this many is random, so that rollouts differ


class Plan(NamedTuple):
    valuer: Valuer
    in_chances: bool  # a round's end is scored as the chance to win the game, rather than as the round's worth


@jit
def deal_unseen(position: Array, rulebook: Array) -> None:
    """Completes a game that was rebuilt from an observation, with one world that fits it."""
    redraw_unseen(position[0], rulebook[0], position[0].to_move, 0)


@inner
def deal_to(world: State, rules: Rules, holders: Array, key: int) -> None:
    """Puts each unseen tile where a belief's row has it. The observer is seat 0."""
    top = rules.tiles
    for rival in range(1, rules.players):
        empty_hand(world, rival)
    for tile in range(rules.tiles):
        if holders[tile] == UNSEEN:
            top -= 1
            world.outcome[top], world.place[tile] = tile, UNSEEN
        elif holders[tile] > 0:
            give(world, rules, holders[tile], tile)
    shuffle(world.outcome, top, rules.tiles, key)


@jit
def first_looks(position: Array, rulebook: Array, valuer: Valuer, plays: Array, worths: Array) -> None:
    value_plays(position[0], rulebook[0], valuer, plays, worths)


@inner
def roll_out(game: State, world: State, rules: Rules, plan: Plan, workspace: Workspace, key: int) -> float:
    """Plays on from `game`, one move after `world`. Returns the result for the seat that made that move."""
    seat, spread = world.to_move + 0, plan.valuer.spread
    moves, slips = scratch(MOST_MOVES, np.int16), rules.players == 2 and world.boneyard == 0
    horizon = world.laid + HORIZON if rules.tiles - world.laid > LONG_ROUND else rules.tiles
    while game.rounds_done == world.rounds_done:
        count, bits = list_moves(game, rules, moves), fold_in(key, game.laid)
        if count == 1:
            action = moves[0] + 0
        elif rules.players == 2 and game.boneyard == 0 and game.hand_sizes[0] + game.hand_sizes[1] <= FEW_TILES:
            game.scores[1 - game.to_move] += best_margin(game, rules, workspace, UNLIMITED)[0]  # only the lead counts
            break
        elif game.laid >= horizon and game.to_move == seat:
            worths = scratch(MOST_MOVES, np.float64)
            worth = worths[value_plays(game, rules, plan.valuer, moves[:count], worths)]
            return chance_of_worth(world, rules, seat, spread, worth) if plan.in_chances else worth
        elif slips and randint(bits, SLIPS) == 0:
            action = moves[randint(fold_in(bits, 0), count)] + 0
        else:
            action = best_move(game, rules, plan.valuer, moves, count)
        move(game, rules, action)
    if plan.in_chances:
        return win_chance(game.scores, rules.players, seat, rules.rounds - world.rounds_done - 1, spread)
    return round_worth(world, rules, seat, spread, game.scores)


@jit
def try_plays(
    position: Array,
    rulebook: Array,
    plan: Plan,
    workspace: Workspace,
    plays: Array,
    keys: Array,
    holders: Array,
    results: Array,
) -> None:
    """Writes `results[world, play]`, in the worlds of `holders`, or without those in one drawn from each key."""
    world, game, rules = copy_of(position[0]), copy_of(position[0]), rulebook[0]
    for number in range(len(keys)):
        if len(holders):
            deal_to(world, rules, holders[number], keys[number])
        else:
            redraw_unseen(world, rules, world.to_move, keys[number])
        for index in range(len(plays)):
            copy_into(game, world)
            move(game, rules, plays[index])
            results[number, index] = roll_out(game, world, rules, plan, workspace, ~keys[number])
