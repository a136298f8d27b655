"""Opponents with memory, histories, positions, global states and forks in the libraries' environments."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo import test as pettingzoo_test

import chicken_envs
from chicken_envs import BadInput, Table, game_spec
from playing import GAMES, IDS, SHORT, finished, last_legal, run_episode, started
from remembering import Remembering

POSITION = {"scores": [1000, 1200], "to_move": 1, "turn_points": 350, "dice_left": 2}


def make(game, **keywords):
    return gymnasium.make(IDS[game], **SHORT[game] | keywords).unwrapped


def plain_loop(table, seat):
    """What the learner sees at its choices and at the end, as it plays `last_legal` against agents with memory."""
    agent, seen = Remembering(), []
    while True:
        observation, mask, _ = table.observe(seat)
        if table.over or mask.sum() > 1:
            seen.append((observation.tobytes(), table.history(seat).tobytes()))
        if table.over:
            return seen
        table.play(last_legal(mask) if table.to_move == seat else table.ask(agent))


def observations_of(table, seat):
    return [observation for observation, _ in plain_loop(table, seat)]


@pytest.mark.parametrize("game", GAMES)
def test_an_opponent_with_memory_plays_as_in_a_plain_loop(game):
    env = make(game, opponent=(agent := Remembering()), players=3)
    for number in range(3):
        seen, _ = run_episode(env, *env.reset(seed=None if number else 5))
        assert seen == observations_of(Table(env.game_spec, 5, number), env.seat)
        assert agent.digests == {}
    assert len(agent.forgotten) == 6


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vectors_opponents_with_memory_and_its_histories_are_those_of_a_plain_loop(game, mode):
    keywords = {"opponent": [Remembering(), Remembering()], "players": 3, "history": True, "autoreset_mode": mode}
    envs, episodes = gymnasium.make_vec(IDS[game], 3, seat=1, **SHORT[game] | keywords), [[]]
    shown, info = envs.reset(seed=2)
    while len(episodes) < 3:
        assert shown in envs.observation_space
        episodes[-1].append((shown["observation"][2].tobytes(), shown["history"][2].tobytes()))
        shown, _, terminated, _, info = envs.step(last_legal(info["action_mask"]))
        if terminated[2]:
            last = info["final_obs"][2] if mode == "SameStep" else {key: part[2] for key, part in shown.items()}
            episodes[-1].append((last["observation"].tobytes(), last["history"].tobytes()))
            episodes.append([])
            if mode == "NextStep":
                shown, *_, info = envs.step(last_legal(info["action_mask"]))
    assert episodes[:2] == [plain_loop(Table(envs.game_spec, 2, number), 1) for number in (2, 5)]


@pytest.mark.parametrize("game", GAMES)
def test_a_built_in_opponent_leaves_the_histories_that_it_would_if_asked_from_python(game):
    class Relay:
        def act(self, observations, masks, keys=None):
            return agent.act(observations, masks, keys)

    named, relayed = (
        gymnasium.make_vec(IDS[game], 70, history=True, opponent=each, **SHORT[game]) for each in ("novice", Relay())
    )
    agent, info = chicken_envs.load_agent("novice", named), named.reset(seed=0)[1]
    relayed.reset(seed=0)
    for _ in range(30):
        (shown, *_, info), (other, *_) = [envs.step(last_legal(info["action_mask"])) for envs in (named, relayed)]
        assert shown["history"].any() and np.array_equal(shown["history"], other["history"])


def test_an_opponent_with_memory_can_be_set_in_mid_game_and_is_told_of_dropped_games():
    env, agent = make("chickenfoot", seat=0), Remembering()
    run_episode(env, *env.reset(seed=0))
    shown = env.reset()
    env.set_opponent(agent)
    run_episode(env, *shown)
    assert agent.asked == 0
    assert run_episode(env, *env.reset())[0] == observations_of(Table(env.game_spec, 0, 2), 0)
    for drop in (env.reset, env.close):
        env.reset()
        while not agent.digests:
            env.step(last_legal(env.action_masks()))
        known = set(agent.digests)
        drop()
        assert known <= agent.forgotten
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("game", GAMES)
def test_an_opponent_with_memory_is_taken_through_a_record(game):
    env = make(game, opponent=Remembering(), seat=0)
    record = finished(env.game_spec, 3).record()
    move = len(record.moves) * 2 // 3
    seen, _ = run_episode(env, *env.reset(options={"record": record, "move": move}))
    assert seen == observations_of(Table.from_record(record, move), 0)


@pytest.mark.parametrize("game", GAMES)
def test_a_copy_plays_on_with_its_own_opponents_memory(game):
    env = make(game, opponent=Remembering())
    shown = env.reset(seed=1)
    for _ in range(3):
        shown = env.step(last_legal(shown[-1]["action_mask"]))[::4]
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert [run_episode(twin, *shown) for twin in twins] == [run_episode(env, *shown)] * 2


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each)", "ignore:Unknown option of reset")
@pytest.mark.parametrize("game", GAMES)
def test_aec_shows_each_agent_its_history_and_a_critic_the_state(game):
    env = started(game, history=True, players=3, **SHORT[game])
    games = chicken_envs.batch(env.game_spec, 1, seed=0)
    for _ in range(12):
        for seat, agent in enumerate(env.agents):
            assert env.observe(agent) in env.observation_space(agent)
            assert np.array_equal(env.observe(agent)["history"], env.table.history(seat))
        assert env.state() in env.state_space
        assert np.array_equal(env.state(), games.state()[0])
        env.step(action := last_legal(games.masks[0]))
        games.step([action])
    pettingzoo_test.api_test(env, num_cycles=20)


def test_the_state_holds_the_learners_observation_and_the_rivals_hand():
    env, envs = make("chickenfoot", seat=1), gymnasium.make_vec(IDS["chickenfoot"], 2, seat=1, **SHORT["chickenfoot"])
    observation, _ = env.reset(seed=0)
    envs.reset(seed=0)
    state, spec = env.state(), env.game_spec
    assert state in env.state_space and envs.state() in envs.state_space
    assert np.array_equal(state[: spec.features], observation) and np.array_equal(envs.state()[0], state)
    assert state[spec.features : -2].sum() == env.view()["hand_sizes"][0]
    assert state[-2:].tolist() == [0, 1]


def test_a_position_starts_every_environment():
    expected, aec, env = (
        Table.from_position(game_spec("dice", **SHORT["dice"]), POSITION),
        started("dice"),
        make("dice"),
    )
    aec.reset(options={"position": POSITION})
    assert (aec.agent_selection, aec.view("player_1")["turn_points"]) == ("player_1", 350)
    observation, info = env.reset(seed=0, options={"position": POSITION})
    assert info["seat"] == 1 and np.array_equal(observation, expected.observe()[0])
    envs = gymnasium.make_vec(IDS["dice"], 16, reward="points", **SHORT["dice"])
    assert (envs.reset(seed=0, options={"position": POSITION})[0] == observation).all()
    observations, rewards, *_ = envs.step([0] * 16)
    assert len(np.unique(observations, axis=0)) > 3  # each row has luck of its own
    assert 0 in rewards  # the scores of the position are not paid


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("dice", {"position": {"dice_left": 9}}, "dice_left"),
        ("dice", {"position": POSITION, "record": "x"}, "only one"),
        ("dice", {"move": 3}, "record"),
        ("chickenfoot", {"position": {}}, "as a record"),
        ("chickenfoot", {"record": Table("dice", 0).record()}, "this environment plays"),
    ],
)
def test_a_start_that_cannot_be_changes_nothing(game, options, message):
    env, untouched, aec = make(game), make(game), started(game)
    shown, before = env.reset(seed=0), aec.view("player_0")
    untouched.reset(seed=0)
    for each in (env, aec):
        with pytest.raises(BadInput, match=message):
            each.reset(seed=9, options=options)
    assert aec.view("player_0") == before
    assert run_episode(env, *shown) == run_episode(untouched, *shown)
    assert run_episode(env, *env.reset()) == run_episode(untouched, *untouched.reset())


@pytest.mark.parametrize("game", GAMES)
def test_a_fork_looks_the_same_goes_its_own_way_and_leaves_the_game_alone(game):
    env, untouched = (make(game, opponent=Remembering(), seat=0) for _ in range(2))
    shown = env.reset(seed=4)
    untouched.reset(seed=4)
    forks = [env.fork(seed) for seed in (1, 1, 2)]
    assert all(fork.view() == env.view() for fork in forks)
    assert np.array_equal(forks[0].state(), forks[2].state()) == (game == "dice")
    first, again, other = (run_episode(fork, *shown) for fork in forks)
    assert first == again != other
    assert run_episode(env, *shown) == run_episode(untouched, *shown) != first
    with pytest.raises(ResetNeeded):
        env.fork(1).step(0)
