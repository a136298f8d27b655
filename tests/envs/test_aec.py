"""The AEC environment, as docs/interfaces.md describes it."""

import subprocess
import sys

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import chicken_envs
from chicken_envs import BadInput, IllegalMove, write_records
from playing import GAMES, SHORT, play_out, started


@pytest.mark.parametrize("game", GAMES)
def test_what_an_agent_is_shown(game):
    env = started(game, players=3)
    assert env.possible_agents == env.agents == ["player_0", "player_1", "player_2"]
    shown, reward, terminated, truncated, info = env.last()
    assert {key: value.dtype for key, value in shown.items()} == {"observation": np.float32, "action_mask": np.int8}
    assert (reward, terminated, truncated, info) == (0, False, False, {})
    assert env.action_space("player_0") is env.action_space("player_0")
    places = np.arange(len(shown["observation"]))
    assert np.concatenate([places[field] for field in env.unwrapped.fields.values()]).tolist() == places.tolist()


@pytest.mark.parametrize("game", GAMES)
def test_arrays_belong_to_the_caller(game):
    env, kept = started(game), []
    for _ in range(20):
        for agent in env.agents:
            kept += [(array, array.copy()) for array in env.observe(agent).values()]
            for array in env.observe(agent).values():
                array.fill(1)
        play_out(env, 1)
    assert all(np.array_equal(array, copy) for array, copy in kept)
    assert play_out(env, 50) == play_out(started(game), 70)[20:]


@pytest.mark.parametrize("game", GAMES)
def test_resets_walk_through_a_seeds_games(game):
    env, games = chicken_envs.env(game, **SHORT[game]), []
    for seed in (7, None, None):
        env.reset(seed=seed)
        games.append(play_out(env))
    assert games[0] != games[1] != games[2]
    for number in (2, 0, 1):
        env.reset(seed=7, options={"game": number})
        assert play_out(env) == games[number]
    env.reset()
    assert play_out(env) == games[2]


@pytest.mark.parametrize("game", GAMES)
def test_unseeded_environments_differ_and_can_be_replayed(game):
    one, other = (started(game, seed=None, **SHORT[game]) for _ in range(2))
    first = play_out(one)
    assert first != play_out(other)
    other.reset(seed=one.record().seed)
    assert play_out(other) == first


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("form", ["record", "dict", "json", "path"])
def test_a_record_resumes_at_any_move(game, form, tmp_path):
    env = started(game, seed=4, **SHORT[game])
    seen, record = play_out(env), env.record()
    write_records(tmp_path / "game.jsonl", [record])
    given = {"record": record, "dict": record.to_dict(), "json": record.to_json(), "path": tmp_path / "game.jsonl"}
    for move in (0, 9, len(record.moves) - 1):
        env.reset(options={"record": given[form], "move": move})
        assert play_out(env) == seen[move:]
        assert env.record() == record
    env.reset(options={"record": given[form]})
    assert all(env.terminations.values())
    assert len(play_out(env)) == 2


def test_a_resumed_game_pays_only_for_what_is_still_to_come():
    env = started("chickenfoot", reward="points", rounds=3)
    seen, record = play_out(env), env.record()
    move = 5 + next(count for count, move in enumerate(record.moves) if move.outcome)
    env.reset(options={"record": record, "move": move})
    assert any(env.view("player_0")["scores"])
    assert play_out(env) == seen[move:]


def test_a_seed_gives_a_resumed_game_new_luck():
    env = started("dice")
    play_out(env, 30)
    record, view, endings = env.record(), env.view("player_0"), []
    for seed in (1, 2):
        env.reset(seed=seed, options={"record": record})
        assert env.view("player_0") == view
        endings.append(play_out(env, 30))
    assert endings[0] != endings[1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seed": -1}, "seed must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"options": {"game": -1}}, "game number"),
        ({"options": {"record": 3}}, "not a game record"),
        ({"options": {"record": "no-such-file.jsonl"}}, "Cannot read"),
        ({"options": {"record": {"format": "chicken-record", "version": 1, "game": "dice"}, "move": 1}}, "0 to 0"),
        (
            {"options": {"record": {"format": "chicken-record", "version": 1, "game": "dice", "rules": {"bonus": 0}}}},
            "bonus=0.*but this environment plays",
        ),
    ],
)
def test_a_bad_reset_keeps_the_game_in_play(keywords, message):
    env = started("dice")
    play_out(env, 5)
    with pytest.raises(BadInput, match=message):
        env.reset(**keywords)
    assert play_out(env, 20) == play_out(started("dice"), 25)[5:]


def test_an_illegal_move_names_the_move_the_position_and_the_legal_ones():
    env = started("dice")
    with pytest.raises(ValueError, match=r"'bank'.*scores 0 / 0, start of the turn.*Legal: roll \(0\)") as caught:
        env.step(env.parse_action("bank"))
    assert caught.type is IllegalMove


@pytest.mark.parametrize("on_illegal", ["raise", "substitute"])
@pytest.mark.parametrize("action", [-1, 176, 2**70, 0.0, True, None, "roll", [0, 0], np.zeros(2, int), np.float32(0)])
def test_what_is_no_action_is_always_refused(action, on_illegal):
    env = started("dice", on_illegal=on_illegal)
    with pytest.raises(IllegalMove, match="0 to 175"):
        env.step(action)
    assert env.record().moves == ()


@pytest.mark.parametrize("action", [np.int8(0), np.uint64(0), np.array(0)])
def test_any_kind_of_whole_number_is_an_action(action):
    env = started("dice")
    env.step(action)
    assert env.record().moves[0].name == "roll"


def test_a_substitute_is_legal_flagged_and_warned_of_once():
    env, flags = started("chickenfoot", on_illegal="substitute", rounds=1), []
    with pytest.warns(UserWarning, match="action_mask") as caught:
        while not env.terminations[agent := env.agent_selection]:
            flags.append(not env.observe(agent)["action_mask"][0])
            env.step(0)
            assert env.infos[agent]["illegal_move"] is flags[-1]
    assert len(caught) == 1
    assert set(flags) == {False, True}
    assert [move.name != "draw" for move in env.record().moves] == flags


def test_agents_that_never_bank_are_truncated_with_no_reward():
    env, ends = started("dice", max_turns=6), []
    for _ in env.agent_iter(10_000):
        shown, reward, terminated, truncated, _ = env.last()
        ends += [(reward, terminated, truncated)] * (terminated or truncated)
        env.step(None if terminated or truncated else shown["action_mask"].argmax())
    assert ends == [(0, False, True)] * 2
    assert env.view("player_0")["winners"] == []


def test_stepping_outside_a_game_asks_for_a_reset():
    env = chicken_envs.env("chickenfoot", rounds=1)
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    play_out(env)
    with pytest.raises(ResetNeeded):
        env.step(None)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"reward": "point"}, "Did you mean 'points'"),
        ({"on_illegal": "ignore"}, "raise, substitute"),
        ({"render_mode": "rgb"}, "ansi, rgb_array, human"),
        ({"seed": 3}, "not a rule, but a keyword of reset"),
        ({"thread": 2}, "Unknown option 'thread'. Allowed: players"),
        ({"rewards": "win"}, "Unknown option 'rewards'. Did you mean 'reward'"),
    ],
)
def test_a_bad_keyword_says_what_is_allowed(keywords, message):
    with pytest.raises(BadInput, match=message):
        chicken_envs.env("dice", **keywords)


def test_an_unknown_agent_is_named():
    with pytest.raises(BadInput, match="Unknown agent 'player_2'"):
        started("dice").view("player_2")


def test_the_environments_import_neither_the_agents_nor_any_extra():
    script = "import sys, chicken_envs; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "chicken_envs" in loaded
    assert not {"chicken_agents", "torch", "matplotlib", "pygame", "fastapi"} & set(loaded)
