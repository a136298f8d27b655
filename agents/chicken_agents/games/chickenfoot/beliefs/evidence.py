"""What a round's history says about its deal, as the seat to move sees it.

Tiles reach a hand in lots: the dealt hand, and then each draw. The boneyard is a lot too. A deal puts every tile in a
lot, and a draw or a pass rules out the tiles that would have fitted from all of that seat's earlier lots.
Times count the tokens of the history.
"""

from typing import NamedTuple

import numpy as np

from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit
from chicken_envs.games.chickenfoot.rules import fits, lay, reveal_draw, reveal_no_fit, settle_chance
from chicken_envs.games.chickenfoot.state import DRAW, FIRST_PLAY, PASS, TABLE, UNSEEN, ends_of, tile_of

DEALT, NEVER = -1, 10_000  # times
BONEYARD = UNSEEN  # in place of a seat
PLAYS_BY_SEAT, MOST_PLAYS = 8, 24  # only the latest are read, since each costs the same and the old ones say least


class Evidence(NamedTuple):
    """The observer is seat 0."""

    seats: Array  # by lot
    arrivals: Array
    sizes: Array
    allowed: Array  # [lot, tile]; a tile that no lot may have is known, and takes no part
    played_at: Array  # by tile
    starter: int  # who was dealt the heaviest tile, or -1 if there was no hunt to show it
    times: Array  # by rival's play that is read
    actions: Array
    tables: Array  # the public state before it


@inner
def _clear_hands(game: State, rules: Rules) -> None:
    """Deals the round again, and then forgets which tiles went where."""
    for tile in range(rules.tiles):
        game.outcome[tile] = tile
    settle_chance(game, rules)
    for tile in range(rules.tiles):
        game.place[tile] = TABLE if game.place[tile] == TABLE else UNSEEN


@jit
def _replay(
    position: Array, rulebook: Array, seats: Array, codes: Array, tables: Array, last_fit: Array, played_at: Array
) -> bool:
    """Writes the public state before each move. Returns whether the moves lead to `position`.

    `last_fit[seat, tile]` becomes the last time that the seat drew or passed while that tile would have fitted.
    """
    now, rules = position[0], rulebook[0]
    game = copy_of(now)
    _clear_hands(game, rules)
    for time in range(len(codes)):
        seat, code = seats[time], codes[time]
        game.to_move = seat
        copy_into(tables[time], game)
        if code >= FIRST_PLAY:
            touching, left_open = ends_of(rules, code)
            tile = tile_of(touching, left_open)
            if game.place[tile] == TABLE or game.hand_sizes[seat] < 2 or not fits(game, rules, tile):
                return False
            played_at[tile] = time
            lay(game, rules, seat, code)
            continue
        for tile in range(rules.tiles):
            if game.place[tile] != TABLE and fits(game, rules, tile):
                last_fit[seat, tile] = time
        if (code == PASS) != (game.boneyard == 0):
            return False
        if code == PASS:
            reveal_no_fit(game, seat)
        else:
            game.boneyard -= 1
            game.hand_sizes[seat] += 1
            is_last = time == len(codes) - 1
            game.drew_fit = now.drew_fit if is_last else seats[time + 1] == seat and codes[time + 1] >= FIRST_PLAY
            reveal_draw(game, seat)
    is_same = True
    for tile in range(rules.tiles):
        is_same &= (game.place[tile] == TABLE) == (now.place[tile] == TABLE)
    for seat in range(rules.players):
        is_same &= game.hand_sizes[seat] == now.hand_sizes[seat]
    return is_same


def misfit() -> BadInput:
    """The error for a history that belongs to another position."""
    return BadInput("A history does not lead to the position of its row. Give each row's own, for the seat to move.")


def read_evidence(spec: Spec, position: Array, history: Array) -> Evidence:
    """`position` is one state, rebuilt from the observation that goes with `history`."""
    codes, seats = np.divmod(history[history != 0].astype(np.int64) - 1, spec.players)
    if not len(codes) or codes[0] < spec.actions or not ((codes[1:] >= 0) & (codes[1:] < spec.actions)).all():
        raise misfit()
    starter, codes, seats = int(seats[0]), codes[1:], seats[1:]
    place = position["place"][0, : spec.rulebook["tiles"][0]]
    tables, played_at = np.empty(len(codes), spec.STATE), np.full(len(place), NEVER)
    last_fit = np.full((spec.players, len(place)), DEALT - 1)
    if not _replay(position, spec.rulebook, seats, codes, tables, last_fit, played_at):
        raise misfit()
    owners = np.where(played_at < NEVER, np.append(seats, 0)[np.minimum(played_at, len(seats))], place)
    was_hunted = bool(len(codes) and tables["hunting"][0] and codes[0] == DRAW)

    lots: list[tuple[int, int, int, Array]] = []
    for seat in range(0 if was_hunted else 1, spec.players):  # the observer's own deal matters only to the hunt
        may_own = (owners == seat) | ((owners == UNSEEN) & (seat != 0))
        lots.append((seat, DEALT, spec.rules["hand_size"], may_own & (last_fit[seat] < DEALT)))
        for time in np.flatnonzero((seats == seat) & (codes == DRAW)).tolist():
            has_fitted = tables["drew_fit"][time + 1] if time + 1 < len(codes) else position["drew_fit"][0]
            if has_fitted:
                allowed = (
                    may_own & (last_fit[seat] == time) & (played_at == (time + 1 if time + 1 < len(codes) else NEVER))
                )
            else:
                allowed = may_own & (last_fit[seat] < time) & (played_at > time)
            _, since, size, same = lots[-1]
            plays_between = (seats[since:time] == seat) & (codes[since:time] >= FIRST_PLAY)
            if since != DEALT and not plays_between.any() and np.array_equal(allowed, same):
                lots[-1] = seat, since, size + 1, same  # the order of these draws changes nothing
            else:
                lots.append((seat, time, 1, allowed))
    lots.append((BONEYARD, NEVER, int(position["boneyard"][0]), owners == UNSEEN))

    is_read = (codes >= FIRST_PLAY) & ~tables["hunting"]
    latest = [np.flatnonzero(is_read & (seats == seat))[-PLAYS_BY_SEAT:] for seat in range(1, spec.players)]
    times = np.sort(np.concatenate(latest))[-MOST_PLAYS:]
    holders, arrivals, sizes, allowed = map(np.array, zip(*lots, strict=True))
    plays = times, codes[times], tables[times]
    return Evidence(holders, arrivals, sizes, allowed, played_at, starter if was_hunted else -1, *plays)
