"""Histories hold every public event, from the observer's side, and nothing private."""

import numpy as np
import pytest

import chicken_envs
from chicken_envs import BadInput, Table, game_spec, load_agent

SPECS = [
    game_spec("dice", target=2000, opening=0),
    game_spec("dice", target=1000, players=8, dice=6, opening=0, exact=True),
    game_spec("chickenfoot"),
    game_spec("chickenfoot", players=3, max_pip=3, hand_size=1),
    game_spec("chickenfoot", players=8, max_pip=15, hand_size=3, rounds=2),
]
every_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: f"{spec.game}-{spec.players}")


def told(event):
    """An event of a view, as the names of its tokens without their seat."""
    if "throw" in event:
        throw = f"throw {event['text'].partition('rolls ')[2]}"
        return ["steal", throw] if event["event"] == "steal" else [throw]
    return [event["text"].replace("starts the round of the", "start the") + " round"] * (event["event"] == "deal") or [
        event.get("move", event["event"])
    ]


@every_spec
def test_a_history_tells_the_views_events_from_each_seats_side(spec):
    table, agent, events, seen = Table(spec, 3), load_agent("random", spec), [], 0
    while True:
        for event in spec.view(table.state, 0, seen)["history"]:
            events = [] if event["event"] == "deal" else events
            events += [(event["seat"], text) for text in told(event)]
            seen += 1
        assert spec.game == "dice" or len(events) <= spec.history_length
        seat = table.moves_made % spec.players
        places = [((actor - seat) % spec.players, text) for actor, text in events[-spec.history_length :]]
        names = [f"{f'rival {place}' if place else 'me'}: {text}" for place, text in places]
        tokens = table.history(seat)
        assert [spec.token_name(token) for token in tokens[: len(names)]] == names
        assert not tokens[len(names) :].any() and spec.history_space.contains(tokens)
        if table.over or table.moves_made > 600:
            break
        table.play(table.ask(agent))
    assert seen > 8
    assert Table.from_record(table.record()).history(seat).tolist() == tokens.tolist()
    assert Table.from_actions(spec, 3, 0, table.actions).history(seat).tolist() == tokens.tolist()


@every_spec
@pytest.mark.parametrize("reward", ["win", "points"])
def test_a_batch_that_skips_agrees_with_one_that_does_not(spec, reward):
    skipping = chicken_envs.batch(spec, 1, seed=2, skip_forced=True, history=True, reward=reward)
    plain, agent = chicken_envs.batch(spec, 1, seed=2, history=True, reward=reward), load_agent("random", spec)
    paid = np.zeros((2, spec.players))
    for _ in range(300):
        while (plain.numbers[0], plain.table(0).moves_made) != (skipping.numbers[0], skipping.table(0).moves_made):
            assert plain.masks.sum() == 1
            paid[0] += plain.step(plain.ask(agent))[0][0]
        for part in ("observations", "masks", "keys", "to_move", "histories"):
            assert (getattr(plain, part) == getattr(skipping, part)).all()
        assert skipping.masks.sum() > 1 or skipping.table(0).moves_made == 0
        assert (skipping.histories[0] == skipping.table(0).history(int(skipping.to_move[0]))).all()
        before = paid.copy()
        actions = plain.ask(agent)
        paid += [plain.step(actions)[0][0], skipping.step(actions)[0][0]]
        if plain.numbers[0] > 0 and reward == "win":
            assert before[0] == pytest.approx(before[1], abs=1e-4)
    while plain.numbers[0] < skipping.numbers[0] or (plain.masks.sum() == 1 and skipping.masks.sum() > 1):
        paid[0] += plain.step(plain.ask(agent))[0][0]
    owed = skipping.states["scores"] - skipping.states["rewarded"]
    assert (reward == "points" and owed.any()) or paid[0] == pytest.approx(paid[1], abs=1e-3)


def test_histories_that_start_late_are_whole_or_refused():
    spec = SPECS[-1]
    kept, late = (chicken_envs.batch(spec, 4, seed=0, history=history) for history in (True, False))
    agent = load_agent("random", spec)
    for step in range(60):
        if step == 10:
            assert (late.fork(range(4), 0).histories == kept.histories).all()
        actions = kept.ask(agent)
        kept.step(actions), late.step(actions)
    with pytest.raises(BadInput, match="history=True"):
        late.context.histories  # noqa: B018
    assert late.context.view(0) == kept.context.view(0)


@pytest.mark.parametrize("token", [-1, 10**6, 1.5, "1"])
def test_what_is_no_token_has_no_name(token):
    with pytest.raises(BadInput, match="token"):
        SPECS[0].token_name(token)


def test_the_most_tokens_fit_their_type():
    assert game_spec("dice", players=8, dice=6).token_count < 2**15
