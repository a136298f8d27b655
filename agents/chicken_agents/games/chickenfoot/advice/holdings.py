"""What the next player probably holds, in a sentence."""

import zlib

import numpy as np

from chicken_agents.core.row_loop import read_row
from chicken_agents.games.chickenfoot.beliefs.deals import KNOWN
from chicken_agents.games.chickenfoot.beliefs.posterior import Belief
from chicken_agents.games.chickenfoot.search.evaluator import Evaluator
from chicken_envs import BadInput, Table
from chicken_envs.games.chickenfoot.notation import TILE_NAMES
from chicken_envs.games.chickenfoot.state import TILES

WORLDS = 500
TILES_NAMED = 3
LIKELY = 0.75  # the least chance at which a missing number is worth a word
TELLING = 0.05  # by how much a tile's chance must pass the mean, for the moves to have said anything about it


def likely_holdings(table: Table) -> str | None:
    """Goes by the round's moves and the mover's own hand. `None` where those say nothing yet."""
    spec, (observation, mask, _) = table.game_spec, table.observe()
    try:
        history = table.history(table.to_move or 0)
    except BadInput:  # a table from a batch may not have kept the start of its round
        return None
    position, who = read_row(spec, observation, mask)[0], "Your rival" if spec.players == 2 else "The next player"
    if not position["boneyard"][0] and spec.players == 2:
        return f"{who} holds every tile that you cannot see."
    belief = Evaluator(spec).belief(position, history, WORLDS, zlib.crc32(observation.tobytes()))
    lacks = _chances_to_lack(belief, spec.rules["max_pip"])
    could_hold = position["could_hold"][0, 1]
    surely = [str(number) for number in sorted(lacks) if not could_hold[number]]
    probably = [f"has no {each} ({_odds(lacks[each])})" for each in lacks if could_hold[each] and lacks[each] >= LIKELY]
    if tiles := _likeliest_tiles(belief):
        probably.insert(
            0, f"holds {', '.join(f'{TILE_NAMES[tile]} ({_odds(chance)})' for tile, chance in tiles.items())}"
        )
    parts = [f"has no {' or '.join(surely)}"] if surely else []
    parts += [f"probably {' and '.join(probably[:2])}"] if probably else []
    return f"{who} {', and '.join(parts)}." if parts else None


def _odds(chance: float) -> str:
    """A sample of deals cannot show that something is certain."""
    return f"{chance:.0%}" if chance <= 0.99 else "over 99%"


def _likeliest_tiles(belief: Belief) -> dict[int, float]:
    unseen, chances = np.flatnonzero(belief.holders[0] != KNOWN), belief.chances(1)
    least = max(0.5, chances[unseen].mean() + TELLING)
    ranked = sorted(unseen.tolist(), key=lambda tile: -chances[tile])
    return {tile: chances[tile] for tile in ranked[:TILES_NAMED] if chances[tile] >= least}


def _chances_to_lack(belief: Belief, max_pip: int) -> dict[int, float]:
    """For each number that some unseen tile shows, the likeliest first."""
    unseen = np.flatnonzero(belief.holders[0] != KNOWN)
    shows = (np.array(TILES)[unseen, :, None] == np.arange(max_pip + 1)).any(axis=1)  # [tile, number]
    lacks = belief.weights @ ~((belief.holders[:, unseen] == 1) @ shows)
    return {number: lacks[number] for number in np.argsort(-lacks, kind="stable").tolist() if shows[:, number].any()}
