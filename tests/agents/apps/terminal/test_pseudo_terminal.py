"""evaluate.py play, through a real pseudo-terminal."""

import os
import re
import signal
import sys

import pytest

import paths
from chicken_envs import Table
from chicken_envs.saves import saved_games
from judged import SMALL_RULES

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")

EVALUATE = paths.ROOT / "evaluate.py"
WIPE = "\x1b[2J\x1b[3J"


@pytest.fixture
def play(tmp_path):
    children = []

    def spawn(*words):
        settings = {name: value for name, value in os.environ.items() if "COLOR" not in name and name != "COLUMNS"}
        arguments = [str(EVALUATE), "play", *words, "--pace", "0", "--record", "games.jsonl"]
        child = pexpect.spawn(
            sys.executable, arguments, 600, cwd=tmp_path, env=settings | {"TERM": "xterm"}, encoding="utf-8"
        )
        child.delaybeforesend = None
        children.append(child)
        return child

    yield spawn
    for child in children:
        child.close(force=True)


def answer(child, line):
    """Types a line, and returns what is shown up to the next prompt, without its colours."""
    child.sendline(line)
    child.expect([r"\n\S*\w> ", "press Enter. ", pexpect.EOF])
    return re.sub(r"\x1b\[[0-9;]*m", "", child.before)


def status_of(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_a_game_of_dice_is_interrupted_resumed_and_played_out(play, tmp_path):
    child = play("dice", *SMALL_RULES, "--seed", "3", "--name", "Ann")
    child.expect("Ann> ")
    assert "\x1b[36m" in child.before
    assert "Ann rolls 1 1 3 3 5 -" in answer(child, "")
    assert "'kep 1' is not a move" in answer(child, "kep 1")
    assert "Three alike" in answer(child, "HELP")
    assert "Values are exact" in answer(child, "hint")
    assert "Ann keeps 1 1 5 for 250" in answer(child, "Keep 5,1,1")
    child.sendintr()
    assert status_of(child) == 130
    assert "play --resume games.jsonl" in child.before

    child = play("--resume")
    child.expect("Ann> ")
    assert "250 points" in child.before
    while "Game over" not in (shown := answer(child, "1")):
        assert "Traceback" not in shown
    assert status_of(child) == 0
    (game,) = saved_games(tmp_path / "games.jsonl")
    assert (game.players, game.notes["hints"], game.moves[1].name) == (("human:Ann", "heuristic"), [1, 0], "keep 1 1 5")
    assert game.result["winners"]


def test_two_people_play_chickenfoot_without_seeing_each_others_tiles(play, tmp_path):
    child = play("chickenfoot", "--seats", "human:Ann", "human:Ben", "novice", "--rule", "rounds=2", "--seed", "1")
    child.expect("press Enter. ")
    shown = ""
    while "Game over" not in shown:
        shown += answer(child, "1") + (child.after if isinstance(child.after, str) else "")
    assert status_of(child) == 0
    *screens, _ = shown.split(WIPE)
    holders = [set(re.findall(r"(Ann|Ben|novice): +\[", screen)) for screen in screens]
    assert {frozenset(names) for names in holders} == {frozenset(["Ann"]), frozenset(["Ben"])}
    for screen, (name,) in zip(screens[1:], holders[1:], strict=True):
        assert screen.index(f"Pass the keyboard to {name}") < screen.index(f"{name}: ")
    assert saved_games(tmp_path / "games.jsonl")[0].result["winners"]


@pytest.mark.parametrize("leave", ["end of input", "closed window"])
def test_leaving_saves_the_game(play, tmp_path, leave):
    child = play("dice", "--seed", "3")
    child.expect("Player> ")
    answer(child, "roll")
    child.sendeof() if leave == "end of input" else child.kill(signal.SIGHUP)
    assert status_of(child) == (0 if leave == "end of input" else 130)
    assert Table.from_record(*saved_games(tmp_path / "games.jsonl")).view(0)["throw"] == [1, 1, 3, 3, 5]
