"""The compiled loop of a match.

Game `g` of a chunk has the luck of group `g // players`, and seat `s` in it is agent `(s + g) % players`'s.
Games run side by side in slots. A slot whose game ends takes the next one.
"""

from typing import NamedTuple

import numpy as np

from chicken_agents.core.play_statistics import COUNTS, play_counted
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, inner, jit, scratch
from chicken_envs.games.history import NO_HISTORIES, begin_row, blank_histories, track_row
from chicken_envs.games.interface import MOST_MOVES, PLAYING, TRUNCATED, list_moves, seat_after
from chicken_envs.games.kernels import LEAVE, clear, key_of, show, take_chance

EMPTY = -1  # in place of a slot's game


class Played(NamedTuple):
    """One row a game, by seat."""

    winners: Array  # one bit a seat
    truncated: Array
    moves: Array
    scores: Array
    counts: Array
    given_away: Array  # chance to win, where a solved table measures it

    @classmethod
    def blank(cls, games: int, players: int) -> "Played":
        whole = np.zeros(games, np.int16), np.zeros(games, bool), np.zeros(games, np.int32)
        seats = games, players
        return cls(*whole, np.zeros(seats, np.int32), np.zeros((*seats, COUNTS), np.int32), np.zeros(seats))

    def head(self, games: int) -> "Played":
        return Played(*(part[:games] for part in self))


class Slots(NamedTuple):
    games: Array
    histories: Array  # kept only if an agent wants a context
    playing: Array  # which of the chunk's games each slot holds
    turned: Array  # and its rotation
    actions: Array  # the move that each slot makes next
    waiting: Array  # by agent: how many slots wait for its choice; the rest hold those, packed at the front
    rows: Array
    observations: Array
    masks: Array
    keys: Array

    @classmethod
    def blank(cls, spec: Spec, width: int, history: bool) -> "Slots":
        each = spec.players, width
        return cls(
            np.zeros(width, spec.STATE),
            blank_histories(spec, width) if history else NO_HISTORIES,
            np.full(width, EMPTY, np.int64),
            np.zeros(width, np.int64),
            np.full(width, LEAVE, np.int64),
            np.zeros(spec.players, np.int64),
            np.empty(each, np.int64),
            np.empty((*each, spec.features), np.float32),
            np.empty((*each, spec.actions), np.int8),
            np.empty(each, np.int64),
        )


@inner
def count_to_a_choice(game: State, rules: Rules, action: int, counts: Array, histories: Array, slot: int) -> None:
    moves = scratch(MOST_MOVES, np.int16)
    while game.status == PLAYING:
        if action == LEAVE:
            if list_moves(game, rules, moves) > 1:
                return
            action = moves[0] + 0
        play_counted(game, rules, action, counts)
        track_row(game, rules, histories, slot)
        action = LEAVE


@inner
def file_result(game: State, rules: Rules, played: Played, index: int) -> None:
    played.winners[index], played.truncated[index] = game.winners, game.status == TRUNCATED
    played.moves[index] = game.moves
    for seat in range(rules.players):
        played.scores[index, seat] = game.scores[seat]


@jit
def advance(slots: Slots, rulebook: Array, roots: Array, first: int, dealt: int, played: Played) -> int:
    """Makes every slot's move, and plays on to its next choice. Returns how many games have now been dealt."""
    rules = rulebook[0]
    for agent in range(rules.players):
        slots.waiting[agent] = 0
    for slot in range(len(slots.games)):
        game, index, action = slots.games[slot], slots.playing[slot], slots.actions[slot]
        while index != EMPTY or dealt < len(played.winners):
            if index == EMPTY:
                index, action, slots.turned[slot] = dealt, LEAVE, dealt % rules.players
                clear(game, rules, roots, first + dealt // rules.players)
                take_chance(game, rules)
                begin_row(game, rules, slots.histories, slot)
                dealt += 1
            count_to_a_choice(game, rules, action, played.counts[index], slots.histories, slot)
            if game.status == PLAYING:
                agent = seat_after(rules, game.to_move, slots.turned[slot])
                place = slots.waiting[agent]
                show(game, rules, game.to_move, slots.observations[agent, place], slots.masks[agent, place])
                slots.rows[agent, place], slots.keys[agent, place] = slot, key_of(game)
                slots.waiting[agent] += 1
                break
            file_result(game, rules, played, index)
            index = EMPTY
        slots.playing[slot] = index
    return dealt
