"""The invariants of Chicken Dice."""

from audit.common import check_move, check_position, invariant
from chicken_envs.compiled import Array, Rules, State, by_game, inner
from chicken_envs.games.dice.state import (
    ASIDE,
    BANK,
    CHICKEN,
    DECIDING,
    FIRST_KEEP,
    KEEPING,
    POINT,
    ROLL,
    STARTING,
    STATE,
    STEAL,
    UP,
)
from chicken_envs.games.interface import FINISHED, TRUNCATED

SCORES = invariant("a score is 0 or from the opening up, in fifties, at most an exact target and the leader's")
TURN = invariant("a turn has dice in hand, starts with no points, and only its start has an offer")
THROW = invariant("a throw shows the dice in hand, and every legal keep is part of it and scores")
CHOICES = invariant("rolling, banking and stealing are legal just when the rules say so")
BANKING = invariant("only a bank changes a score: the banker's, by the turn's points")
ORDER = invariant("turns go round the table")
WINNER = invariant("the winner has reached the target and the highest score; truncation comes at `max_turns`")

SPARE = 0x8888888  # one bit above each face's count, which a subtraction clears where too many are wanted


@inner
def scores_hold(game: State, rules: Rules) -> bool:
    hold, top = True, game.scores[game.leader]
    for seat in range(rules.players):
        score = game.scores[seat]
        hold &= ((score == 0) | (score >= rules.opening)) & (score % POINT == 0) & (score <= top)
    return hold & ((top <= rules.target) | (not rules.exact))


@inner
def turn_holds(game: State, rules: Rules) -> bool:
    has_dice = (game.dice_left >= 1) & (game.dice_left <= rules.dice) & (game.chicken_left <= rules.chicken_faces)
    points_hold = (game.turn_points % POINT == 0) & (game.turn_points >= POINT * (game.phase == DECIDING))
    is_fresh = (game.turn_points == 0) & (not game.stolen)
    offer_holds = (game.offer == 0) | ((game.offer > 0) & rules.steal & (game.phase == STARTING))
    return has_dice & points_hold & offer_holds & (is_fresh | (game.phase != STARTING))


@inner
def throw_holds(game: State, rules: Rules, keeps: Array) -> bool:
    counts, chicken = rules.throw_counts[game.outcome[0]], game.outcome[0] % 3
    dice = (counts & CHICKEN - 1) % 15  # the sum of its hexadecimal digits
    hold = (
        (dice == game.dice_left) & ((chicken != ASIDE) == game.chicken_left) & ((chicken == UP) == (counts >= CHICKEN))
    )
    for index in range(len(keeps)):
        hold &= (keeps[index] >= FIRST_KEEP) & (rules.keep_points[keeps[index]] > 0)
        hold &= ((counts | SPARE) - rules.keep_counts[keeps[index]]) & SPARE == SPARE
    return hold


@inner
def choices_hold(game: State, rules: Rules, moves: Array, mask: Array) -> bool:
    score = game.scores[game.to_move]
    may_bank = (game.phase == DECIDING) & (max(score, game.turn_points) >= rules.opening)
    may_bank &= (game.turn_points >= rules.least_bank) | (rules.exact & (score + game.turn_points == rules.target))
    may_steal = (game.offer > 0) & (score >= rules.opening)
    are_marked = (mask[ROLL] > 0) & ((mask[BANK] > 0) == may_bank) & ((mask[STEAL] > 0) == may_steal)
    return are_marked & (len(moves) == 1 + may_bank + may_steal)


@inner
def dice_position(game: State, rules: Rules, moves: Array, mask: Array, key: int) -> int:
    if not scores_hold(game, rules):
        return SCORES
    if not turn_holds(game, rules):
        return TURN
    if game.phase == KEEPING:
        return 0 if throw_holds(game, rules, moves) else THROW
    return 0 if choices_hold(game, rules, moves, mask) else CHOICES


@inner
def dice_move(before: State, game: State, rules: Rules, action: int) -> int:
    banked, is_right = before.turn_points * (action == BANK), True
    for seat in range(rules.players):
        is_right &= game.scores[seat] == before.scores[seat] + banked * (seat == before.to_move)
    if not is_right:
        return BANKING
    if game.status == FINISHED:
        has_won = game.winners == 1 << game.leader and game.scores[game.leader] >= rules.target
        return 0 if has_won and scores_hold(game, rules) else WINNER
    if (game.status == TRUNCATED) != (game.turns >= rules.max_turns):
        return WINNER
    passed = game.turns - before.turns
    is_in_order = (passed == (game.phase == STARTING)) & (game.to_move == game.turns % rules.players)
    return 0 if is_in_order or game.status == TRUNCATED else ORDER


by_game(check_position, STATE, dice_position)
by_game(check_move, STATE, dice_move)
