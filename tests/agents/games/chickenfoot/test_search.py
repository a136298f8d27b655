"""`search`. That its worlds fit the public history is in games/test_forks.py."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings

from chicken_agents.core.row_loop import read_row
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games.chickenfoot.search.evaluator import Evaluator, draw_worlds
from chicken_envs import BadInput, Table, game_spec, load_agent
from playing import OPTIONS, SEEDS, positions


def choices(spec, count):
    return [table.copy() for table in positions(spec) if len(table.legal_actions()) > 1][:count]


@pytest.mark.parametrize("options", [{}, {"players": 3}, {"max_pip": 9}])
def test_moving_unseen_tiles_changes_no_rollout_and_no_decision(options):
    spec, moved = game_spec("chickenfoot", **options), 0
    search, evaluator = load_agent("search:worlds=30", spec), Evaluator(spec)
    for table in choices(spec, 10):
        fork, found = table.fork(table.to_move, seed=1), []
        moved += fork.view(0, reveal=True)["hands"] != table.view(0, reveal=True)["hands"]
        for each in (table, fork):
            (observation, mask, _), history = each.observe(), each.history(each.to_move)
            position, plays = read_row(spec, observation, mask)
            results = evaluator.roll_out(position, plays, evaluator.worlds(position, history, 4, 3), 1)
            context = SimpleNamespace(histories=history[None], ids=np.array([len(found)]))
            found.append((results.tolist(), search.act([observation], [mask], [3], context).tolist()))
            search.forget(context.ids)
        assert found[0] == found[1]
    assert moved >= 5


def test_a_decision_follows_from_its_row_and_key_alone():
    spec = game_spec("chickenfoot")
    observations, masks, keys = map(np.array, zip(*(table.observe() for table in choices(spec, 40)), strict=True))
    one, two = (load_agent("search:worlds=8", spec, seed=threads, threads=threads) for threads in (1, 2))
    together = one.act(observations, masks, keys).tolist()
    assert two.act(observations, masks, keys).tolist() == together
    assert [two.act(observations[[row]], masks[[row]], keys[[row]])[0] for row in range(40)] == together
    assert one.act(observations, masks, ~keys).tolist() != together


def test_caching_the_networks_moves_changes_no_rollout():
    spec = game_spec("chickenfoot")
    evaluator = Evaluator(spec)
    for table in choices(spec, 12):
        position, plays = read_row(spec, *table.observe()[:2])
        worlds = draw_worlds(evaluator.belief(position, table.history(table.to_move), 60, 1), 60, 1, rough_chance=0.5)
        uncached = evaluator.roll_out(position, plays, worlds._replace(known=np.zeros(1, np.int64)), 1)
        assert evaluator.roll_out(position, plays, worlds, 2).tolist() == uncached.tolist()


@settings(max_examples=12)
@given(OPTIONS["chickenfoot"], SEEDS)
def test_it_finishes_a_round_under_any_options(options, seed):
    spec = game_spec("chickenfoot", **options | {"rounds": 1})
    search, table = load_agent("search:worlds=2", spec), Table(spec, seed)
    while not table.over:
        table.play(table.ask(search))  # an illegal move would raise
    assert table.result["winners"]


def test_it_blocks_rounds_that_it_would_win_far_more_than_those_that_it_would_lose():
    """Looks at choices with hidden tiles in which a double could never get its three."""
    spec, played = game_spec("chickenfoot", rounds=1), {True: [], False: []}
    search = load_agent("search:worlds=24", spec)
    for table in (table for number in range(150) for table in positions(spec, 0, number)):
        view, seat, legal = table.view(table.to_move or 0), table.to_move, table.legal_actions()
        for pip in range(7) if len(legal) > 1 and view["boneyard"] else ():
            block = spec.parse_action(f"play {pip}-{pip}")
            if block in legal and sum(str(pip) in tile for tile in view["table"]) > 3:
                scores = blocked(table, block)
                played[scores[seat] < scores[1 - seat]].append(table.ask(search) == block)
    assert min(map(len, played.values())) >= 30
    assert np.mean(played[True]) > np.mean(played[False]) + 0.3


def blocked(table, block):
    table = table.copy()
    table.play(block)
    while not table.over:
        table.play(table.legal_actions()[0])
    return table.result["scores"]


@pytest.mark.parametrize(("options", "games"), [({}, 30), ({"max_pip": 5, "hand_size": 5}, 120)])
def test_it_beats_heuristic_with_either_network(options, games):
    result = play_match(game_spec("chickenfoot", **options), ["search:worlds=24", "heuristic"], games, seed=1)
    assert result.agents[0].interval[0] > 0.5


@pytest.mark.parametrize(
    ("name", "game", "cause"),
    [
        ("search", "dice", "plays chickenfoot"),
        ("search:worlds=0", "chickenfoot", "worlds must be"),
        ("search:world=5", "chickenfoot", "worlds"),
    ],
)
def test_refusals_name_their_cause(name, game, cause):
    with pytest.raises(BadInput, match=cause):
        load_agent(name, game)
