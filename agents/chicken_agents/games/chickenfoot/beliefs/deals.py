"""The deals that a round's draws and passes allow: all of them, or a random sample. A deal is each tile's lot."""

import numpy as np

from chicken_agents.games.chickenfoot.beliefs.evidence import DEALT, Evidence, misfit
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.chickenfoot.rules import weight
from chicken_envs.games.chickenfoot.state import MOST_TILES
from chicken_envs.games.interface import MOST_SEATS

KNOWN = -1  # in place of a lot
MOST_LOTS = MOST_TILES + MOST_SEATS + 1
STEPS_PER_DEAL = 60  # of the listing, on average, before it gives up
SWAPS_PER_TILE, BURN_IN = 4, 10  # tries between two samples; samples that are thrown away


@inner
def _heavier_tiles(rules: Rules, evidence: Evidence, deal: Array) -> int:
    """How many dealt tiles outweigh the starter's heaviest. In a possible deal, none does."""
    heaviest = count = 0
    for is_counting in range(2 if evidence.starter >= 0 else 0):
        for tile in range(len(deal)):
            if deal[tile] != KNOWN and evidence.arrivals[deal[tile]] == DEALT:
                if is_counting:
                    count += weight(rules, tile) > heaviest
                elif evidence.seats[deal[tile]] == evidence.starter:
                    heaviest = max(heaviest, weight(rules, tile))
    return count


@jit
def _list(rulebook: Array, evidence: Evidence, tiles: Array, room: Array, deal: Array, deals: Array) -> int:
    """Depth first. Returns the number of deals, or 0 if they do not fit in `deals`."""
    depth = count = 0
    for _ in range(STEPS_PER_DEAL * len(deals)):
        if depth < 0:
            return count
        if depth == len(tiles):
            depth -= 1
            if not _heavier_tiles(rulebook[0], evidence, deal):
                if count == len(deals):
                    break
                for tile in range(len(deal)):
                    deals[count, tile] = deal[tile]
                count += 1
            continue
        tile = tiles[depth]
        lot = deal[tile] + 1
        if lot:
            room[lot - 1] += 1
        while lot < len(room) and not (room[lot] and evidence.allowed[lot, tile]):
            lot += 1
        if lot == len(room):
            deal[tile], depth = KNOWN, depth - 1
        else:
            deal[tile], depth = lot, depth + 1
            room[lot] -= 1
    return 0


def list_deals(spec: Spec, evidence: Evidence, most: int) -> Array | None:
    """[deal, tile], if there are no more than `most`."""
    options = evidence.allowed.sum(axis=0)
    tiles = np.argsort(options, kind="stable")[np.count_nonzero(options == 0) :]  # the narrowest first
    deals = np.full((most + 1, len(options)), KNOWN, np.int16)
    if len(tiles) != evidence.sizes.sum():
        raise misfit()
    count = _list(spec.rulebook, evidence, tiles, evidence.sizes.copy(), deals[0], deals[1:])
    return deals[1 : count + 1] if count else None


@jit
def _match(evidence: Evidence, tiles: Array, room: Array, deal: Array) -> bool:
    """Finds one deal. A tile whose lots are full pushes another tile on, along an augmenting path."""
    queue, entering = scratch(MOST_TILES, np.int16), scratch(MOST_LOTS, np.int16)
    for newcomer in tiles:
        for lot in range(len(room)):
            entering[lot] = KNOWN
        queue[0], reached, head, free = newcomer, 1, 0, KNOWN
        while free == KNOWN:
            if head == reached:
                return False
            for lot in range(len(room)):
                if evidence.allowed[lot, queue[head]] and entering[lot] == KNOWN:
                    entering[lot], free = queue[head], lot if room[lot] else free
                    for tile in tiles:
                        if deal[tile] == lot:
                            queue[reached] = tile
                            reached += 1
            head += 1
        room[free] -= 1
        while free != KNOWN:
            tile = entering[free] + 0
            left = deal[tile] + 0
            deal[tile], free = free, left
    return True


@jit
def _walk(rulebook: Array, evidence: Evidence, tiles: Array, tilt: Array, key: int, deal: Array, deals: Array) -> None:
    """Metropolis steps, each of which passes two or three tiles around. Swaps alone cannot reach every deal."""
    rules, allowed, step = rulebook[0], evidence.allowed, 0
    wrong = _heavier_tiles(rules, evidence, deal)
    for number in range(-BURN_IN, len(deals)):
        for _ in range(SWAPS_PER_TILE * len(tiles)):
            bits, step = fold_in(key, step), step + 1
            one, two = tiles[randint(bits, len(tiles))], tiles[randint(bits << 16, len(tiles))]
            three = tiles[randint(bits << 32, len(tiles))] if step % 4 == 0 else one
            first, second, third = deal[one], deal[two], deal[three]
            if first == second or two == three or not (allowed[second, one] and allowed[third, two]):
                continue
            gain = tilt[second, one] / tilt[first, one] * tilt[third, two] / tilt[second, two]
            if three != one:
                gain *= allowed[first, three] * tilt[first, three] / tilt[third, three]
            if (bits & 0xFFFF) >= gain * 0x10000:
                continue
            deal[three], deal[two] = first, third
            deal[one] = second
            now_wrong = _heavier_tiles(rules, evidence, deal)
            if now_wrong <= wrong:
                wrong = now_wrong
            else:
                deal[one], deal[two], deal[three] = first, second, third
        for tile in range(len(deal)):
            deals[max(number, 0), tile] = deal[tile]


def sample_deals(spec: Spec, evidence: Evidence, tilt: Array, count: int, key: int) -> Array:
    """[deal, tile]. A deal's chance is in proportion to the product of `tilt[lot, tile]` over its tiles."""
    options = evidence.allowed.sum(axis=0)
    deals = np.full((count + 1, len(options)), KNOWN, np.int16)
    if not _match(evidence, np.flatnonzero(options), evidence.sizes.copy(), deals[0]):
        raise misfit()
    _walk(spec.rulebook, evidence, np.flatnonzero(options > 1), tilt, key, deals[0], deals[1:])
    return deals[1:]
