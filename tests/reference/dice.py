from collections import Counter
from functools import cache
from itertools import combinations
from types import SimpleNamespace


def face_points(face, count, sets):
    """What `count` dice of one face are worth, or None if one of them does not score."""
    single, triple = {1: 100, 5: 50}.get(face), 1000 if face == 1 else 100 * face
    if sets == "double" and count >= 3:
        return triple * 2 ** (count - 3)
    triples, spares = divmod(count, 3)
    if spares and single is None:
        return None
    return triples * triple + spares * (single or 0)


@cache
def keep_points(keep, sets):
    """The best reading of a keep such as ("2", "2", "C"), or None if it has none."""
    counts = Counter(int(die) for die in keep if die != "C")
    readings = [(counts, 0)]
    if "C" in keep:
        readings = [(counts, 100)] + [(counts + Counter([face]), 0) for face in counts if counts[face] >= 2]
    totals = []
    for dice, alone in readings:
        parts = [face_points(face, count, sets) for face, count in dice.items()]
        if None not in parts:
            totals.append(alone + sum(parts))
    return max(totals, default=None)


@cache
def keeps_of(throw, sets):
    dice = [die for die in throw.split() if die != "-"]
    parts = {part for size in range(1, len(dice) + 1) for part in combinations(dice, size)}
    return frozenset("keep " + " ".join(part) for part in parts if keep_points(part, sets) is not None)


class Dice:
    def __init__(self, **options):
        self.rules = SimpleNamespace(**options)
        self.scores = [0] * self.rules.players
        self.reached_at = [0] * self.rules.players  # the turn in which each score was last raised
        self.shots = [0] * self.rules.players
        self.seat, self.turns = 0, 0
        self.throw, self.offer = "", None
        self.still_to_play = None  # in the last round
        self.over, self.winners = False, []
        self.begin_turn()

    def begin_turn(self):
        self.phase, self.turn_points, self.stolen = "start", 0, False
        self.take_all_dice()

    def take_all_dice(self):
        self.dice, self.chicken = self.rules.dice, self.rules.chicken_faces > 0

    def legal(self):
        is_on_the_board = self.scores[self.seat] >= self.rules.opening
        if self.over:
            return set()
        if self.phase == "start":
            return {"roll", "steal"} if self.offer and is_on_the_board else {"roll"}
        if self.phase == "keep":
            return keeps_of(self.throw, self.rules.sets)
        return {"roll", "bank"} if is_on_the_board or self.turn_points >= self.rules.opening else {"roll"}

    def play(self, move, outcome):
        assert move in self.legal()
        assert (outcome is not None) == (move in ("roll", "steal"))
        if move == "steal":
            self.turn_points, self.dice, self.chicken = self.offer
            self.stolen = True
        if move in ("roll", "steal"):
            self.roll(outcome)
        elif move == "bank":
            self.bank()
        else:
            self.keep(tuple(move.split()[1:]))

    def roll(self, throw):
        assert sum(die.isdigit() for die in throw.split()) == self.dice
        assert throw.endswith(("C", "-")) == self.chicken
        self.throw, self.offer, self.phase = throw, None, "keep"
        if not keeps_of(throw, self.rules.sets):
            self.bust()

    def keep(self, keep):
        self.turn_points += keep_points(keep, self.rules.sets)
        self.dice -= sum(die != "C" for die in keep)
        self.chicken = self.chicken and "C" not in keep
        if self.dice == 0:
            self.turn_points += self.rules.bonus
            self.take_all_dice()
        self.phase = "decide"
        if self.rules.exact and self.scores[self.seat] + self.turn_points > self.rules.target:
            self.bust()

    def bust(self):
        if self.stolen:
            self.shots[self.seat] += 1
        self.end_turn()

    def bank(self):
        rules = self.rules
        self.scores[self.seat] += self.turn_points
        self.reached_at[self.seat] = self.turns
        if self.stolen:
            self.shots[self.seat - 1] += 1
        if rules.steal:
            self.offer = (self.turn_points, self.dice, self.chicken)
        if self.scores[self.seat] >= rules.target and self.still_to_play is None:
            has_last_round = rules.final_round and not rules.exact
            self.still_to_play = set(range(rules.players)) if has_last_round else set()
        self.end_turn()

    def end_turn(self):
        self.turns += 1
        if self.still_to_play is not None:
            self.still_to_play.discard(self.seat)
            if not self.still_to_play:
                best = max(range(self.rules.players), key=lambda seat: (self.scores[seat], -self.reached_at[seat]))
                self.over, self.winners = True, [best]
        if self.turns >= self.rules.max_turns:
            self.over = True
        self.seat = (self.seat + 1) % self.rules.players
        self.begin_turn()

    def view(self, seat):
        """What the package's view of the same game must hold."""
        view = {
            "to_move": None if self.over else self.seat,
            "scores": self.scores,
            "winners": self.winners,
            "truncated": self.over and not self.winners,
            "shots": self.shots,
            "throw": [int(die) for die in self.throw.split() if die.isdigit()],
            "chicken": {"C": "up", "-": "blank"}.get(self.throw[-1:], "aside"),
        }
        if not self.over:
            offer = self.offer and dict(zip(("points", "dice", "chicken"), self.offer, strict=True))
            view |= {"phase": self.phase, "turn_points": self.turn_points, "offer": offer, "stolen": self.stolen}
            view["last_turns"] = len(self.still_to_play or ())
        return view
