"""Sharing rows among threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import chicken_envs
from chicken_envs import threads
from chicken_envs.threads import over_rows


def share(first, last, label=None):
    return first, last, label


def test_every_row_is_done_once_and_results_come_in_order():
    assert over_rows(share, 10, 3, "x") == [(0, 3, "x"), (3, 6, "x"), (6, 10, "x")]
    assert over_rows(share, 2, 5) == [(0, 1, None), (1, 2, None)]


def test_shares_run_at_the_same_time():
    meeting = threading.Barrier(3)
    assert sorted(over_rows(lambda first, last: meeting.wait(timeout=60), 3, 3)) == [0, 1, 2]


def test_the_caller_does_the_share_of_a_helper_that_never_comes(monkeypatch):
    monkeypatch.setattr(threads._Helper, "_serve", lambda helper: None)
    monkeypatch.setattr(threads, "_crew", lambda process: threads._Crew(cores=2))
    assert over_rows(lambda first, last: threading.current_thread(), 2, 2) == [threading.current_thread()] * 2


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_any_share_reaches_the_caller_and_spoils_no_later_call(failing):
    with pytest.raises(ZeroDivisionError):
        over_rows(lambda first, last: 1 / (first - failing), 2, 2)
    assert over_rows(share, 2, 2) == [(0, 1, None), (1, 2, None)]


def test_several_callers_each_get_their_own_results():
    with ThreadPoolExecutor(4) as callers:
        found = list(callers.map(lambda label: over_rows(share, 2, 2, label), range(300)))
    assert found == [[(0, 1, label), (1, 2, label)] for label in range(300)]


def test_an_agent_takes_its_threads_from_its_batch_unless_told():
    games = chicken_envs.batch("dice", 4, threads=3)
    assert chicken_envs.load_agent("random", games).threads == 3
    assert chicken_envs.load_agent("random", games, threads=1).threads == 1


@pytest.mark.parametrize(("size", "helpers"), [(1024, 0), (4095, 0), (4096, 1), (10_000, 2)])
def test_a_batch_and_its_scripted_agent_use_only_the_threads_that_would_pay(monkeypatch, size, helpers):
    crew = threads._Crew(cores=2)
    monkeypatch.setattr(threads, "_crew", lambda process: crew)
    games = chicken_envs.batch("dice", size, seed=0, threads=3)
    games.step(chicken_envs.load_agent("random", games).act(games.observations, games.masks, games.keys))
    assert len(crew.idle) == helpers


@pytest.mark.parametrize(("worked", "rests"), [(0.001, True), (0.005, False), (0, False), (0.0156, False)])
def test_a_threads_clock_that_ticks_seldom_is_not_taken_for_a_busy_machine(monkeypatch, worked, rests):
    """The caller's share takes 5 ms. On Windows its own clock then shows nothing, or a whole tick."""
    crew, wall, own = threads._Crew(cores=2), [1.0], [0.0]

    def work(first, last):
        if first == 0:
            wall[0], own[0] = wall[0] + 0.005, own[0] + worked

    monkeypatch.setattr(threads, "_crew", lambda process: crew)
    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: wall[0], thread_time=lambda: own[0]))
    over_rows(work, 2, 2)
    assert (crew.resting_until > 0) == rests


def test_a_slow_helper_gets_fewer_rows_and_every_row_is_still_done_once(monkeypatch):
    crew = threads._Crew(cores=2)
    monkeypatch.setattr(threads, "_crew", lambda process: crew)
    assert over_rows(share, 4000, 2)[0] == (0, 2000, None)
    for _ in range(20):
        crew.idle[0].learn_pace(seconds=0.02, callers_seconds=0.01)
    assert over_rows(share, 4000, 2) == [(0, 3000, None), (3000, 4000, None)]
    assert over_rows(share, 10, 2) == [(0, 5, None), (5, 10, None)]
