"""Histories: a game's public events as tokens, kept in a buffer beside the states.

A state remembers only its latest events, so `track` copies the new ones out after each move. A token is
`1 + code * players + place`, where the code is the game's own and the place counts from the observer. A game's buffer
has a row of tokens for each observer, so that showing one is a plain copy.
"""

from typing import TYPE_CHECKING

import numpy as np

from chicken_envs.compiled import Array, Rules, State, inner, jit, no_unroll, wipe
from chicken_envs.errors import BadInput
from chicken_envs.games.interface import HISTORY, note_tokens, place_of

if TYPE_CHECKING:
    from chicken_envs.games.spec import Spec

# The first row starts with: its count of tokens, the events tracked so far, and whether any were missed.
COUNT, TRACKED, MISSED, FIRST_TOKEN = 0, 1, 2, 4
SPARE = 28  # places past `history_length`, so that old tokens are dropped many at a time
TRACKED_BITS = 0x7FFF
NO_HISTORIES = np.zeros((0, 0, 0), np.int16)  # for games that keep none


def blank_histories(spec: "Spec", games: int) -> Array:
    return np.zeros((games, spec.players, FIRST_TOKEN + spec.history_length + SPARE), np.int16)


@inner
def add_token(history: Array, rules: Rules, code: int, seat: int) -> None:
    end = np.uint64(FIRST_TOKEN + history[0, COUNT])
    for observer in range(rules.players):
        no_unroll()
        history[observer, end] = 1 + code * rules.players + place_of(rules, observer, seat)
    history[0, COUNT] += 1
    if end == history.shape[1] - 1:
        history[0, COUNT] -= SPARE
        for observer in range(rules.players):
            tokens = history[observer, FIRST_TOKEN:]
            for place in range(len(tokens) - SPARE):
                tokens[place] = tokens[place + SPARE]


@inner
def drop_tokens(history: Array) -> None:
    """Empties a history, as for a new round."""
    wipe(history)


@inner
def track(game: State, rules: Rules, history: Array) -> None:
    """Adds the events that have happened since the last call."""
    behind = (game.events - history[0, TRACKED]) & TRACKED_BITS
    if behind > HISTORY:
        history[0, MISSED], behind = 1, HISTORY
    for number in range(game.events - behind, game.events):
        no_unroll()
        event = game.history[number & (HISTORY - 1)]
        note_tokens(game, rules, history, event & 0xFF, (event >> 8) & 0xFF, (event >> 16) & 0xFFFF)
    history[0, TRACKED] = game.events & TRACKED_BITS


@inner
def track_row(game: State, rules: Rules, histories: Array, row: int) -> None:
    """`track`, where `histories` may be NO_HISTORIES."""
    if len(histories):
        track(game, rules, histories[np.uint64(row)])


@inner
def begin_row(game: State, rules: Rules, histories: Array, row: int) -> None:
    """The same for a game that has just begun."""
    if len(histories):
        wipe(histories[row])
        track(game, rules, histories[row])


@inner
def show_history(history: Array, seat: int, tokens: Array) -> bool:
    """Writes the latest tokens as `seat` sees them. Returns whether none is missing."""
    count = history[0, COUNT]
    latest = history[np.uint64(seat), FIRST_TOKEN + max(count - len(tokens), 0) :]
    for place in range(len(tokens)):
        tokens[place] = latest[place]
    return (count >= len(tokens)) | (history[0, MISSED] == 0)


@jit
def track_games(games: Array, rulebook: Array, histories: Array) -> None:
    for row in range(len(games)):
        track(games[row], rulebook[0], histories[row])


@jit
def _show_histories(histories: Array, rows: Array, seats: Array, tokens: Array) -> bool:
    is_whole = True
    for index in range(len(rows)):
        is_whole &= show_history(histories[np.uint64(rows[index])], max(seats[index], 0), tokens[index])
    return is_whole


def tokens_of(spec: "Spec", histories: Array, rows: Array, seats: Array) -> Array:
    """(rows, `spec.history_length`): the history of each row as its seat sees it. Both arrays are int64."""
    tokens = np.empty((len(rows), spec.history_length), np.int16)
    if not _show_histories(histories, rows, seats, tokens):
        raise BadInput("The start of this round was not kept. Make the batch with history=True to have all of it.")
    return tokens
