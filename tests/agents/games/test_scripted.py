"""`random`, `novice` and `heuristic`."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import chicken_envs
from chicken_envs import BadInput, game_spec, load_agent
from playing import GAMES, OPTIONS, SEEDS, deal, positions, staged

NAMES = ("random", "novice", "heuristic")
each_game, each_name = pytest.mark.parametrize("game", GAMES), pytest.mark.parametrize("name", NAMES)


def choice(name, table):
    return table.game_spec.action_name(table.ask(load_agent(name, table.game_spec)))


def played_out(game, names, size, seed=0, **options):
    """A batch of finished games, with `names` seated in turn from a different seat in each row."""
    games = chicken_envs.batch(game, size, seed=seed, autoreset=False, **options)
    agents, rows = [load_agent(name, games) for name in names], np.arange(size)
    while not games.over.all():
        choices = np.array([agent.act(games.observations, games.masks, games.keys) for agent in agents])
        games.step(choices[(games.to_move - rows) % len(names), rows])
    return games


def midgame(game, size=64):
    games = chicken_envs.batch(game, size, seed=0)
    agent = load_agent("random", games)
    for _ in range(41):
        games.step(agent.act(games.observations, games.masks))
    return games


@each_game
@settings(max_examples=30)
@given(st.data(), SEEDS)
def test_they_play_legally_under_any_options(game, data, seed):
    games = played_out(game, NAMES, 6, seed, **data.draw(OPTIONS[game]))  # the batch refuses an illegal move
    assert games.over.all()


@pytest.mark.parametrize("name", ["novice", "heuristic"])
@pytest.mark.parametrize(
    "options",
    [
        {"exact": True, "target": 3000},
        {"players": 8, "target": 3000, "final_round": False},
        {"dice": 6, "chicken_faces": 5, "bonus": 5000, "target": 100_000},
        {"dice": 1, "chicken_faces": 0, "bonus": 0, "opening": 100, "target": 1000},
        {"target": 3000, "opening": 3000},
    ],
)
def test_they_bring_a_dice_game_to_its_end(name, options):
    assert played_out("dice", [name], 20, **options).winners.any(axis=1).all()


@pytest.mark.parametrize(
    ("game", "stronger", "weaker", "least"),
    [
        ("dice", "novice", "random", 0.8),
        ("dice", "heuristic", "novice", 0.65),
        ("chickenfoot", "novice", "random", 0.83),
        ("chickenfoot", "heuristic", "novice", 0.68),
    ],
)
def test_each_beats_the_one_below(game, stronger, weaker, least):
    winners = played_out(game, [stronger, weaker], 2000).winners
    shares = winners[np.arange(2000), np.arange(2000) % 2] / winners.sum(axis=1)
    assert shares.mean() > least


@pytest.mark.parametrize("legal", [[0], [3, 175], [0, 15, 16, 63, 64, 127, 128, 174], range(176)])
def test_random_is_uniform(legal):
    spec, count = game_spec("dice"), 4000
    masks = np.tile(np.isin(range(spec.actions), legal), (count, 1))
    chosen = load_agent("random", spec).act(np.zeros((count, spec.features)), masks, np.arange(count))
    assert set(chosen) == set(legal)
    assert len(legal) == 1 or stats.chisquare(np.bincount(chosen)[list(legal)]).pvalue > 1e-4


def test_randoms_probabilities_are_even_over_each_mask():
    games = midgame("chickenfoot")
    masks = np.array(games.masks, bool)
    masks[0] = False
    chances = load_agent("random", games).probabilities(games.observations, masks, games.keys)
    assert np.array_equal(chances > 0, masks) and np.allclose(chances.sum(axis=1), masks.any(axis=1))
    assert all(len(set(row[row > 0])) == 1 for row in chances[1:])


def test_the_dice_novice_keeps_the_most_points_banks_at_350_and_never_steals():
    assert choice("novice", staged("dice", "roll = 1 2 3 5 5 C")) == "keep 1 5 5 C"
    assert choice("novice", staged("dice", "roll = 3 3 3 2 4 -", "keep 3 3 3", opening=0)) == "roll"
    assert choice("novice", staged("dice", "roll = 3 3 3 5 4 -", "keep 3 3 3 5", opening=0)) == "bank"
    assert choice("novice", staged("dice", "roll = 1 1 1 1 1 -", "keep 1 1 1 1 1", "bank", opening=0)) == "roll"


def test_the_dice_heuristic_keeps_dice_to_throw_and_steals_when_that_pays():
    assert choice("heuristic", staged("dice", "roll = 1 2 3 5 6 -", opening=0)) == "keep 1"
    assert choice("heuristic", staged("dice", "roll = 1 1 1 2 3 -", "keep 1 1 1", "bank", opening=0)) == "steal"
    assert choice("heuristic", staged("dice", "roll = 1 2 3 4 6 C", "keep 1 C", "bank", opening=0)) == "roll"


def test_the_dice_heuristic_plays_the_last_turn_to_win():
    lead, rules = ("roll = 1 1 1 2 3 -", "keep 1 1 1", "bank"), {"target": 1000, "opening": 0}
    assert choice("heuristic", staged("dice", *lead, *lead[:2], **rules)) == "roll"  # a tie would lose
    assert choice("heuristic", staged("dice", *lead, "roll = 1 1 1 5 3 -", "keep 1 1 1 5", **rules)) == "bank"


def test_the_chickenfoot_novice_plays_its_heaviest_tile():
    spec = game_spec("chickenfoot", players=3)
    novice = load_agent("novice", spec)

    def pips(action):
        return sum(map(int, spec.action_name(action).removeprefix("play ").split("-")))

    for table in positions(spec):
        if len(legal := table.legal_actions()) > 1:
            assert pips(table.ask(novice)) == max(map(pips, legal))


def test_the_chickenfoot_heuristic_opens_an_end_that_it_can_follow():
    table = staged("chickenfoot", "play 6-6", start=deal("6-6 0-0 1-0 1-1", "6-4 6-3 3-2 3-1"), hand_size=4)
    assert (choice("novice", table), choice("heuristic", table)) == ("play 6-4", "play 6-3")


@each_game
@each_name
def test_a_rows_action_depends_on_that_row_alone(game, name):
    games = midgame(game)
    shown, order = (games.observations, games.masks, games.keys), np.arange(63, 0, -2)
    together = load_agent(name, games, seed=1).act(*shown)
    other = pickle.loads(pickle.dumps(load_agent(name, games, seed=2, threads=3)))
    other.rows_per_thread = 1
    assert np.array_equal(other.act(*(part[order] for part in shown)), together[order])
    assert np.array_equal(other.act(*(part.tolist() for part in shown)), together)
    assert other.act(*(part[:0] for part in shown)).shape == (0,)


def test_without_keys_random_draws_from_its_seed():
    games = midgame("dice")
    one, same, other = (load_agent("random", games, seed=seed) for seed in (1, 1, 2))
    first, again, different, next_call = (
        agent.act(games.observations, games.masks) for agent in (one, same, other, one)
    )
    keys = np.random.default_rng(1).integers(-(2**63), 2**63, len(games))
    assert first.tolist() == again.tolist() == other.act(games.observations, games.masks, keys).tolist()
    assert different.tolist() != first.tolist() != next_call.tolist()


@each_game
@each_name
@pytest.mark.parametrize("filling", [np.nan, np.inf, -5.0, 1e30, 1.0, 0.0])
def test_they_stay_within_the_mask_whatever_the_observation_holds(game, name, filling):
    games, noise = midgame(game), np.random.default_rng(0)
    observations = np.where(noise.random(games.observations.shape) < 0.5, filling, games.observations)
    masks = games.masks ^ (noise.random(games.masks.shape) < 0.1)
    masks[:, 0] |= ~masks.any(axis=1)
    assert masks[np.arange(64), load_agent(name, games).act(observations, masks)].all()


@each_name
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda observations, masks: (observations[0], masks[0]), r"shape \(n, "),
        (lambda observations, masks: (observations[:, 1:], masks), r"shape \(n, "),
        (lambda observations, masks: (observations, masks[1:]), r"shape \(n, "),
        (lambda observations, masks: ({"observation": observations}, masks), "arrays of numbers"),
        (lambda observations, masks: (observations, masks, [1, 2]), "keys must be"),
    ],
)
def test_a_batch_of_the_wrong_shape_is_refused(name, spoil, message):
    games = chicken_envs.batch("dice", 3)
    with pytest.raises(BadInput, match=message):
        load_agent(name, games).act(*spoil(games.observations, games.masks))
