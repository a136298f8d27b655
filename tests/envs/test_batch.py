"""The batch, as docs/interfaces.md describes it."""

import multiprocessing

import numpy as np
import pytest

import chicken_envs
from chicken_envs import BadInput, IllegalMove, Table
from playing import GAMES, SHORT, last_legal


def buffers(games):
    return [array.tobytes() for array in (games.observations, games.masks, games.to_move, games.keys)]


def played(game, size, count, **keywords):
    """The actions and rewards of games 0 to `count` of one seed, as `random` plays them in a batch."""
    games = chicken_envs.batch(game, size, seed=5, **SHORT[game], **keywords)
    agent, actions, results = chicken_envs.load_agent("random", games, seed=size), {}, {}
    while not results.keys() >= set(range(count)):
        numbers, chosen = games.numbers, agent.act(games.observations, games.masks, games.keys)
        rewards, terminated, _ = games.step(chosen)
        for row, number in enumerate(numbers.tolist()):
            actions.setdefault(number, []).append(int(chosen[row]))
            if terminated[row]:
                results[number] = actions[number], rewards[row].tolist()
    return [results[number] for number in range(count)]


@pytest.fixture
def sharing_any_batch(monkeypatch):
    monkeypatch.setattr("chicken_envs.envs.batch.QUICK_ROWS", 1)


@pytest.mark.parametrize("game", GAMES)
def test_width_and_threads_change_no_game(game, sharing_any_batch):
    assert played(game, 1, 12) == played(game, 5, 12) == played(game, 12, 12, threads=5)


@pytest.mark.parametrize("game", GAMES)
def test_threads_change_nothing_in_a_wide_batch(game):
    one, many = (chicken_envs.batch(game, 5001, seed=0, threads=threads, **SHORT[game]) for threads in (1, 3))
    for _ in range(70):
        actions = last_legal(one.masks)
        assert all(map(np.array_equal, one.step(actions), many.step(actions)))
    assert buffers(one) == buffers(many)
    assert one.numbers.max() >= 5001


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_child_can_use_threads_after_its_parent_has(sharing_any_batch):
    expected = played("dice", 4, 4, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(played, ("dice", 4, 4), {"threads": 2}).get(timeout=120) == expected


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("reward", ["win", "points"])
def test_each_row_is_the_aec_environments_game_and_restarts_within_the_step(game, reward):
    options = {"players": 3, "reward": reward, **SHORT[game]}
    games, env = chicken_envs.batch(game, 3, seed=2, **options), chicken_envs.env(game, **options)
    agent = chicken_envs.load_agent("random", games)
    for number in (1, 4, 7):
        env.reset(seed=2, options={"game": number})
        while not env.terminations["player_0"]:
            shown = env.observe(env.agent_selection)
            assert env.agent_selection == f"player_{games.to_move[1]}"
            assert np.array_equal(games.observations[1], shown["observation"])
            assert np.array_equal(games.masks[1], shown["action_mask"])
            actions = agent.act(games.observations, games.masks, games.keys)
            rewards, terminated, truncated = games.step(actions)
            env.step(actions[1])
            assert rewards[1] == pytest.approx(list(env.rewards.values()), abs=1e-6)
            assert (terminated[1], truncated[1]) == (env.terminations["player_0"], False)


@pytest.mark.parametrize("game", GAMES)
def test_minus_one_leaves_a_game_alone(game):
    games = chicken_envs.batch(game, 2, seed=0, reward="points", **SHORT[game])
    before = games.observations[0].copy(), games.masks[0].copy(), games.keys[0]
    while games.numbers[1] == 1:
        rewards, terminated, truncated = games.step([-1, last_legal(games.masks[1])])
        assert not (rewards[0].any() or terminated[0] or truncated[0])
    assert all(map(np.array_equal, before, (games.observations[0], games.masks[0], games.keys[0])))
    assert not any(result.any() for result in games.step([-1, -1]))


@pytest.mark.parametrize("game", GAMES)
def test_without_autoreset_finished_games_stay_readable_until_restarted(game):
    games = chicken_envs.batch(game, 4, seed=1, autoreset=False, **SHORT[game])
    agent, ends = chicken_envs.load_agent("novice", games), np.zeros(4, int)
    while not games.over.all():
        ends += games.step(agent.act(games.observations, games.masks))[1]
    assert ends.tolist() == [1] * 4
    assert not games.masks.any()
    assert games.to_move.tolist() == [-1] * 4
    for row in range(4):
        table = Table(games.game_spec, 1, row)
        while not table.over:
            table.play(table.ask(agent))
        assert games.scores[row].tolist() == table.result["scores"]
        assert np.flatnonzero(games.winners[row]).tolist() == table.result["winners"]
        assert games.view(row, 1) == table.view(1)
        assert all(np.array_equal(games.observe(seat)[row], table.observe(seat)[0]) for seat in range(2))
    games.restart(np.array([True, False, True, False]), numbers=[40, 40])
    games.restart([3])
    assert games.over.tolist() == [False, True, False, False]
    assert games.numbers.tolist() == [40, 1, 40, 7]
    observation, mask, key = Table(games.game_spec, 1, 40).observe()
    assert all(map(np.array_equal, (observation, mask, key), (games.observations[2], games.masks[2], games.keys[2])))


def test_truncated_games_pay_nothing_and_restart():
    games, cut = chicken_envs.batch("dice", 8, seed=0, max_turns=4), 0
    for _ in range(100):
        rewards, terminated, truncated = games.step(games.masks.argmax(axis=1))
        assert not rewards.any()
        assert not terminated.any()
        cut += truncated.sum()
    assert cut == (games.numbers // 8).sum() > 8


@pytest.mark.parametrize("threads", [1, 3])
def test_one_illegal_move_changes_no_game(threads):
    games, untouched = (chicken_envs.batch("dice", 3000, seed=0, threads=threads) for _ in range(2))
    actions = np.zeros(3000, int)
    actions[2990] = 1
    with pytest.raises(IllegalMove, match=r"Row 2990: 'bank'.*Legal: roll"):
        games.step(actions)
    for _ in range(5):
        assert buffers(games) == buffers(untouched)
        for each in (games, untouched):
            each.step(last_legal(each.masks))


@pytest.mark.parametrize("on_illegal", ["raise", "substitute"])
@pytest.mark.parametrize(
    "actions",
    [
        *(0, None, "000", [0, 0], [[0], [0], [0]], [0, [0], 0], [0, None, 0], np.zeros(3), np.zeros(3, bool)),
        *([0, 0, 176], [0, 0, -2], [0, 0, 2**40], [0, 0, 2**70], np.array([0, 0, 2**64 - 1], np.uint64)),
    ],
)
def test_actions_of_the_wrong_shape_type_or_range_change_no_game(actions, on_illegal):
    games = chicken_envs.batch("dice", 3, seed=0, on_illegal=on_illegal)
    before = buffers(games)
    with pytest.raises(IllegalMove):
        games.step(actions)
    assert buffers(games) == before


@pytest.mark.parametrize(
    "actions",
    [[0, 0, 0], np.zeros(3, np.uint8), np.zeros(3, ">i8"), np.zeros(6, int)[::2], np.broadcast_to(0, 3)],
    ids=["list", "bytes", "big-endian", "strided", "read-only"],
)
def test_whole_numbers_in_any_layout_are_actions(actions):
    games, plain = (chicken_envs.batch("dice", 3, seed=0) for _ in range(2))
    games.step(actions)
    plain.step(np.zeros(3, np.int64))
    assert buffers(games) == buffers(plain)


def test_substitutes_are_flagged_and_the_callers_actions_kept():
    games, actions = chicken_envs.batch("dice", 3, seed=0, on_illegal="substitute"), np.array([0, 1, -1])
    with pytest.warns(UserWarning, match="masks"):
        games.step(actions)
    assert (games.illegal_moves.tolist(), actions.tolist()) == ([False, True, False], [0, 1, -1])
    assert [bool(games.view(row, 0)["history"]) for row in range(3)] == [True, True, False]


def test_writing_over_the_masks_does_not_make_a_move_legal():
    games = chicken_envs.batch("dice", 2, seed=0)
    if games.masks.flags.writeable:
        games.masks[:] = True
    with pytest.raises(IllegalMove):
        games.step([0, 175])


@pytest.mark.parametrize("game", GAMES)
def test_keys_differ_by_game_and_by_move(game):
    games, keys = chicken_envs.batch(game, 50, seed=0), set()
    for _ in range(20):
        keys.update(games.keys.tolist())
        games.step(last_legal(games.masks))
    assert len(keys) == 1000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: chicken_envs.batch("dice", 0), "size"),
        (lambda _: chicken_envs.batch("dice", 10**12), "size"),
        (lambda _: chicken_envs.batch("dice", 3, threads=0), "threads"),
        (lambda _: chicken_envs.batch("dice", 3, render_mode="ansi"), "render_mode"),
        (lambda games: games.restart([3]), "where"),
        (lambda games: games.restart([True, False]), "shape"),
        (lambda games: games.restart([0], numbers=[-1]), "numbers"),
        (lambda games: games.restart([0], numbers=[1, 2]), "numbers"),
        (lambda games: games.observe(2), "seats"),
        (lambda games: games.view(3, 0), "row"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(BadInput, match=message):
        call(chicken_envs.batch("dice", 3))
