"""A round of Chickenfoot in which only seat 0's tiles are known.

The game's own rules make every move. Rivals hold stand-in tiles, which are dealt again after each move to fit all that
the table has seen. A move is impossible when no such deal exists.
"""

import copy
from collections.abc import Sequence

import numpy as np

from chicken_agents.games.chickenfoot.advice.face_up import FaceUp, is_set_out
from chicken_agents.games.chickenfoot.advice.story import Ends
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array, jit
from chicken_envs.games import kernels
from chicken_envs.games.chickenfoot.notation import TILE_NAMES, tile_number
from chicken_envs.games.chickenfoot.rules import empty_hand, give
from chicken_envs.games.chickenfoot.state import DEALT, DRAW, PASS, TABLE, TILES, UNSEEN
from chicken_envs.games.history import blank_histories, track_games
from chicken_envs.games.interface import note


@jit
def _pick_up(games: Array, rulebook: Array) -> None:
    """Rebuilds the hands from where the tiles lie."""
    game, rules = games[0], rulebook[0]
    for seat in range(rules.players):
        empty_hand(game, seat)
    for tile in range(rules.tiles):
        if game.place[tile] < UNSEEN:
            give(game, rules, game.place[tile], tile)


@jit
def _start_with(games: Array, seat: int) -> None:
    """Gives a seat the first move, and makes this deal the only event so far."""
    game = games[0]
    game.to_move, game.events = seat, 0
    note(game, DEALT, seat, game.double, 0)


def who(seat: int, players: int) -> str:
    return "you" if seat == 0 else "your rival" if players == 2 else f"rival {seat}"


class Round(FaceUp):
    """Seat 0 was dealt `hand`. Each move raises BadInput, saying why, if it cannot have happened."""

    def __init__(self, spec: Spec, hand: Sequence[Ends], double: int, scores: Sequence[int], first: int) -> None:
        super().__init__(spec, hand, double)
        self.first, self.table.histories = first, blank_histories(spec, 1)
        _start_with(self.table.games, first)
        self.table.state["scores"][: spec.players] = scores
        self.over = False
        self.number = 0  # of the move being told
        self._lacked: dict[tuple[int, int], str] = {}  # by seat and number: when the seat last showed that it had none
        self._heavy_allowed = [0] * spec.players  # plays that may be heavier than the first mover's heaviest tile

    def copy(self) -> "Round":
        twin = copy.copy(self)
        twin.table, twin._lacked = self.table.copy(), dict(self._lacked)
        twin._heavy_allowed = list(self._heavy_allowed)
        return twin

    @property
    def mover(self) -> int:
        return int(self.table.state["to_move"])

    @property
    def name(self) -> str:
        return who(self.mover, self.spec.players)

    @property
    def _untouched(self) -> bool:
        return not self.table.moves_made

    def play(self, ends: Ends) -> None:
        tile, seat = tile_number(*ends), self.mover
        if seat:
            self._hand_to_rival(tile)
        elif self.places[tile] != 0:
            self._check_unseen(tile)
            raise BadInput(f"it is your turn, and the {TILE_NAMES[tile]} is not in your hand.")
        self._make(self.action_for(ends), "no deal of the unseen tiles agrees with this and the earlier draws.")

    def draw(self, ends: Ends | None) -> None:
        """Draws a tile that is known, or else one that does not fit."""
        self.check_stuck("draw")
        state, places, (fitting, _) = self.table.state, self.places, self.tiles()
        if not state["boneyard"]:
            raise BadInput(f"the boneyard is empty, so {self.name} cannot draw.")
        if ends:
            self._check_unseen(tile := tile_number(*ends))
            if self.mover:
                self.check_fits(tile)
        elif len(spare := np.flatnonzero((places != 0) & (places != TABLE) & ~fitting)):
            tile = spare[0]
        else:
            raise BadInput(f"every unseen tile fits, so {self.name} must have played what was drawn.")
        self._move_tile(tile, UNSEEN)
        state["outcome"][len(places) - state["boneyard"]] = tile
        self._heavy_allowed[self.mover] += 1
        if self.mover:
            reason = f"{self.wanted()}, and the unseen tiles that fit cannot all be outside {self.name}'s hand."
        else:
            reason = f"after your rivals' draws and passes, the {TILE_NAMES[tile]} cannot be in the boneyard."
        if state["hunting"] and state["boneyard"] == 1 and tile != self.double:
            raise BadInput(f"the last tile of the boneyard must be the {TILE_NAMES[self.double]}, as nobody holds it.")
        self._note_lack("drew")
        self._make(DRAW, reason)

    def pass_turn(self) -> None:
        self.check_stuck("pass")
        if boneyard := self.table.state["boneyard"]:
            raise BadInput(f"{self.name} must draw, not pass, as the boneyard still has {boneyard}.")
        self._note_lack("passed")
        self._make(PASS, f"{self.wanted()}, and {self.name} must be holding a tile that fits.")

    def _check_first_draw(self) -> None:
        """With the double in the boneyard, the heaviest tile draws first."""
        weights = self.tiles()[1]
        heaviest = max(self.hand, key=lambda tile: weights[tile])
        heavier = [tile for tile in np.flatnonzero(weights > weights[heaviest]) if tile != self.double]
        if self.first and not heavier:
            raise BadInput(f"your {TILE_NAMES[heaviest]} is the heaviest tile, so you draw first. Name what you drew.")
        if not self.first and len(heavier) >= self.table.state["boneyard"]:
            raise BadInput(f"a rival must hold a tile heavier than your {TILE_NAMES[heaviest]}, and so draws first.")

    def _check_unseen(self, tile: int) -> None:
        self.check_not_laid(tile)
        if self.places[tile] == 0:
            turn = f"it is {self.name}'s turn, and " if self.mover else ""
            raise BadInput(f"{turn}the {TILE_NAMES[tile]} is in your hand.")

    def check_stuck(self, verb: str) -> None:
        playable = np.flatnonzero(self.tiles()[0] & (self.places == 0))
        if not self.mover and len(playable):
            raise BadInput(f"you cannot {verb}, since your {TILE_NAMES[playable[-1]]} fits and must be played.")
        if self._untouched and verb == "draw" and self.table.state["hunting"]:
            self._check_first_draw()

    def _note_lack(self, verb: str) -> None:
        self._lacked |= {(self.mover, number): f"{verb} at move {self.number}" for number in self.live}

    def _hand_to_rival(self, tile: int) -> None:
        self._check_unseen(tile)
        state, seat, name = self.table.state, self.mover, TILE_NAMES[tile]
        fitting, weights = self.tiles()
        for number in TILES[tile] if fitting[tile] else ():
            if not state["could_hold"][seat, number]:
                when = self._lacked.get((seat, number), "drew earlier")
                raise BadInput(f"{self.name} {when} for want of a {number}, and so cannot hold the {name}.")
        if state["hunting"] and tile == self.double and not (self._untouched or state["drew_fit"]):
            raise BadInput(f"nobody was dealt the {name}, so {self.name} must draw it first.")
        you_drew_first = not (self.first or self.double in self.hand or is_set_out(self.spec))
        if you_drew_first and (tile == self.double or weights[tile] > weights[self.hand].max()):
            self._heavy_allowed[seat] -= 1
            if self._heavy_allowed[seat] < 0:
                raise BadInput(f"{self.name} cannot hold the {name}: with that tile, they would have drawn first.")
        self._move_tile(tile, seat)

    def _move_tile(self, tile: int, place: int) -> None:
        """Swaps an unseen tile with a stand-in."""
        places = self.places
        if places[tile] != place:
            places[np.flatnonzero(places == place)[0]], places[tile] = places[tile], place
            _pick_up(self.table.games, self.spec.rulebook)

    def _make(self, action: int, reason: str) -> None:
        rounds_done = self.table.state["rounds_done"]
        kernels.play_one(self.table.games, self.spec.rulebook, action, False)
        track_games(self.table.games, self.spec.rulebook, self.table.histories)
        self.over = bool(self.table.state["rounds_done"] != rounds_done)
        if not self.over:
            self.table = self.table.fork(0, seed=0)
            if not self._deal_fits():
                raise BadInput(reason)

    def _deal_fits(self) -> bool:
        """Whether the stand-ins obey `could_hold`. A fork finds such a deal whenever there is one."""
        state = self.table.state
        for seat in range(1, self.spec.players):
            ends = np.array(TILES)[np.flatnonzero(self.places == seat)]
            room = np.sort(state["could_hold"][seat][ends].min(axis=1))
            if (room <= np.arange(len(room))).any():
                return False
        return True
