"""From the tiles that a player holds now, back to those that they were dealt.

Turns go round, so counting them tells which plays were the player's own. Which of their tiles came from the boneyard
makes no difference to the position, so where they do not say, any that could have is named for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from chicken_agents.games.chickenfoot.advice.face_up import FaceUp
from chicken_agents.games.chickenfoot.advice.story import ANY_RIVAL, Ends, Step, impossible
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array
from chicken_envs.games.chickenfoot.notation import tile_number
from chicken_envs.games.chickenfoot.state import TILES


@dataclass
class Turn:
    steps: list[Step]
    fitting: Array  # by tile, as the turn began
    drawn: int | None = None  # where it was named
    played: int | None = None

    @property
    def kind(self) -> str:
        return self.steps[0].kind


def rewind(
    spec: Spec, hand: Sequence[Ends], steps: list[Step], double: int, unreadable: BadInput | None
) -> tuple[list[Ends], list[Step]]:
    """The hand as it was dealt, and the steps with every mover and every tile that seat 0 drew named.

    `unreadable` is the error of a move after these, and is raised unless one of these comes first.
    """
    seen = FaceUp(spec, hand, double)
    turns = _turns(seen, steps)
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
        own[place].steps.insert(1, own[place].steps[0]._replace(kind="play", ends=TILES[tile], joined=True, text=""))
    told = [
        step._replace(seat=seat if step.seat is None else step.seat)
        for turn, seat in zip(turns, seats, strict=True)
        for step in turn.steps
    ]
    dealt = [TILES[tile] for tile in held - set(guesses.values())]
    if len(dealt) != spec.rules["hand_size"]:
        raise BadInput("A tile that you drew is neither played nor in --hand.")
    return dealt, told


def _turns(seen: FaceUp, steps: list[Step]) -> list[Turn]:
    """Groups the steps, and lays their tiles."""
    turns: list[Turn] = []
    boneyard = seen.view["boneyard"]
    for place, step in enumerate(steps):
        if not (turns and _goes_on(turns[-1], step, boneyard)):
            turns.append(Turn([], seen.tiles()[0]))
        turn = turns[-1]
        turn.steps.append(step)
        boneyard -= step.kind == "draw"
        if not step.ends:
            continue
        tile = tile_number(*step.ends)
        if turn.kind == "draw" and turn.drawn is None:
            turn.drawn, after = tile, steps[place + 1 : place + 2]
            told_again = any(other.ends and tile_number(*other.ends) == tile for other in after)
            if not turn.fitting[tile] or told_again or (tile in seen.hand and not after):
                continue
        try:
            seen.lay(step.ends)
        except BadInput as error:
            raise impossible(steps, step, error) from None
        turn.played = tile
    return turns


def _goes_on(turn: Turn, step: Step, boneyard: int) -> bool:
    """Whether a step belongs to the turn before it: the tile that was drawn, or a "pass" after a vain draw."""
    if turn.kind != "draw" or turn.played is not None or turn.steps[-1].kind == "pass":
        return False
    if step.kind == "pass":
        return bool(boneyard or step.joined)
    if turn.drawn is not None:
        return bool(step.ends and tile_number(*step.ends) == turn.drawn and turn.fitting[turn.drawn])
    return bool(step.ends and step.joined is not False)


def _seats(turns: list[Turn], players: int, hand: list[int]) -> list[int]:
    """Who made each turn: counted from the first mover that is named, or else back from seat 0's coming move."""
    last = turns[-1] if turns else None
    choosing = last and last.played is None and last.drawn in hand and last.fitting[last.drawn]  # which end to play
    own = len(turns) - bool(choosing)
    for place, turn in reversed(list(enumerate(turns))):
        if (seat := turn.steps[0].seat) is not None and (seat != ANY_RIVAL or players == 2):
            own = place - seat
    return [(place - own) % players for place in range(len(turns))]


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
