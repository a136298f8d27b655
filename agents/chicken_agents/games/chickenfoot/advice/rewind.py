"""From the tiles that a player holds now, back to those that they were dealt.

Turns go round, so counting them tells which plays were the player's own. Which of their tiles came from the boneyard
makes no difference to the position, so where they do not say, any that could have is named for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from chicken_agents.games.chickenfoot.advice.face_up import FaceUp, draws_until_fit
from chicken_agents.games.chickenfoot.advice.story import ANY_RIVAL, Deed, Ends, impossible
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array
from chicken_envs.games.chickenfoot.notation import tile_number
from chicken_envs.games.chickenfoot.state import TILES


@dataclass
class Turn:
    """A play, a pass or one draw. Where a seat draws until a tile fits, it has several of these in a row."""

    deeds: list[Deed]
    fitting: Array  # by tile, as the turn began
    may_draw_again: bool
    drawn: int | None = None  # where it was named
    played: int | None = None

    @property
    def kind(self) -> str:
        return self.deeds[0].kind

    @property
    def passes_on(self) -> bool:
        """Whether the next seat moves after this."""
        return not (self.kind == "draw" and self.may_draw_again and self.played is None)


def rewind(
    spec: Spec, hand: Sequence[Ends], deeds: list[Deed], double: int, unreadable: BadInput | None
) -> tuple[list[Ends], list[Deed]]:
    """The hand as it was dealt, and the deeds with every mover and every tile that seat 0 drew named.

    `unreadable` is the error of a move after these, and is raised unless one of these comes first.
    """
    seen = FaceUp(spec, hand, double)
    turns = _turns(seen, deeds)
    if unreadable:
        raise unreadable
    seats = _seats(turns, spec.players, seen.hand)
    own = [turn for turn, seat in zip(turns, seats, strict=True) if not seat]
    left = spec.rules["hand_size"] + sum((turn.kind == "draw") - (turn.played is not None) for turn in own)
    if left != len(hand):
        raise BadInput(
            f"These moves leave you {max(left, 0)} tiles, and --hand has {len(hand)}. Give every turn of the round up "
            "to your own, with a comma after each, like '6-6, 6-3, draw, draw 6-1'."
        )
    held = {*seen.hand, *(turn.played for turn in own if turn.played is not None)} - {turn.drawn for turn in own}
    weights = seen.tiles()[1]
    # Whoever draws first for the double was dealt the heaviest tile.
    likeliest = sorted(held, key=lambda tile: weights[tile], reverse=bool(seats and seats[0]))
    guesses = _guess_draws(own, likeliest)
    for place, tile in guesses.items():
        own[place].deeds.insert(1, own[place].deeds[0]._replace(kind="play", ends=TILES[tile], joined=True, text=""))
    told = [
        deed._replace(seat=seat if deed.seat is None else deed.seat)
        for turn, seat in zip(turns, seats, strict=True)
        for deed in turn.deeds
    ]
    dealt = [TILES[tile] for tile in held - set(guesses.values())]
    if len(dealt) != spec.rules["hand_size"]:
        raise BadInput("A tile that you drew is neither played nor in --hand.")
    return dealt, told


def _turns(seen: FaceUp, deeds: list[Deed]) -> list[Turn]:
    """Groups the deeds, and lays their tiles."""
    turns: list[Turn] = []
    boneyard = seen.view["boneyard"]
    for place, deed in enumerate(deeds):
        if not (turns and _goes_on(turns[-1], deed, boneyard)):
            may_draw_again = draws_until_fit(seen.spec) and boneyard > 1 and not seen.table.state["hunting"]
            turns.append(Turn([], seen.tiles()[0], may_draw_again))
        elif turns[-1].may_draw_again and turns[-1].drawn is None:
            deed = deed._replace(joined=True)
        turn = turns[-1]
        turn.deeds.append(deed)
        boneyard -= deed.kind == "draw"
        if not deed.ends:
            continue
        tile = tile_number(*deed.ends)
        if turn.kind == "draw" and turn.drawn is None:
            turn.drawn, after = tile, deeds[place + 1 : place + 2]
            told_again = any(other.ends and tile_number(*other.ends) == tile for other in after)
            if not turn.fitting[tile] or told_again or (tile in seen.hand and not after):
                continue
        try:
            seen.lay(deed.ends)
        except BadInput as error:
            raise impossible(deeds, deed, error) from None
        turn.played = tile
    return turns


def _goes_on(turn: Turn, deed: Deed, boneyard: int) -> bool:
    """Whether a deed belongs to the turn before it: the tile that was drawn, or a "pass" after a vain draw."""
    if turn.kind != "draw" or turn.played is not None or turn.deeds[-1].kind == "pass":
        return False
    if deed.kind == "pass":
        return bool(boneyard or deed.joined)
    if turn.drawn is not None:
        return bool(deed.ends and tile_number(*deed.ends) == turn.drawn and turn.fitting[turn.drawn])
    return bool(deed.ends and (deed.joined is not False or turn.may_draw_again))


def _seats(turns: list[Turn], players: int, hand: list[int]) -> list[int]:
    """Who made each turn: counted from the first mover that is named, or else back from seat 0's coming move."""
    last = turns[-1] if turns else None
    choosing = last and last.played is None and last.drawn in hand and last.fitting[last.drawn]  # which end to play
    places = [0, *accumulate(int(turn.passes_on) for turn in turns)]  # seats on from the first mover
    own = places[-2] if choosing else places[-1]
    for place, turn in reversed(list(zip(places, turns, strict=False))):
        if (seat := turn.deeds[0].seat) is not None and (seat != ANY_RIVAL or players == 2):
            own = place - seat
    return [(place - own) % players for place in places[:-1]]


def _guess_draws(own: list[Turn], tiles: list[int]) -> dict[int, int]:
    """A tile for each vain draw that names none, by its place in `own`. Earlier `tiles` are taken first.

    A tile arrived after the last time that it would have fitted while its holder was stuck, and before it was played.
    """
    draws = [place for place, turn in enumerate(own) if turn.kind == "draw" and turn.drawn is None]
    windows = {}
    for tile in tiles:
        played = next((place for place, turn in enumerate(own) if turn.played == tile), len(own))
        stuck = [place for place, turn in enumerate(own[:played]) if turn.kind != "play" and turn.fitting[tile]]
        windows[tile] = max(stuck, default=-1), played
    guesses: dict[int, int] = {}

    def place_tile(tile: int, tried: set[int]) -> bool:
        for draw in draws:
            if windows[tile][0] < draw < windows[tile][1] and draw not in tried:
                tried.add(draw)
                if draw not in guesses or place_tile(guesses[draw], tried):
                    guesses[draw] = tile
                    return True
        return False

    for tile in sorted(tiles, key=lambda tile: windows[tile][0] < 0):  # first those that cannot have been dealt
        place_tile(tile, set())
    spare = [tile for tile in tiles if tile not in guesses.values()]  # for an impossible story, to be refused later
    return guesses | dict(zip([draw for draw in draws if draw not in guesses], spare, strict=False))
