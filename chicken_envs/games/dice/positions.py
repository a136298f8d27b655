"""A game of Chicken Dice from a position that someone describes, with the keys of a view."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chicken_envs.compiled import State
from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.games.dice.notation import CHICKEN_NAMES, THROW_TEXTS, parse_throw, split_throw
from chicken_envs.games.dice.state import AMOUNT_CAP, ASIDE, DECIDING, KEEPING, POINT, STARTING
from chicken_envs.games.spec import Spec
from chicken_envs.options import one_of, whole_number

PHASES = ("start", "keep", "decide")
_KEYS = (
    *("scores", "to_move", "phase", "turn_points", "throw", "chicken", "dice_left", "chicken_left", "offer", "stolen"),
    *("last_turns", "leader", "shots"),
)
_ONLY_IN_VIEWS = ("game", "rules", "seat", "history", "winners", "truncated")

Position = Mapping[str, Any]


def set_position(spec: Spec, state: State, given: Position) -> None:
    """Writes a position over a new game, or says why no game could reach it."""
    for key in given.keys() - {*_KEYS, *_ONLY_IN_VIEWS}:
        raise unknown("key of a position", key, _KEYS)
    if given.get("game", spec.game) != spec.game or given.get("rules", spec.rules) != spec.rules:
        raise BadInput(f"This position is of another game or other rules than {spec}.")
    if given.get("winners") or given.get("truncated"):
        raise BadInput("This position is of a game that is over.")
    position = {key: value for key, value in given.items() if value is not None}
    _set_scores(spec, state, position)
    _set_turn(spec, state, position)
    if state["phase"] == KEEPING:
        _set_throw(spec, state, position)
    elif state["phase"] == DECIDING:
        _set_dice(spec, state, position.get("dice_left"), position.get("chicken_left"))
    else:
        _set_offer(spec, state, position)
    if state["phase"] != KEEPING and position.get("throw"):  # a view goes on showing the latest throw
        state["outcome"][0] = _throw(position, "aside")


def _amount(name: str, value: object) -> int:
    if (points := whole_number(name, value, 0, AMOUNT_CAP)) % POINT:
        raise BadInput(f"{name} must be a multiple of {POINT}, not {points}.")
    return points


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise BadInput(f"{name} must be true or false, not {quoted(value)}.")
    return bool(value)


def _by_seat(spec: Spec, position: Position, key: str) -> Sequence[Any]:
    values = position.get(key, [0] * spec.players)
    values = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(values, list | tuple) or len(values) != spec.players:
        raise BadInput(
            f"{key} must be a list with a number for each of the {spec.players} seats, not {quoted(values)}."
        )
    return values


def _set_scores(spec: Spec, state: State, position: Position) -> None:
    rules, players = spec.rules, spec.players
    scores = [_amount("Each of scores", score) for score in _by_seat(spec, position, "scores")]
    mover = whole_number("to_move", position.get("to_move", 0), 0, players - 1)
    least = max(rules["opening"], rules["least_bank"])
    if short := [score for score in scores if 0 < score < least]:
        raise BadInput(f"No score can be {short[0]}, since the opening bank is at least {least}.")
    in_order = [(mover + place) % players for place in range(1, players + 1)]  # the first moved longest ago
    reached = [seat for seat in in_order if scores[seat] >= rules["target"]]
    if reached and (mover in reached or rules["exact"] or not rules["final_round"]):
        raise BadInput(f"That game is over: of the scores, {scores[reached[-1]]} has reached the target.")
    last_turns = (reached[0] - mover) % players if reached else 0
    if whole_number("last_turns", position.get("last_turns", last_turns)) != last_turns:
        raise BadInput(f"With these scores and to_move, last_turns is {last_turns}, not {position['last_turns']}.")
    leader = whole_number("leader", position.get("leader", max(in_order, key=scores.__getitem__)), 0, players - 1)
    if scores[leader] < max(scores):
        raise BadInput(f"leader must be a seat with the highest score, and seat {leader} has {scores[leader]}.")
    shots = [whole_number("Each of shots", count, 0, AMOUNT_CAP) for count in _by_seat(spec, position, "shots")]
    state["scores"][:players] = state["rewarded"][:players] = scores
    state["shots"][:players], state["to_move"], state["last_turns"] = shots, mover, last_turns
    state["leader"] = leader if any(scores) else 0


def _set_turn(spec: Spec, state: State, position: Position) -> None:
    rules, score = spec.rules, int(state["scores"][state["to_move"]])
    turn, stolen = _amount("turn_points", position.get("turn_points", 0)), position.get("stolen", False)
    likely = "keep" if len(_faces(position)) else "decide" if turn else "start"
    phase = PHASES.index(one_of("phase", position.get("phase", likely), PHASES))
    if phase != KEEPING and (phase == DECIDING) != (turn > 0):
        raise BadInput(f"In the phase {PHASES[phase]!r}, turn_points cannot be {turn}.")
    if phase != STARTING and position.get("offer"):
        raise BadInput("An offer stands only at the start of a turn, so it cannot go with a throw or turn_points.")
    if rules["exact"] and score + turn > rules["target"] and not (stolen and phase == KEEPING):  # ruling 10
        raise BadInput(f"A score of {score} and turn_points of {turn} are past the exact target, which is a bust.")
    if _switch("stolen", stolen) and not (rules["steal"] and turn and score >= rules["opening"]):
        raise BadInput("A stolen turn needs the rule steal, turn_points, and a thief who is on the board.")
    state["phase"], state["turn_points"], state["stolen"], state["throws"] = phase, turn, stolen, phase != STARTING


def _set_dice(spec: Spec, state: State, dice: object, chicken: object) -> None:
    """What is left out is as at the start of a turn."""
    fresh = int(state["dice_left"]), bool(state["chicken_left"])
    dice = fresh[0] if dice is None else whole_number("dice_left", dice, 1, fresh[0])
    chicken = fresh[1] if chicken is None else _switch("chicken_left", chicken)
    if chicken > fresh[1]:
        raise BadInput("These rules have no chicken die, so chicken_left cannot be true.")
    if (dice, chicken) != fresh and not (state["turn_points"] or state["offer"]):
        raise BadInput("Dice have been set aside, as the throw, dice_left or chicken_left shows, but turn_points is 0.")
    state["dice_left"], state["chicken_left"] = dice, chicken


def _faces(position: Position) -> str:
    throw = position.get("throw", "")
    if isinstance(throw, str):
        return throw
    if not isinstance(throw, list | tuple | np.ndarray):
        raise BadInput(f'throw must be a list of faces, or a text like "1 1 4 4 6 C", not {quoted(throw)}.')
    return " ".join(str(whole_number("Each face of the throw", face, 1, 6)) for face in throw)


def _throw(position: Position, unless_told: str) -> int:
    throw = parse_throw(_faces(position))
    marked = split_throw(throw)[1]
    usual = CHICKEN_NAMES[marked] if marked != ASIDE else unless_told
    chicken = CHICKEN_NAMES.index(one_of("chicken", position.get("chicken", usual), CHICKEN_NAMES))
    if marked not in (ASIDE, chicken):
        raise BadInput(f"The throw shows the chicken die as {usual}, but chicken says {position['chicken']}.")
    return throw - marked + chicken


def _set_throw(spec: Spec, state: State, position: Position) -> None:
    # A text leaves the chicken die out only when it is aside. A list holds the regular dice alone.
    is_aside = isinstance(position.get("throw"), str) and state["turn_points"]
    has_chicken = _switch("chicken_left", position.get("chicken_left", bool(state["chicken_left"]) and not is_aside))
    throw = _throw(position, "blank" if has_chicken else "aside")
    faces, chicken = split_throw(throw)
    if not 1 <= len(faces) <= spec.rules["dice"]:
        raise BadInput(f"A throw has 1 to {spec.rules['dice']} regular dice, not {len(faces)}.")
    for key, shown in (("dice_left", len(faces)), ("chicken_left", chicken != ASIDE)):
        if position.get(key, shown) != shown:
            raise BadInput(f"The throw {THROW_TEXTS[throw]} makes {key} {shown}, not {quoted(position[key])}.")
    _set_dice(spec, state, len(faces), chicken != ASIDE)
    if not spec.rulebook[0]["keeps_in"][throw]:
        raise BadInput(f"Nothing in the throw {THROW_TEXTS[throw]} scores. It is a bust, and leaves no choice.")
    state["outcome"][0] = throw


def _set_offer(spec: Spec, state: State, position: Position) -> None:
    offer = position.get("offer", {})
    if (
        not isinstance(offer, Mapping)
        or (offer and "points" not in offer)
        or offer.keys() - {"points", "dice", "chicken"}
    ):
        raise BadInput(f'offer must look like {{"points": 650, "dice": 2, "chicken": True}}, not {quoted(offer)}.')
    if offer:
        points, banked = _amount("An offer", offer["points"]), state["scores"][(state["to_move"] - 1) % spec.players]
        if not spec.rules["steal"]:
            raise BadInput("There is no offer under the rule steal=False.")
        if not 0 < points <= banked:
            raise BadInput(f"An offer is what the seat before has just banked. Its score is {banked}, so not {points}.")
        if points < spec.rules["least_bank"]:
            raise BadInput(f"No offer can be {points}, since least_bank is {spec.rules['least_bank']}.")
        state["offer"] = points
    hand = []
    for key, own_key in (("dice_left", "dice"), ("chicken_left", "chicken")):
        hand.append(offer.get(own_key, position.get(key)))
        if position.get(key, hand[-1]) != hand[-1]:
            raise BadInput(f"{key} is {quoted(position[key])}, but the offer's {own_key} is {quoted(hand[-1])}.")
    _set_dice(spec, state, *hand)
