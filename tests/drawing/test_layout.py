"""Dominoes lie as they were played, with feet that can be seen, and never on each other."""

import cmath
import math
from itertools import combinations

import pytest
from hypothesis import given, settings

from chicken_envs import BadInput, game_spec
from chicken_envs.drawing import placing
from chicken_envs.drawing.layout import lay_out, layout_of
from playing import OPTIONS, SEEDS, finished, positions


def heading(tile):
    return cmath.rect(1, math.radians(tile.angle))


def centre(tile):
    return complex(tile.x, tile.y)


def corners(middle, along, grown=0.0):
    signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    return [middle + along * complex(x * (1 + grown), y * (0.5 + grown)) for x, y in signs]


def meet(one, other):
    """Whether two convex outlines share any area: no side of either has the other wholly beyond it."""
    for outline, rest in ((one, other), (other, one)):
        for start, end in zip(outline, [*outline[1:], outline[0]], strict=True):
            if all(((point - start) / (end - start)).imag <= 0 for point in rest):
                return False
    return True


def check_layout(view):
    layout = layout_of(view["table"], view["rules"])
    assert [f"{tile.touching}-{tile.left_open}" for tile in layout.tiles] == view["table"]
    assert sorted(end.pip for end in layout.ends if not end.owed) == view["open_ends"]
    owed = [end for end in layout.ends if end.owed]
    assert [end.pip for end in owed] == ([view["owed"]["pip"]] * view["owed"]["tiles"] if view["owed"] else [])
    places = [(centre(tile), heading(tile)) for tile in layout.tiles]
    places += [(centre(end) + heading(end) / 2, heading(end)) for end in owed]
    for one, other in combinations(places, 2):
        assert abs(one[0] - other[0]) > 2.3 or not meet(corners(*one, -0.001), corners(*other, -0.001)), view["table"]
    left, top, right, bottom = layout.bounds
    for point in (point for place in places for point in corners(*place, -0.001)):
        assert left <= point.real <= right and top <= point.imag <= bottom
    for number, tile in enumerate(layout.tiles[1:], 1):
        assert tile.touching == layout.tiles[tile.parent].left_open
        if not tile.link and not (layout.hub and tile.parent == 0):
            assert meet(corners(*places[number], 0.3), corners(*places[tile.parent], 0.01)), "it touches its parent"
    return layout


def test_the_test_for_overlap():
    assert meet(corners(0, 1), corners(1.4, 1j))
    assert not meet(corners(0, 1), corners(1.6, 1j))


@settings(max_examples=40)
@given(OPTIONS["chickenfoot"], SEEDS)
def test_no_tiles_overlap_under_any_options(options, seed):
    check_layout(finished(game_spec("chickenfoot", **options | {"rounds": 1}), seed).view(0))


@pytest.mark.parametrize("arms", [1, 4, 6, 15])
def test_no_tiles_overlap_on_a_full_double_fifteen_table(arms):
    spec = game_spec("chickenfoot", players=8, max_pip=15, hand_size=17, rounds=1, opening_arms=arms)
    view = max((finished(spec, seed).view(0) for seed in range(3)), key=lambda view: len(view["table"]))
    assert len(check_layout(view).tiles) > 60


def test_tiles_seldom_move_as_others_are_added():
    before, moved, plays = (), 0, 0
    for table in positions(game_spec("chickenfoot"), 0):
        tiles = check_layout(table.view(0)).tiles
        if len(tiles) > len(before):
            plays, moved = plays + 1, moved + (tiles[:-1] != before)
        before = tiles
    assert moved <= 0.02 * plays


def test_a_chickie_lies_across_its_end_with_three_toes_fanned_out():
    tiles = lay_out(["6-6", "6-1", "1-1", "1-2", "1-3", "1-4"], 1).tiles
    leg, chickie, *toes = tiles[1:]
    assert (chickie.angle - leg.angle) % 180 == 90
    assert sorted((toe.angle - leg.angle + 180) % 360 - 180 for toe in toes) == [-45, 0, 45]
    assert {toe.parent for toe in toes} == {2}


def test_a_tile_with_no_room_is_set_apart_on_a_thread(monkeypatch):
    monkeypatch.setattr(placing, "_ATTEMPTS", 0)
    spec = game_spec("chickenfoot", players=8, max_pip=15, hand_size=17, rounds=1, opening_arms=5)
    layouts = (check_layout(finished(spec, seed, 99).view(0)) for seed in range(20))
    assert any(tile.link for layout in layouts for tile in layout.tiles)


@pytest.mark.parametrize(("table", "message"), [(["6-5"], "starts with a double"), (["6-6", "5-4"], "fits no end")])
def test_an_impossible_table_is_refused(table, message):
    with pytest.raises(BadInput, match=message):
        lay_out(table, 4)
