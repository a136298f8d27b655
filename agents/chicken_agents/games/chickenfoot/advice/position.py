"""A position at a real Chickenfoot table, from a hand and the round's moves.

People seldom say who moved, or whether a drawn tile fitted. So every reading of the story is followed, and it is
refused at the first move that no reading survives.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from chicken_agents.games.chickenfoot.advice.rewind import rewind
from chicken_agents.games.chickenfoot.advice.rounds import Round
from chicken_agents.games.chickenfoot.advice.story import ANY_RIVAL, Ends, Step, impossible, parse_hand, read_story
from chicken_envs import BadInput, Spec, Table
from chicken_envs.options import whole_number

MOST_READINGS = 64
_NAME_THE_MOVERS = "Name the movers, like 'r1: draw 5-2, r2: pass', where r1 plays next after you."


class Reading(NamedTuple):
    round: Round
    used: int  # steps
    drew_in_vain: int | None = None  # the seat that has just done so; people often add "pass" to that
    run_on: bool = False  # it takes one turn to run on past a comma, as in "draw, 5-2"


def chickenfoot_position(
    spec: Spec, hand: str, moves: str = "", *, double: int | None = None, scores: Sequence[int] | None = None
) -> Table:
    """A table at which seat 0 is to move. What it cannot see is made up.

    `hand` is its tiles, as they are now or as they were dealt. `scores` are the totals before this round, in playing
    order from seat 0.
    """
    tiles = _checked_hand(spec, hand)
    steps, unreadable = read_story(moves, spec.rules["max_pip"])
    double, scores = _checked_double(spec, double, steps), _checked_scores(spec, scores)
    follow = partial(_position, spec, double=double, scores=scores, unreadable=unreadable)
    is_whole = len(tiles) == spec.rules["hand_size"]
    played = [step.ends for step, before in zip(steps, [None, *steps], strict=False) if not _is_drawn(step, before)]
    if is_whole and any(ends and (max(ends), min(ends)) in tiles for ends in played):
        return follow(tiles, steps)
    try:
        return follow(*rewind(spec, tiles, steps, double, unreadable))
    except BadInput:
        if is_whole:
            with suppress(BadInput):
                return follow(tiles, steps)
        raise


def _is_drawn(step: Step, before: Step | None) -> bool:
    return bool(before and before.kind == "draw" and step.joined is not False)


def _position(
    spec: Spec, tiles: list[Ends], steps: list[Step], double: int, scores: list[int], unreadable: BadInput | None
) -> Table:
    """The table after `steps`, for a seat that was dealt `tiles`."""
    firsts = _first_movers(spec, (double, double) in tiles, steps)
    readings = _follow([Reading(Round(spec, tiles, double, scores, first), 0) for first in firsts], steps)
    if unreadable:
        raise unreadable
    if not steps and (double, double) not in tiles:
        try:
            readings[0].round.check_stuck("draw")
        except BadInput as error:
            raise BadInput(f"It is not your turn yet: {error} Give the moves so far as --moves.") from None
    ready = [each for each in readings if not each.round.over and each.round.mover == 0]
    yours = {_key(each.round): each.round for each in [each for each in ready if not each.run_on] or ready}
    if len(yours) > 1:
        raise BadInput(f"These moves can be read in more than one way. {_NAME_THE_MOVERS}")
    if not yours:
        last = readings[0].round
        if last.over:
            raise BadInput("That round is over. Give the next round's hand and moves, and the totals as --scores.")
        raise BadInput(f"After these moves it is {last.name}'s turn. Add the moves up to your own turn.")
    return next(iter(yours.values())).table


def _checked_hand(spec: Spec, text: str) -> list[Ends]:
    tiles = [(max(ends), min(ends)) for ends in parse_hand(text, spec.rules["max_pip"])]
    for place, (high, low) in enumerate(tiles):
        if (high, low) in tiles[:place]:
            raise BadInput(f"The hand has the {high}-{low} twice.")
    if not tiles:
        raise BadInput("The hand has no tiles.")
    return tiles


def _checked_double(spec: Spec, double: int | None, steps: list[Step]) -> int:
    highest = spec.rules["max_pip"]
    if double is None:
        opener = steps[0].ends if steps else None
        double = opener[0] if opener and opener[0] == opener[1] else highest
    return whole_number("The round's double", double, highest - spec.rules["rounds"] + 1, highest)


def _checked_scores(spec: Spec, scores: Sequence[int] | None) -> list[int]:
    if scores is not None and len(scores) != spec.players:
        raise BadInput(f"--scores needs {spec.players} totals, yours first, and has {len(scores)}.")
    most = int(spec.rulebook["score_cap"][0])
    return [whole_number("A total", score, 0, most) for score in scores or [0] * spec.players]


def _first_movers(spec: Spec, has_double: bool, steps: list[Step]) -> list[int]:
    rivals = list(range(1, spec.players))
    if has_double or not steps:
        return [0]
    if steps[0].kind != "draw":
        return rivals
    names_tile = len(steps) > 1 and steps[1].ends and steps[1].joined is not False
    return [0, *rivals] if names_tile else [*rivals, 0]


def _follow(waiting: list[Reading], steps: list[Step]) -> list[Reading]:
    """The readings that survive every step, the likeliest first."""
    furthest = -1, BadInput()
    for used, step in enumerate(steps):
        now = {(_key(each.round), *each[1:]): each for each in reversed(waiting) if each.used == used}
        waiting = [each for each in waiting if each.used > used]
        if len(now) > MOST_READINGS:
            raise BadInput(f"By move {step.number} these moves can be read in too many ways. {_NAME_THE_MOVERS}")
        for reading in reversed(now.values()):
            for way in _ways(reading, steps):
                try:
                    waiting.append(way())
                except BadInput as error:
                    if used > furthest[0]:
                        furthest = used, error
        if not waiting:
            raise impossible(steps, steps[furthest[0]], furthest[1])
    return waiting


def _key(round: Round) -> bytes:
    return round.table.observe(0)[0].tobytes()


def _ways(reading: Reading, steps: list[Step]) -> Iterator["partial[Reading]"]:
    """The ways to take the next step, each as a call that makes it or refuses."""
    step, after = steps[reading.used], next(iter(steps[reading.used + 1 :]), None)
    if step.kind == "pass" and reading.drew_in_vain is not None and _may_be(step, reading.drew_in_vain):
        yield partial(reading._replace, used=reading.used + 1, drew_in_vain=None)
    if step.kind == "pass" and step.joined and reading.drew_in_vain is not None:
        return
    tile = after if step.kind == "draw" and after and after.ends else None
    if reading.round.mover == 0:
        yield partial(_take, reading, steps, tile if tile and tile.joined is not False else None)
        return
    if not (tile and tile.joined):
        yield partial(_take, reading, steps, None)
    if tile and _may_be(tile, reading.round.mover):
        yield partial(_take, reading, steps, tile)


def _may_be(step: Step, seat: int) -> bool:
    return step.seat in (None, seat) or (step.seat == ANY_RIVAL and seat > 0)


def _take(reading: Reading, steps: list[Step], drawn: Step | None) -> Reading:
    """Makes the next step. `drawn` is the following one, where that is read as the tile that a draw brought."""
    round, step, used = reading.round.copy(), steps[reading.used], reading.used + 1 + bool(drawn)
    round.number, seat = step.number, round.mover
    run_on = reading.run_on or bool(drawn and drawn.joined is False)
    if round.over:
        raise BadInput("the round had already ended. Give only the moves of the round in play.")
    if not _may_be(step, seat):
        raise BadInput(f"it is {round.name}'s turn." if seat else "it is your turn.")
    if step.ends:
        round.play(step.ends)
    elif step.kind == "pass":
        round.pass_turn()
    elif not (drawn and drawn.ends):
        if not seat:
            round.check_stuck("draw")
            raise BadInput("it is your turn, so name the tile that you drew, like 'draw 5-2'.")
        round.draw(None)
        return Reading(round, used, seat, run_on)
    else:
        round.draw(drawn.ends)
        if round.over or round.mover != seat:
            return Reading(round, used, seat, run_on)
        told_again = used == len(steps) or sorted(steps[used].ends or ()) == sorted(drawn.ends)
        if not told_again or (seat and used == len(steps)):
            round.play(drawn.ends)
    return Reading(round, used, None, run_on)
