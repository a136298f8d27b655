import pickle

import numpy as np
import pytest

import chicken_agents
import chicken_envs
from chicken_agents.games.dice.odds import expected_points, odds_of
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.solver import solve
from chicken_envs import BadInput, game_spec, load_agent
from chicken_envs.games.dice.state import POINT
from judged import SMALL
from playing import positions, staged
from reference.dice import Dice
from reference.dice_values import BruteForce, after

FARKLE = {"preset": "simple-farkle", "dice": 5}

SMALL_GAMES = {
    "exact": (10**6, {"dice": 3, "opening": 150, "bonus": 100, "exact": True}),
    "exact without steals": (10**6, {"dice": 2, "opening": 0, "bonus": 0, "exact": True, "steal": False}),
    "no last turn": (800, {"dice": 3, "opening": 200, "bonus": 50, "final_round": False, "sets": "triples"}),
    "last turn": (1900, {"dice": 2, "opening": 200, "bonus": 0, "chicken_faces": 0}),
    "last turn without steals": (1500, {"dice": 1, "opening": 0, "bonus": 0, "chicken_faces": 0, "steal": False}),
    "least bank, exact": (10**6, {"dice": 3, "opening": 0, "least_bank": 200, "exact": True, "bonus": 50}),
    "least bank past the room": (1300, {"dice": 2, "opening": 0, "least_bank": 300, "final_round": False, "bonus": 50}),
    "least bank in a last turn": (1900, {"dice": 2, "opening": 0, "bonus": 0, "chicken_faces": 0, "least_bank": 250}),
}


@pytest.mark.parametrize(("longest_turn", "options"), SMALL_GAMES.values(), ids=SMALL_GAMES)
def test_every_move_is_worth_what_brute_force_finds(longest_turn, options):
    spec = game_spec("dice", target=500, **options)
    solved, brute = solve(spec), BruteForce(longest_turn, **spec.options)
    assert solved.first_player_wins == pytest.approx(brute.first_player_wins, abs=1e-6)
    compared = set()
    for number in range(30):
        mirror = Dice(**brute.options)
        for table in positions(spec, number=number):
            if table.moves_made:
                mirror = after(mirror, *table.record().moves[-1][1:])
            if table.over or mirror.turn_points > 500:  # further on, brute force's own limit on a turn shows
                break
            observation, mask, _ = table.observe()
            (values,) = solved.values([observation], [mask])
            found = {spec.action_name(action): values[action] for action in np.flatnonzero(~np.isnan(values))}
            assert found == pytest.approx({move: brute.worth(mirror, move) for move in mirror.legal()}, abs=2e-6)
            compared |= {move.split()[0] for move in found}
    assert compared == {"roll", "bank", "keep"} | ({"steal"} if spec.rules["steal"] else set())


def test_the_first_players_edge_in_a_short_game():
    assert solution(SMALL).first_player_wins == pytest.approx(0.560913, abs=5e-7)


@pytest.mark.parametrize(
    ("options", "chance"),
    [
        ({"preset": "farkle"}, 0.555464),
        ({"opening": 500, "three_ones": 300, "low_straight": 500, "high_straight": 750}, 0.556876),
    ],
)
def test_the_first_players_edge_under_house_rules(options, chance):
    assert solve(game_spec("dice", target=2000, **options)).first_player_wins == pytest.approx(chance, abs=5e-7)


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ({}, "690.517"),
        ({"preset": "simple-farkle"}, "446.57144"),
        (FARKLE, "293.60095"),
        ({"preset": "farkle"}, "542.06324"),
    ],
)
def test_the_best_mean_points_of_one_turn(options, points):
    spec = game_spec("dice", **options)
    found = POINT * expected_points(spec)[0, odds_of(spec)["fresh"][0]]
    assert f"{found:.{len(points) - 4}f}" == points


def test_the_odds_of_a_bust():
    alone = np.array([4 / 6, 16 / 36, 60 / 216, 204 / 1296, 600 / 7776])
    assert pytest.approx(np.array([alone, alone * 2 / 3])) == odds_of(game_spec("dice"))["bust"][0, :10].reshape(5, 2).T


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"steal": False},
        {"opening": 0, "bonus": 2000, "chicken_faces": 4, "dice": 3},
        {"exact": True},
        FARKLE,
        {"least_bank": 1200},
    ],
    ids=str,
)
def test_doubling_the_cap_moves_no_value(options):
    spec = game_spec("dice", **{"target": 800, "opening": 300} | options)
    usual, doubled = solve(spec).table, solve(spec, cap_scale=2).table
    assert (doubled.caps == 2 * usual.caps).all()
    for scores, cap in np.ndenumerate(doubled.caps):
        turns, hands = np.ogrid[: cap + 1, : usual.hands]
        before, now = (
            table.values[table.starts[scores] + np.minimum(turns, table.caps[scores]) * table.hands + hands]
            for table in (usual, doubled)
        )
        assert np.abs(now - before).max() < 1e-6


def test_action_values_take_any_environment_and_are_nan_where_illegal():
    games = chicken_envs.batch("dice", 64, seed=1, **SMALL.rules)
    optimal = load_agent("optimal", games)
    for _ in range(40):
        values = chicken_agents.action_values(games, games.observations, games.masks)
        assert (np.isnan(values) == ~games.masks).all()
        actions = optimal.act(games.observations, games.masks, games.keys)
        assert (values[np.arange(64), actions] == np.nanmax(values, axis=1)).all()
        games.step(actions)
    assert chicken_agents.action_values(games, games.observations[:0], games.masks[:0]).shape == (0, SMALL.actions)
    with pytest.raises(BadInput, match="shape"):
        chicken_agents.action_values(games, games.observations[0], games.masks[0])


def test_a_turn_far_past_the_cap_still_has_a_value():
    table = staged("dice", *["roll = 1 1 1 1 1 C", "keep 1 1 1 1 1 C"] * 60, **SMALL.rules)
    observation, mask, _ = table.observe()
    assert table.view(0)["turn_points"] > 10 * solution(SMALL).cap
    assert solution(SMALL).values([observation], [mask])[0, SMALL.parse_action("bank")] == pytest.approx(1)


def test_optimal_travels_without_its_table():
    assert len(pickle.dumps(load_agent("optimal", SMALL))) < 2000


@pytest.mark.parametrize("spec", [game_spec("dice", players=3), game_spec("chickenfoot")], ids=str)
def test_optimal_names_best_where_it_cannot_play(spec):
    with pytest.raises(BadInput, match="agent best"):
        load_agent("optimal", spec)
