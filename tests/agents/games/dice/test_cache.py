import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from filelock import FileLock

import paths
from chicken_agents.core import table_cache
from chicken_agents.core.table_cache import HEADER
from chicken_agents.games.dice import solution as cache
from chicken_agents.games.dice.solution import is_solved, solution, table_path
from chicken_agents.games.dice.solver import solve
from chicken_envs import game_spec
from judged import refusal

TINY = game_spec("dice", target=500, opening=100, dice=2, final_round=False)
SAMPLE = paths.SAMPLES / "dice.v1.table"


@pytest.fixture(autouse=True)
def solves(monkeypatch, tmp_path):
    """An empty cache. Lists the games that are solved into it."""
    solved = []
    monkeypatch.setenv("CHICKEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "solve", lambda spec, **settings: solved.append(spec) or solve(spec, **settings))
    return solved


def test_a_table_is_kept_by_its_rules(solves):
    other = game_spec("dice", **TINY.rules | {"bonus": 0})
    assert not is_solved(TINY)
    chances = [solution(spec).first_player_wins for spec in (TINY, other, game_spec("dice", **TINY.rules, max_turns=9))]
    assert solves == [TINY, other]
    assert chances[0] == chances[2] != chances[1]
    assert is_solved(TINY)
    assert not solution(TINY).table.values.flags.owndata


def test_another_process_maps_the_same_file():
    script = (
        "import chicken_envs, chicken_agents.games.dice.solution as cache; cache.solve = None;"
        f"print(cache.solution(chicken_envs.game_spec('dice', **{TINY.rules})).first_player_wins)"
    )
    chance = solution(TINY).first_player_wins
    assert float(subprocess.check_output([sys.executable, "-c", script])) == chance


def test_those_who_wait_for_the_lock_solve_once_between_them(solves, monkeypatch, capsys):
    monkeypatch.setattr(table_cache, "PATIENCE", 0)
    table_path(TINY).parent.mkdir()
    with ThreadPoolExecutor(3) as pool:
        with FileLock(table_path(TINY).with_suffix(".lock")):
            waiting, said = [pool.submit(solution, TINY, True) for _ in range(3)], ""
            while said.count("Waiting for another process") < 3:
                with pytest.raises(TimeoutError):
                    waiting[0].result(0.05)
                said += capsys.readouterr().err
            assert not solves
        assert len({each.result().first_player_wins for each in waiting}) == 1
    assert solves == [TINY]


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[:-8],
    "too long": lambda data: data + bytes(4),
    "header": lambda data: data.replace(b'"bonus": 500', b'"bonus": 550'),
    "caps": lambda data: data[:HEADER] + b"\xff" + data[HEADER + 1 :],
    "one bit": lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_table_is_solved_again(damage, solves):
    path = table_path(TINY)
    path.parent.mkdir()
    path.write_bytes(damage(SAMPLE.read_bytes()))
    with pytest.warns(UserWarning, match="damaged"):
        assert solution(TINY).table.values == pytest.approx(solve(TINY).table.values)
    assert solution(TINY).path == path
    assert solves == [TINY]


def test_the_first_format_still_opens(solves):
    table_path(TINY).parent.mkdir()
    shutil.copy(SAMPLE, table_path(TINY))
    assert np.abs(solution(TINY).table.values - solve(TINY).table.values).max() < 1e-6
    assert not solves


def test_an_interrupted_write_leaves_no_table_and_no_lock(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        solution(TINY)
    assert {file.suffix for file in table_path(TINY).parent.iterdir()} <= {".lock"}
    with FileLock(table_path(TINY).with_suffix(".lock"), timeout=0):
        assert not is_solved(TINY)


def test_the_draft_of_a_killed_solver_is_cleared_away():
    draft = table_path(TINY).with_name(f".{table_path(TINY).name}.0123abcd.tmp")
    draft.parent.mkdir()
    draft.write_bytes(b"half a table")
    solution(TINY)
    assert not draft.exists()


def test_without_a_cache_folder_the_table_stays_in_memory(solves):
    table_path(TINY).parent.write_text("a file in the folder's place")
    with pytest.warns(UserWarning, match="CHICKEN_CACHE"):
        first = solution(TINY)
    assert solution(TINY) is first
    assert solves == [TINY]


def test_a_game_past_the_memory_limit_is_refused_with_its_size(solves):
    assert "about 4.1 GiB" in refusal("solve", "dice", "--rule", "target=30000")
    assert "the limit is 2 GiB" in refusal("match", "dice", "optimal", "novice", "--rule", "target=100000")
    assert not solves
    assert not table_path(TINY).parent.exists()
