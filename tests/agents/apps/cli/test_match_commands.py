import importlib.util
import json
import shlex
import subprocess
import sys

import pytest

from chicken_envs import read_records
from judged import SMALL, SMALL_RULES, as_json, evaluate, refusal
from odd_agents import save_weights

EXTRAS = ("choix", "fastapi", "matplotlib", "ray", "scipy", "stable_baselines3", "torch")


def test_json_lists_the_agents_in_the_order_given():
    found = as_json("match", "chickenfoot", "random", "heuristic", "novice", "--games", "2e2")
    assert found["games"] == 201 and [agent["name"] for agent in found["agents"]] == ["random", "heuristic", "novice"]
    random, heuristic, novice = found["agents"]
    assert random["win_rate"] < novice["win_rate"] < heuristic["interval"][0] < heuristic["win_rate"]


def test_a_result_carries_the_command_that_repeats_it(tmp_path):
    (rules := tmp_path / "house rules.toml").write_text("target = 1500\nsteal = false\n")
    found = as_json("match", "Dice", "novice", "--seed", 7, "random", "--rules", rules, "--games", 50)
    assert found["rules"]["steal"] is False and found["seed"] == 7 and "numba" in found["versions"]
    assert as_json(*shlex.split(found["command"])[1:]) == found


def test_the_table_shows_both_win_rates_and_truncated_games():
    match = "match", "dice", "novice", "heuristic", *SMALL_RULES, "--games", 20
    assert "luck-free win rate" in evaluate(*match, "--luck-free", "yes").out
    assert "20 games were truncated" in evaluate(*match, "--rule", "max_turns=1").out


def test_what_an_agent_prints_stays_out_of_the_json():
    done = evaluate("match", "dice", "odd_agents:talks", "novice", "--games", 2, "--workers", 1, "--json")
    assert json.loads(done.out)["games"] == 2 and "hello" in done.errors


def test_a_fault_ends_the_match_and_its_game_is_kept(tmp_path):
    file = tmp_path / "games.jsonl"
    assert str(file) in refusal("match", "dice", "odd_agents:always_steals", "novice", "--workers", 1, "--record", file)
    assert "illegal" in list(read_records(file))[-1].notes["fault"]


def test_record_leaves_another_kind_of_file_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine\n")
    assert "left as it is" in refusal("match", "dice", "novice", "novice", "--record", file)
    assert file.read_text() == "mine\n"


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("mach dice novice novice", "Did you mean 'match'"),
        ("match dise novice novice", "Did you mean 'dice'"),
        ("match dice novise novice", "Did you mean 'novice'"),
        ("match dice novice", "2 to 8"),
        ("match dice novice novice --players 3", "--rule players=VALUE"),
        ("match dice novice novice --gmes 5", "Did you mean '--games'"),
        ("match dice novice novice --games -5", "whole number"),
        ("match dice novice novice --games 1e12", "1,000,000,000"),
        ("match dice novice novice --rule players=3", "one a seat"),
        ("match dice novice novice --rule targt=500", "Did you mean 'target'"),
        ("match dice novice missing/weights.safetensors", "no run folder"),
        ("match dice novice novice --ray nonsense", "HOST:PORT"),
        ("match dice novice novice novice --luck-free yes", "two"),
        ("tournament dice novice", "2 to 200"),
        ("tournament dice novice random --rule players=3", "play a match"),
        ("tournament dice novice random --anchor novise", "Did you mean 'novice'"),
    ],
)
def test_a_mistake_gets_a_line_that_names_the_cure(words, cure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cure in refusal(*words.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "extra"), [("tournament dice novice random", "reports"), ("match dice novice random --ray local", "ray")]
)
def test_a_missing_extra_gives_the_line_that_installs_it(words, extra, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: None if name in EXTRAS else find(name, *rest))
    assert f'[{extra}]"' in refusal(*words.split())


def test_match_needs_no_extra(tmp_path):
    weights = save_weights(SMALL, tmp_path / "policy.safetensors")
    script = f"import sys; sys.modules.update(dict.fromkeys({EXTRAS}))\n"
    script += "from chicken_agents.apps.cli.evaluate import main; sys.exit(main())"
    words = "match", "dice", weights, "novice", *SMALL_RULES, "--games", "20", "--luck-free", "yes"
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 0 and "20 games" in done.stdout, done.stderr
