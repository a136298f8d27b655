"""Text, SVG and pixels: what they show, and what they must not."""

from itertools import islice
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chicken_envs
from chicken_envs import BadInput, drawing, game_spec
from chicken_envs.drawing.frame import INK, RED
from chicken_envs.drawing.shapes import Box, Disc, Label, Polygon
from playing import GAMES, IDS, OPTIONS, SEEDS, SHORT, deal, finished, play_out, positions, staged, started


def labels(view, **keywords):
    return [shape.words for shape in drawing.picture(view, **keywords).shapes if isinstance(shape, Label)]


def test_dice_as_text():
    table = staged("dice", "roll = 1 1 1 2 3 -", "keep 1 1 1", "bank", "steal = 4 4 C", opening=0)
    assert drawing.text(table.view(0), ["Ann", "Ben"]).splitlines() == [
        "Chicken Dice: first to 10000",
        "  Ann  1000",
        "> Ben     0",
        "Latest: Ann rolls 1 1 1 2 3 -",
        "        Ann keeps 1 1 1 for 1000",
        "        Ann banks 1000",
        "        Ben steals 1000 and rolls 4 4 C",
        "Turn:   1000 points (stolen turn)",
        "Throw:  [4] [4] [C]",
        "Ben to keep",
    ]


def test_chickenfoot_as_text():
    table = staged("chickenfoot", "play 6-6", "play 6-1", start=deal("6-6 6-2", "6-1 5-5"), hand_size=2)
    assert drawing.text(table.view(0), ["Ann", "Ben"]).splitlines() == [
        "Chickenfoot: round 1 of 7, the 6-6",
        "> Ann  0  holds 1 tile",
        "  Ben  0  holds 1 tile",
        "Latest:     Ann starts the round of the 6-6",
        "            Ann plays 6-6",
        "            Ben plays 6-1",
        "Table:      6-6 6-1",
        "Open ends:  1",
        "Owed:       3 tiles to the 6-6",
        "Boneyard:   24 tiles",
        "Ann:        [6-2]",
        "Ann to move",
    ]


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=12)
@given(st.data(), SEEDS)
def test_every_position_can_be_drawn_within_one_size_of_frame(game, data, seed):
    spec, sizes = game_spec(game, **data.draw(OPTIONS[game])), set()
    views = [table.view(seed % spec.players, reveal=seed % 2) for table in positions(spec, seed)]
    for view in views[:: -1 - len(views) // 8]:
        assert max(map(len, drawing.text(view, shots=True).splitlines()[:-1])) < 80
        picture = drawing.picture(view, shots=True)
        sizes.add((picture.width, picture.height))
        for shape in picture.shapes:
            for point in shape.points if isinstance(shape, Polygon) else [shape[0]]:
                assert 0 <= point.real <= picture.width and 0 <= point.imag <= picture.height
            assert not isinstance(shape, Box) or min(shape.width, shape.height) > 0
    assert len(sizes) == 1
    assert drawing.pixels(views[-1]).shape == (picture.height, picture.width, 3)
    assert len(ElementTree.fromstring(drawing.svg(views[-1]))) > 20


def test_the_dice_show_the_throw_and_a_chicken_only_when_it_is_up():
    blank, up = (drawing.picture(staged("dice", f"roll = 1 2 3 6 6 {mark}").view(0)).shapes for mark in "-C")
    pips = [shape for shape in blank if isinstance(shape, Disc) and shape.colour in (INK, RED) and shape.radius > 5]
    assert len(pips) == 1 + 2 + 3 + 6 + 6
    assert sum(isinstance(shape, Polygon) for shape in up) > sum(isinstance(shape, Polygon) for shape in blank)


def test_an_offer_is_shown_only_to_a_seat_that_may_take_it():
    moves = "roll = 1 1 1 2 3 -", "keep 1 1 1", "bank"
    assert "ON OFFER" in labels(staged("dice", *moves, opening=0).view(1))
    assert "ON OFFER" not in labels(staged("dice", *moves).view(1))


def test_shots_are_shown_only_when_asked_for():
    view = staged("dice", "roll = 1 1 1 2 3 -", "keep 1 1 1", "bank", "steal = 2 3 -", opening=0).view(0)
    for show in (drawing.text, drawing.svg):
        assert "shot" not in show(view)
        assert "1 shot" in show(view, shots=True)


@pytest.mark.parametrize(
    ("view", "ending"),
    [
        (lambda: staged("dice", "roll = 1 1 1 2 3 -", "keep 1 1 1", "bank", target=500, final_round=False), "0 wins"),
        (lambda: staged("dice", "roll = 2 2 3 4 6 -", max_turns=1), "no winner"),
        (lambda: staged("chickenfoot", "play 6-6", start=deal("6-6", "0-0"), hand_size=1, rounds=1), "share the win"),
    ],
)
def test_how_the_game_ended(view, ending):
    view = view().view(0)
    assert drawing.text(view).endswith(ending)
    assert any(label.endswith(ending) for label in labels(view))


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_a_picture_shows_one_seats_hand_unless_asked_to_reveal_all(mode):
    env = started("chickenfoot", render_mode=mode)
    play_out(env, 6)
    mover, rival = sorted(env.agents, key=lambda agent: agent != env.agent_selection)
    fork = env.fork(mover, seed=0)
    assert np.array_equal(env.render(), fork.render())
    assert not np.array_equal(env.render(), env.render(rival))
    assert not np.array_equal(env.render(reveal=True), fork.render(reveal=True))
    revealing = started("chickenfoot", render_mode=mode, reveal=True)
    play_out(revealing, 6)
    assert np.array_equal(revealing.render(), env.render(reveal=True))


@pytest.mark.parametrize("game", GAMES)
def test_names_stay_text(game):
    view, names = finished(game_spec(game, **SHORT[game])).view(0), ["<script>&\"'\x1b[2J\0", "Zo\u00eb" * 500]
    picture = ElementTree.fromstring(drawing.svg(view, names))
    assert "<script>&" in "".join(picture.itertext())
    assert not [element for element in picture.iter() if "script" in element.tag]
    assert drawing.text(view, names).replace("\n", "").isprintable()
    assert drawing.pixels(view, names).dtype == np.uint8
    with pytest.raises(BadInput, match="2 names"):
        drawing.text(view, ["Ann"])


@pytest.mark.parametrize("game", GAMES)
def test_a_notebook_shows_the_game_once_there_is_one(game):
    for env in (chicken_envs.env(game), gymnasium.make(IDS[game]).unwrapped):
        assert env._repr_svg_() is None
        env.reset(seed=0)
        assert ElementTree.fromstring(env._repr_svg_()).tag.endswith("svg")


def test_frames_follow_the_game_and_repeat_exactly():
    views = [table.view(0) for table in islice(positions(game_spec("dice")), 3)]
    frames = [drawing.pixels(view).tobytes() for view in (*views, views[0])]
    assert len(set(frames)) == 3
    assert frames[0] == frames[-1]


def test_a_vector_renders_each_game():
    envs = gymnasium.make_vec(IDS["chickenfoot"], 3, render_mode="ansi")
    envs.reset(seed=0)
    assert len(set(envs.render())) == 3
