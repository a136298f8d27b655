"""The rules in words, and what a person is told of a move before making it."""

import json
from collections import Counter

import pytest

from chicken_agents.games import support
from chicken_envs import BadInput, game_spec
from chicken_envs.drawing.layout import lay_out
from playing import positions

# Roomy enough for every option to matter. A new option that needs more, such as more dice, adds that here.
STARTS = {"dice": {"dice": 6}, "chickenfoot": {"max_pip": 9}}
OPTIONS = [
    (game, option)
    for game in STARTS
    for option in game_spec(game).OPTIONS
    if option.name not in ("max_turns", "preset")
]
EVERY_OPTION = pytest.mark.parametrize(("game", "option"), OPTIONS, ids=[option.name for _, option in OPTIONS])


def values_of(option):
    if option.choices or option.is_switch:
        return option.choices or (False, True)
    return (option.low, option.low + option.step, option.high - option.step, option.high, option.default)


@EVERY_OPTION
def test_every_value_of_an_option_is_stated_in_words_of_its_own(game, option):
    texts = {}
    for value in values_of(option):
        try:
            spec = game_spec(game, **STARTS[game] | {option.name: value})
        except BadInput:
            continue
        texts[spec] = tuple(rule for rule in support(spec).presenter().rules(spec) if not rule.extra)
    assert len(set(texts.values())) == len(texts) > 1
    assert not any("_" in rule.text or "=" in rule.text for rules in texts.values() for rule in rules)


@EVERY_OPTION
def test_every_option_has_a_label(game, option):
    assert {option.name, *option.choices} - {"players"} <= support(game).presenter().labels.keys()


def choices_in(spec, seeds):
    for table in (table for seed in range(seeds) for table in positions(spec, seed) if not table.over):
        for choice in support(spec).presenter().choices(table):
            after = table.copy()
            after.play(choice["move"])
            yield table, json.loads(json.dumps(choice)), after


def events_between(table, after):
    return table.game_spec.view(after.state, 0, int(table.state["events"]))["history"]


def test_each_keep_is_foreseen_as_the_table_would_show_it():
    spec, busts = game_spec("dice", target=1000, opening=300, exact=True), 0
    for table, keep, kept in choices_in(spec, 5):
        if "points" in keep:
            points = {event["event"]: event["points"] for event in events_between(table, kept)}
            then = [] if "bust" in points else [spec.action_names[action] for action in kept.legal_actions()]
            shown = {key: kept.view(0)[key] for key in ("turn_points", "dice_left", "chicken_left")}
            assert keep == keep | {"points": points["keep"], "then": then} | shown
            total = table.state["scores"][table.to_move] + table.state["turn_points"] + keep["points"] + keep["bonus"]
            assert (total > 1000) == ("bust" in points)
            busts += "bust" in points
    assert busts


def test_a_bank_that_decides_the_game_says_so():
    seen = Counter()
    for table, choice, after in choices_in(game_spec("dice", players=3, target=500, opening=0), 150):
        if choice["move"] == "bank":
            seat, scores, outlook = table.to_move, after.view(0)["scores"], choice["outlook"]
            best_rival = max(score for other, score in enumerate(scores) if other != seat)
            assert (outlook == "wins") == (after.over and after.result["winners"] == [seat])
            assert (outlook == "loses") == (500 <= best_rival > scores[seat])
            assert (outlook == "ties") == (500 <= best_rival == scores[seat])
            assert (outlook == "reaches") == (best_rival < 500 <= scores[seat])
            seen[outlook] += 1
    assert seen.keys() == {None, "wins", "loses", "ties", "reaches", "leads"}


def test_a_throw_is_said_to_bust_only_where_every_throw_does():
    spec, seen = game_spec("dice", target=1000, opening=0, exact=True), Counter()
    presenter = support(spec).presenter()
    for table, choice, _ in choices_in(spec, 12):
        if choice["move"] in ("roll", "steal") and (choice["outlook"] or seen[choice["move"], None] < 30):
            forks = (table.fork(table.to_move, seed) for seed in range(80))
            survives = any(
                fork.play(choice["move"]) or any(keep.get("then") for keep in presenter.choices(fork)) for fork in forks
            )
            assert survives == (choice["outlook"] is None)
            seen[choice["move"], choice["outlook"]] += 1
    assert len(seen) == 4


def test_a_tile_lands_where_it_was_said_to_and_a_promised_win_is_one():
    spec, seen = game_spec("chickenfoot", hand_size=4, rounds=2), set()
    for table, choice, after in choices_in(spec, 12):
        if "on" in choice:
            laid = [*table.view(0)["table"], choice["move"].removeprefix("play ")]
            assert choice["on"] == lay_out(laid, 4).tiles[-1].parent
            went_out = any(event["event"] == "out" for event in events_between(table, after))
            assert went_out == bool(choice["outlook"])
            assert (choice["outlook"] in ("wins", "ends")) == (went_out and after.over)
            assert choice["outlook"] != "wins" or after.result["winners"] == [table.to_move]
            seen.add(choice["outlook"])
    assert seen >= {None, "goes out", "wins"}
