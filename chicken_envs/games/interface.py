"""The compiled half of the game interface: the fields that every state has, and the functions every game supplies.

A step is a `move`, and then, if it left `chance_due` set, `draw_chance` and `settle_chance`. A replay writes the
recorded `outcome` in place of `draw_chance`. An agent that looks ahead calls `move` alone.
"""

from typing import Any

import numpy as np

from chicken_envs.compiled import Array, Rules, State, by_default, by_game, inner, scratch, select, struct
from chicken_envs.compiled.intrinsics import CACHE_LINE, prefetch, prefetch_fields

MOST_SEATS = 8
MOST_MOVES = 256  # legal at once
HISTORY = 32  # events that a state remembers
NOBODY = -1
FREE = -2  # in place of an action that is still to be chosen
PLAYING, FINISHED, TRUNCATED = 0, 1, 2


def state_struct(*fields: tuple[Any, ...], seldom: tuple[tuple[Any, ...], ...] = ()) -> np.dtype[Any]:
    """A game's state: its own `fields`, which include an `outcome` array, among those that all games have.

    What most steps use comes first, and the whole fills a number of cache lines, so that a step touches few of them.
    """
    fields = (
        ("luck", "i8"),  # the root of this game's dice or deals
        ("key", "i8"),  # the root of its agents' keys
        ("moves", "i4"),
        ("events", "i4"),
        ("winners", "i2"),  # one bit a seat
        ("to_move", "i1"),
        ("status", "i1"),
        ("chance_due", "?"),
        ("scores", "i4", MOST_SEATS),
        *fields,
        ("rewarded", "i4", MOST_SEATS),  # the scores as of the latest `points` reward
        *seldom,
        ("number", "i8"),
        ("history", "i8", HISTORY),  # a ring of public events
    )
    return struct(*fields, ("padding", "u1", -struct(*fields).itemsize % CACHE_LINE))


def blank_states(count: int, state: np.dtype[Any]) -> Array:
    """States of zeros, which start on a cache line."""
    space = np.zeros(count * state.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(count, state, space, -space.ctypes.data % CACHE_LINE)


@inner
def fetch_soon(game: State) -> None:
    """Asks the cache for what a step will use of a game. Most options use no more than the start of each field."""
    prefetch_fields(game, "rewarded", 16)
    prefetch(game.history, game.events & (HISTORY - 1))


@inner
def fetch_front_soon(game: State) -> None:
    """The same for the first few fields, which tell what is legal."""
    prefetch_fields(game, "rewarded", 3)


@inner
def note(game: State, kind: int, seat: int, what: int, points: int) -> None:
    """Adds a public event to the history:  points (32 bits) | what (16) | seat (8) | kind (8)."""
    game.history[game.events & (HISTORY - 1)] = (points << 32) | (what << 16) | (seat << 8) | kind
    game.events += 1


def read_event(packed: int) -> tuple[int, int, int, int]:
    """The kind, seat, detail and points that `note` packed."""
    return packed & 0xFF, (packed >> 8) & 0xFF, (packed >> 16) & 0xFFFF, packed >> 32


@inner
def seat_after(rules: Rules, seat: int, places: int) -> int:
    """The seat so many `places` on, which must be fewer than the players."""
    later = seat + places
    return select(later >= rules.players, later - rules.players, later) & (MOST_SEATS - 1)


@inner
def place_of(rules: Rules, seat: int, other: int) -> int:
    """How many places after `seat` the `other` sits."""
    return select(other < seat, other - seat + rules.players, other - seat) & (MOST_SEATS - 1)


@inner
def mover(game: State) -> int:
    """The seat to move in a game in play. Masks like this one spare numba's tests for a negative index."""
    return game.to_move & (MOST_SEATS - 1)


@inner
def score_of(game: State, seat: int) -> int:
    """A seat's score."""
    return game.scores[seat & (MOST_SEATS - 1)]


@inner
def end_game(game: State, status: int, winners: int) -> None:
    """Ends a game as FINISHED or TRUNCATED. `winners` has one bit a seat."""
    game.status = status
    game.winners = winners
    game.to_move = NOBODY


@inner
def whole(value: float, scale: float, most: int) -> int:
    """The count that an observation's `value` stands for, kept within 0 to `most` whatever it holds."""
    count = value * scale + 0.5
    return int(min(count, most)) if count > 0 else 0


def set_up(game: State, rules: Rules) -> None:
    """Turns a state of zeros into a new game."""
    raise NotImplementedError


def is_legal(game: State, rules: Rules, action: int) -> bool:
    """Whether the seat to move may take `action`, which is within the action space."""
    raise NotImplementedError


def list_moves(game: State, rules: Rules, moves: Array) -> int:
    """Writes the legal actions of a game in play, ascending, and returns how many there are."""
    raise NotImplementedError


def mark_moves(game: State, rules: Rules, mask: Array) -> None:
    """Writes the same actions as ones and zeros, over the whole of `mask`."""
    raise NotImplementedError


def move(game: State, rules: Rules, action: int) -> None:
    """Makes a legal move, up to the point where chance is due."""
    raise NotImplementedError


def draw_chance(game: State, rules: Rules) -> None:
    """Writes the `outcome` that the game's luck holds for this point."""
    raise NotImplementedError


def settle_chance(game: State, rules: Rules) -> None:
    """Plays out the `outcome`."""
    raise NotImplementedError


def observe(game: State, rules: Rules, seat: int, observation: Array) -> None:
    """Writes what `seat` knows over an observation of zeros."""
    raise NotImplementedError


def restore(game: State, rules: Rules, observation: Array) -> None:
    """Rebuilds a state from an observation, with the observer as seat 0 and what it cannot see left out."""
    raise NotImplementedError


def redraw_unseen(game: State, rules: Rules, seat: int, key: int) -> None:
    """Draws anew what `seat` cannot see, in a way that fits what it knows."""
    raise NotImplementedError


@by_default
def is_possible(game: State, rules: Rules) -> bool:
    """Whether a state from `restore` could arise in play. Agents that look ahead refuse the rows where it could not.

    Without this, a state passes if `observe` gives its observation back.
    """
    return True


@by_default
def forced_move(game: State, rules: Rules) -> int:
    """The only legal action of a game in play, or FREE where there is a choice. A game may have a faster way."""
    moves = scratch(MOST_MOVES, np.int16)
    return moves[0] + 0 if list_moves(game, rules, moves) == 1 else FREE


@by_default
def note_tokens(game: State, rules: Rules, history: Array, kind: int, seat: int, what: int) -> None:
    """Adds an event's tokens to a history (see `history.py`). Without this, a game's histories stay empty."""


@by_default
def observe_hidden(game: State, rules: Rules, seat: int, hidden: Array) -> None:
    """Writes what the other seats know and `seat` does not over zeros. Without this, nothing is hidden."""


def implement(state: np.dtype[Any], *functions: Any) -> None:
    """Binds a game's functions, which bear the names above, to its state."""
    for function in functions:
        by_game(globals()[function.__name__], state, function)
