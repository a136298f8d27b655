"""Random sequences of calls on our vectors and on the libraries' own, and the promises of each library's `make`."""

import random
import warnings

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecMonitor

import chicken_envs
from chicken_agents import sb3_vec_env
from chicken_envs import BadInput, drawing, game_spec
from playing import GAMES, IDS, SHORT, finished, last_legal, run_episode, started

pytestmark = pytest.mark.filterwarnings("ignore:An illegal action was replaced")

SIZE = 3
TABLES = [
    ("dice", {"target": 600, "opening": 0, "reward": "points", "max_episode_steps": 7, "render_mode": "ansi"}),
    ("dice", {"target": 500, "opening": 0, "players": 3, "history": True, "max_turns": 5, "render_mode": "ansi"}),
    ("chickenfoot", {"rounds": 1, "hand_size": 3, "max_pip": 4, "skip_forced": False, "render_mode": "ansi"}),
]
LOOKS = ("action_masks", "view", "state", "render")
ATTRIBUTES = ("seat", "opponent", "reveal", "game_spec", "fields", "observation_space", "action_space", "state_space")


def same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), (ours, theirs)


def some_actions(luck, masks):
    return np.array([luck.choice(np.flatnonzero(mask if luck.random() < 0.9 else ~mask)) for mask in masks])


def some_options(luck, spec):
    record = finished(spec, luck.randrange(9)).record()
    starts = [{}, {"game": luck.randrange(50)}, {"record": record, "move": luck.randrange(len(record.moves))}]
    return luck.choice(starts + [{"position": {"scores": [100] * spec.players}}] * (spec.game == "dice"))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("game", "options"), TABLES)
def test_the_vector_agrees_with_sync_vector_env(game, options, mode):
    ours = gymnasium.make_vec(IDS[game], SIZE, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(IDS[game], SIZE, "sync", {"autoreset_mode": mode}, **options)
    luck, ended, episodes = random.Random(f"{options} {mode}"), np.zeros(SIZE, bool), 0
    same(*(envs.reset(seed=[5, 0, 2**70]) for envs in (ours, theirs)))
    for _ in range(250):
        chance = luck.random()
        if chance < 0.06 or (mode is AutoresetMode.DISABLED and ended.any()):
            seeds = luck.choice([None, [luck.choice([None, luck.randrange(99)]) for _ in range(SIZE)]])
            marks, start = ended | [True, luck.random() < 0.5, False], some_options(luck, ours.game_spec)
            marks, start = (marks, start | {"reset_mask": marks}) if luck.random() < 0.7 else (marks | True, start)
            (shown, info), (expected, its_info) = (
                each.reset(seed=seeds, options=dict(start)) for each in (ours, theirs)
            )
            same(shown, expected)
            same(*({key: values[marks] for key, values in each.items()} for each in (info, its_info)))
            ended &= ~marks
            assert ours.np_random_seed == theirs.np_random_seed
        elif chance < 0.1:
            name, choices = luck.choice([("opponent", ["random", "novice"]), ("reveal", [True, False])])
            values = luck.choice([luck.choice(choices), luck.choices(choices, k=SIZE)])
            for envs in (ours, theirs):
                envs.set_attr(name, values)
        elif chance < 0.2:
            same(ours.call(name := luck.choice(LOOKS)), theirs.call(name))
            name = luck.choice(ATTRIBUTES)
            assert ours.get_attr(name) == theirs.get_attr(name)
            assert ours.render() == theirs.render()
        else:
            actions = some_actions(luck, ours.action_masks())
            actions[ended & (mode is AutoresetMode.NEXT_STEP)] = luck.choice([-1, 9999])
            same(result := ours.step(actions), theirs.step(actions))
            ended = result[2] | result[3]
            episodes += ended.sum()
    assert episodes > 10


def comparable(infos):
    """Without the clock, `Monitor`'s rounding and our own `is_success`."""
    for info in infos:
        info.pop("is_success", None)
        if episode := info.get("episode"):
            episode.update(r=round(episode["r"], 6), t=episode["t"] >= 0)
    return infos


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_the_sb3_vector_agrees_with_make_vec_env(game, options):
    ours, theirs = sb3_vec_env(game, SIZE, **options), make_vec_env(IDS[game], SIZE, seed=7, env_kwargs=options)
    luck, episodes = random.Random(str(options)), 0
    ours.seed([7, 8, 9])
    for turn in range(300):
        chance, indices = luck.random(), luck.choice([None, 1, -1, [2, 0]])
        if chance < 0.06 or not turn:
            if luck.random() < 0.5:
                ours.seed(theirs.seed(luck.randrange(99)))
            starts = luck.choice([[some_options(luck, ours.game_spec) for _ in range(SIZE)], {"game": 4}, None])
            for envs in (ours, theirs):
                envs.set_options(starts)
            same(ours.reset(), dict(shown) if isinstance(shown := theirs.reset(), dict) else shown)
        elif chance < 0.1:
            opponent = luck.choice(["random", "novice"])
            ours.set_attr("opponent", opponent, indices)
            theirs.env_method("set_opponent", opponent, indices=indices)
        elif chance < 0.2:
            name = luck.choice(LOOKS)
            same(*(list(envs.env_method(name, indices=indices)) for envs in (ours, theirs)))
            name = luck.choice(ATTRIBUTES)
            assert ours.get_attr(name, indices) == theirs.get_attr(name, indices)
        elif chance < 0.22:
            seed = luck.choice([None, 3])
            same(*(envs.env_method("reset", seed=seed, indices=indices) for envs in (ours, theirs)))
        else:
            actions = some_actions(luck, ours.action_masks())
            (*result, infos), (shown, *expected, its_infos) = ours.step(actions), theirs.step(actions)
            same(result, [dict(shown) if isinstance(shown, dict) else shown, *expected])
            assert len(infos) == SIZE
            for info, its_info in zip(comparable(infos), comparable(its_infos), strict=True):
                same(info, its_info)
            episodes += result[2].sum()
        same(ours.reset_infos, theirs.reset_infos)
    assert episodes > 10


@pytest.mark.parametrize("seeds", [[None] * 4, [7, None, None, None]])
def test_no_game_is_dealt_twice_after_a_list_with_none(seeds):
    envs = gymnasium.make_vec(IDS["chickenfoot"], 4, seat=0, skip_forced=False)
    dealt = [envs.reset(seed=seed)[0] for seed in (0, seeds, None, None)]
    dealt += [
        envs.reset(options={"game": 101, "reset_mask": np.arange(4) == 0})[0][:1],
        *(envs.reset()[0] for _ in "ab"),
    ]
    assert len(np.unique(np.concatenate(dealt), axis=0)) == 25


def test_one_dict_of_options_gives_the_slots_games_in_turn_and_a_list_each_its_own():
    envs, single = sb3_vec_env("chickenfoot", 2, seed=1), gymnasium.make(IDS["chickenfoot"])
    for options, numbers in (({"game": 5}, (5, 6)), ([{"game": 5}, {"game": 9}], (5, 9)), (None, (11, 10))):
        envs.set_options(options)
        assert np.array_equal(envs.reset(), [single.reset(seed=1, options={"game": game})[0] for game in numbers])
    with pytest.raises(BadInput, match="2, not 1"):
        envs.set_options([{}])


def test_sb3_sees_frames_seats_and_attributes_as_under_dummy_vec_env(monkeypatch):
    frames = []
    monkeypatch.setattr(drawing, "Window", type("Window", (), {"show": lambda _, view, fps: frames.append(view)}))
    envs = VecMonitor(sb3_vec_env("dice", 2, seed=0, render_mode="human", max_episode_steps=2), info_keywords=("seat",))
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros(2, int))
    envs.reset()
    infos = [envs.step(np.zeros(2, int))[3] for _ in range(2)][-1]
    assert len(frames) == 4 and infos[0]["episode"]["seat"] in (0, 1)
    envs.set_attr("note", "mine", indices=1)
    assert envs.get_attr("note", 1) == ["mine"] and not envs.has_attr("note") and envs.has_attr("action_masks")
    for name in ("target", "seat", "reward"):
        with pytest.raises(BadInput, match="make new ones"):
            envs.set_attr(name, 1)
    with pytest.raises(AttributeError, match="on the vector"):
        envs.env_method("step", 0)
    with pytest.raises(TypeError, match="action_masks"):
        envs.env_method("action_masks", [1])  # which was meant as `indices`


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec, lambda name: gymnasium.make_vec(name, 3)])
def test_np_random_picks_the_games_where_no_seed_does(make):
    env = make(IDS["chickenfoot"])
    first = env.reset()[0]
    assert np.array_equal(first, env.reset(seed=env.np_random_seed)[0])
    dealt = []
    for seed in (1, 2, 1):
        env.np_random = np.random.default_rng(seed)
        dealt.append(env.reset()[0].tobytes())
    assert dealt[0] == dealt[2] != dealt[1]


def test_an_agent_that_a_wrapper_truncates_takes_a_dead_step_and_the_others_follow():
    env = started("dice", players=3)
    env.truncations["player_0"] = True
    with pytest.raises(ValueError, match="only valid action is None"):
        env.step(0)
    for _ in env.agent_iter():
        assert env.last()[2:4] == (False, True)
        env.step(None)
    assert env.agents == []


def test_the_loop_over_agents_asks_for_a_reset():
    with pytest.raises(ResetNeeded):
        next(iter(chicken_envs.env("dice").agent_iter()))


def test_max_cycles_truncates_after_so_many_steps_for_each_seat():
    env = pettingzoo.make("aec", "chicken/dice-v0", max_cycles=2, players=3)
    for seed in range(2):
        env.reset(seed=seed)
        for _ in range(6):
            assert not any(env.truncations.values())
            env.step(last_legal(env.last()[0]["action_mask"]))
        assert all(env.truncations.values())


MAKERS = {
    "aec": chicken_envs.env,
    "single": lambda game, **keywords: gymnasium.make(IDS["dice"], game=game, **keywords),
    "vector": lambda game, **keywords: gymnasium.make_vec(IDS["dice"], 2, game=game, **keywords),
    "sb3": lambda game, **keywords: sb3_vec_env(game, 2, **keywords),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_metadata_is_an_environments_own_and_a_spec_is_a_game(make):
    spec = game_spec("dice", target=2000)
    env = make(spec)
    env.metadata["render_fps"] = 30
    env.metadata["render_modes"].clear()
    assert env.game_spec == spec
    assert make("dice").metadata.items() >= {"render_fps": 2}.items() and make("dice").metadata["render_modes"]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_only_keywords_that_work_are_suggested_and_an_unknown_option_of_reset_warns(make):
    with pytest.raises(BadInput, match="Did you mean 'history'"):
        make("dice", histroy=True)
    with pytest.raises(BadInput, match=r"'thread'\. Allowed"):
        make("dice", thread=2)
    with pytest.raises(BadInput, match="history must be true or false"):
        make("dice", history="perhaps")
    env = make("dice")
    with pytest.warns(UserWarning, match="Did you mean 'position'"):
        getattr(env, "set_options", env.reset)(options={"positon": 1})


def test_keywords_of_make_vec_work_or_say_where_they_do():
    with pytest.raises(BadInput, match="vector_kwargs"):
        gymnasium.make_vec(IDS["dice"], 2, vectorization_mode="sync", autoreset_mode="Disabled")
    with pytest.raises(BadInput, match="sync"):
        gymnasium.make_vec(IDS["dice"], 2, disable_env_checker=False)
    envs = gymnasium.make_vec(IDS["dice"], 2, max_episode_steps=5, disable_env_checker=True)
    envs = gymnasium.make_vec(envs.spec)
    envs.reset(seed=0)
    assert [envs.step(last_legal(envs.action_masks()))[3].all() for _ in range(6)] == [False] * 4 + [True, False]


@pytest.mark.parametrize("game", GAMES)
def test_keywords_of_make_work(game):
    with warnings.catch_warnings(action="error", category=UserWarning):
        env = gymnasium.make(IDS[game], disable_env_checker=False, render_mode="ansi_list", **SHORT[game])
        observations, _ = run_episode(env, *env.reset(seed=0))
    assert len(env.render()) == len(observations)


@pytest.mark.parametrize("module", ["batch", "seats"])
def test_too_many_games_for_the_memory_are_refused_with_an_estimate(monkeypatch, module):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(f"chicken_envs.envs.{module}.blank_states", fail)
    with pytest.raises(BadInput, match=r"10,000,000 games .* GiB"):
        (chicken_envs.batch if module == "batch" else sb3_vec_env)("dice", 10_000_000)
