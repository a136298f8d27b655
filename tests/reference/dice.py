from collections import Counter
from functools import cache
from itertools import combinations
from types import SimpleNamespace

HOUSE_RULES = {
    **dict.fromkeys(("straight", "low_straight", "high_straight", "three_pairs", "four_and_pair", "two_triples"), 0),
    "three_ones": 1000,
    "least_bank": 0,
}


class Scoring:
    """Scores a keep by trying every way to split it."""

    def __init__(self, sets="double", **options):
        self.rules = SimpleNamespace(**HOUSE_RULES | options, sets=sets)
        self.keep_points, self.keeps_of = cache(self.keep_points), cache(self.keeps_of)

    def group_points(self, group):
        """What these dice score as one group, or 0."""
        rules, text, faces = self.rules, "".join(group), set(group) - {"C"}
        if len(group) < 3:
            return {"1": 100, "5": 50, "C": 100}.get(text, 0)
        if len(faces) == 1:
            three, alike = rules.three_ones if group[0] == "1" else 100 * int(group[0]), len(group)
            more = {"double": three << alike - 3, "add": three * (alike - 2), "fixed": 1000 * (alike - 3)}
            return three if alike == 3 else more.get(rules.sets, 0)
        runs = {"123456": rules.straight, "12345": rules.low_straight, "23456": rules.high_straight}
        shapes = {(2, 2, 2): rules.three_pairs, (2, 4): rules.four_and_pair, (3, 3): rules.two_triples}
        return runs.get(text) or shapes.get(tuple(sorted(Counter(group).values())), 0)

    def keep_points(self, keep):
        """The best split of a keep such as ("2", "2", "C"), or None if it has none."""
        if not keep:
            return 0
        totals = []
        for others in {part for size in range(len(keep)) for part in combinations(keep[1:], size)}:
            rest = tuple(sorted((Counter(keep[1:]) - Counter(others)).elements()))
            if (points := self.group_points((keep[0], *others))) and (more := self.keep_points(rest)) is not None:
                totals.append(points + more)
        return max(totals, default=None)

    def keeps_of(self, throw):
        dice = [die for die in throw.split() if die != "-"]
        parts = {part for size in range(1, len(dice) + 1) for part in combinations(dice, size)}
        return frozenset("keep " + " ".join(part) for part in parts if self.keep_points(part) is not None)


@cache
def _scoring(*options):
    return Scoring(**dict(options))


def scoring(**options):
    return _scoring(*((name, options[name]) for name in ("sets", *HOUSE_RULES) if name in options))


class Dice:
    def __init__(self, **options):
        self.rules, self.scoring = SimpleNamespace(**HOUSE_RULES | options), scoring(**options)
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
            return self.scoring.keeps_of(self.throw)
        lands = self.rules.exact and self.scores[self.seat] + self.turn_points == self.rules.target
        if self.turn_points < self.rules.least_bank and not lands:
            return {"roll"}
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
        if not self.scoring.keeps_of(throw):
            self.bust()

    def keep(self, keep):
        self.turn_points += self.scoring.keep_points(keep)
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
