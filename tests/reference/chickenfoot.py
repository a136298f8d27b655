from types import SimpleNamespace


def tile_of(text):
    return tuple(sorted(map(int, text.split("-")), reverse=True))


def names_of(hand):
    return [f"{high}-{low}" for high, low in sorted(hand, reverse=True)]


class Chickenfoot:
    def __init__(self, deal, **rules):
        self.rules = SimpleNamespace(**{"opening_double": "hunt", "draw": "one", "toes": 3} | rules)
        self.scores = [0] * self.rules.players
        self.double = self.rules.max_pip
        self.over, self.last_round = False, None
        self.deal(deal)

    def deal(self, deal):
        *self.hands, self.boneyard = [[tile_of(name) for name in part.split()] for part in deal.split("|")]
        numbers = range(self.rules.max_pip + 1)
        set_out = [(self.double, self.double)] if self.rules.opening_double == "set_out" else []
        everything = sorted(tile for part in (*self.hands, self.boneyard, set_out) for tile in part)
        assert everything == [(high, low) for high in numbers for low in range(high + 1)]
        assert [len(hand) for hand in self.hands] == [self.rules.hand_size] * self.rules.players
        self.table, self.ends, self.owed = [], [], []
        if set_out:
            self.table, self.owed = [f"{self.double}-{self.double}"], [self.double] * self.rules.opening_arms
            self.seat = (self.rules.max_pip - self.double) % self.rules.players
            return
        first = (self.double, self.double)
        if first in self.boneyard:
            first = max((tile for hand in self.hands for tile in hand), key=lambda tile: (sum(tile), tile[0]))
        self.seat = next(seat for seat, hand in enumerate(self.hands) if first in hand)

    def plays(self, tiles):
        if not self.table:
            return {f"play {self.double}-{self.double}"} if (self.double, self.double) in tiles else set()
        ways = [way for tile in tiles for way in (tile, tile[::-1])]
        return {f"play {touching}-{other}" for touching, other in ways if touching in (self.owed or self.ends)}

    def legal(self):
        if self.over:
            return set()
        return self.plays(self.hands[self.seat]) or {"draw" if self.boneyard else "pass"}

    def play(self, move, outcome):
        assert move in self.legal()
        seat, hand = self.seat, self.hands[self.seat]
        if move == "draw":
            hand.append(self.boneyard.pop(0))
        elif move != "pass":
            self.lay(move.removeprefix("play "))
        draws_on = self.rules.draw == "until_fit" and self.table and self.boneyard
        if not (move == "draw" and (self.plays(hand[-1:]) or draws_on)):
            self.seat = (seat + 1) % self.rules.players
        if not hand:
            self.end_round(seat, outcome)
        elif not self.boneyard and not any(self.plays(other) for other in self.hands):
            self.end_round(None, outcome)
        else:
            assert outcome is None

    def lay(self, name):
        touching, other = map(int, name.split("-"))
        self.hands[self.seat].remove(tile_of(name))
        if self.table:
            (self.owed or self.ends).remove(touching)
        if touching == other:
            self.owed = [touching] * (self.rules.toes if self.table else self.rules.opening_arms)
        else:
            self.ends.append(other)
        self.table.append(name)

    def end_round(self, went_out, next_deal):
        points = [sum(self.rules.double_blank if tile == (0, 0) else sum(tile) for tile in hand) for hand in self.hands]
        self.scores = [score + more for score, more in zip(self.scores, points, strict=True)]
        self.last_round = {
            "double": self.double,
            "ended": "blocked" if went_out is None else "out",
            "seat": went_out,
            "hands": [names_of(hand) for hand in self.hands],
            "points": points,
        }
        self.over = self.rules.max_pip + 1 - self.double == self.rules.rounds
        assert (next_deal is None) == self.over
        if not self.over:
            self.double -= 1
            self.deal(next_deal)

    def view(self, seat):
        """What the package's view of the same game must hold."""
        return {
            "to_move": None if self.over else self.seat,
            "scores": self.scores,
            "winners": [other for other, score in enumerate(self.scores) if self.over and score == min(self.scores)],
            "double": self.double,
            "hand": names_of(self.hands[seat]),
            "hand_sizes": [len(hand) for hand in self.hands],
            "boneyard": len(self.boneyard),
            "open_ends": sorted(self.ends),
            "owed": {"pip": self.owed[0], "tiles": len(self.owed)} if self.owed else None,
            "table": self.table,
            "last_round": self.last_round,
        }
