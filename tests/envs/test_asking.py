"""Agents with a context: how they are asked, and what they are shown."""

import copy
import gc
import pickle
import subprocess
import sys

import numpy as np
import pytest

import chicken_envs
from chicken_envs import BadInput, IllegalMove, Table, game_spec, load_agent
from remembering import Remembering, assert_played_from_memory

SPECS = [
    game_spec("dice", target=1000, opening=300),
    game_spec("dice", target=500, players=5, dice=6),
    game_spec("chickenfoot", rounds=2),
    game_spec("chickenfoot", rounds=2, players=8, max_pip=9, hand_size=4),
]
every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: f"{spec.game}-{spec.players}")


def played(spec, seed, number=0, agent=None, moves=10**6):
    table, agent = Table(spec, seed, number), agent or Remembering()
    while not table.over and table.moves_made < moves:
        table.play(table.ask(agent))
    return table


class Failing(Remembering):
    fails_at = 5

    def act(self, observations, masks, keys=None, context=None):
        actions = super().act(observations, masks, keys, context)
        self.fails_at -= 1
        if not self.fails_at:
            raise RuntimeError("out of memory")
        return actions


@every_spec
@pytest.mark.parametrize("skip_forced", [False, True])
@pytest.mark.parametrize("kind", [Remembering, Failing])
def test_a_batch_gives_the_moves_of_a_plain_loop_even_after_a_failure(spec, skip_forced, kind):
    games, agent, failures = chicken_envs.batch(spec, 3, seed=4, skip_forced=skip_forced), kind(), 0
    scores = {}
    while len(scores) < 6:
        numbers, twin = games.numbers, copy.deepcopy(games)
        try:
            actions = games.ask(agent)
        except RuntimeError:
            failures += 1
            continue
        assert games.ask(agent).tolist() == actions.tolist()
        twin.autoreset = False
        games.step(actions)
        for row in np.flatnonzero(twin.step(actions)[1]):
            scores[numbers[row]] = twin.scores[row].tolist()
    assert scores == {number: played(spec, 4, int(number)).result["scores"] for number in scores}
    assert failures == (kind is Failing)
    assert agent.forgotten
    del games, twin
    gc.collect()
    assert not agent.digests


@every_spec
def test_a_table_takes_an_agent_through_the_choices_that_it_missed(spec):
    whole = played(spec, 1)
    record, half = whole.record(), whole.moves_made // 2
    begun = played(spec, 1, moves=half)
    for table in (Table.from_record(record, half), begun.copy(), pickle.loads(pickle.dumps(begun)), begun):
        agent = Remembering()
        while not table.over:
            table.play(record.moves[table.moves_made].name if table.moves_made % 7 == 3 else table.ask(agent))
        assert (table.record().moves, agent.digests) == (record.moves, {})
    assert_played_from_memory(record, range(spec.players))


def test_a_copy_from_the_middle_of_a_replay_can_be_played_on_by_an_agent_with_memory():
    record = played(SPECS[2], 1).record()
    table, agent = [each.copy() for each in Table.replay(record)][len(record.moves) // 2], Remembering()
    while not table.over:
        table.play(table.ask(agent))
    assert [each.moves_made for each in table.positions()] == list(range(len(record.moves) // 2, table.moves_made))


def test_a_table_starts_an_agent_over_after_its_failure():
    table, agent = Table(SPECS[2], 1), Failing()
    with pytest.raises(RuntimeError):
        while True:
            table.play(table.ask(agent))
    assert len(agent.forgotten) == 1
    while not table.over:
        table.play(table.ask(agent))
    assert table.record().moves == played(SPECS[2], 1).record().moves


def test_restarted_games_are_forgotten_and_their_ids_are_not_used_again():
    games, agent = chicken_envs.batch("chickenfoot", 4, seed=0, skip_forced=True), Remembering()
    games.ask(agent)
    before = games.context.ids
    games.restart([1, 2])
    assert agent.forgotten == set(before[1:3].tolist())
    assert (games.context.ids == before).tolist() == [True, False, False, True]
    other = chicken_envs.batch("chickenfoot", 4, seed=0)
    assert not set(other.context.ids) & {*before, *games.context.ids}


def test_another_process_counts_on_from_the_ids_of_a_copy():
    games = chicken_envs.batch("dice", 50, seed=0)
    latest = games.context.ids.max()
    script = "import pickle, sys, chicken_envs; kept = pickle.load(sys.stdin.buffer);"
    script += "print(chicken_envs.batch('dice', 1).context.ids[0])"
    result = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(games._asker), capture_output=True)
    assert int(result.stdout) > latest


def test_only_the_chosen_rows_are_asked():
    games = chicken_envs.batch("chickenfoot", 4, seed=0, skip_forced=True)
    assert (games.ask(Remembering(), [True, False, False, True]) >= 0).tolist() == [True, False, False, True]


def test_an_expired_context_is_refused():
    class Keeping:
        def act(self, observations, masks, keys=None, context=None):
            self.context = context
            return masks.argmax(axis=1)

    games, agent = chicken_envs.batch("dice", 2, seed=0, skip_forced=True), Keeping()
    own = games.context
    games.step(games.ask(agent))
    for context in (agent.context, own):
        for use in (lambda c: c.ids, lambda c: c.histories, lambda c: c.view(0), lambda c: c.fork([0], 0)):
            with pytest.raises(BadInput, match="expired"):
                use(context)


@pytest.mark.parametrize(("answer", "complaint"), [([0, 0], "is illegal"), ([0.5, 1], "whole numbers"), ([1], "shape")])
def test_a_wrong_answer_is_refused(answer, complaint):
    games = chicken_envs.batch("chickenfoot", 2, seed=0, skip_forced=True)
    with pytest.raises(IllegalMove, match=complaint):
        games.ask(type("Wrong", (), {"act": lambda *_: answer})())


def test_a_finished_game_has_no_move_to_ask_for():
    with pytest.raises(IllegalMove, match="over"):
        played(SPECS[0], 0).ask(load_agent("random", SPECS[0]))
