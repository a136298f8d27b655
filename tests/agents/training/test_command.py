"""train.py: the folder that it makes, its settings, and what it refuses."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import paths
from chicken_agents.core.checkpoints import checkpoint_name, checkpoints_of
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games.dice.solution import solution
from chicken_agents.training import evaluation
from chicken_agents.training.folder import locked
from chicken_agents.training.log import Checkpoint, Log, Score
from chicken_agents.training.run import Run
from chicken_agents.training.settings import OPTIONS, Settings, settings_for
from trained import ALGOS, RULES, SPECS, contents, finish, game_words, refusal, tiny, train

pytestmark = pytest.mark.usefixtures("no_curves")

SETTINGS_FILE = """\
# a tiny run
algo = "ppo"
Steps = 64
games = 4
rollout = 8
hidden = [16, 32]
learning-rate = 0.002
checkpoints = 1
test_games = 2
"""


def metrics(folder):
    return list(csv.DictReader((folder / "metrics.csv").read_text().splitlines()))


def test_a_run_describes_itself(finished):
    about = json.loads((finished / "run.json").read_text())
    assert (about["game"], about["seed"], about["settings"]["algo"]) == ("dice", 5, "ppo")
    assert about["rules"].items() >= RULES["dice"].items()
    assert about["settings"].keys() >= {"trace", "discount", "explore"}
    assert len(about["settings"]) == len(vars(Settings())) - 1
    assert "--rule target=1000" in about["command"]
    assert about["versions"].keys() >= {"chicken-envs", "torch", "sb3-contrib"}
    assert [path.name for path in checkpoints_of(finished)] == [f"step-{n:012}.safetensors" for n in (0, 128, 256)]
    assert Image.open(finished / "curve.png").format == "PNG"


def test_tensorboard_shows_what_the_csv_does(finished):
    events, rows = EventAccumulator(str(finished / "tensorboard")).Reload(), metrics(finished)
    for tag, column in (("win_rate/novice", "novice_win_rate"), ("train/loss", "loss")):
        shown = {event.step: event.value for event in events.Scalars(tag)}
        assert shown == pytest.approx({int(row["steps"]): float(row[column]) for row in rows if row[column]}, abs=1e-4)
        assert len(shown) >= 2


def test_the_final_figures_are_those_of_a_match(tmp_path):
    done = train(*tiny(tmp_path, test_games=200))
    results = json.loads((tmp_path / "results.json").read_text())
    match = play_match(SPECS["dice"], [tmp_path, "novice"], 200, evaluation.FINAL_SEED, luck=False).agents[0]
    assert results["against"]["novice"].items() >= {"win_rate": match.win_rate, "low": match.interval[0]}.items()
    assert f"{match.win_rate:.1%}" in done.out
    files = contents(tmp_path)
    assert files["best.safetensors"] == files[checkpoint_name(results["best_steps"])]


def test_progress_shows_the_time_left_and_perfect_play_once_it_is_solved(tmp_path, monkeypatch):
    monkeypatch.setenv("CHICKEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("chicken_agents.core.progress.LINE_EVERY", -1)
    words = [*tiny(tmp_path / "before"), "--rule", "target=600"]
    assert "optimal" not in train(*words).errors
    solution(Run.open(tmp_path / "before").spec)
    last_line = train(*words, "--out", tmp_path / "after").errors.splitlines()[-1]
    assert all(word in last_line for word in ("100%", "left", "random", "novice", "heuristic", "optimal"))
    assert "optimal_win_rate" in metrics(tmp_path / "after")[0]


def test_the_best_weights_are_the_latest_that_none_clearly_beats():
    def best(*rates):
        scores = [
            {"random": Score(1, 1, 1, 9), "heuristic": Score(rate, rate - 0.02, rate + 0.02, 9)} for rate in rates
        ]
        log = Log(checkpoints=[Checkpoint(steps, 0, 0, each) for steps, each in enumerate(scores)])
        return log.best(Settings()).steps

    assert best(0.9, 0.3, 0.52, 0.5) == 3
    assert best(0.1, 0.3, 0.52, 0.5, 0.4) == 3


def test_runs_without_out_get_folders_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = tiny("")
    del words[words.index("--out") : words.index("--out") + 2]
    assert [Path(finish(*words)["folder"]) for _ in range(2)] == [Path("runs", f"dice-value-{n}") for n in (1, 2)]


def test_nothing_is_overwritten(tmp_path, finished):
    before = contents(finished)
    assert "--resume" in refusal(*tiny(finished))
    assert contents(finished) == before
    (tmp_path / "thesis.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        assert "not an empty folder" in refusal(*tiny(out))
    assert contents(tmp_path) == {"thesis.txt": b"mine"}


def test_two_trainers_never_share_a_folder(tmp_path, finished):
    with locked(copy := shutil.copytree(finished, tmp_path / "run")):
        (copy / ".state.safetensors.0123abcd.tmp").write_text("the first trainer's draft")
        before = contents(copy)
        assert "Another process is training" in refusal("--resume", copy)
    assert contents(copy) == before


@pytest.mark.parametrize(("algo", "explore"), [("value", "epsilon"), ("ppo", "ent_coef")])
def test_old_and_new_names_are_the_same_settings(algo, explore):
    old = settings_for("dice", algo=algo, trace=0.1, explore=0.2, discount=0.3, games=8, rollout=4)
    assert old == settings_for("dice", algo=algo, gae_lambda=0.1, gamma=0.3, num_envs=8, n_steps=4, **{explore: 0.2})
    assert (old.lambda_, getattr(old, explore), old.gamma) == (0.1, 0.2, 0.3)
    assert old.stored().items() >= {"trace": 0.1, "explore": 0.2, "discount": 0.3}.items()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_come_from_flags_then_the_file_then_the_defaults(tmp_path, encoding):
    (file := tmp_path / "mine.toml").write_text(SETTINGS_FILE, encoding=encoding, newline="\r\n")
    finish(*game_words("dice"), "--settings", file, "--games", 2, "--threads", 1, "--out", tmp_path / "run")
    settings = Run.open(tmp_path / "run").settings
    assert (settings.games, settings.hidden, settings.learning_rate, settings.steps) == (2, (16, 32), 0.002, 64)
    assert settings.shaping == settings_for("dice", algo="ppo").shaping > 0


def test_a_length_in_flags_replaces_the_files(tmp_path):
    (file := tmp_path / "mine.toml").write_text("minutes = 600")
    finish(*tiny(tmp_path / "run"), "--settings", file)
    assert Run.open(tmp_path / "run").settings.minutes is None


@pytest.mark.parametrize("game", SPECS)
def test_the_default_is_ten_minutes_of_self_play(game):
    settings = settings_for(game)
    assert (settings.minutes, settings.steps, settings.opponent in ("self", "league")) == (10, None, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lerning_rate = 0.1", "learning_rate"),
        ("games = true", "games must be"),
        ("minutes = nan", "minutes must be"),
        ("minutes = 1\nsteps = 5", "not both"),
        ("algo = ppo", "not valid TOML"),
    ],
)
def test_a_wrong_settings_file_is_named(tmp_path, text, words):
    (file := tmp_path / "mine.toml").write_text(text)
    message = refusal("dice", "--settings", file, "--out", tmp_path / "run")
    assert words in message
    assert "mine.toml" in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("", "Name a game"),
        ("dise", "dice"),
        ("dice --algo dqn", "ppo"),
        ("dice --minutes -1", "minutes must be"),
        ("dice --minutes 0,5", "decimal point"),
        ("dice --lr 1", "--learning-rate"),
        ("dice --trace 0.5 --gae-lambda 2", "must be a number from 0 to 1"),
        ("dice --best-by opponent", "needs one agent"),
        ("chickenfoot --rule players=5 --rule max_pip=9 --start-from learned", "players=5"),
        ("dice --steps 1.5", "steps must be"),
        ("dice --minutes 1 --steps 5", "not both"),
        ("dice --hidden 20", "multiples of 16"),
        ("dice --opponent heurstic", "heuristic"),
        ("chickenfoot --opponent optimal", "Perfect play is known only"),
        ("dice --opponent odd_agents:broken", "no model"),
        ("dice --rule players=9", "players"),
        ("dice --device cuda:99", "no device"),
        ("dice --minuts 1", "--minutes"),
        ("dice --workers 2", "--seeds"),
        ("dice --settings missing.toml", "missing.toml"),
        ("--resume missing", "not a run's folder"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, monkeypatch, given, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal(*given.split())
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("given", ["--steps 9", "--rule target=2000", "--algo value", "chickenfoot"])
def test_a_resumed_run_keeps_its_settings(finished, given):
    assert "--resume" in refusal("--resume", finished, *given.split())


@pytest.mark.parametrize("algo", ALGOS)
@pytest.mark.parametrize(("opponent", "words"), [("always_steals", "steal"), ("fears_offers", "an offer")])
def test_an_opponents_fault_is_named(tmp_path, algo, opponent, words):
    done = train(*tiny(tmp_path, algo=algo, opponent=f"odd_agents:{opponent}"))
    assert (done.status, words in done.errors) == (2, True)


def test_the_docs_describe_every_setting_and_file(finished):
    page = "".join((paths.ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("training.md", "learners.md"))
    names = [
        *(name.strip("_") for name in OPTIONS),
        *(path.name + "/" * path.is_dir() for path in finished.glob("[!.]*")),
    ]
    assert [name for name in names if f"`{name}`" not in page] == []
