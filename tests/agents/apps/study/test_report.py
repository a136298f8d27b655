import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import paths
from chicken_agents import report_games
from chicken_agents.apps.cli.evaluate import main
from chicken_agents.apps.store import FILE_NAME
from chicken_agents.apps.study.report import chart, formatting, summary
from chicken_agents.apps.study.report.figures import across_people, gap_between, of_one_person
from chicken_agents.apps.study.report.sittings import Sitting
from chicken_envs import Table, game_spec, load_agent, read_records, write_records
from serving import SHORT_DICE, new_game, serving

SAMPLE = paths.TESTS / "samples/games.v1.sqlite3"
BLANK = Sitting("", "file", None, None, "dice", "", None, None, None, "novice", 0, "finished", 1.0, 0, 0.0, 0, 0)


def games_of(person, results, **more):
    opponent = more.get("opponent", "")
    return [
        replace(BLANK, person=person, game_id=f"{person} {opponent} {number}", result=float(result), **more)
        for number, result in enumerate(results)
    ]


def test_each_person_counts_once_however_many_games_they_played():
    results = across_people("novice", games_of("Ann", [1] * 98) + games_of("Ben", [0, 0]))
    assert (results.games, results.win_rate.value, results.win_rate.units) == (100, 0.5, 2)
    assert results.win_rate.interval[1] - results.win_rate.interval[0] > 0.9


def test_intervals_hold_when_people_differ_where_intervals_over_games_would_not():
    generator, covered = np.random.default_rng(0), []
    for _ in range(200):
        strengths = generator.beta(1.2, 1.8, 10)  # their mean is 0.4
        games = [game for n, p in enumerate(strengths) for game in games_of(f"P{n}", generator.random(20) < p)]
        intervals = (results.win_rate.interval for results in (across_people("", games), of_one_person(games)))
        covered.append([low <= 0.4 <= high for low, high in intervals])
    over_people, over_games = np.mean(covered, axis=0)
    assert over_people >= 0.93
    assert over_games < 0.75


def test_people_who_share_a_table_are_one_unit():
    shared = [
        replace(BLANK, person=person, game_id=game) for game, pair in enumerate(["AB", "CD", "BC"]) for person in pair
    ]
    assert across_people("people", shared + games_of("E", [1])).win_rate.units == 2


def test_abandoned_and_hinted_games_are_shown_with_their_effect():
    games = [
        *games_of("Ann", [1, 0]),
        replace(BLANK, person="Ann", hints=2),
        replace(BLANK, person="Ann", status="abandoned", result=None),
    ]
    ann = of_one_person(games)
    assert (ann.games, ann.finished, ann.abandoned, ann.hinted) == (4, 3, 1, 1)
    assert [rate.value for rate in (ann.win_rate, ann.abandoned_as_losses, ann.without_hints)] == [2 / 3, 0.5, 0.5]


def test_loss_per_move_weighs_a_persons_choices_alike_and_then_people_alike():
    ann = [replace(BLANK, person="Ann", game_id=n, loss=loss, choices=n) for loss, n in [(0.1, 10), (0.9, 30)]]
    ben = games_of("Ben", [1], loss=0.005, choices=1)
    assert of_one_person(ann).loss_per_move.value == pytest.approx(0.025)
    assert across_people("", ann + ben).loss_per_move.value == pytest.approx(0.015)


def test_a_gap_compares_only_people_who_met_both():
    games = games_of("Cy", [0], opponent="weak")
    for person, weak, strong in [("Ann", [1, 1], [1, 0]), ("Ben", [1, 0], [0, 0])]:
        games += games_of(person, weak, opponent="weak") + games_of(person, strong, opponent="strong")
    gap = gap_between(games, "weak", "strong").win_rate
    assert (gap.value, gap.units) == (0.5, 2)
    assert gap.interval[0] < 0  # two people who agree prove nothing


def terminal_game(name, seed, plays_like="novice", moves=10_000, hints=0):
    spec = game_spec("dice", **SHORT_DICE)
    table, agents = Table(spec, seed), [load_agent(agent, spec) for agent in (plays_like, "optimal")]
    while not table.over and len(table.actions) < moves:
        table.play(table.ask(agents[table.to_move]))
    return table.record([f"human:{name}", "optimal"], source="terminal", id=f"{name} {seed}", hints=[hints, 0])


def report(capsys, *words):
    assert main(["report", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_perfect_play_loses_nothing_and_its_adjusted_result_has_no_luck_in_it(tmp_path, capsys):
    games = [
        terminal_game(name, seed, like) for name, like in [("Ace", "optimal"), ("Bo", "random")] for seed in range(6)
    ]
    write_records(tmp_path / "games.jsonl", games)
    found = report(capsys, tmp_path)
    ace, bo = found["settings"][0]["people"]
    assert ace["loss_per_move"]["value"] == pytest.approx(0, abs=1e-6)
    assert np.ptp([row["adjusted"] for row in found["sittings"][:6]]) < 1e-5
    assert bo["loss_per_move"]["value"] > 0.01
    assert bo["adjusted"]["value"] < ace["adjusted"]["value"]


def test_browser_and_terminal_games_count_together_and_once(tmp_path, capsys):
    saves = [terminal_game("ann", 0, moves=2), terminal_game("ann", 0, hints=1), terminal_game("ann", 1, moves=2)]
    write_records(tmp_path / "games.jsonl", [*saves, replace(saves[1], players=("novice", "optimal"), notes={})])
    with serving(tmp_path) as server:  # a report can be made while the server runs
        new_game(server)[0].play()
        found = report(capsys, tmp_path, "--records", tmp_path / "export.jsonl")
    (ann,) = found["settings"][0]["people"]
    assert (ann["games"], ann["abandoned"], ann["hinted"], found["without_people"]) == (3, 1, 1, 1)
    assert [opponent["name"] for opponent in found["settings"][0]["opponents"]] == ["novice", "optimal"]
    assert len(list(read_records(tmp_path / "export.jsonl"))) == 3
    assert report(capsys, tmp_path)["settings"] == found["settings"]


def test_names_stay_text_in_the_page_and_the_sheet(tmp_path, capsys):
    write_records(tmp_path / "games.jsonl", [terminal_game(name, 0) for name in ("=1+1", "<b>Zoë</b>")])
    assert main(["report", str(tmp_path), "--no-coach", "--csv", str(tmp_path / "sheet.csv")]) == 0
    assert "By opponent" in capsys.readouterr().out
    with open(tmp_path / "sheet.csv", encoding="utf-8-sig", newline="") as sheet:
        assert [row["person"] for row in csv.DictReader(sheet)] == ["'=1+1", "<b>Zoë</b>"]
    assert "&lt;b&gt;Zoë" in (tmp_path / "report.html").read_text("utf-8")


def test_the_sample_database_keeps_its_study_apart(tmp_path, capsys):
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    study, free = report(capsys, tmp_path, "--no-coach")["settings"]
    assert (study["study"], study["joined"], study["completed"], free["study"]) == ("Trial", 2, 1, None)
    assert [person["name"] for person in study["people"]] == ["1. Script A", "2. Script B"]
    assert [free["people"][0][count] for count in ("finished", "abandoned")] == [1, 1]


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["missing"], "There is no folder"),
        (["empty"], "no game with a person"),
        (["broken"], "games database"),
        ([".", "--csv", "games.jsonl"], "left as it is"),
        ([".", "--csv", "report.html"], "different files"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(tmp_path, monkeypatch, capsys, words, error):
    monkeypatch.chdir(tmp_path)
    write_records("games.jsonl", games := [terminal_game("Ann", 0)])
    for folder in ("empty", "broken"):
        Path(folder).mkdir()
    Path("broken", FILE_NAME).write_bytes(SAMPLE.read_bytes()[:5000])
    assert main(["report", *words]) == 2
    assert error in capsys.readouterr().err
    assert list(read_records("games.jsonl")) == games


def test_a_read_only_folder_is_reported_on_and_left_as_it_was(tmp_path, monkeypatch, capsys):
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    monkeypatch.setattr("os.access", lambda path, mode, **_: path != tmp_path)  # permissions do not stop root
    assert main(["report", str(tmp_path), "--no-coach"]) == 0
    printed = capsys.readouterr()
    assert "By opponent" in printed.out and "--html" in printed.err
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(FILE_NAME, SAMPLE.read_bytes())]


@pytest.mark.parametrize("flag", ["--records", "--csv", "--html"])
@pytest.mark.parametrize("name", ["old.jsonl", FILE_NAME])
def test_no_output_replaces_other_games(tmp_path, capsys, flag, name):
    write_records(tmp_path / "class/games.jsonl", [terminal_game("Ann", 0)])
    write_records(tmp_path / "old.jsonl", [terminal_game("Ben", 1)])
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    before = (tmp_path / name).read_bytes()
    assert main(["report", str(tmp_path / "class"), flag, str(tmp_path / name)]) == 2
    assert "left as it is" in capsys.readouterr().err
    assert (tmp_path / name).read_bytes() == before


def test_games_can_be_exported_into_their_own_folder_again_and_again(tmp_path, recwarn):
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    write_records(tmp_path / "games.jsonl", [terminal_game("Ann", 0)])
    first, second = (report_games(tmp_path, records=tmp_path / "all.jsonl", coach=False) for _ in range(2))
    assert first == second and first.games == 5
    assert not recwarn


def report_on(folder, games, **more):
    write_records(folder / "games.jsonl", games)
    return report_games(folder, **more)


def test_different_games_with_one_id_all_count(tmp_path):
    games = [replace(terminal_game(f"P{seed}", seed), notes={"id": "same"}) for seed in range(10)]
    (against,) = report_on(tmp_path, games, coach=False).settings[0].opponents
    assert (against.games, against.win_rate.units) == (10, 10)


def test_people_who_gave_no_name_are_not_one_person(tmp_path):
    found = report_on(tmp_path, [terminal_game("Player 1", seed) for seed in range(3)], coach=False)
    assert (len(found.settings[0].people), found.settings[0].opponents[0].win_rate.units) == (3, 3)
    assert "3 seats had no name" in str(found)


def test_the_number_of_people_beside_a_rate_is_those_it_is_made_from(tmp_path):
    games = [terminal_game(name, 0, moves=10_000 if name in "ABC" else 2) for name in "ABCDE"]
    assert re.search(r"optimal +3 of 5 ", str(report_on(tmp_path, games, coach=False)))


@pytest.mark.parametrize("results", [[-0.2, -0.1, 0.05, 0.19], [-0.3], [1.2, 1.1], [1.4], [0.0, 0.0], [0.3, 0.5]])
def test_figures_without_luck_lie_in_their_intervals_and_every_dot_is_drawn(results):
    sittings = [
        replace(BLANK, person=f"P{n}", game_id=str(n), adjusted=value, loss=value, choices=1, judge="exact")
        for n, value in enumerate(results)
    ]
    setting = summary._setting("dice", sittings, None)
    for figure in (setting.opponents[0].adjusted, setting.opponents[0].loss_per_move):
        low, high = figure.interval or (figure.value, figure.value)
        assert low <= figure.value <= high
    drawn = chart.chart(setting)
    assert drawn.count("<circle") == 2 * len(results)
    assert all(0 <= float(place) <= 100 for place in re.findall(r' (?:cx|x1|x2)="(.*?)%"', drawn))
    assert formatting.passes_bounds(setting) == (min(results) < 0 or max(results) > 1)
