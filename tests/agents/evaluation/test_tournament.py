import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest

import paths
from chicken_agents.core.checkpoints import checkpoint_name
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.evaluation.tournaments import ratings, standings, tournament
from chicken_agents.evaluation.tournaments.journal import Journal, open_journal
from chicken_agents.evaluation.tournaments.tournament import play_tournament
from chicken_envs import BadInput, load_agent, read_records
from judged import SMALL, SMALL_RULES, as_json, evaluate, refusal
from odd_agents import save_weights
from remembering import assert_played_from_memory

TESTS = paths.TESTS
LADDER = ["novice", "heuristic", "random"]


@pytest.fixture(autouse=True)
def few_refits(monkeypatch):
    monkeypatch.setattr(standings, "ratings", partial(ratings.ratings, draws=40))


def test_the_ladder_comes_out_in_order_and_each_pair_can_be_repeated():
    found = play_tournament(SMALL, LADDER, 400, anchor="random")
    assert found.ranking == [1, 0, 2] and found.agents[2].rating == 0 and found.games == 1200
    assert found.agents[0].interval[1] < found.agents[1].interval[0]
    data = found.to_dict()
    assert data["cross_table"][1][0] == pytest.approx(1 - data["cross_table"][0][1]) and data["cross_table"][1][0] > 0.6
    pair = data["pairs"][0]
    assert as_json(*shlex.split(pair["command"])[1:], "--luck-free", "no")["agents"] == pair["agents"]


def test_order_and_newcomers_change_no_game(tmp_path):
    two = play_tournament(SMALL, LADDER[:2], 100, folder=tmp_path)
    three = play_tournament(SMALL, LADDER[::-1], 100, folder=tmp_path)
    assert three.resumed == 100
    assert two.against(0, 1) == three.against(2, 1) == play_tournament(SMALL, LADDER[::-1], 100).against(2, 1)


def test_a_killed_tournament_resumes_and_counts_no_game_twice(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSE", str(fuse := tmp_path / "fuse"))
    agents, folder = ["heuristic", "novice", "odd_agents:mortal"], tmp_path / "out"
    words = "tournament", "dice", *agents, *SMALL_RULES, "--games", "40", "--workers", "1", "--out", folder
    whole = play_tournament(SMALL, agents, 40).to_dict()
    fuse.touch()
    killed = subprocess.run(
        [sys.executable, TESTS.parent / "evaluate.py", *words], env=os.environ | {"PYTHONPATH": str(TESTS)}
    )
    assert killed.returncode and not fuse.exists()
    resumed = evaluate(*words, "--json")
    assert json.loads(resumed.out) == whole and "40 games were saved" in resumed.errors
    lines = (folder / "journal.jsonl").read_text().splitlines(keepends=True)
    (folder / "journal.jsonl").write_text("".join([*lines[:-1], *lines[1:4], lines[-1][:50]]))
    with pytest.warns(UserWarning, match="odd_agents:mortal were saved"):
        again = play_tournament(SMALL, agents, 40, folder=folder)
    assert again.to_dict() == whole and again.resumed == 120 - 8


def test_an_agent_that_has_changed_plays_again(tmp_path):
    def saved(agent):
        return play_tournament(SMALL, [agent, "novice"], 10, folder=tmp_path / "out").resumed

    file, in_memory = tmp_path / "policy.safetensors", load_agent("heuristic", SMALL)
    assert [saved(save_weights(SMALL, file, seed)) for seed in (0, 0, 1)] == [0, 10, 0]
    assert [saved(in_memory), saved(in_memory)] == [0, 0]


def test_saved_games_of_a_factory_that_may_have_been_retrained_are_marked(tmp_path):
    words = "tournament", "dice", "odd_agents:own_luck", "novice", *SMALL_RULES, "--games", 8, "--workers", 1
    first, second, fresh = (evaluate(*words, "--out", tmp_path / "one", *more) for more in ([], [], ["--fresh"]))
    assert all("changed" not in done.out + done.errors for done in (first, fresh))
    (row,) = [line for line in second.out.splitlines() if "changed" in line]
    assert "odd_agents:own_luck" in row and "add --fresh" in second.errors
    for _ in range(2):
        evaluate(*words, "--out", tmp_path)
    assert all((tmp_path / name).read_text().count("if it has changed") == 1 for name in ("ratings.csv", "report.html"))


def test_after_ctrl_c_the_printed_command_resumes_a_fresh_tournament(tmp_path, monkeypatch):
    words = "tournament", "dice", *LADDER, *SMALL_RULES, "--games", 20, "--out", tmp_path / "a b", "--json", "--fresh"
    whole, add = json.loads(evaluate(*words).out), Journal.add

    def add_and_stop(*arguments):
        add(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_and_stop)
        stopped = evaluate(*words)
    resumed = evaluate(*shlex.split(stopped.errors.partition("To resume: ")[2].splitlines()[0])[1:])
    assert stopped.status == 130 and "20 games were saved" in resumed.errors and json.loads(resumed.out) == whole


def test_ctrl_c_before_fresh_has_emptied_the_journal_offers_no_resuming(tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tournament, "enter", stop)
    assert evaluate("tournament", "dice", *LADDER, "--out", tmp_path, "--fresh").errors == "Stopped.\n"


def test_the_function_writes_what_the_command_does(tmp_path):
    found = play_tournament(SMALL, LADDER, 10, out=tmp_path / "function")
    done = evaluate("tournament", "dice", *LADDER, *SMALL_RULES, "--games", 10, "--out", tmp_path / "command")
    assert done.out.startswith(str(found))
    for name in ("results.json", "ratings.csv", "pairs.csv", "journal.jsonl"):
        assert (tmp_path / "function" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()
    assert (tmp_path / "function" / "report.html").exists()


def test_an_agent_with_memory_plays_as_in_a_plain_loop_on_any_number_of_workers(tmp_path):
    agents = ["remembering:Remembering", "novice"]
    alone, shared = (play_tournament(SMALL, agents, 24, workers=workers) for workers in (1, 2))
    assert alone.to_dict() == shared.to_dict() and not alone.faults
    pair = alone.match(0, 1)
    names = [agent.name for agent in pair.agents]
    match = play_match(SMALL, names, 24, pair.seed, luck=False, record=tmp_path / "games.jsonl")
    assert match.tally.to_dict() == pair.tally.to_dict()
    for record in read_records(tmp_path / "games.jsonl"):
        assert_played_from_memory(record, [record.players.index(agents[0])])


def test_saved_work_and_other_files_are_never_replaced_unasked(tmp_path):
    play_tournament(SMALL, LADDER, 10, folder=tmp_path / "out")
    with pytest.raises(BadInput, match=r"other settings \(seed\)"):
        play_tournament(SMALL, LADDER, 10, seed=1, folder=tmp_path / "out")
    assert play_tournament(SMALL, LADDER, 10, folder=tmp_path / "out").resumed == 30
    assert play_tournament(SMALL, LADDER, 10, folder=tmp_path / "out", fresh=True).resumed == 0
    with open_journal(tmp_path / "out", {}), pytest.raises(BadInput, match="Another tournament"):
        play_tournament(SMALL, LADDER, 10, folder=tmp_path / "out")
    for name in ("report.html", "journal.jsonl"):
        (tmp_path / name).write_text("mine")
        assert "another --out" in refusal("tournament", "dice", *LADDER, "--out", tmp_path, "--fresh")
        assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n")])
def test_a_version_1_journal_opens(tmp_path, encoding, newline):
    text = (TESTS / "samples" / "journal-v1.jsonl").read_text()
    (tmp_path / "journal.jsonl").write_bytes(text.replace("\n", newline).encode(encoding))
    with open_journal(tmp_path, {"game": "dice", "seed": 0, "games": 10}) as journal:
        (tally,) = journal.saved.values()
    assert tally.to_dict() == play_tournament(SMALL, LADDER[:2], 10).match(0, 1).tally.to_dict()


def test_a_run_enters_every_checkpoint(tmp_path):
    files = [str(save_weights(SMALL, tmp_path / checkpoint_name(steps), steps)) for steps in (5, 40, 300)]
    for most, entered in ((None, files), (2, files[::2]), (1, files[2:])):
        found = play_tournament(SMALL, [tmp_path, "novice"], 4, checkpoints=most)
        assert [agent.name for agent in found.agents] == [*entered, "novice"]


def test_a_failing_agent_is_reported_and_the_rest_goes_on(tmp_path):
    agents = "novice", "odd_agents:always_steals", "random"
    done = evaluate("tournament", "dice", *agents, *SMALL_RULES, "--games", 20, "--workers", 1, "--out", tmp_path)
    assert done.status == 0 and "is illegal" in done.out and "Position: " in done.out and "line 1 of faults" in done.out
    found = json.loads((tmp_path / "results.json").read_text())
    assert [agent["rating"] is None for agent in found["agents"]] == [False, True, False] and found["games"] == 20
    records = [record.to_dict() for record in read_records(tmp_path / "faults.jsonl")]
    assert len(records) == 2 and records == [fault["record"] for fault in found["faults"]]


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_the_reports_need_nothing_else_and_keep_names_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=1+$x^$<script>é.safetensors"
    shutil.move(save_weights(SMALL, tmp_path / "policy.safetensors"), name)
    found = as_json("tournament", "dice", name, "heuristic", *SMALL_RULES, "--games", 20)
    (folder,) = Path("tournaments").iterdir()
    assert json.loads((folder / "results.json").read_text()) == found
    tags = Tags(text := (folder / "report.html").read_text(encoding="utf-8")).found
    links = [value for _, attributes in tags for key, value in attributes.items() if key in ("src", "href")]
    assert len(links) == 2 and all(link.startswith("data:image/svg") for link in links)
    assert "script" not in dict(tags) and "&lt;script&gt;é" in text and found["agents"][0]["sha256"] in text
    for sheet in ("ratings.csv", "pairs.csv"):
        rows = list(csv.DictReader((folder / sheet).read_text(encoding="utf-8-sig").splitlines()))
        assert [row["agent"] for row in rows] == ["heuristic", f"'{name}"]
        assert all(row["rules"] and row["seed"] and row["versions"] and row["command"] for row in rows)
    assert float(rows[0]["win_rate"]) == found["cross_table"][1][0]
