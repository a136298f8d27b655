from dataclasses import replace

import numpy as np
import pytest

import chicken_envs
from chicken_agents import transitions
from chicken_envs import BadInput, Table, game_spec, write_records
from judged import SMALL, played

SPECS = [SMALL, game_spec("dice", target=1000, players=3), game_spec("chickenfoot", rounds=2, players=3)]


def games_of(spec, count=3):
    return [played(spec, *["novice"] * spec.players, number=number) for number in range(count)]


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_rows_are_what_the_environment_showed_and_paid(spec, tmp_path):
    records = games_of(spec)
    write_records(tmp_path / "games.jsonl", [replace(record, seed=None) for record in records])
    rows, env = transitions(tmp_path / "games.jsonl"), chicken_envs.env(spec)
    assert {len(column) for column in rows.values()} == {sum(len(record.moves) for record in records)}
    env.reset(seed=0)
    for number in range(len(records)):
        own = np.flatnonzero(rows["games"] == number)
        for row in own:
            shown = env.last()[0]
            assert env.agent_selection == env.possible_agents[rows["seats"][row]]
            assert (rows["observations"][row] == shown["observation"]).all()
            assert (rows["masks"][row] == shown["action_mask"]).all()
            assert rows["forced"][row] == (shown["action_mask"].sum() == 1)
            env.step(rows["actions"][row])
        paid = np.array([env.rewards[name] for name in env.possible_agents])
        assert paid.any() and rows["returns"][own] == pytest.approx(paid[rows["seats"][own]])
        env.reset()


def test_a_resumed_game_is_taken_once_and_an_unfinished_one_is_told_of(tmp_path):
    whole = replace(games_of(SMALL, 1)[0], notes={"id": "a"})
    part = replace(whole, moves=whole.moves[:5], result=None)
    write_records(tmp_path / "games.jsonl", [part, whole])
    assert len(transitions(tmp_path / "games.jsonl")["actions"]) == len(whole.moves)
    with pytest.warns(UserWarning, match="Unfinished games: 1 of 1"):
        assert transitions(part)["returns"].tolist() == [0] * 5


def test_what_makes_no_arrays_is_refused():
    good = games_of(SMALL, 1)[0]
    for records, cause in (
        ([], "no game"),
        (["games.jsonl"], "one record file"),
        ([good, *games_of(SPECS[1], 1)], "Game 2 is .* one set of rules"),
        ([good, replace(good, moves=good.moves[1:])], "Game 2: Move 1"),
        ([replace(good, result={"winners": [0, 1]})], "Game 1: The record's result"),
    ):
        with pytest.raises(BadInput, match=cause):
            transitions(records)


def outcome_of(replay):
    try:
        table = replay()
    except BadInput as error:
        return str(error)
    return table.games.tobytes(), table.histories.tobytes()


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_the_compiled_replay_agrees_with_the_one_by_single_moves(spec):
    (record,), random = games_of(spec, 1), np.random.default_rng(0)
    outcomes = []
    for _ in range(60):
        place, other = random.integers(len(record.moves), size=2)
        field = random.choice(["seat", "name", "outcome"])
        changed = record.moves[place]._replace(**{field: getattr(record.moves[other], field)})
        edited = replace(record, moves=(*record.moves[:place], changed, *record.moves[place + 1 :]))
        outcomes.append(outcome_of(lambda edited=edited: Table.from_record(edited)))
        assert outcomes[-1] == outcome_of(lambda edited=edited: list(Table.replay(edited))[-1])
    assert {type(outcome) for outcome in outcomes} == {str, tuple}
