"""Beliefs about the unseen tiles, against Bayes' rule over every deal of a small set."""

from itertools import combinations, islice, permutations

import numpy as np
import pytest
from hypothesis import given, settings

from chicken_agents.core.row_loop import read_row
from chicken_agents.games.chickenfoot.beliefs import posterior
from chicken_agents.games.chickenfoot.beliefs.evidence import BONEYARD
from chicken_agents.games.chickenfoot.beliefs.styles import AT_RANDOM, PRIOR_WITHOUT_ROUGH, STYLES
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT
from chicken_agents.games.chickenfoot.search.evaluator import Evaluator
from chicken_envs import BadInput, Record, Table, game_spec
from chicken_envs.games.chickenfoot.notation import TILE_NAMES
from playing import OPTIONS, SEEDS, positions
from reference.chickenfoot import Chickenfoot, names_of

TINY = {"max_pip": 3, "opening_arms": 2, "rounds": 1}


def belief_at(table, worlds=200, history=None):
    spec, (observation, mask, key) = table.game_spec, table.observe()
    history = table.history(table.to_move) if history is None else history
    return Evaluator(spec).belief(read_row(spec, observation, mask)[0], history, worlds, key)


def every_deal(tiles, hands, size):
    if not hands:
        yield from map(" ".join, permutations(tiles))
    for hand in combinations(tiles, size) if hands else ():
        for rest in every_deal([tile for tile in tiles if tile not in hand], hands - 1, size):
            yield f"{' '.join(hand)} | {rest}"


def replayed(spec, deal, moves):
    """The reference game after these moves, if the deal allows them."""
    game = Chickenfoot(deal, **spec.rules)
    for seat, name, _ in moves:
        if game.seat != seat or name not in game.legal():
            return None
        game.play(name, None)
    return game


def rule_of_thumb(hand, name):
    """What `heuristic` goes by, whether the tile is a double, and its points."""
    one, other = name.split()[1].split("-")
    followers = sum(other in tile.split("-") for tile in hand) - 1
    points = int(one) + int(other)
    return points + DOUBLE_WEIGHT * (one == other) + FOLLOW_WEIGHT * followers, one == other, points


def chance_of_plays(record, observer):
    spec, chances = record.spec, np.ones((record.spec.players, len(STYLES)))
    for table, move in zip(Table.replay(record), record.moves, strict=False):
        if move.seat != observer and len(table.legal_actions()) > 1:
            position, plays = read_row(spec, *table.observe()[:2])
            names, hand = [spec.action_names[play] for play in plays], table.view(move.seat)["hand"]
            terms = np.c_[Evaluator(spec).first_looks(position, plays), [rule_of_thumb(hand, name) for name in names]]
            odds, at_random = np.exp(terms @ STYLES[:, :4].T), STYLES[:, AT_RANDOM]
            chances[move.seat] *= (1 - at_random) * odds[names.index(move.name)] / odds.sum(0) + at_random / len(plays)
    return (chances @ PRIOR_WITHOUT_ROUGH).prod()


def by_brute_force(table):
    """[rival's place, tile]: the chance that it is held."""
    spec, seat, moves = table.game_spec, table.to_move, table.record().moves
    tiles = [tile for tile in TILE_NAMES[: spec.tiles] if tile != "3-3" or spec.rules["opening_double"] == "hunt"]
    totals, total = np.zeros((spec.players, spec.tiles)), 0
    for deal in every_deal(tiles, spec.players, spec.rules["hand_size"]):
        game = replayed(spec, deal, moves)
        if game and not game.over and game.seat == seat and names_of(game.hands[seat]) == table.view(seat)["hand"]:
            total += (weight := chance_of_plays(Record(spec, ("someone",) * spec.players, moves, deal, seed=0), seat))
            for place in range(1, spec.players):
                totals[place, list(map(TILE_NAMES.index, names_of(game.hands[(seat + place) % spec.players])))] += (
                    weight
                )
    return totals[1:] / total


def uncertain_position(spec, opens_with):
    """One with a rival's play behind it, and unequal chances."""
    for number in range(500):
        for table in islice(positions(spec, 2, number), 4, None):
            moves = [move.name.split()[0] for move in table.record().moves]
            if not table.over and moves[0] == opens_with and moves.count("play") > 3:
                belief = belief_at(table)
                if len(set(belief.weights.round(6))) > 1 and len(set(belief.chances(1).round(3))) > 3:
                    return table
    raise LookupError(spec)


@pytest.mark.parametrize(
    ("options", "opens_with"),
    [
        ({"hand_size": 4}, "play"),
        ({"hand_size": 4}, "draw"),
        ({"hand_size": 3, "players": 3}, "play"),
        ({"hand_size": 3, "opening_double": "set_out", "draw": "until_fit", "toes": 1}, "draw"),
    ],
)
def test_listed_and_sampled_beliefs_are_those_of_bayes_rule(options, opens_with, monkeypatch):
    table = uncertain_position(game_spec("chickenfoot", **TINY | options), opens_with)
    expected, rivals = by_brute_force(table), range(1, table.game_spec.players)
    listed = belief_at(table)
    assert listed.is_exact
    assert [listed.chances(rival) for rival in rivals] == pytest.approx(expected, abs=1e-5)
    monkeypatch.setattr(posterior, "list_deals", lambda *_: None)
    sampled = belief_at(table, 4000)
    assert not sampled.is_exact
    assert [sampled.chances(rival) for rival in rivals] == pytest.approx(expected, abs=0.03)


@settings(max_examples=25)
@given(OPTIONS["chickenfoot"], SEEDS)
def test_every_deal_of_a_belief_fits_what_the_table_knows(options, seed):
    spec = game_spec("chickenfoot", **options | {"rounds": 1})
    ends = np.array([name.split("-") for name in TILE_NAMES[: spec.tiles]], int)
    for table in islice(positions(spec, seed), 0, None, spec.tiles // 5):
        if not table.over:
            holders, view = belief_at(table, 10).holders, table.view(table.to_move)
            assert ((holders == BONEYARD).sum(axis=1) == view["boneyard"]).all()
            for place in range(1, spec.players):
                rival = (table.to_move + place) % spec.players
                assert ((holders == place).sum(axis=1) == view["hand_sizes"][rival]).all()
                showing = (holders == place).astype(int) @ (ends[:, :, None] == range(spec.rules["max_pip"] + 1)).any(1)
                assert (showing <= view["could_hold"][rival]).all()


def test_a_belief_does_not_depend_on_where_the_tiles_really_are():
    table = next(islice(positions(game_spec("chickenfoot"), 3), 7, None))
    seat, fork = table.to_move, table.fork(table.to_move, seed=1)
    assert fork.view(seat, reveal=True) != table.view(seat, reveal=True)
    assert np.abs(belief_at(fork, 3000).chances(1) - belief_at(table, 3000).chances(1)).max() < 0.06


def test_a_history_of_another_position_is_refused():
    spec, generator = game_spec("chickenfoot"), np.random.default_rng(0)
    table, other = (next(islice(positions(spec, seed), 9, None)) for seed in (3, 4))
    noise = generator.integers(-5, spec.token_count + 5, (20, spec.history_length))
    noise[10:, 0] = table.history(table.to_move)[0]
    for history in (other.history(other.to_move), np.zeros(spec.history_length, int), *noise):
        with pytest.raises(BadInput, match="does not lead to the position"):
            belief_at(table, history=history)
