"""Dice and shuffles are fair, and a game's luck is its seed and number alone."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import chicken_envs
from chicken_envs import Table, game_spec
from playing import GAMES, SHORT, finished, last_legal

UNLIKELY = 1e-4  # the seeds are fixed, so these tests cannot fail by chance from run to run


def throws(spec, games):
    return [spec.outcome_text(outcome) for outcome in games.states["outcome"].tolist()]


@pytest.mark.parametrize(("dice", "chicken_faces"), [(5, 2), (6, 0), (2, 5), (1, 1)])
def test_every_throw_comes_up_as_often_as_it_should(dice, chicken_faces):
    games = chicken_envs.batch("dice", 60_000, seed=1, dice=dice, chicken_faces=chicken_faces)
    games.step(np.zeros(len(games), int))
    sides = [["C"]] * chicken_faces + [["-"]] * (6 - chicken_faces) if chicken_faces else [[]]
    ways = Counter(" ".join(sorted(faces) + side) for faces in product("123456", repeat=dice) for side in sides)
    seen = Counter(throws(games.game_spec, games))
    assert seen.keys() <= ways.keys()
    expected = np.array(list(ways.values())) * len(games) / ways.total()
    assert stats.chisquare([seen[throw] for throw in ways], expected).pvalue > UNLIKELY


def test_throws_are_independent_within_a_turn_and_across_turns_and_games():
    games, faces = chicken_envs.batch("dice", 20_000, seed=2, dice=1, chicken_faces=0, opening=0), []
    for _ in range(3):
        games.step(np.zeros(len(games), int))
        faces.append([int(throw) - 1 for throw in throws(games.game_spec, games)])
        games.step(np.where(games.masks[:, 0], -1, last_legal(games.masks)))  # keeps a 1 or a 5
    for series in (faces, [faces[0][:-2:3], faces[0][1:-1:3], faces[0][2::3]]):
        assert stats.chisquare(np.bincount(np.array([36, 6, 1]) @ series, minlength=216)).pvalue > UNLIKELY


@pytest.mark.parametrize("max_pip", [3, 6, 15])
def test_every_tile_is_as_likely_in_every_place_and_after_every_other(max_pip):
    games = chicken_envs.batch("chickenfoot", 8000, seed=3, max_pip=max_pip, hand_size=3)
    tiles = games.game_spec.tiles
    deals = games.states["outcome"][:, :tiles].astype(int)
    assert (np.sort(deals) == np.arange(tiles)).all()
    placed = np.bincount((deals * tiles + np.arange(tiles)).ravel())
    statistic = stats.chisquare(placed).statistic * (tiles - 1) / tiles  # rows and columns both have fixed sums
    assert stats.chi2.sf(statistic, (tiles - 1) ** 2) > UNLIKELY
    followed = np.bincount((deals[:, :-1] * tiles + deals[:, 1:]).ravel(), minlength=tiles**2)
    assert stats.chisquare(followed[~np.eye(tiles, dtype=bool).ravel()]).pvalue > UNLIKELY


def played_by(name, spec):
    table, agent = Table(spec, 4, 9), chicken_envs.load_agent(name, spec)
    while not table.over:
        table.play(table.ask(agent))
    return table.record()


def test_deals_do_not_depend_on_the_play():
    one, other = (played_by(name, game_spec("chickenfoot")) for name in ("random", "heuristic"))
    deals = [[record.start, *(move.outcome for move in record.moves if move.outcome)] for record in (one, other)]
    assert one.moves != other.moves
    assert deals[0] == deals[1]
    assert len(set(deals[0])) == 7


def test_a_turns_first_throw_does_not_depend_on_earlier_play():
    one, other = (played_by(name, game_spec("dice", steal=False)) for name in ("random", "heuristic"))
    firsts = [
        [move.outcome for before, move in zip(record.moves, record.moves[1:], strict=False) if before.seat != move.seat]
        for record in (one, other)
    ]
    assert one.moves[:40] != other.moves[:40]
    assert firsts[0][:15] == firsts[1][:15]


@pytest.mark.parametrize("game", GAMES)
def test_neighbouring_seeds_share_no_game(game):
    spec = game_spec(game, **SHORT[game])
    games = [finished(spec, seed, number).record().moves for seed in range(4) for number in range(4)]
    assert len(set(games)) == len(games)


@pytest.mark.parametrize("game", GAMES)
def test_no_global_generator_is_touched(game):
    before = random.getstate(), np.random.get_state()[1].tobytes(), np.random.get_state()[2]
    games = chicken_envs.batch(game, 8)
    agent = chicken_envs.load_agent("random", games, seed=None)
    for _ in range(50):
        games.step(agent.act(games.observations, games.masks))
    assert before == (random.getstate(), np.random.get_state()[1].tobytes(), np.random.get_state()[2])
