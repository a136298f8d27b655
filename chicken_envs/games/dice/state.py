"""How a game of Chicken Dice, and its rules, lie in memory.

Dice are counted in one integer, four bits a face:   chicken | sixes | fives | fours | threes | twos | ones
A throw is numbered `3 * (the number of its regular faces in FACES) + (ASIDE, BLANK or UP)`.
"""

from itertools import combinations_with_replacement

from chicken_envs.compiled import struct
from chicken_envs.compiled.rows import AT_ONCE
from chicken_envs.games.interface import MOST_SEATS, state_struct

ROLL, BANK, STEAL, FIRST_KEEP = 0, 1, 2, 3  # actions
STARTING, KEEPING, DECIDING = 0, 1, 2  # phases of a turn
ASIDE, BLANK, UP = 0, 1, 2  # the chicken die in a throw
ROLLED, STOLE, KEPT, BONUS, BUST, BANKED, SHOT = range(7)  # events

MOST_DICE = 6
CHICKEN = 1 << 24
POINT = 50  # every amount is a multiple of this
AMOUNT_CAP = 1_000_000  # observations show larger amounts as this

FACES = [faces for dice in range(MOST_DICE + 1) for faces in combinations_with_replacement(range(1, 7), dice)]
THROWS = 3 * len(FACES)
MOST_ACTIONS = 512
TURN_MENUS = 1 << FIRST_KEEP  # the sets that roll, bank and steal can make
MOST_MENUS = TURN_MENUS + THROWS  # a menu is a set of legal actions
MOST_KEEPS = 32  # from one throw

STATE = state_struct(
    ("turn_points", "i4"),
    ("offer", "i4"),  # the points on offer, or 0; its dice are those in hand
    ("turns", "i4"),
    ("throws", "i2"),  # in this turn
    ("outcome", "i2", (1,)),  # the latest throw
    ("phase", "i1"),
    ("dice_left", "i1"),
    ("chicken_left", "?"),
    ("stolen", "?"),
    ("last_turns", "i1"),  # still to finish once the target is reached; 0 before
    ("leader", "i1"),  # the first to reach the highest score
    seldom=(("shots", "i4", MOST_SEATS),),
)

FIELDS = (
    *("scores", "opened", "leader", "to_move", "last_turns", "phase", "turn_points", "turn_size", "stolen"),
    *("dice_left", "chicken_left", "throw", "chicken_up", "offer"),
)

RULES = struct(
    *((name, "i8") for name in ("players", "actions", "target", "opening", "bonus", "dice", "chicken_faces")),
    ("least_bank", "i8"),
    ("max_turns", "i8"),
    ("per_point", "f8"),  # 1 / target
    ("per_die", "f4"),
    *((name, "?") for name in ("steal", "exact", "final_round")),
    *((f"at_{name}", "u2") for name in FIELDS),
    ("sequences", "i8", MOST_DICE + 1),  # 6 ** dice
    ("first_sequence", "i8", MOST_DICE + 1),
    ("keep_counts", "i4", MOST_ACTIONS),  # by action
    ("keep_points", "i4", MOST_ACTIONS),
    ("keep_dice", "i1", MOST_ACTIONS),  # regular dice
    ("throw_counts", "i4", THROWS),
    ("throw_faces", "i1", (THROWS, AT_ONCE)),  # the same counts, a byte each
    ("keeps_in", "i1", THROWS),  # how many
    ("keeps", "i2", (THROWS, MOST_KEEPS)),
    ("menu_of_throw", "i2", THROWS),
    ("menu_sizes", "i1", MOST_MENUS),
    ("menu_lists", "i2", (MOST_MENUS, MOST_KEEPS)),  # its actions, in ascending order
    ("menu_sets", "i8", (MOST_MENUS, MOST_ACTIONS // 64)),  # the same, one bit each
    ("faces_of_sequence", "i2", sum(6**dice for dice in range(MOST_DICE + 1))),
)
