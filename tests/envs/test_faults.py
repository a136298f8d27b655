"""Faults that users of similar libraries have reported, one test each."""

import copy
import pickle
from itertools import pairwise

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import chicken_envs
from chicken_envs import IllegalMove, Table
from playing import GAMES, IDS, SHORT, LastLegal, last_legal, play_out, run_episode, started

each_game = pytest.mark.parametrize("game", GAMES)
each_copier = pytest.mark.parametrize("copier", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])


@each_game
@pytest.mark.parametrize("reward", ["win", "points"])
def test_no_reward_vanishes_while_rivals_move(game, reward):
    options = {"players": 3, "reward": reward, **SHORT[game]}
    for seed in range(3):
        env, paid, collected = started(game, seed, **options), np.zeros(3), np.zeros(3)
        while env.agents:
            [(agent, _, _, owed)] = play_out(env, 1)
            collected[env.possible_agents.index(agent)] += owed
            paid += [env.rewards.get(name, 0) for name in env.possible_agents]
        singles = [gymnasium.make(IDS[game], opponent=LastLegal(), seat=seat, **options) for seat in range(3)]
        returns = [sum(run_episode(single, *single.reset(seed=seed))[1]) for single in singles]
        assert paid.any()
        assert collected == pytest.approx(paid)
        assert returns == pytest.approx(paid, abs=1e-6)


@each_game
@pytest.mark.parametrize("seat", range(3))
def test_the_learner_gets_its_own_mask_and_reward(game, seat):
    options = {"players": 3, "reward": "points", **SHORT[game]}
    env = gymnasium.make(IDS[game], opponent=LastLegal(), seat=seat, skip_forced=False, **options).unwrapped
    own = [step[1:] for step in play_out(started(game, 8, **options)) if step[0] == f"player_{seat}"]
    (observation, info), unpaid = env.reset(seed=8), own[0][2]
    for (shown, mask, _), (_, _, owed) in pairwise(own):
        assert (observation.tobytes(), info["action_mask"].tobytes(), env.action_masks().tobytes()) == (
            shown,
            mask,
            mask,
        )
        observation, reward, _, _, info = env.step(last_legal(info["action_mask"]))
        assert reward == pytest.approx(unpaid + owed, abs=1e-6)
        unpaid = 0
    assert observation.tobytes() == own[-1][0]


@each_game
def test_the_final_observation_is_from_each_seats_own_side(game):
    env = started(game, players=3, **SHORT[game])
    final = play_out(env)[-3:]
    scores, scale = env.view("player_0")["scores"], 1500 if game == "dice" else 2 * 7 * 6
    assert len(set(scores)) == 3
    for agent, observation, mask, _ in final:
        shown = np.frombuffer(observation, np.float32)[env.fields["scores"]] * scale
        assert shown.round().tolist() == np.roll(scores, -env.possible_agents.index(agent)).tolist()
        assert not any(mask)


@pytest.mark.parametrize("options", [{"rounds": 2}, {"players": 3, "max_pip": 9, "rounds": 1}])
def test_reshuffling_unseen_tiles_changes_nothing_that_a_seat_is_shown(options):
    env, reshuffled = started("chickenfoot", render_mode="ansi", **options), 0
    while not any(env.terminations.values()):
        for seat, agent in enumerate(env.agents):
            fork = env.fork(agent, seed=seat)
            reshuffled += fork.render(agent, reveal=True) != env.render(agent, reveal=True)
            shown = [(each.observe(agent), each.infos[agent], each.view(agent)) for each in (env, fork)]
            assert data_equivalence(*shown, exact=True)
            assert fork.render(agent) == env.render(agent)
        play_out(env, 1)
    assert reshuffled > 20


def test_agents_keys_do_not_depend_on_the_tiles():
    spec = chicken_envs.game_spec("chickenfoot")
    one, other = (Table.from_record(Table(spec, deal).record(), seed=0, number=0) for deal in (1, 2))
    assert one.view(0)["hand"] != other.view(0)["hand"]
    assert one.observe()[2] == other.observe()[2]


@each_game
@each_copier
def test_a_copied_aec_game_continues_alike_and_independently(game, copier):
    env = started(game, reward="points", **SHORT[game])
    play_out(env, 11)
    twin = copier(env)
    assert play_out(twin) == play_out(env)
    assert twin.record() == env.record()
    for each in (env, twin):
        each.reset()
    assert play_out(twin) == play_out(env)


@each_game
@each_copier
@pytest.mark.parametrize("kind", ["single", "vector"])
def test_a_copied_gymnasium_game_continues_alike_and_independently(game, copier, kind):
    options = {"opponent": "random", "reward": "points"}
    env = gymnasium.make(IDS[game], **options) if kind == "single" else gymnasium.make_vec(IDS[game], 3, **options)

    def go_on(each, info):
        steps = [(info,)]
        for _ in range(10):
            steps.append(each.step(last_legal(steps[-1][-1]["action_mask"])))
        return steps

    info = go_on(env, env.reset(seed=0)[1])[-1][-1]
    twin = copier(env)
    assert data_equivalence(tuple(go_on(twin, info)), tuple(go_on(env, info)), exact=True)
    assert data_equivalence(twin.reset(), env.reset(), exact=True)


@each_game
@each_copier
def test_a_copied_batch_continues_alike_and_independently(game, copier):
    def go_on(games):
        return [(games.step(last_legal(games.masks))[0].tobytes(), games.observations.tobytes()) for _ in range(70)]

    games = chicken_envs.batch(game, 4, seed=0, threads=2, **SHORT[game])
    go_on(games)
    assert go_on(copier(games)) == go_on(games)


@each_game
def test_options_survive_every_kind_of_reset(game):
    options = {"players": 3, "reward": "points", **SHORT[game]}
    aec, single = started(game, **options), gymnasium.make(IDS[game], seat=2, opponent="novice", **options)
    first = play_out(aec), run_episode(single, *single.reset(seed=0))
    for keywords in ({}, {"seed": 5}, {"options": {}}, {"options": {"game": 3}}, {"seed": 1, "options": {"x": 1}}):
        aec.reset(**keywords)
        single.reset(**keywords)
        assert aec.view("player_2")["rules"] == single.unwrapped.view()["rules"]
        assert aec.view("player_2")["rules"].items() >= SHORT[game].items()
        assert single.unwrapped.view()["seat"] == 2
    aec.reset(seed=0)
    assert (play_out(aec), run_episode(single, *single.reset(seed=0))) == first


@each_game
def test_an_illegal_move_spoils_nothing(game):
    aec, fresh = (started(game, **SHORT[game]) for _ in range(2))
    with pytest.raises(IllegalMove):
        aec.step(1)
    single, untouched = (gymnasium.make(IDS[game], on_illegal="raise", **SHORT[game]) for _ in range(2))
    starts = [each.reset(seed=0) for each in (single, untouched)]
    with pytest.raises(IllegalMove):
        single.step(last_legal(starts[0][1]["action_mask"] == 0))
    for _ in range(2):
        assert play_out(aec) == play_out(fresh)
        assert run_episode(single, *starts[0]) == run_episode(untouched, *starts[1])
        starts = [each.reset() for each in (single, untouched, aec, fresh)]


@each_game
@pytest.mark.filterwarnings("ignore:An illegal action was replaced")
def test_a_substitute_spoils_no_later_game(game):
    env, untouched = (gymnasium.make(IDS[game], opponent="random", **SHORT[game]) for _ in range(2))
    untouched.reset(seed=0)
    assert env.step(last_legal(env.reset(seed=0)[1]["action_mask"] == 0))[-1]["illegal_move"]
    assert run_episode(env, *env.reset()) == run_episode(untouched, *untouched.reset())


@each_game
def test_an_opponent_is_fixed_for_an_episode(game):
    old, new = LastLegal(), LastLegal()
    env = gymnasium.make(IDS[game], **SHORT[game]).unwrapped
    env.set_opponent(old)
    start = env.reset(seed=0)
    env.set_opponent(new)
    run_episode(env, *start)
    asked = old.asked
    assert asked > new.asked == 0
    run_episode(env, *env.reset())
    assert new.asked > old.asked - asked == 0


@each_game
def test_in_a_vector_each_game_changes_opponent_at_its_own_next_episode(game):
    envs = gymnasium.make_vec(IDS[game], 4, opponent="random", autoreset_mode="SameStep", **SHORT[game])
    (observations, info), seen = envs.reset(seed=0), [[] for _ in range(4)]
    envs.set_opponent("novice")
    for _ in range(100):
        for row, observation in enumerate(observations):
            seen[row].append(observation.tobytes())
        observations, *_, info = envs.step(last_legal(info["action_mask"]))
    for row in range(4):
        expected = []
        for opponent, number in (("random", row), ("novice", row + 4)):
            single = gymnasium.make(IDS[game], opponent=opponent, **SHORT[game])
            expected += run_episode(single, *single.reset(seed=0, options={"game": number}))[0][:-1]
        assert seen[row][: len(expected)] == expected
