"""The rules of Chicken Dice. Numbers refer to the rulings in docs/dice.md."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, has_bit, inner, select
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.compiled.rows import put_all_flags, put_items
from chicken_envs.games.dice.state import (
    ASIDE,
    BANK,
    BANKED,
    BLANK,
    BONUS,
    BUST,
    CHICKEN,
    DECIDING,
    FIRST_KEEP,
    KEEPING,
    KEPT,
    ROLL,
    ROLLED,
    SHOT,
    STARTING,
    STEAL,
    STOLE,
    UP,
)
from chicken_envs.games.interface import FINISHED, FREE, PLAYING, TRUNCATED, end_game, mover, note, score_of, seat_after


@inner
def take_all_dice(game: State, rules: Rules) -> None:
    game.dice_left = rules.dice
    game.chicken_left = rules.chicken_faces > 0


@inner
def set_up(game: State, rules: Rules) -> None:
    take_all_dice(game, rules)


@inner
def is_on_board(game: State, rules: Rules, seat: int) -> bool:
    return score_of(game, seat) >= rules.opening


@inner
def may_steal(game: State, rules: Rules) -> bool:
    """Rulings 7 and 8."""
    return (game.offer > 0) & is_on_board(game, rules, game.to_move)


@inner
def may_bank(game: State, rules: Rules) -> bool:
    """Rulings 7 and 13."""
    score, turn = score_of(game, game.to_move), game.turn_points
    is_open = (score >= rules.opening) | (turn >= rules.opening)
    lands_on_target = rules.exact & (score + turn == rules.target)
    return (game.phase == DECIDING) & is_open & ((turn >= rules.least_bank) | lands_on_target)


@inner
def turn_moves(game: State, rules: Rules) -> int:
    """Ruling 2: which of `roll`, `bank` and `steal` are legal, one bit each."""
    may_roll = game.phase != KEEPING
    return (may_roll << ROLL) | (may_bank(game, rules) << BANK) | (may_steal(game, rules) << STEAL)


@inner
def menu(game: State, rules: Rules) -> int:
    """Which of the rules' menus holds the legal actions: that of the throw's keeps, or that of `turn_moves`."""
    keeps = rules.menu_of_throw[game.outcome[0] & 0xFFFF]
    return select(game.phase == KEEPING, keeps, turn_moves(game, rules)) & 0xFFFF


@inner
def list_moves(game: State, rules: Rules, moves: Array) -> int:
    legal = menu(game, rules)
    put_items(moves, rules.menu_lists[legal])  # a fixed length copies faster than the exact one
    return rules.menu_sizes[legal] + 0


@inner
def forced_move(game: State, rules: Rules) -> int:
    legal = menu(game, rules)
    return select(rules.menu_sizes[legal] == 1, rules.menu_lists[legal, 0], FREE)


@inner
def mark_moves(game: State, rules: Rules, mask: Array) -> None:
    put_all_flags(mask, rules.menu_sets[menu(game, rules)])


@inner
def is_legal(game: State, rules: Rules, action: int) -> bool:
    word, bit = np.uint64(action >> 6), action & 63
    return has_bit(rules.menu_sets[menu(game, rules), word], bit)


@inner
def take_shot(game: State, seat: int) -> None:
    """Ruling 11."""
    game.shots[seat] += 1
    note(game, SHOT, seat, 0, 0)


@inner
def end_turn(game: State, rules: Rules) -> None:
    """Passes the dice on, and ends the game when its time has come (rulings 9 and 10)."""
    seat = game.to_move
    game.turn_points = game.throws = 0
    game.stolen = False
    game.phase = STARTING
    game.turns += 1
    game.to_move = seat_after(rules, seat, 1)
    reached = score_of(game, game.leader) >= rules.target
    if game.last_turns:
        game.last_turns -= 1
    elif reached and rules.final_round and not rules.exact:
        game.last_turns = rules.players - 1
    if reached and not game.last_turns:
        end_game(game, FINISHED, 1 << game.leader)
    elif game.turns >= rules.max_turns:
        end_game(game, TRUNCATED, 0)


@inner
def bust(game: State, rules: Rules) -> None:
    note(game, BUST, game.to_move, 0, game.turn_points)
    if game.stolen:
        take_shot(game, game.to_move)
    take_all_dice(game, rules)
    end_turn(game, rules)


@inner
def keep(game: State, rules: Rules, action: int) -> None:
    """Rulings 5, 6 and 10."""
    game.turn_points += rules.keep_points[action]
    game.dice_left -= rules.keep_dice[action]
    game.chicken_left &= rules.keep_counts[action] < CHICKEN
    game.phase = DECIDING
    note(game, KEPT, game.to_move, action, rules.keep_points[action])
    if game.dice_left == 0:
        game.turn_points += rules.bonus
        take_all_dice(game, rules)
        note(game, BONUS, game.to_move, 0, rules.bonus)
    if rules.exact and game.scores[game.to_move] + game.turn_points > rules.target:
        bust(game, rules)


@inner
def bank(game: State, rules: Rules) -> None:
    """Ruling 8: the banker keeps the points, and the next seat is offered them too, with the dice in hand."""
    seat, points = mover(game), game.turn_points
    game.leader = select(score_of(game, seat) + points > score_of(game, game.leader), seat, game.leader)
    game.scores[seat] += points
    note(game, BANKED, seat, 0, points)
    if game.stolen:
        take_shot(game, seat_after(rules, seat, rules.players - 1))
    end_turn(game, rules)
    if rules.steal and game.status == PLAYING:
        game.offer = points
    else:
        take_all_dice(game, rules)


@inner
def move(game: State, rules: Rules, action: int) -> None:
    if action >= FIRST_KEEP:
        keep(game, rules, action)
    elif action == BANK:
        bank(game, rules)
    else:
        if action == STEAL:
            game.turn_points = game.offer
            game.stolen = True
        else:
            is_fresh = game.phase == STARTING
            game.dice_left = select(is_fresh, rules.dice, game.dice_left)
            game.chicken_left |= is_fresh & (rules.chicken_faces > 0)
        game.offer = 0
        game.chance_due = True


@inner
def draw_chance(game: State, rules: Rules) -> None:
    """Reads one random fraction in base six: the chicken die first, then as many regular dice as are in hand."""
    bits = fold_in(game.luck, (game.turns << 20) + game.throws)
    first, sequences = rules.first_sequence[np.uint8(game.dice_left)], rules.sequences[np.uint8(game.dice_left)]
    side = randint(bits, 6)
    sequence = np.uint64(first + randint(bits, 6 * sequences) - side * sequences)
    chicken = select(game.chicken_left, select(side < rules.chicken_faces, UP, BLANK), ASIDE)
    game.outcome[0] = 3 * rules.faces_of_sequence[sequence] + chicken


@inner
def settle_chance(game: State, rules: Rules) -> None:
    """Ruling 2: the turn busts if nothing in the throw can be kept."""
    throw = game.outcome[0] & 0xFFFF
    note(game, STOLE if game.stolen & (game.throws == 0) else ROLLED, game.to_move, throw, game.turn_points)
    game.chance_due = False
    game.throws += 1
    game.phase = KEEPING
    if rules.keeps_in[throw] == 0:
        bust(game, rules)


@inner
def redraw_unseen(game: State, rules: Rules, seat: int, key: int) -> None:
    """Nothing is hidden but the throws to come."""
