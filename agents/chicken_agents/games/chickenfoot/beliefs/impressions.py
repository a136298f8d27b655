"""What the earlier rounds of each game have shown of its rival's style."""

from typing import NamedTuple

from chicken_envs.compiled import Array

DOUBT = 0.02  # the chance that a rival has picked its style anew between two rounds


class _Impression(NamedTuple):
    rounds_done: int
    before: Array  # the chance of each style as that round was dealt
    now: Array


class Impressions:
    """By the id of a seat in a game. A history holds one round alone, so this is kept between calls."""

    def __init__(self, prior: Array) -> None:
        self._prior, self._by_id = prior, dict[int, _Impression]()

    def before_round(self, game: int, rounds_done: int) -> Array:
        """The chance of each style, from the rounds before this one."""
        last = self._by_id.get(game)
        if last is None or last.rounds_done > rounds_done:
            return self._prior
        return last.before if last.rounds_done == rounds_done else (1 - DOUBT) * last.now + DOUBT * self._prior

    def note(self, game: int, rounds_done: int, styles: Array) -> None:
        """`styles` also takes in this round's plays so far."""
        self._by_id[game] = _Impression(rounds_done, self.before_round(game, rounds_done), styles)

    def forget(self, games: Array) -> None:
        """Drops what is known of these games."""
        for game in games.tolist():
            self._by_id.pop(game, None)
