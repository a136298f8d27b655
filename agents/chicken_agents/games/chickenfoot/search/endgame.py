"""Two players and an empty boneyard hide nothing, so the rest of the round is solved: alpha-beta on the pip margin.

A better margin never lowers the chance to win the game, so the best margin is the best result. A seat may be
taken for a rough rival. It then has only the play that such a rival makes, so the other finds its best response.
"""

from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.rough_rival import rough_endgame_move
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, play_weight
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch, struct
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.chickenfoot.rules import list_moves, move
from chicken_envs.games.chickenfoot.state import FIRST_PLAY, MOST_TILES, TABLE, tile_of
from chicken_envs.games.interface import MOST_MOVES, NOBODY

BEYOND = 10_000  # any margin
DEEPEST = 2 * MOST_TILES + 2  # a pass may come between any two plays

# One position on the line being searched. Margins are the mover's: the rival's pips less its own.
FRAME = struct(
    *((name, "i8") for name in ("alpha", "beta", "best", "tried", "count", "tiles_key", "key")),
    ("moves", "i2", MOST_MOVES),
)
ENTRY = struct(("key", "i8"), ("least", "i2"), ("most", "i2"))  # of the transposition table: bounds on a margin


class Workspace(NamedTuple):
    """One thread's working space. Its transposition table holds for any deal, so one workspace serves many worlds."""

    line: Array
    frames: Array
    transpositions: Array


def new_workspace(spec: Spec, nodes: int) -> Workspace:
    transpositions = np.zeros(1 << min(max(nodes.bit_length() - 3, 4), 20), ENTRY)
    return Workspace(np.empty(DEEPEST, spec.STATE), np.empty(DEEPEST, FRAME), transpositions)


@inner
def last_margin(game: State, seat: int) -> int:
    return game.last_points[1 - seat] - game.last_points[seat]


@inner
def list_heaviest_first(game: State, rules: Rules, moves: Array) -> int:
    count, weights = list_moves(game, rules, moves), scratch(MOST_MOVES, np.int64)
    for index in range(count if count > 1 else 0):
        action, place = moves[index] + 0, index
        weight = play_weight(game, rules, action, DOUBLE_WEIGHT, FOLLOW_WEIGHT)
        while place and weights[place - 1] < weight:
            moves[place], weights[place] = moves[place - 1], weights[place - 1]
            place -= 1
        moves[place], weights[place] = action, weight
    return count


@inner
def enter(game: State, rules: Rules, rough: int, frame: State, transpositions: Array, alpha: int, beta: int) -> None:
    """Readies a position's frame. It is left with no moves to try if the transposition table settles it."""
    ends = (game.owed * (game.owed_pip + 1) * 32 + game.owed) * 2 + game.to_move
    for number in range(rules.numbers):
        ends = ends * 1_000_003 + game.open_ends[number]
    frame.key = fold_in(frame.tiles_key, ends)
    frame.alpha, frame.beta, frame.best, frame.tried, frame.count = alpha, beta, -BEYOND, 0, 0
    entry = transpositions[frame.key & (len(transpositions) - 1)]
    if entry.key == frame.key and (entry.least >= beta or entry.least == entry.most):
        frame.best = entry.least
    elif entry.key == frame.key and entry.most <= alpha:
        frame.best = entry.most
    elif game.to_move == rough:
        moves = scratch(MOST_MOVES, np.int16)
        count = list_moves(game, rules, moves)
        frame.moves[0], frame.count = rough_endgame_move(game, rules, moves, count), 1
    else:
        frame.count = list_heaviest_first(game, rules, frame.moves)


@inner
def remember(frame: State, transpositions: Array) -> None:
    entry = transpositions[frame.key & (len(transpositions) - 1)]
    if entry.key != frame.key:
        entry.key, entry.least, entry.most = frame.key, -BEYOND, BEYOND
    if frame.best > frame.alpha:
        entry.least = frame.best
    if frame.best < frame.beta:
        entry.most = frame.best


@inner
def tiles_key(game: State, rules: Rules) -> int:
    key = 0
    for tile in range(rules.tiles):
        key ^= fold_in(game.place[tile], tile) if game.place[tile] != TABLE else 0
    return key


@jit
def best_margin(position: State, rules: Rules, rough: int, workspace: Workspace, nodes: int) -> tuple[int, int]:
    """The mover's margin with perfect play, and the `nodes` left: below 0 if they ran out first.

    `rough` is a seat, or NOBODY. A stack stands in for recursion, which numba cannot cache.
    """
    line, frames, depth = workspace.line, workspace.frames, 0
    copy_into(line[0], position)
    frames[0].tiles_key = tiles_key(position, rules) ^ fold_in(rough, MOST_TILES)
    enter(line[0], rules, rough, frames[0], workspace.transpositions, -BEYOND, BEYOND)
    while nodes >= 0:
        frame, game, after = frames[depth], line[depth], line[depth + 1]
        if frame.tried == frame.count or frame.best >= frame.beta:
            if frame.count:
                remember(frame, workspace.transpositions)
            if not depth:
                break
            depth -= 1
            frames[depth].best = max(frames[depth].best, -frame.best)
            continue
        action = frame.moves[frame.tried]
        frame.tried, nodes = frame.tried + 1, nodes - 1
        copy_into(after, game)
        move(after, rules, action)
        if after.rounds_done != game.rounds_done:
            frame.best = max(frame.best, last_margin(after, game.to_move))
            continue
        depth += 1
        tile = tile_of(rules.touching[action], rules.left_open[action])
        frames[depth].tiles_key = frame.tiles_key ^ (fold_in(game.to_move, tile) if action >= FIRST_PLAY else 0)
        enter(after, rules, rough, frames[depth], workspace.transpositions, -frame.beta, -max(frame.alpha, frame.best))
    return frames[0].best, nodes


@jit
def _solve(
    position: Array, rulebook: Array, plays: Array, rough: int, workspace: Workspace, nodes: int, margins: Array
) -> bool:
    game, rules = position[0], rulebook[0]
    after = copy_of(game)
    for index in range(len(plays)):
        copy_into(after, game)
        move(after, rules, plays[index])
        if after.rounds_done != game.rounds_done:
            margins[index] = last_margin(after, game.to_move)
        else:
            margin, nodes = best_margin(after, rules, rough, workspace, nodes)
            margins[index] = -margin
    return nodes >= 0


def solve_endgame(spec: Spec, position: Array, plays: Array, nodes: int, rough: int = NOBODY) -> Array | None:
    """The mover's margin after each play and perfect play by both, or None if that takes more than `nodes` moves.

    `position` is an array of one state, with both hands dealt. `rough` is a seat that plays as a rough rival instead.
    """
    margins = np.empty(len(plays), np.int64)
    return (
        margins if _solve(position, spec.rulebook, plays, rough, new_workspace(spec, nodes), nodes, margins) else None
    )
