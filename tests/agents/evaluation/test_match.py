from collections import Counter
from itertools import product

import numpy as np
import pytest

from chicken_agents.evaluation.matches import chunks
from chicken_agents.evaluation.matches.match import AgentFault, play_match
from chicken_envs import BadInput, Record, Table, game_spec, load_agent, read_records
from judged import SMALL, played

SEATINGS = [
    (SMALL, ["heuristic", "random"]),
    (game_spec("dice", players=3, target=1500, opening=0, exact=True), ["random", "novice", "heuristic"]),
    (game_spec("chickenfoot", players=3, rounds=2), ["novice", "heuristic", "random"]),
    (game_spec("chickenfoot", players=8, max_pip=9, hand_size=4, rounds=1), ["heuristic", *["novice"] * 7]),
]


def with_records(folder, spec, agents, games, **settings):
    result = play_match(spec, agents, games, 5, luck=False, record=folder / "games.jsonl", **settings)
    return result, list(read_records(folder / "games.jsonl"))


@pytest.mark.parametrize(("spec", "agents"), SEATINGS)
def test_it_plays_each_game_number_in_every_rotation_as_a_table_would(spec, agents, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "WIDTH", 4)  # so that slots are reused
    result, records = with_records(tmp_path, spec, agents, 4 * spec.players - 1)
    expected = [
        played(spec, *agents[turn:], *agents[:turn], seed=5, number=number)
        for number, turn in product(range(4), range(spec.players))
    ]
    assert result.games == len(expected) and records == expected
    assert (tmp_path / "games.jsonl").read_text().splitlines() == [record.to_json() for record in expected]


@pytest.mark.parametrize(("spec", "agents"), SEATINGS[:3])
def test_its_figures_are_those_of_its_games(spec, agents, tmp_path):
    result, records = with_records(tmp_path, spec, agents, 90)
    sign = 1 if spec.game == "dice" else -1
    for agent in result.agents:
        seats = np.array([record.players.index(agent.name) for record in records])
        ends = [(record.result["winners"], record.result["scores"]) for record in records]
        shares = np.array([(seat in winners) / len(winners) for seat, (winners, _) in zip(seats, ends, strict=True)])
        leads = [scores[seat] - np.delete(scores, seat).mean() for seat, (_, scores) in zip(seats, ends, strict=True)]
        assert agent.win_rate == pytest.approx(shares.mean())
        assert agent.interval[0] < agent.win_rate < agent.interval[1]
        assert agent.margin == pytest.approx(sign * np.mean(leads))
        assert agent.margin_interval[0] < agent.margin < agent.margin_interval[1]
        by_seat = [shares[seats == seat].mean() for seat in range(spec.players)]
        assert [rate.win_rate for rate in agent.by_seat] == pytest.approx(by_seat)
    assert result.shared == sum(len(record.result["winners"]) > 1 for record in records)
    assert sum(seat.win_rate for seat in result.seats) == pytest.approx(1)


def events_of(record):
    """Every public event of a game, with the view just after it."""
    seen = -1
    for table in Table.replay(record):
        view = table.view(0)
        yield from ((event, view) for event in view["history"] if event["number"] > seen)
        seen = max([seen, *(event["number"] for event in view["history"])])


def test_dice_habits_match_the_games_histories(tmp_path):
    result, records = with_records(tmp_path, SMALL, ["heuristic", "random"], 30)
    counts = Counter()
    for record in records:
        stealing = False
        for event, view in events_of(record):
            name, kind = record.players[event["seat"]], event["event"]
            counts[name, kind] += 1
            if kind == "bank":
                counts[name, "points"] += event["points"]
                counts[name, "won"] += stealing
                rival = 1 - event["seat"]
                counts[record.players[rival], "offer"] += bool(view["offer"]) and view["scores"][rival] >= 500
            stealing = kind == "steal" or (stealing and kind not in ("bank", "bust"))
    kinds = {"busts": "bust", "banks": "bank", "points_banked": "points", "offers": "offer", "bonuses": "bonus"}
    for agent in result.agents:
        for key, kind in (kinds | {"steals_tried": "steal", "steals_won": "won"}).items():
            assert agent.habits[key] == counts[agent.name, kind] > 0, key
        assert agent.habits["mean_bank"] == counts[agent.name, "points"] / counts[agent.name, "bank"]


def test_chickenfoot_habits_match_the_games_histories(tmp_path):
    result, records = with_records(tmp_path, game_spec("chickenfoot", rounds=2), ["heuristic", "random"], 20)
    counts = Counter()
    for record in records:
        opened = False
        for event, _ in events_of(record):
            name, kind = record.players[event["seat"]], event["event"]
            if kind == "play":
                counts[name, "chickie"] += opened and event["move"][-1] == event["move"][-3]
            counts[name, kind] += opened
            opened = kind != "deal" and (opened or kind == "play")
    blocked = counts["heuristic", "blocked"] + counts["random", "blocked"]
    for agent in result.agents:
        for key, kind in {"draws": "draw", "passes": "pass", "chickies": "chickie", "rounds_out": "out"}.items():
            assert agent.habits[key] == counts[agent.name, kind], key
        assert agent.habits["blocked_rate"] == blocked / 40 > 0


def test_identical_agents_split_every_group():
    for agent in play_match(SMALL, ["random", "random"], 200, luck=False).agents:
        assert agent.interval[0] < agent.win_rate == 0.5 < agent.interval[1]
        assert (agent.margin, agent.margin_interval) == (0, None)


def test_agents_that_never_bank_are_truncated_and_nobody_wins():
    result = play_match(game_spec("dice", max_turns=20), ["odd_agents:never_banks"] * 2, 6, luck=False)
    assert result.truncated == 6 and [agent.win_rate for agent in result.agents] == [0, 0]


def test_the_seed_alone_picks_the_games(monkeypatch):
    first, other = (play_match(SMALL, ["random", "novice"], 300, seed, luck=False).agents for seed in (1, 2))
    monkeypatch.setitem(chunks.GAMES_IN_A_CHUNK, chunks.QUICK, (14, 14))
    as_objects = [load_agent(name, SMALL, seed=9) for name in ("random", "novice")]
    assert play_match(SMALL, as_objects, 300, 1, luck=False).agents == first != other


def test_luck_free_rates_agree_with_counted_wins_and_are_far_tighter():
    counted = play_match(SMALL, ["novice", "heuristic"], 200_000, 1, luck=False).agents[0]
    novice, heuristic = play_match(SMALL, ["novice", "heuristic"], 20_000, 2, luck=True).agents
    assert abs(novice.adjusted.win_rate - counted.win_rate) < 0.005
    assert novice.adjusted.win_rate + heuristic.adjusted.win_rate == pytest.approx(1)
    assert np.ptp(novice.adjusted.interval) < np.ptp(novice.interval) / 1.5
    assert play_match(SMALL, ["optimal", "optimal"], 50).agents[0].adjusted.win_rate == 0.5


def test_luck_is_taken_out_once_the_table_exists(tmp_path, monkeypatch):
    monkeypatch.setenv("CHICKEN_CACHE", str(tmp_path))
    spec, agents = game_spec("dice", target=500), ["novice", "random"]
    shown = [bool(play_match(spec, agents, 10, luck=luck).agents[0].adjusted) for luck in (None, True, None, False)]
    assert shown == [False, True, True, False]


def test_luck_stays_in_where_games_are_truncated():
    spec = game_spec("dice", target=2000, opening=500, max_turns=4)
    assert play_match(spec, ["novice", "novice"], 50, luck=True).agents[0].adjusted is None


def fault_of(name):
    with pytest.raises(AgentFault) as caught:
        play_match(SMALL, ["heuristic", f"odd_agents:{name}"], 40, luck=False)
    fault = caught.value.fault
    record = Record.from_json(fault.record)
    table = Table.from_record(record)
    assert record.players[table.to_move] == fault.agent == f"odd_agents:{name}"
    assert SMALL.position(table.view(table.to_move)) == fault.position and fault.position in str(fault)
    return fault, record, table


def test_an_illegal_move_is_reported_with_a_record_that_leads_to_it():
    fault, record, table = fault_of("always_steals")
    assert "'steal' (action 2) is illegal" in record.notes["fault"] and "Legal: " in str(fault)
    assert SMALL.parse_action("steal") not in table.legal_actions()


def test_an_error_is_traced_to_the_position_that_raises_it():
    fault, record, table = fault_of("fears_offers")
    assert (
        "KeyError: 'an offer' (odd_agents.py, line" in fault.problem and "raise KeyError" in record.notes["traceback"]
    )
    assert SMALL.parse_action("steal") in table.legal_actions()


@pytest.mark.parametrize(("name", "words"), [("gives_floats", "whole numbers"), ("exits", "SystemExit")])
def test_other_ways_to_fail(name, words):
    assert words in fault_of(name)[0].problem


@pytest.mark.parametrize(
    ("game", "agents", "settings", "words"),
    [
        ("dice", "ab", {}, "list of 2 agents"),
        (game_spec("dice"), ["novice"] * 3, {}, "list of 2 agents"),
        ("dice", ["novice", 7], {}, "An agent is"),
        ("dice", ["novice", "odd_agents:broken"], {}, "RuntimeError: no model"),
        ("dice", ["novice"] * 2, {"games": 0}, "games"),
        ("dice", ["novice"] * 2, {"workers": 0}, "workers"),
        ("chickenfoot", ["novice"] * 2, {"luck": True}, "(?i)dice"),
    ],
)
def test_bad_input_is_refused(game, agents, settings, words):
    with pytest.raises(BadInput, match=words):
        play_match(game, agents, **settings)
