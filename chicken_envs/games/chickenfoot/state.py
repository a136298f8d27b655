"""How a game of Chickenfoot, and its rules, lie in memory.

Tiles are numbered 0-0, 1-0, 1-1, 2-0, 2-1, 2-2, ... so that a smaller set is the start of a larger one.
A play is the action `FIRST_PLAY + touching * numbers + left_open`, where `numbers` is `max_pip + 1`.
"""

from chicken_envs.compiled import Rules, inner, struct
from chicken_envs.games.interface import MOST_SEATS, state_struct

DRAW, PASS, FIRST_PLAY = 0, 1, 2  # actions
DEALT, DREW, PASSED, PLAYED, WENT_OUT, BLOCKED = range(6)  # events
UNSEEN, TABLE = MOST_SEATS, MOST_SEATS + 1  # where a tile lies when it is in no hand; the boneyard is UNSEEN

MOST_NUMBERS = 16
TILES = [(high, low) for high in range(MOST_NUMBERS) for low in range(high + 1)]
MOST_TILES = len(TILES)
CHICKIE_TOES = 3  # unless the option `toes` gives fewer

STATE = state_struct(
    ("double", "i1"),  # the number of this round's double
    ("rounds_done", "i1"),
    ("hunting", "?"),  # that double is not down yet
    ("drew_fit", "?"),  # the seat to move has just drawn a tile that it must play
    ("owed", "i1"),  # tiles, to the double of `owed_pip`
    ("owed_pip", "i1"),
    ("boneyard", "i2"),  # its tiles are the last of `outcome`, drawn from the front
    ("laid", "i2"),
    ("open_numbers", "i4"),  # one bit for each number with an open end
    ("open_ends", "i1", MOST_NUMBERS),
    ("hand_sizes", "i2", MOST_SEATS),
    ("pips", "i2", MOST_SEATS),  # what each hand would count if the round ended now
    ("suits", "u2", (MOST_SEATS, MOST_NUMBERS)),  # [seat, a] has bit b if the seat holds a-b
    ("could_hold", "i1", (MOST_SEATS, MOST_NUMBERS)),  # public: the most tiles of a hand that could show a number
    ("place", "i1", MOST_TILES),  # by tile: a seat, UNSEEN or TABLE
    ("outcome", "u1", MOST_TILES),  # the shuffled set: the hands in seat order, any double set out, the boneyard
    ("table", "u1", MOST_TILES),  # this round's plays, less FIRST_PLAY
    seldom=(
        ("last_out", "i1"),  # the last round: who went out (or NOBODY), the points, and where the tiles lay
        ("last_points", "i2", MOST_SEATS),
        ("last_place", "i1", MOST_TILES),
    ),
)

FIELDS = (
    *("hand", "table", "open_ends", "owed_pip", "owed_tiles", "hunting", "drew_fit", "to_move", "hand_sizes"),
    *("boneyard", "could_hold", "scores", "rounds_left"),
)

RULES = struct(
    *((name, "i8") for name in ("players", "actions", "max_pip", "hand_size", "rounds", "opening_arms")),
    *((name, "i8") for name in ("double_blank", "numbers", "tiles", "score_scale", "score_cap", "toes")),
    *((name, "?") for name in ("set_out", "until_fit")),
    *((f"at_{name}", "u2") for name in FIELDS),
    ("high", "i1", MOST_TILES),  # by tile
    ("low", "i1", MOST_TILES),
    ("points", "i2", MOST_TILES),
    ("touching", "i1", FIRST_PLAY + MOST_NUMBERS**2),  # by action
    ("left_open", "i1", FIRST_PLAY + MOST_NUMBERS**2),
)


@inner
def tile_of(one: int, other: int) -> int:
    high = max(one, other)
    return (((high * (high + 1)) >> 1) + min(one, other)) & 0xFFFF


@inner
def ends_of(rules: Rules, play: int) -> tuple[int, int]:
    """The number that a play touches, and the one that it leaves open."""
    return rules.touching[play & 0x1FF] & (MOST_NUMBERS - 1), rules.left_open[play & 0x1FF] & (MOST_NUMBERS - 1)
