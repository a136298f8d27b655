"""What a player at a Chickenfoot table can see for certain: the tiles laid, and their own."""

from collections.abc import Sequence

import numpy as np

from chicken_agents.games.chickenfoot.advice.story import Ends
from chicken_envs import BadInput, Spec, Table
from chicken_envs.compiled import Array, jit
from chicken_envs.drawing.words import counted
from chicken_envs.games import View, kernels
from chicken_envs.games.chickenfoot.notation import TILE_NAMES, tile_number
from chicken_envs.games.chickenfoot.rules import fits, lay, weight
from chicken_envs.games.chickenfoot.state import TABLE


@jit
def _describe_tiles(games: Array, rulebook: Array, fitting: Array, weights: Array) -> None:
    for tile in range(len(fitting)):
        fitting[tile], weights[tile] = fits(games[0], rulebook[0], tile), weight(rulebook[0], tile)


@jit
def _lay(games: Array, rulebook: Array, action: int) -> None:
    lay(games[0], rulebook[0], 1, action)


def is_set_out(spec: Spec) -> bool:
    """Whether each round begins with its double already down, so that nobody plays it."""
    return bool(spec.rules["opening_double"] == "set_out")


def draws_until_fit(spec: Spec) -> bool:
    """Whether one turn may have several draws."""
    return bool(spec.rules["draw"] == "until_fit")


class FaceUp:
    """A round in which seat 0 holds `hand`. The game's own rules say what fits."""

    def __init__(self, spec: Spec, hand: Sequence[Ends], double: int) -> None:
        self.spec, self.double = spec, tile_number(double, double)
        self.hand = [tile_number(*ends) for ends in hand]
        self.table = Table(spec, seed=0)
        state, tiles = self.table.state, len(self.places)
        deal = self.hand + [tile for tile in range(tiles) if tile not in self.hand]
        if is_set_out(spec):  # then the double lies between the hands and the boneyard
            deal.remove(self.double)
            deal.insert(spec.players * spec.rules["hand_size"], self.double)
        state["outcome"][:tiles] = deal
        state["rounds_done"] = spec.rules["max_pip"] - double
        kernels.settle_only(self.table.games, spec.rulebook)

    @property
    def view(self) -> View:
        return self.table.view(0)

    @property
    def places(self) -> Array:
        """Where each tile of the set lies."""
        return self.table.state["place"][: tile_number(*[self.spec.rules["max_pip"]] * 2) + 1]

    @property
    def live(self) -> list[int]:
        """The numbers that may be played on."""
        view = self.view
        return [view["owed"]["pip"]] if view["owed"] else sorted(set(view["open_ends"]))

    def tiles(self) -> tuple[Array, Array]:
        """For each tile: whether it could be played now, and its weight."""
        described = np.zeros(len(self.places), bool), np.zeros(len(self.places), np.int64)
        _describe_tiles(self.table.games, self.spec.rulebook, *described)
        return described

    def wanted(self) -> str:
        view = self.view
        if owed := view["owed"]:
            return f"the {owed['pip']}-{owed['pip']} is still owed {counted(owed['tiles'], 'tile')}"
        if not view["table"]:
            return f"this round opens with the {TILE_NAMES[self.double]} (name another with --double)"
        return f"the open ends are {' '.join(map(str, view['open_ends']))}"

    def check_not_laid(self, tile: int) -> None:
        if self.places[tile] == TABLE:
            raise BadInput(f"the {TILE_NAMES[tile]} is already on the table.")

    def check_fits(self, tile: int) -> None:
        if not self.tiles()[0][tile]:
            raise BadInput(f"the {TILE_NAMES[tile]} does not fit, since {self.wanted()}.")

    def action_for(self, ends: Ends) -> int:
        """Plays a tile with its first number touching, or turned round if only that fits."""
        self.check_fits(tile_number(*ends))
        touching, left_open = ends if ends[0] in self.live else ends[::-1]
        return self.spec.parse_action(f"play {touching}-{left_open}")

    def lay(self, ends: Ends) -> None:
        """Puts down a tile that is not in the hand, whoever played it."""
        self.check_not_laid(tile := tile_number(*ends))
        if tile in self.hand:
            raise BadInput(f"the {TILE_NAMES[tile]} is still in your hand.")
        _lay(self.table.games, self.spec.rulebook, self.action_for(ends))
