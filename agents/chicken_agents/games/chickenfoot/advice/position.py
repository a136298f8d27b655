"""A position at a real Chickenfoot table, from a hand and the round's moves.

People seldom say who moved, or whether a drawn tile fitted. So every reading of the story is followed, and it is
refused at the first move that no reading survives.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from chicken_agents.games.chickenfoot.advice.face_up import draws_until_fit, is_set_out
from chicken_agents.games.chickenfoot.advice.rewind import rewind
from chicken_agents.games.chickenfoot.advice.rounds import Round
from chicken_agents.games.chickenfoot.advice.story import (
    ANY_RIVAL,
    Deed,
    Ends,
    impossible,
    parse_hand,
    read_story,
    with_every_draw,
)
from chicken_envs import BadInput, Spec, Table
from chicken_envs.options import whole_number

MOST_READINGS = 64
_NAME_THE_MOVERS = "Name the movers, like 'r1: draw 5-2, r2: pass', where r1 plays next after you."


class Reading(NamedTuple):
    round: Round
    used: int  # deeds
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
    deeds, unreadable = read_story(moves, spec.rules["max_pip"])
    double, scores = _checked_double(spec, double, deeds), _checked_scores(spec, scores)
    if is_set_out(spec):
        if (double, double) in tiles:
            raise BadInput(f"The {double}-{double} is set out before this round's deal, so it cannot be in your hand.")
        deeds = deeds[1:] if deeds and deeds[0].ends == (double, double) else deeds
    if draws_until_fit(spec):
        deeds = with_every_draw(deeds)
    follow = partial(_position, spec, double=double, scores=scores, unreadable=unreadable)
    is_whole = len(tiles) == spec.rules["hand_size"]
    played = [deed.ends for deed, before in zip(deeds, [None, *deeds], strict=False) if not _is_drawn(deed, before)]
    if is_whole and any(ends and (max(ends), min(ends)) in tiles for ends in played):
        return follow(tiles, deeds)
    try:
        return follow(*rewind(spec, tiles, deeds, double, unreadable))
    except BadInput:
        if is_whole:
            with suppress(BadInput):
                return follow(tiles, deeds)
        raise


def _is_drawn(deed: Deed, before: Deed | None) -> bool:
    return bool(before and before.kind == "draw" and deed.joined is not False)


def _position(
    spec: Spec, tiles: list[Ends], deeds: list[Deed], double: int, scores: list[int], unreadable: BadInput | None
) -> Table:
    """The table after `deeds`, for a seat that was dealt `tiles`."""
    firsts = _first_movers(spec, (double, double) in tiles, deeds)
    readings = _follow([Reading(Round(spec, tiles, double, scores, first), 0) for first in firsts], deeds)
    if unreadable:
        raise unreadable
    if not deeds and (double, double) not in tiles and not is_set_out(spec):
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


def _checked_double(spec: Spec, double: int | None, deeds: list[Deed]) -> int:
    highest = spec.rules["max_pip"]
    if double is None:
        opener = deeds[0].ends if deeds else None
        double = opener[0] if opener and opener[0] == opener[1] else highest
    return whole_number("The round's double", double, highest - spec.rules["rounds"] + 1, highest)


def _checked_scores(spec: Spec, scores: Sequence[int] | None) -> list[int]:
    if scores is not None and len(scores) != spec.players:
        raise BadInput(f"--scores needs {spec.players} totals, yours first, and has {len(scores)}.")
    most = int(spec.rulebook["score_cap"][0])
    return [whole_number("A total", score, 0, most) for score in scores or [0] * spec.players]


def _first_movers(spec: Spec, has_double: bool, deeds: list[Deed]) -> list[int]:
    rivals = list(range(1, spec.players))
    if has_double or not deeds:
        return [0]
    if is_set_out(spec):  # the seats take turns to start, and nobody has said whose turn that was
        return [0, *rivals]
    if deeds[0].kind != "draw":
        return rivals
    names_tile = len(deeds) > 1 and deeds[1].ends and deeds[1].joined is not False
    return [0, *rivals] if names_tile else [*rivals, 0]


def _follow(waiting: list[Reading], deeds: list[Deed]) -> list[Reading]:
    """The readings that survive every deed, the likeliest first."""
    furthest = -1, BadInput()
    for used, deed in enumerate(deeds):
        now = {(_key(each.round), *each[1:]): each for each in reversed(waiting) if each.used == used}
        waiting = [each for each in waiting if each.used > used]
        if len(now) > MOST_READINGS:
            raise BadInput(f"By move {deed.number} these moves can be read in too many ways. {_NAME_THE_MOVERS}")
        for reading in reversed(now.values()):
            for way in _ways(reading, deeds):
                try:
                    waiting.append(way())
                except BadInput as error:
                    if used > furthest[0]:
                        furthest = used, error
        if not waiting:
            raise impossible(deeds, deeds[furthest[0]], furthest[1])
    return waiting


def _key(round: Round) -> bytes:
    return round.table.observe(0)[0].tobytes()


def _ways(reading: Reading, deeds: list[Deed]) -> Iterator["partial[Reading]"]:
    """The ways to take the next deed, each as a call that makes it or refuses."""
    deed, after = deeds[reading.used], next(iter(deeds[reading.used + 1 :]), None)
    if deed.kind == "pass" and reading.drew_in_vain is not None and _may_be(deed, reading.drew_in_vain):
        yield partial(reading._replace, used=reading.used + 1, drew_in_vain=None)
    if deed.kind == "pass" and deed.joined and reading.drew_in_vain is not None:
        return
    tile = after if deed.kind == "draw" and after and after.ends else None
    if reading.round.mover == 0:
        yield partial(_take, reading, deeds, tile if tile and tile.joined is not False else None)
        return
    if not (tile and tile.joined):
        yield partial(_take, reading, deeds, None)
    if tile and _may_be(tile, reading.round.mover):
        yield partial(_take, reading, deeds, tile)


def _may_be(deed: Deed, seat: int) -> bool:
    return deed.seat in (None, seat) or (deed.seat == ANY_RIVAL and seat > 0)


def _take(reading: Reading, deeds: list[Deed], drawn: Deed | None) -> Reading:
    """Makes the next deed. `drawn` is the following one, where that is read as the tile that a draw brought."""
    round, deed, used = reading.round.copy(), deeds[reading.used], reading.used + 1 + bool(drawn)
    round.number, seat = deed.number, round.mover
    run_on = reading.run_on or bool(drawn and drawn.joined is False)
    if round.over:
        raise BadInput("the round had already ended. Give only the moves of the round in play.")
    if not _may_be(deed, seat):
        raise BadInput(f"it is {round.name}'s turn." if seat else "it is your turn.")
    if deed.ends:
        round.play(deed.ends)
    elif deed.kind == "pass":
        round.pass_turn()
    elif not (drawn and drawn.ends):
        if not seat:
            round.check_stuck("draw")
            raise BadInput("it is your turn, so name the tile that you drew, like 'draw 5-2'.")
        round.draw(None)
        return Reading(round, used, seat, run_on)
    else:
        round.draw(drawn.ends)
        if round.over or not round.table.state["drew_fit"]:
            return Reading(round, used, seat, run_on)
        told_again = used == len(deeds) or sorted(deeds[used].ends or ()) == sorted(drawn.ends)
        if not told_again or (seat and used == len(deeds)):
            round.play(drawn.ends)
    return Reading(round, used, None, run_on)
