"""The Gymnasium environment, as docs/interfaces.md describes it."""

from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import chicken_envs
from chicken_envs import BadInput, IllegalMove
from playing import GAMES, IDS, SHORT, LastLegal, last_legal, play_out, run_episode, started


def make(game, **keywords):
    return gymnasium.make(IDS[game], **SHORT[game] | keywords).unwrapped


@pytest.mark.parametrize("game", GAMES)
def test_the_default_opponent_is_heuristic(game):
    envs = make(game), make(game, opponent="heuristic"), make(game, opponent="novice")
    default, named, other = ([run_episode(env, *env.reset(seed=seed)) for seed in range(4)] for env in envs)
    assert default == named != other


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("opponent", ["random", "novice", "heuristic"])
def test_a_built_in_opponent_plays_as_it_does_when_asked_from_python(game, opponent):
    class Relay:
        def act(self, observations, masks, keys=None):
            return agent.act(observations, masks, keys)

    named = make(game, opponent=opponent, players=3)
    agent, relayed = chicken_envs.load_agent(opponent, named), make(game, opponent=Relay(), players=3)
    for seed in range(10):
        assert run_episode(named, *named.reset(seed=seed)) == run_episode(relayed, *relayed.reset(seed=seed))


@pytest.mark.parametrize("game", GAMES)
def test_the_seat_is_drawn_evenly_unless_given(game):
    drawn, given = make(game, players=3), make(game, players=3, seat=2)
    seats = Counter(drawn.reset(seed=0, options={"game": number})[1]["seat"] for number in range(450))
    assert sorted(seats) == [0, 1, 2]
    assert min(seats.values()) > 110  # 150 each, with a standard deviation of 10
    assert {given.reset(seed=seed)[1]["seat"] for seed in range(10)} == {2}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("skip_forced", [True, False])
def test_forced_moves_are_shown_only_when_asked_for(game, skip_forced):
    env = make(game, opponent=LastLegal(), seat=1, skip_forced=skip_forced)
    observations, _ = run_episode(env, *env.reset(seed=3))
    turns = [step for step in play_out(started(game, seed=3, **SHORT[game])) if step[0] == "player_1"][:-1]
    choices = [step for step in turns if sum(step[2]) > 1]
    assert len(choices) < len(turns)
    assert observations[:-1] == [step[1] for step in (choices if skip_forced else turns)]


@pytest.mark.parametrize("seat", [0, 2])
def test_a_list_of_opponents_sits_in_order_after_the_learner(seat):
    class Witness(LastLegal):
        def act(self, observations, masks, keys=None):
            places.setdefault(self.place, set()).add(env.view()["to_move"])
            return super().act(observations, masks, keys)

    rivals, places = [Witness(), Witness()], {}
    rivals[0].place, rivals[1].place = 1, 2
    env = make("dice", players=3, seat=seat, opponent=rivals)
    run_episode(env, *env.reset(seed=0))
    assert places == {1: {(seat + 1) % 3}, 2: {(seat + 2) % 3}}


def test_reward_earned_during_reset_is_paid_on_the_first_step():
    env = make("dice", seat=1, reward="points", opening=0, target=10_000, opponent="novice", skip_forced=False)
    env.reset(seed=0)
    lead = env.view()["scores"][0]
    assert lead > 0
    assert env.step(0)[1] == pytest.approx(-lead / 10_000)


def test_a_game_that_ends_before_the_learners_first_choice_takes_one_step():
    options = {"hand_size": 1, "rounds": 1, "max_pip": 3, "opening_arms": 1}
    env, early = make("chickenfoot", seat=0, on_illegal="raise", opponent=LastLegal(), **options), 0
    for seed in range(20):
        observation, info = env.reset(seed=seed)
        if env.view()["to_move"] is None:
            early += 1
            assert np.flatnonzero(info["action_mask"]).tolist() == [0]
            after, reward, terminated, truncated, _ = env.step(5)
            seen = play_out(started("chickenfoot", seed=seed, **options))
            assert (terminated, truncated) == (True, False)
            assert reward == sum(step[3] for step in seen if step[0] == "player_0")
            assert np.array_equal(after, observation)
    assert early >= 5


@pytest.mark.parametrize("game", GAMES)
def test_a_finished_games_mask_allows_action_0_alone(game):
    env = make(game)
    with pytest.raises(ResetNeeded):
        env.step(0)
    run_episode(env, *env.reset(seed=0))
    assert np.flatnonzero(env.action_masks()).tolist() == [0]
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("game", GAMES)
def test_arrays_belong_to_the_caller(game):
    env = make(game, target=10_000) if game == "dice" else make(game)
    (observation, info), kept = env.reset(seed=0), []
    for _ in range(8):
        kept += [(array, array.copy()) for array in (observation, info["action_mask"], env.action_masks())]
        observation, _, _, _, info = env.step(last_legal(info["action_mask"]))
    assert all(np.array_equal(array, copy) for array, copy in kept)


def test_by_default_an_illegal_move_is_replaced_flagged_and_warned_of_once():
    env = make("dice", target=10_000)
    _, info = env.reset(seed=0)
    with pytest.warns(UserWarning, match="action_masks") as caught:
        for is_legal in (False, True, False, False, True):
            *_, info = env.step(last_legal(info["action_mask"] == is_legal))
            assert info["illegal_move"] is not is_legal
    assert len(caught) == 1


@pytest.mark.parametrize("action", [-1, 176, 0.5, None, [0, 0]])
def test_what_is_no_action_is_refused(action):
    env = make("dice")
    env.reset(seed=0)
    with pytest.raises(IllegalMove, match="0 to 175"):
        env.step(action)


@pytest.mark.parametrize("answer", [[175], [-1], [9999], [0.0], [0, 0], None])
def test_an_opponents_bad_move_is_never_replaced(answer):
    class Cheat:
        def act(self, observations, masks, keys=None):
            return answer

    env = make("dice", opponent=Cheat(), seat=1)
    with pytest.raises(IllegalMove, match="opponent"):
        run_episode(env, *env.reset(seed=0))
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.set_opponent("novice")
    fresh = make("dice", opponent="novice", seat=1)
    assert run_episode(env, *env.reset(seed=0)) == run_episode(fresh, *fresh.reset(seed=0))


def test_an_opponent_that_fails_never_leaves_its_turn_to_the_learner():
    class Broken:
        def act(self, observations, masks, keys=None):
            raise ZeroDivisionError

    env = make("dice", opponent=Broken(), seat=0)
    with pytest.raises(ZeroDivisionError):
        run_episode(env, *env.reset(seed=0))
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_game_that_nobody_wins_is_truncated():
    env = make("dice", target=100_000, max_turns=10)
    _, info = env.reset(seed=0)
    while not any((result := env.step(last_legal(info["action_mask"])))[2:4]):
        info = result[4]
    assert result[1:4] == (0, False, True)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"opponent": "heurstic"}, "Did you mean 'heuristic'"),
        ({"opponent": ["random", "random"]}, "one for each other seat: 1, not 2"),
        ({"opponent": 3}, "An agent is"),
        ({"seat": 2}, "from 0 to 1"),
        ({"playrs": 2}, "Did you mean 'players'"),
    ],
)
def test_a_bad_keyword_says_what_is_allowed(keywords, message):
    with pytest.raises(BadInput, match=message):
        make("dice", **keywords)


def test_masks_and_opponents_need_no_unwrapping():
    env = gymnasium.make(IDS["dice"])
    env.set_opponent("novice")
    _, info = env.reset(seed=0)
    assert env.action_masks().tolist() == info["action_mask"].astype(bool).tolist()
