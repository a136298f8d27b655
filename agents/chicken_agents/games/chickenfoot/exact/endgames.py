"""Lines of a known deal. With an empty boneyard nothing is hidden, so a position's value holds however it arose."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.exact.keys import history_key, holding_key, observation_key
from chicken_agents.games.chickenfoot.exact.tree import (
    NO_TILE,
    Layer,
    blank_layer,
    copy_history,
    make_move,
    set_hand,
)
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, count_bits, inner, jit, scratch, struct, wipe
from chicken_envs.games.chickenfoot.observation import observe
from chicken_envs.games.chickenfoot.rules import list_moves
from chicken_envs.games.history import FIRST_TOKEN
from chicken_envs.games.interface import MOST_MOVES, PLAYING, mover

NODES = 8192  # new positions that are valued together
KNOWN = -1  # in place of a line's position: its value is known already
PENDING = -1.0  # in place of a value, less the position's place in the layer that is being filled
ENTRY = struct(("key", "i8"), ("value", "f8"))


class _Memory(NamedTuple):
    entries: Array  # a transposition table, by the key of a position and whether the valued seat is to move
    by_history: bool
    observation: Array  # working space


@inner
def hand_of(game: State, rules: Rules, seat: int) -> int:
    hand = 0
    for tile in range(rules.tiles):
        hand |= (game.place[tile] == seat) << tile
    return hand


@inner
def play_line(line: State, layer: Layer, rules: Rules, out: Layer, place: int) -> None:
    """Makes the line's move, and the forced moves after it."""
    game, moves = out.games[place], scratch(MOST_MOVES, np.int16)
    copy_into(game, layer.games[line.node])
    copy_history(out.histories, place, layer.histories, line.node)
    for seat in range(2 if line.hands[0] else 0):
        set_hand(game, rules, seat, line.hands[seat])
    action, tile = line.action + 0, line.tile + 0
    while True:
        make_move(game, rules, out.histories[place], action, tile)
        if game.status != PLAYING or list_moves(game, rules, moves) > 1:
            break
        action, tile = moves[0] + 0, NO_TILE


@jit
def _follow(
    layer: Layer,
    rulebook: Array,
    lines: Array,
    seat: int,
    memory: _Memory,
    out: Layer,
    keys: Array,
    places: Array,
    values: Array,
) -> tuple[int, int]:
    """Plays lines until `out` is full of new positions. Returns how many lines it played, and how many are new."""
    rules, count = rulebook[0], 0
    for index in range(len(lines)):
        if count == len(out.nodes):
            return index, count
        line, game, places[index] = lines[index], out.games[count], KNOWN
        play_line(line, layer, rules, out, count)
        if game.status != PLAYING:
            values[index] = ((game.winners >> seat) & 1) / count_bits(game.winners)
            continue
        hand = hand_of(game, rules, mover(game))
        if memory.by_history:
            key = holding_key(history_key(out.histories[count, mover(game), FIRST_TOKEN:]), hand)
        else:
            wipe(memory.observation)
            observe(game, rules, mover(game), memory.observation)
            key = observation_key(memory.observation)
        keys[count, 0], keys[count, 1] = key, key + (mover(game) == seat)
        entry, reach = memory.entries[keys[count, 1] & (len(memory.entries) - 1)], line.reaches[0] * line.reaches[1]
        if entry.key == keys[count, 1] and not reach:
            place = int(PENDING - entry.value)
            if entry.value >= 0:
                values[index] = entry.value
                continue
            if place < count and keys[place, 1] == entry.key:
                places[index] = place
                continue
        entry.key, entry.value, places[index] = keys[count, 1], PENDING - count, count
        node, holding = out.nodes[count], out.holdings[count]
        node.chance, node.first[0], node.first[2] = line.chance, count, count + 1
        holding.reach, holding.hand, holding.node, holding.seat = reach, hand, count, mover(game)
        count += 1
    return len(lines), count


class Endgames:
    """Values lines for one seat at a time, and each position only once.

    Positions count as one if they look alike to the mover or, `by_history`, if their histories are alike too. A line
    whose `reaches` are not zero keeps a position of its own.
    """

    def __init__(self, spec: Spec, by_history: bool) -> None:
        size = 1 << (23 if spec.rules["max_pip"] > 3 and not by_history else 18)
        self._memory = _Memory(np.zeros(size, ENTRY), by_history, np.zeros(spec.features, np.float32))
        self._spec, self._space, self._depth = spec, list[Layer](), 0

    def values(self, layer: Layer, lines: Array, seat: int, evaluate: Callable[[Layer, Array], Array]) -> Array:
        """The seat's share of the wins on each line.

        `evaluate(positions, keys)` gives that share for new positions, and may call this method in turn. Each position
        is a node with one holding, the mover's.
        """
        if self._depth == len(self._space):
            self._space.append(blank_layer(self._spec, NODES, NODES))
        out, keys, entries = self._space[self._depth], np.empty((NODES, 2), np.int64), self._memory.entries
        values, places, start = np.empty(len(lines)), np.empty(len(lines), np.int64), 0
        self._depth += 1
        while start < len(lines):
            rest = out, keys, places[start:], values[start:]
            played, count = _follow(layer, self._spec.rulebook, lines[start:], seat, self._memory, *rest)
            if count:
                found, new = evaluate(out.head(count, count), keys[:count, 0]), keys[:count, 1]
                entries["key"][new & (len(entries) - 1)], entries["value"][new & (len(entries) - 1)] = new, found
                waiting = start + np.flatnonzero(places[start : start + played] != KNOWN)
                values[waiting] = found[places[waiting]]
            start += played
        self._depth -= 1
        return values
