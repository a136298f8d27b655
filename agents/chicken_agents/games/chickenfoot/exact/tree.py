"""The tree of a round's public events, a layer at a time, for as long as the boneyard hides something.

A node is a public history. It lists each seat's holdings: the hands that the seat may have there. A move is thus made
once for all the deals in which it occurs, and hands that differ only in the order of their draws are one holding.
A line leaves the tree when a hand or the boneyard is empty, and goes on as one known deal (see `endgames.py`).
Seat 0 always starts the round.
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.exact.keys import history_key, holding_key
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, lowest_bit, scratch, struct, wipe
from chicken_envs.games.chickenfoot.rules import empty_hand, fits, give, list_moves, move, set_up, settle_chance, weight
from chicken_envs.games.chickenfoot.state import DRAW, FIRST_PLAY, TABLE, UNSEEN, ends_of, tile_of
from chicken_envs.games.history import FIRST_TOKEN, blank_histories, track
from chicken_envs.games.interface import MOST_MOVES, blank_states, mover
from chicken_envs.games.kernels import show

WAIT = -1  # the one move of a holding whose seat is not to move
NO_TILE = -1

NODE = struct(
    ("chance", "f8"),  # of any one deal with the draws that lead here
    ("first", "i4", 3),  # a seat's holdings run from first[seat] to first[seat + 1]
)
HOLDING = struct(
    ("reach", "f8"),  # the chance that the seat's own moves lead here, summed over the orders of its draws
    ("hand", "i4"),  # one bit a tile
    ("top", "i4"),  # the weight of its heaviest dealt tile, where that decided who starts the hunt
    ("label", "i4"),  # of the move that led here; holdings with different labels are kept apart
    ("node", "i4"),
    ("seat", "i4"),
)
EDGE = struct(("move", "i4"), ("holding", "i4"))  # a move of one layer, and what it leads to in the next
LINE = struct(  # a move in one known deal
    ("chance", "f8"),
    ("reaches", "f8", 2),  # by seat, after the move
    ("moves", "i4", 2),
    ("hands", "i4", 2),  # before the move; zeros if the node's game has them already
    ("node", "i4"),
    ("action", "i2"),
    ("tile", "i2"),  # that a draw brings
)


class Size(NamedTuple):
    nodes: int
    holdings: int
    lines: int


PART = Size(8192, 1 << 16, 1 << 16)  # a layer is expanded in parts of about this size, which bounds the memory


class Layer(NamedTuple):
    """Nodes, each with one of the games that it stands for."""

    games: Array
    histories: Array
    nodes: Array
    holdings: Array

    def head(self, nodes: int, holdings: int) -> "Layer":
        return Layer(self.games[:nodes], self.histories[:nodes], self.nodes[:nodes], self.holdings[:holdings])


class Moves(NamedTuple):
    """The moves of a layer's holdings, in one list."""

    first: Array  # a holding's run from first[holding] to first[holding + 1]
    actions: Array
    keys: Array  # by holding: a hash of its history and hand, where it has a choice


class Policy(NamedTuple):
    """How to go on from a layer, by move."""

    chances: Array
    is_followed: Array
    labels: Array


class Branches(NamedTuple):
    """What follows some of a layer's nodes."""

    layer: Layer
    edges: Array
    lines: Array


def blank_layer(spec: Spec, nodes: int, holdings: int) -> Layer:
    """Its arrays are unfilled, so that only the parts that are used take memory."""
    histories = np.empty((nodes, *blank_histories(spec, 0).shape[1:]), np.int16)
    return Layer(np.empty(nodes, spec.STATE), histories, np.empty(nodes, NODE), np.empty(holdings, HOLDING))


@inner
def set_hand(game: State, rules: Rules, seat: int, hand: int) -> None:
    for tile in range(rules.tiles):
        game.place[tile] = UNSEEN if game.place[tile] == seat else game.place[tile]
    empty_hand(game, seat)
    while hand:
        give(game, rules, seat, lowest_bit(hand))
        hand &= hand - 1


@inner
def copy_history(histories: Array, row: int, others: Array, other: int) -> None:
    target, source = histories[row], others[other]
    for seat in range(2):
        for place in range(target.shape[1]):
            target[seat, place] = source[seat, place]


@inner
def make_move(game: State, rules: Rules, history: Array, action: int, tile: int) -> None:
    """The game's own move. A draw brings `tile`."""
    if tile != NO_TILE:
        game.outcome[rules.tiles - game.boneyard] = tile
    game.moves += 1
    move(game, rules, action)
    track(game, rules, history)


@jit
def _deal(games: Array, rulebook: Array, histories: Array, weights: Array) -> None:
    rules = rulebook[0]
    for row in range(len(games)):
        set_up(games[row], rules)
        settle_chance(games[row], rules)
        track(games[row], rules, histories[row])
    for tile in range(rules.tiles):
        weights[tile] = weight(rules, tile)


def roots(spec: Spec) -> Layer:
    """The deals. A hunted double makes two nodes: seat 0 holds it, or nobody does and seat 0 has the heaviest tile."""
    tiles, size, is_set_out = spec.rulebook["tiles"][0], spec.rules["hand_size"], spec.rulebook["set_out"][0]
    double, others = tiles - 1, list(range(tiles - 1))
    games, histories, weights = blank_states(2, spec.STATE), blank_histories(spec, 2), np.empty(tiles, np.int64)
    games["outcome"][:, :tiles] = np.insert(others, 2 * size if is_set_out else 0, double)
    _deal(games, spec.rulebook, histories, weights)

    def holdings(count: int, extra: int = 0, top: int | None = None) -> Array:
        hands = np.array(list(combinations(others, count)), np.int64)
        listed = np.zeros(len(hands), HOLDING)
        listed["reach"], listed["hand"] = 1, (1 << hands).sum(axis=1) | extra
        listed["top"] = weights[hands].max(axis=1) if top is None else top
        return listed

    if is_set_out:
        parts, deals = [holdings(size, top=1), holdings(size, top=0)], _deals(tiles - 1, size)
    else:
        parts, deals = [holdings(size - 1, 1 << double, 1), holdings(size, top=0)], _deals(tiles, size) // 2
        parts += [holdings(size), holdings(size)] if tiles > 2 * size else []
    for place, part in enumerate(parts):
        part["node"], part["seat"] = divmod(place, 2)
    nodes, ends = np.zeros(len(parts) // 2, NODE), np.cumsum([0, *map(len, parts)])
    nodes["chance"], nodes["first"] = 1 / deals, [ends[2 * node :][:3] for node in range(len(nodes))]
    return Layer(games[: len(nodes)], histories[: len(nodes)], nodes, np.concatenate(parts, dtype=HOLDING))


def _deals(tiles: int, size: int) -> int:
    return math.comb(tiles, size) * math.comb(tiles - size, size)


@jit
def _list_moves(layer: Layer, rulebook: Array, moves: Moves) -> None:
    rules, legal, count = rulebook[0], scratch(MOST_MOVES, np.int16), 0
    for node in range(len(layer.nodes)):
        game, first = copy_of(layer.games[node]), layer.nodes[node].first
        seat = mover(game)
        told = history_key(layer.histories[node, seat, FIRST_TOKEN:])
        for index in range(first[0], first[2]):
            holding, listed = layer.holdings[index], 1
            legal[0] = WAIT
            if holding.seat == seat:
                set_hand(game, rules, seat, holding.hand)
                listed = list_moves(game, rules, legal)
            moves.first[index], moves.keys[index] = count, holding_key(told, holding.hand)
            for place in range(listed):
                moves.actions[count + place] = legal[place]
            count += listed
    moves.first[len(layer.holdings)] = count


def moves_of(spec: Spec, layer: Layer) -> Moves:
    count = len(layer.holdings)
    moves = Moves(np.empty(count + 1, np.int64), np.empty(count * spec.actions, np.int16), np.empty(count, np.int64))
    _list_moves(layer, spec.rulebook, moves)
    return moves._replace(actions=moves.actions[: moves.first[-1]])


@jit
def show_holdings(
    layer: Layer, rulebook: Array, chosen: Array, games: Array, histories: Array, observations: Array, masks: Array
) -> None:
    """Writes a row for each chosen holding. Its game is right in all that the holding's seat may know."""
    for row in range(len(chosen)):
        holding = layer.holdings[chosen[row]]
        copy_into(games[row], layer.games[holding.node])
        set_hand(games[row], rulebook[0], holding.seat, holding.hand)
        show(games[row], rulebook[0], holding.seat, observations[row], masks[row])
        if len(histories):
            copy_history(histories, row, layer.histories, holding.node)


@inner
def go_together(tiles: int, holding: State, rival: State) -> bool:
    """Whether one deal can give a seat these `tiles` in place of its holding's, and give the other seat `rival`."""
    return ((tiles & rival.hand) == 0) & ((holding.top > rival.top) == (holding.seat == 0))


@inner
def tiles_off_table(game: State, rules: Rules) -> int:
    tiles = 0
    for tile in range(rules.tiles):
        tiles |= (game.place[tile] != TABLE) << tile
    return tiles


@inner
def add_lines(
    layer: Layer, rules: Rules, moves: Moves, policy: Policy, node: int, action: int, lines: Array, count: int
) -> int:
    """Adds a line for each deal in which `action` is made. Lines past the end of the array are only counted."""
    game, first = layer.games[node], layer.nodes[node].first
    seat, in_play = mover(game), tiles_off_table(game, rules)
    for index in range(first[seat], first[seat + 1]):
        holding, made = layer.holdings[index], followed_move(moves, policy, index, action)
        for other in range(first[1 - seat], first[2 - seat] if made >= 0 else 0):
            rival = layer.holdings[other]
            if go_together(holding.hand, holding, rival):
                line = lines[min(count, len(lines) - 1)]
                line.chance, line.node, line.action = layer.nodes[node].chance, node, action
                line.tile = lowest_bit(in_play & ~holding.hand & ~rival.hand) if action == DRAW else NO_TILE
                line.reaches[seat], line.reaches[1 - seat] = holding.reach * policy.chances[made], rival.reach
                line.moves[seat], line.moves[1 - seat] = made, moves.first[other]
                line.hands[seat], line.hands[1 - seat] = holding.hand, rival.hand
                count += 1
    return count


@inner
def followed_move(moves: Moves, policy: Policy, holding: int, action: int) -> int:
    """The place of a holding's `action` among the moves, or -1 if it has none or that is not followed."""
    for place in range(moves.first[holding], moves.first[holding + 1]):
        if moves.actions[place] == action and policy.is_followed[place]:
            return place
    return -1


class _Scratch(NamedTuple):
    """Working space for one child node."""

    holdings: Array  # the mover's
    before: Array  # by holding: the previous one with the same hand
    latest: Array  # by hand: the last holding with it
    is_met: Array  # by holding of the parent layer: it is known to go with one of the mover's
    edges: Array


@inner
def merge(work: _Scratch, count: int, parent: State, hand: int, label: int) -> int:
    """The place of this holding among the first `count`. It is put at `count` if it is not there yet."""
    latest = work.latest[hand] + 0
    if not (0 <= latest < count and work.holdings[latest].hand == hand):  # left by an earlier node
        latest = -1
    place = latest
    while place >= 0 and (work.holdings[place].top != parent.top or work.holdings[place].label != label):
        place = work.before[place]
    if place >= 0:
        return place
    holding = work.holdings[count]
    holding.reach, holding.hand, holding.label, holding.top, holding.seat = 0, hand, label, parent.top, parent.seat
    work.before[count], work.latest[hand] = latest, count
    return count


@jit
def _add_child(
    layer: Layer,
    rules: Rules,
    moves: Moves,
    policy: Policy,
    node: int,
    action: int,
    drawable: int,
    work: _Scratch,
    out: Branches,
    counts: Array,
) -> None:
    """Adds the node that follows `action`, if any deal gets there. A draw brings one of the `drawable` tiles."""
    game, first = layer.games[node], layer.nodes[node].first
    seat, rivals, rivals_end = mover(game), first[1 - mover(game)] + 0, first[2 - mover(game)] + 0
    played = 1 << tile_of(*ends_of(rules, action)) if action >= FIRST_PLAY else 0
    wipe(work.is_met[rivals:rivals_end])
    count = edges = hand = rival_hand = drawn = 0
    for index in range(first[seat], first[seat + 1]):
        holding, made = layer.holdings[index], followed_move(moves, policy, index, action)
        tiles = 0 if made < 0 else drawable & ~holding.hand if action == DRAW else played
        while tiles:
            tile = lowest_bit(tiles)
            tiles &= tiles - 1
            held, other = holding.hand | (1 << tile), rivals
            while other < rivals_end and not go_together(held, holding, layer.holdings[other]):
                other += 1
            if other < rivals_end:
                work.is_met[other], hand, rival_hand, drawn = True, holding.hand, layer.holdings[other].hand, tile
                place = merge(work, count, holding, held & ~played, policy.labels[made])
                work.holdings[place].reach += holding.reach * policy.chances[made]
                work.edges[edges].move, work.edges[edges].holding = made, place
                count, edges = max(count, place + 1), edges + 1
    if not count:
        return

    child, total, edge = counts[0], counts[1], counts[2]
    after, added = out.layer.games[child], out.layer.nodes[child]
    copy_into(after, game)
    copy_history(out.layer.histories, child, layer.histories, node)
    set_hand(after, rules, seat, hand)
    set_hand(after, rules, 1 - seat, rival_hand)
    make_move(after, rules, out.layer.histories[child], action, drawn if action == DRAW else NO_TILE)
    added.chance = layer.nodes[node].chance / (game.boneyard if action == DRAW else 1)
    for side in range(2):
        added.first[side] = total
        if side == seat:
            for index in range(edges):
                out.edges[edge + index].move = work.edges[index].move
                out.edges[edge + index].holding = total + work.edges[index].holding
            for index in range(count):
                copy_into(out.layer.holdings[total + index], work.holdings[index])
            total, edge = total + count, edge + edges
            continue
        for other in range(rivals, rivals_end):
            rival, index = layer.holdings[other], 0
            while not work.is_met[other] and index < count:
                work.is_met[other] = go_together(work.holdings[index].hand | played, work.holdings[index], rival)
                index += 1
            if work.is_met[other]:
                copy_into(out.layer.holdings[total], rival)
                out.edges[edge].move, out.edges[edge].holding = moves.first[other], total
                total, edge = total + 1, edge + 1
    for index in range(added.first[0], total):
        out.layer.holdings[index].node = child
    added.first[2], counts[0], counts[1], counts[2] = total, child + 1, total, edge


@jit
def _expand(
    layer: Layer,
    rulebook: Array,
    moves: Moves,
    policy: Policy,
    start: int,
    part: Size,
    work: _Scratch,
    out: Branches,
    counts: Array,
) -> int:
    """Fills `out` with what follows the nodes from `start` on, and returns the first node that is left for later."""
    rules = rulebook[0]
    for node in range(start, len(layer.nodes)):
        game, first, actions = layer.games[node], layer.nodes[node].first, 0
        if counts[0] + rules.actions >= part.nodes or counts[2] >= part.holdings or counts[3] >= part.lines:
            return node
        seat, in_play, fitting = mover(game), tiles_off_table(game, rules), 0
        for place in range(moves.first[first[seat]], moves.first[first[seat + 1]]):
            actions |= policy.is_followed[place] << moves.actions[place]
        for tile in range(rules.tiles):
            fitting |= fits(game, rules, tile) << tile
        while actions:
            action = lowest_bit(actions)
            actions &= actions - 1
            if game.boneyard == (action == DRAW) or (action >= FIRST_PLAY and game.hand_sizes[seat] == 1):
                counts[3] = add_lines(layer, rules, moves, policy, node, action, out.lines, counts[3])
            else:  # the table sees whether a drawn tile fits
                for fit in range(2 if action == DRAW else 1):
                    drawable = in_play & (fitting if fit else ~fitting)
                    _add_child(layer, rules, moves, policy, node, action, drawable, work, out, counts)
    return len(layer.nodes)


class Tree:
    """Expands layers. What it gives for a `depth` is overwritten by the next that it gives for that depth."""

    _SPARE = 1 << 19  # places for all that follows one node, which the rules that `limits.py` allows cannot fill

    def __init__(self, spec: Spec) -> None:
        self._spec, self._space, most = spec, dict[int, Branches](), PART.holdings + self._SPARE
        links = np.empty(most, np.int32), np.zeros(1 << spec.rulebook["tiles"][0], np.int32)
        self._work = _Scratch(np.empty(most, HOLDING), *links, np.empty(most, bool), np.empty(most, EDGE))

    def branches(self, layer: Layer, moves: Moves, policy: Policy, depth: int) -> Iterator[tuple[Branches, float]]:
        """What follows a layer, in parts. Each comes with the share of the layer that has been expanded so far."""
        if depth not in self._space:
            most = len(self._work.edges)
            blank = blank_layer(self._spec, PART.nodes, most)
            self._space[depth] = Branches(blank, np.empty(most, EDGE), np.empty(PART.lines + self._SPARE, LINE))
        out, node = self._space[depth], 0
        while node < len(layer.nodes):
            counts = np.zeros(4, np.int64)
            node = _expand(layer, self._spec.rulebook, moves, policy, node, PART, self._work, out, counts)
            nodes, holdings, edges, lines = counts.tolist()
            assert lines < len(out.lines)
            done = layer.nodes["first"][node - 1, 2] / len(layer.holdings)
            yield Branches(out.layer.head(nodes, holdings), out.edges[:edges], out.lines[:lines]), done
