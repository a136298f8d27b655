"""A game of Chicken Dice as one seat observes it, and the way back."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, inner, no_unroll, wipe
from chicken_envs.compiled.rows import put_scaled
from chicken_envs.games.dice.rules import is_on_board
from chicken_envs.games.dice.state import AMOUNT_CAP, ASIDE, BLANK, KEEPING, POINT, STARTING, UP
from chicken_envs.games.interface import PLAYING, place_of, score_of, seat_after, whole
from chicken_envs.games.spec import Field

TURN_SIZE = 2000


def layout(players: int, dice: int, target: int) -> list[Field]:
    most = AMOUNT_CAP / target
    return [
        Field("scores", players, "each seat's score over `target`", most),
        Field("opened", players, "1 for each seat that is on the board"),
        Field("leader", players, "1 for the seat that holds the highest score, and so a tie; zeros before any bank"),
        Field("to_move", players, "1 for the seat to move; zeros once the game is over"),
        Field("last_turns", 1, "last turns still to finish, over `players - 1`; 0 until the target is reached"),
        Field("phase", 3, "one of: start of a turn, choosing a keep, choosing to roll or bank"),
        Field("turn_points", 1, "the turn's points over `target`", most),
        Field("turn_size", 1, f"the turn's or the offer's points over {TURN_SIZE}, at most 1"),
        Field("stolen", 1, "1 if this turn began with a steal"),
        Field("dice_left", dice, "one of 1 to `dice`: regular dice in hand, just thrown, or on offer"),
        Field("chicken_left", 1, "1 if the chicken die is among them"),
        Field("throw", 6, "while choosing a keep: how many dice show each face, over `dice`"),
        Field("chicken_up", 1, "while choosing a keep: 1 if the chicken is up"),
        Field("offer", 1, "the points on offer to the seat to move, over `target`", most),
    ]


@inner
def observe(game: State, rules: Rules, seat: int, observation: Array) -> None:
    per_point, in_play = rules.per_point, game.status == PLAYING
    for place in range(rules.players):
        no_unroll()
        other = seat_after(rules, seat, place)
        observation[rules.at_scores + place] = min(score_of(game, other), AMOUNT_CAP) * per_point
        observation[rules.at_opened + place] = is_on_board(game, rules, other)
    observation[rules.at_leader + place_of(rules, seat, game.leader)] = score_of(game, game.leader) > 0
    if in_play:
        observation[rules.at_to_move + place_of(rules, seat, game.to_move)] = 1
        observation[rules.at_phase + np.uint8(game.phase)] = 1
    if game.last_turns:
        observation[rules.at_last_turns] = game.last_turns / (rules.players - 1)
    observation[rules.at_turn_points] = min(game.turn_points, AMOUNT_CAP) * per_point
    observation[rules.at_turn_size] = min(game.turn_points + game.offer, TURN_SIZE) * (1 / TURN_SIZE)
    observation[rules.at_stolen] = game.stolen
    observation[rules.at_dice_left + np.uint8(game.dice_left - 1)] = 1
    observation[rules.at_chicken_left] = game.chicken_left
    observation[rules.at_offer] = min(game.offer, AMOUNT_CAP) * per_point
    faces = rules.throw_faces[np.uint16(game.outcome[0] * (game.phase == KEEPING))]  # throw 0 has no dice
    put_scaled(observation, rules.at_throw, 6, faces, rules.per_die)
    observation[rules.at_chicken_up] = faces[6]


@inner
def amount(value: float, rules: Rules) -> int:
    return POINT * whole(value, rules.target // POINT, AMOUNT_CAP // POINT)


@inner
def marked(observation: Array, first: int, size: int) -> int:
    """Which of `size` places holds the 1, or 0 if none does."""
    found = 0
    for place in range(size):
        found = place if observation[first + place] > 0.5 else found
    return found


@inner
def restore(game: State, rules: Rules, observation: Array) -> None:
    wipe(game)
    for seat in range(rules.players):
        game.scores[seat] = amount(observation[rules.at_scores + seat], rules)
    game.leader = marked(observation, rules.at_leader, rules.players)
    game.to_move = marked(observation, rules.at_to_move, rules.players)
    game.last_turns = whole(observation[rules.at_last_turns], rules.players - 1, rules.players - 1)
    game.phase = marked(observation, rules.at_phase, 3)
    game.turn_points = amount(observation[rules.at_turn_points], rules)
    game.stolen = observation[rules.at_stolen] > 0.5
    game.dice_left = 1 + marked(observation, rules.at_dice_left, rules.dice)
    game.chicken_left = (observation[rules.at_chicken_left] > 0.5) & (rules.chicken_faces > 0)
    game.offer = amount(observation[rules.at_offer], rules) if game.phase == STARTING else 0
    game.turns = -rules.players  # the turn count is not observed, and looking ahead must not truncate
    if game.phase == KEEPING:
        sequence = dice = 0
        for face in range(6):
            for _ in range(whole(observation[rules.at_throw + face], rules.dice, game.dice_left - dice)):
                sequence = 6 * sequence + face
                dice += 1
        chicken = (UP if observation[rules.at_chicken_up] > 0.5 else BLANK) if game.chicken_left else ASIDE
        game.outcome[0] = 3 * rules.faces_of_sequence[rules.first_sequence[dice] + sequence] + chicken
