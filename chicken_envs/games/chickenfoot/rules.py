"""The rules of Chickenfoot. Numbers refer to the rulings in docs/chickenfoot.md."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, inner, lowest_bit, wipe
from chicken_envs.compiled.luck import branch, shuffle
from chicken_envs.games.chickenfoot.state import (
    BLOCKED,
    CHICKIE_TOES,
    DEALT,
    DRAW,
    DREW,
    FIRST_PLAY,
    MOST_NUMBERS,
    MOST_TILES,
    PASS,
    PASSED,
    PLAYED,
    TABLE,
    UNSEEN,
    WENT_OUT,
    tile_of,
)
from chicken_envs.games.interface import FINISHED, NOBODY, end_game, note, seat_after


@inner
def set_up(game: State, rules: Rules) -> None:
    game.chance_due = True


@inner
def give(game: State, rules: Rules, seat: int, tile: int) -> None:
    high, low = rules.high[tile], rules.low[tile]
    game.suits[seat, high] |= 1 << low
    game.suits[seat, low] |= 1 << high
    game.place[tile] = seat
    game.hand_sizes[seat] += 1
    game.pips[seat] += rules.points[tile]


@inner
def empty_hand(game: State, seat: int) -> None:
    for number in range(MOST_NUMBERS):
        game.suits[seat, number] = 0
    game.hand_sizes[seat] = game.pips[seat] = 0


@inner
def weight(rules: Rules, tile: int) -> int:
    """Ruling 2: more pips are heavier, and of equal pips the higher end."""
    return (rules.high[tile] + rules.low[tile]) * MOST_NUMBERS + rules.high[tile]


@inner
def first_to_move(game: State, rules: Rules) -> int:
    """Ruling 2: the holder of the round's double, or else of the heaviest tile."""
    holder = game.place[tile_of(game.double, game.double)]
    if holder == UNSEEN:
        heaviest = -1
        for tile in range(rules.tiles):
            held = weight(rules, tile) if game.place[tile] != UNSEEN else -1
            holder = game.place[tile] if held > heaviest else holder
            heaviest = max(heaviest, held)
    return holder


@inner
def draw_chance(game: State, rules: Rules) -> None:
    for tile in range(rules.tiles):
        game.outcome[tile] = tile
    shuffle(game.outcome, 0, rules.tiles, branch(game.luck, game.rounds_done))


@inner
def settle_chance(game: State, rules: Rules) -> None:
    """Deals a round."""
    for tile in range(MOST_TILES):
        game.place[tile] = UNSEEN
    for seat in range(rules.players):
        empty_hand(game, seat)
        for index in range(rules.hand_size):
            give(game, rules, seat, game.outcome[seat * rules.hand_size + index])
        for number in range(MOST_NUMBERS):
            game.could_hold[seat, number] = rules.hand_size
    wipe(game.open_ends)
    game.open_numbers = game.owed = game.laid = 0
    game.boneyard = rules.tiles - rules.players * rules.hand_size
    game.double = rules.max_pip - game.rounds_done
    game.hunting = True
    game.chance_due = game.drew_fit = False
    game.to_move = first_to_move(game, rules)
    note(game, DEALT, game.to_move, game.double, 0)


@inner
def live_numbers(game: State) -> int:
    """Ruling 3: the numbers that may be played on, one bit each. While tiles are owed there is only one."""
    return 1 << game.owed_pip if game.owed else game.open_numbers


@inner
def fits(game: State, rules: Rules, tile: int) -> bool:
    if game.hunting:
        return tile == tile_of(game.double, game.double)
    return live_numbers(game) & (1 << rules.high[tile] | 1 << rules.low[tile]) != 0


@inner
def numbers_held(game: State, seat: int) -> int:
    held = np.uint16(0)
    for number in range(MOST_NUMBERS):
        held = np.uint16(held | game.suits[seat, number])
    return np.int64(held)


@inner
def can_play(game: State, seat: int) -> bool:
    if game.hunting:
        return game.place[tile_of(game.double, game.double)] == seat
    return numbers_held(game, seat) & live_numbers(game) != 0


@inner
def list_moves(game: State, rules: Rules, moves: Array) -> int:
    """Ruling 4: whoever can play must play; otherwise draw; otherwise pass."""
    seat = game.to_move
    if not can_play(game, seat):
        moves[0] = DRAW if game.boneyard else PASS
        return 1
    if game.hunting:
        moves[0] = FIRST_PLAY + game.double * (rules.numbers + 1)
        return 1
    count = 0
    numbers = live_numbers(game) & numbers_held(game, seat)
    while numbers:
        touching = lowest_bit(numbers)
        numbers &= numbers - 1
        others = np.int64(game.suits[seat, touching])
        while others:
            moves[count] = FIRST_PLAY + touching * rules.numbers + lowest_bit(others)
            others &= others - 1
            count += 1
    return count


@inner
def is_legal(game: State, rules: Rules, action: int) -> bool:
    if action < FIRST_PLAY:
        return action == (DRAW if game.boneyard else PASS) and not can_play(game, game.to_move)
    touching, left_open = rules.touching[action], rules.left_open[action]
    wanted = touching == left_open == game.double if game.hunting else live_numbers(game) >> touching & 1 == 1
    return wanted and game.place[tile_of(touching, left_open)] == game.to_move


@inner
def reveal_no_fit(game: State, seat: int) -> None:
    """A draw or a pass tells the table that no tile in the hand shows a live number."""
    live = live_numbers(game)
    for number in range(MOST_NUMBERS):
        game.could_hold[seat, number] = 0 if live >> number & 1 else game.could_hold[seat, number]


@inner
def reveal_play(game: State, seat: int, one: int, other: int) -> None:
    """Takes a played tile out of what the table knows of a hand.

    Picture the hand in order of arrival. The newest `could_hold[n]` tiles may show n, and the older ones cannot. The
    tile is taken to be the oldest that it could have been, which rules out no hand that is still possible.
    """
    age = min(game.could_hold[seat, one], game.could_hold[seat, other])
    for number in range(MOST_NUMBERS):
        game.could_hold[seat, number] -= game.could_hold[seat, number] >= age


@inner
def draw(game: State, rules: Rules, seat: int) -> None:
    tile = np.int64(game.outcome[rules.tiles - game.boneyard])
    game.boneyard -= 1
    give(game, rules, seat, tile)
    game.drew_fit = fits(game, rules, tile)
    for number in range(MOST_NUMBERS):
        game.could_hold[seat, number] += 1
    if not game.drew_fit:
        reveal_no_fit(game, seat)
    else:
        live = live_numbers(game)
        for number in range(MOST_NUMBERS):
            game.could_hold[seat, number] = 1 if live >> number & 1 else game.could_hold[seat, number]


@inner
def lay(game: State, rules: Rules, seat: int, action: int) -> None:
    """Ruling 3."""
    touching, left_open = rules.touching[action], rules.left_open[action]
    tile = tile_of(touching, left_open)
    game.suits[seat, touching] &= ~(1 << left_open)
    game.suits[seat, left_open] &= ~(1 << touching)
    game.place[tile] = TABLE
    game.hand_sizes[seat] -= 1
    game.pips[seat] -= rules.points[tile]
    game.table[game.laid] = action - FIRST_PLAY
    game.laid += 1
    game.drew_fit = False
    reveal_play(game, seat, touching, left_open)
    if game.owed:
        game.owed -= 1
    elif not game.hunting:
        game.open_ends[touching] -= 1
        game.open_numbers &= ~((game.open_ends[touching] == 0) << touching)
    if touching == left_open:
        game.owed = rules.opening_arms if game.hunting else CHICKIE_TOES
        game.owed_pip = touching
        game.hunting = False
    else:
        game.open_ends[left_open] += 1
        game.open_numbers |= 1 << left_open


@inner
def is_blocked(game: State, rules: Rules) -> bool:
    """Ruling 5."""
    if game.boneyard:
        return False
    anyone = False
    for seat in range(rules.players):
        anyone |= can_play(game, seat)
    return not anyone


@inner
def end_round(game: State, rules: Rules, went_out: int) -> None:
    """Ruling 6."""
    note(game, BLOCKED if went_out == NOBODY else WENT_OUT, game.to_move, game.double, 0)
    game.last_out = went_out
    for tile in range(MOST_TILES):
        game.last_place[tile] = game.place[tile]
    lowest = game.scores[0] + game.pips[0]
    for seat in range(rules.players):
        game.last_points[seat] = game.pips[seat]
        game.scores[seat] += game.pips[seat]
        lowest = min(lowest, game.scores[seat])
    game.rounds_done += 1
    if game.rounds_done < rules.rounds:
        game.chance_due = True
        return
    winners = 0
    for seat in range(rules.players):
        winners |= (game.scores[seat] == lowest) << seat
    end_game(game, FINISHED, winners)


@inner
def move(game: State, rules: Rules, action: int) -> None:
    seat = game.to_move
    if action >= FIRST_PLAY:
        note(game, PLAYED, seat, action, 0)
        lay(game, rules, seat, action)
    elif action == DRAW:
        note(game, DREW, seat, 0, 0)
        draw(game, rules, seat)
    else:
        note(game, PASSED, seat, 0, 0)
        reveal_no_fit(game, seat)
    if game.hand_sizes[seat] == 0 or is_blocked(game, rules):
        end_round(game, rules, NOBODY if game.hand_sizes[seat] else seat)
    elif not game.drew_fit:
        game.to_move = seat_after(rules, seat, 1)
