"""Trying plays in sampled worlds. In each, every seat plays on from what it alone would know there."""

from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.beliefs.styles import Models
from chicken_agents.games.chickenfoot.rough_rival import rough_endgame_move
from chicken_agents.games.chickenfoot.search.endgame import Workspace, best_margin
from chicken_agents.games.chickenfoot.value_network import Valuer, best_move, value_plays
from chicken_agents.games.chickenfoot.win_chance import chance_of_worth, round_worth, win_chance
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint, shuffle
from chicken_envs.games.chickenfoot.rules import empty_hand, give, list_moves, move
from chicken_envs.games.chickenfoot.state import UNSEEN
from chicken_envs.games.chickenfoot.worlds import redraw_unseen
from chicken_envs.games.interface import MOST_MOVES, NOBODY

FEW_TILES = 14  # in two hands; such an endgame is solved about as fast as the network would play it
LONG_ROUND, HORIZON = 28, 8  # with more tiles than a double-six set still to lay, the network values the table after 8
UNLIMITED, ACTION_BITS = 1 << 62, 9
SLIPS = 8  # where all worlds are alike, one move in this many is random, so that rollouts differ


class Plan(NamedTuple):
    models: Models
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
def recall_move(game: State, rules: Rules, valuer: Valuer, moves: Array, known: Array, line: int) -> int:
    """The network's move. Many worlds share a hand and a `line` of public moves, so `known` caches it by those.

    An entry is one word, the move below the hash, so that threads can share the cache without a lock.
    """
    key = line
    for number in range(rules.numbers):
        key = fold_in(key, game.suits[game.to_move, number])
    slot, entry = key & (len(known) - 1), known[key & (len(known) - 1)]
    if entry >> ACTION_BITS != key >> ACTION_BITS:
        entry = key >> ACTION_BITS << ACTION_BITS | best_move(game, rules, valuer, moves, len(moves))
        known[slot] = entry
    return entry & ((1 << ACTION_BITS) - 1)


@inner
def roll_out(
    world: State, rules: Rules, plan: Plan, play: int, rough: int, workspace: Workspace, known: Array, key: int
) -> float:
    """The result of a play, for the seat that makes it. `rough` is a seat that plays as a rough rival, or NOBODY."""
    game, line = copy_of(world), fold_in(0, play)
    move(game, rules, play)
    seat, valuer, spread = world.to_move + 0, plan.models.careful, plan.models.careful.spread
    moves, slips = scratch(MOST_MOVES, np.int16), rules.players == 2 and world.boneyard == 0
    horizon = world.laid + HORIZON if rules.tiles - world.laid > LONG_ROUND else rules.tiles
    while game.rounds_done == world.rounds_done:
        count, bits = list_moves(game, rules, moves), fold_in(key, game.laid)
        if count == 1:
            action = moves[0] + 0
        elif rules.players == 2 and game.boneyard == 0 and game.hand_sizes[0] + game.hand_sizes[1] <= FEW_TILES:
            margin = best_margin(game, rules, rough, workspace, UNLIMITED)[0]
            game.scores[1 - game.to_move] += margin  # only the lead counts
            break
        elif game.to_move == rough and not game.boneyard:
            action = rough_endgame_move(game, rules, moves, count)
        elif game.to_move == rough:
            action = recall_move(game, rules, plan.models.rough, moves[:count], known, ~line)
        elif game.laid >= horizon and game.to_move == seat:
            worths = scratch(MOST_MOVES, np.float64)
            worth = worths[value_plays(game, rules, valuer, moves[:count], worths)]
            return chance_of_worth(world, rules, seat, spread, worth) if plan.in_chances else worth
        elif slips and randint(bits, SLIPS) == 0:
            action = moves[randint(fold_in(bits, 0), count)] + 0
        else:
            action = recall_move(game, rules, valuer, moves[:count], known, line)
        move(game, rules, action)
        line = fold_in(line, action)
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
    are_rough: Array,
    known: Array,
    results: Array,
) -> None:
    """Writes `results[world, play]`, in the worlds of `holders`, or without those in one drawn from each key."""
    world, rules = copy_of(position[0]), rulebook[0]
    for number in range(len(keys)):
        if len(holders):
            deal_to(world, rules, holders[number], keys[number])
        else:
            redraw_unseen(world, rules, world.to_move, keys[number])
        rough = 1 - world.to_move if are_rough[number] else NOBODY
        for index in range(len(plays)):
            results[number, index] = roll_out(world, rules, plan, plays[index], rough, workspace, known, ~keys[number])
