"""A position at a real dice table, from what a player can say of it."""

import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from chicken_agents.core.advisor import Advisor, Detail
from chicken_envs import BadInput, Spec, Table
from chicken_envs.errors import quoted
from chicken_envs.games.dice.notation import parse_throw, split_throw
from chicken_envs.games.dice.state import AMOUNT_CAP, ASIDE, DECIDING, FIRST_KEEP, KEEPING, POINT
from chicken_envs.typed_numbers import read_whole, whole_number

Hand = tuple[int, bool]  # regular dice, and whether the chicken die is with them


class DiceAdvisor(Advisor):
    details = (
        Detail("turn", "POINTS", "the turn's points before this throw", is_number=True),
        Detail("throw", "DICE", "like 1 1 4 4 6 C; C is a chicken up, - a blank", has_spaces=True),
        Detail("offer", "POINTS,DICE[,C]", "what you could steal; C if the chicken die comes too"),
        Detail("dice_left", "DICE[,C]", "with --turn: roll these, or bank?"),
    )

    def position(self, spec: Spec, scores: Sequence[int] | None, details: dict[str, Any]) -> Table:
        if not scores:
            raise BadInput("Give the scores, yours first, like --scores 2350,4100.")
        offer = parse_offer(details["offer"]) if "offer" in details else None
        dice_left = parse_hand(details["dice_left"]) if "dice_left" in details else None
        turn, throw = details.get("turn", 0), details.get("throw")
        return dice_position(spec, scores, turn=turn, throw=throw, offer=offer, dice_left=dice_left)

    def remarks(self, table: Table) -> list[str]:
        if not table.legal_actions():
            return ["Nothing in that throw scores. It is a bust, and the turn passes."]
        rules, remarks = table.game_spec.rules, []
        if rules["opening"] and not table.state["scores"][table.to_move]:
            steal = "steal, or " if rules["steal"] else ""
            remarks.append(f"You are not on the board yet, so you cannot {steal}bank less than {rules['opening']}.")
        if rules["least_bank"]:
            unless = ", unless it lands on the target" if rules["exact"] else ""
            remarks.append(f"No bank may be under {rules['least_bank']}{unless}.")
        return remarks

    def follow_ups(self, table: Table, best_moves: Callable[[list[Table]], list[str]]) -> dict[int, str]:
        """What to do after each keep: roll, bank, or nothing since it went past an exact target."""
        after = {keep: table.copy() for keep in table.legal_actions() if keep >= FIRST_KEEP}
        for keep, kept in after.items():
            kept.play(keep)
        alive = {keep: kept for keep, kept in after.items() if kept.to_move == table.to_move}
        return dict.fromkeys(after, "bust") | dict(zip(alive, best_moves(list(alive.values())), strict=True))


def parse_hand(text: str, flag: str = "--dice-left") -> Hand:
    """Dice about to be thrown: `3`, or `3,C` with the chicken die."""
    match = re.fullmatch(r"([0-9])(?:[\s,+]*(c|chicken))?", text.strip().lower())
    if not match:
        raise BadInput(f"In {flag}, write the dice as 3, or as 3,C with the chicken die, not {quoted(text)}.")
    return int(match[1]), bool(match[2])


def parse_offer(text: str) -> tuple[int, Hand]:
    """What could be stolen: `650,2`, or `1,200,3,C` with the chicken die."""
    match = re.fullmatch(r"([0-9][^\s,]*(?:,[0-9]{3})*)[\s,]+(.+)", text.strip())
    if not match:
        raise BadInput(f"Write --offer as POINTS,DICE or POINTS,DICE,C, like 650,2,C, not {quoted(text)}.")
    return read_whole("An offer", match[1]), parse_hand(match[2], "--offer")


def dice_position(
    spec: Spec,
    scores: Sequence[int],
    *,
    turn: int = 0,
    throw: str | None = None,
    offer: tuple[int, Hand] | None = None,
    dice_left: Hand | None = None,
) -> Table:
    """A table at which seat 0 is to move, with `scores` in playing order. A throw may be a bust, with no legal move.

    With none of `throw`, `offer` and `dice_left`, the turn is about to start. `turn` leaves out the throw's own points.
    """
    if sum(part is not None for part in (throw, offer, dice_left)) > 1:
        raise BadInput("Give only one of --throw, --offer and --dice-left. After a steal, its points are in --turn.")
    table = Table(spec, seed=0)
    _set_scores(table, scores)
    state = table.state
    state["turn_points"] = _amount("--turn", turn)
    if spec.rules["exact"] and scores[0] + turn > spec.rules["target"]:
        raise BadInput(f"{scores[0]} and a turn of {turn} are past the exact target, so that turn is already a bust.")
    if throw is not None:
        _set_throw(table, throw)
    elif dice_left is not None:
        if not turn:
            raise BadInput("To choose between roll and bank, give the turn's points too, like --turn 350.")
        _set_hand(table, dice_left, "--dice-left")
        state["phase"] = DECIDING
    elif turn:
        raise BadInput("With --turn, give the --throw, or the dice that you could roll next, like --dice-left 3,C.")
    elif offer is not None:
        _set_offer(table, *offer)
    return table


def _amount(name: str, points: int) -> int:
    if whole_number(name, points, 0, AMOUNT_CAP) % POINT:
        raise BadInput(f"{name} must be a multiple of {POINT}, not {points}.")
    return points


def _set_scores(table: Table, scores: Sequence[int]) -> None:
    rules, state = table.game_spec.rules, table.state
    if len(scores) != rules["players"]:
        raise BadInput(f"--scores needs {rules['players']} scores, yours first, and has {len(scores)}.")
    for score in scores:
        if 0 < _amount("A score", score) < rules["opening"]:
            raise BadInput(
                f"Nobody can have {score}, since the first bank must be {rules['opening']} or more. "
                "If your table plays otherwise, say so, like --rule opening=0."
            )
        if 0 < score < rules["least_bank"]:
            raise BadInput(f"Nobody can have {score}, since no bank may be under {rules['least_bank']}.")
    reached = [seat for seat, score in enumerate(scores) if score >= rules["target"]]
    if reached and (reached[0] == 0 or rules["exact"] or not rules["final_round"]):
        raise BadInput(f"That game is over: {scores[reached[0]]} has reached the target of {rules['target']}.")
    state["scores"][: len(scores)] = scores
    state["leader"] = max([*range(1, len(scores)), 0], key=lambda seat: scores[seat])  # seat 1 moved longest ago
    state["last_turns"] = reached[0] if reached else 0


def _set_hand(table: Table, hand: Hand, flag: str) -> None:
    rules, (dice, chicken) = table.game_spec.rules, hand
    if not 1 <= dice <= rules["dice"]:
        raise BadInput(
            f"{flag} has {dice} regular dice, and must have 1 to {rules['dice']}."
            + (" Write the chicken die as C, or as - for a blank." if dice and rules["chicken_faces"] else "")
            + (" For Farkle, add --rule preset=farkle." if dice == 6 else "")
            + ("" if dice else " When the last one is kept, they all come back.")
        )
    if chicken and not rules["chicken_faces"]:
        raise BadInput(f"{flag} has the chicken die, which these rules leave out.")
    table.state["dice_left"], table.state["chicken_left"] = hand


def _tidy_throw(text: str) -> str:
    """Reads "blank" as -, and the dashes of 1-1-4-4-6 as gaps: a throw has one blank at most."""
    gapless, gaps = re.subn(r"(?<=[0-9])-(?=[0-9a-z])", " ", text.lower())
    return (gapless if gaps > 1 else text.lower()).replace("blank", "-")


def _set_throw(table: Table, text: str) -> None:
    state, throw = table.state, parse_throw(_tidy_throw(text))
    faces, chicken = split_throw(throw)
    hand, all_dice = (len(faces), chicken != ASIDE), (state["dice_left"], state["chicken_left"])
    _set_hand(table, hand, "--throw")
    if hand != all_dice and not state["turn_points"]:
        warnings.warn(
            "Dice are missing from this throw, yet the turn has no points. "
            f"Give those with --turn{', or write - for a blank chicken die' if all_dice[1] else ''}.",
            stacklevel=2,
        )
    state["phase"], state["outcome"][0] = KEEPING, throw


def _set_offer(table: Table, points: int, hand: Hand) -> None:
    rules, state = table.game_spec.rules, table.state
    if not rules["steal"]:
        raise BadInput("There is no --offer with steal=false.")
    if not _amount("An offer", points):
        raise BadInput("An offer has the points that were just banked, so it cannot be 0.")
    if points < rules["least_bank"]:
        raise BadInput(f"No offer can be {points}, since no bank may be under {rules['least_bank']}.")
    _set_hand(table, hand, "--offer")
    if points > (banker := state["scores"][rules["players"] - 1]):
        warnings.warn(f"The banker's score of {banker} should include the {points} just banked.", stacklevel=2)
    state["offer"] = points
