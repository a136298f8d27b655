"""What must hold in every game, under any options. `check_game` plays one at random and checks all of it."""

import json
import random

import numpy as np
import pytest

import chicken_envs
from chicken_envs import IllegalMove, Record, Table
from reference import reference_game

VIEW_KEYS = {
    "dice": {"turn_points", "throw", "chicken", "offer", "shots"},
    "chickenfoot": {"double", "hand", "hand_sizes", "boneyard", "open_ends", "owed", "table", "last_round"},
}


def check_game(game, options, seed, reward="win"):
    """Returns the finished game's record."""
    env = chicken_envs.env(game, reward=reward, **options)
    env.reset(seed=seed)
    spec, choices = env.game_spec, random.Random(seed)
    paid, collected = np.zeros(spec.players), np.zeros(spec.players)
    for agent in env.agent_iter():
        shown, owed, terminated, truncated, _ = env.last()
        collected[env.possible_agents.index(agent)] += owed
        check_seat(env, choices.choice(env.possible_agents))
        if terminated or truncated:
            env.step(None)
            continue
        assert agent == env.possible_agents[env.table.to_move]
        check_refusal(env, choices.choice(np.flatnonzero(shown["action_mask"] == 0)))
        env.step(choices.choice(np.flatnonzero(shown["action_mask"])))
        paid += list(env.rewards.values())
        assert sum(env.rewards.values()) == pytest.approx(0, abs=1e-9)
        assert paid == pytest.approx(total_rewards(env.table, reward), abs=1e-9)
    assert collected == pytest.approx(paid, abs=1e-9)
    record = env.record()
    assert Record.from_json(record.to_json()) == record
    assert Table.from_record(record).view(0, reveal=True) == env.table.view(0, reveal=True)
    return record


def check_seat(env, agent):
    """A seat's observation is in its space and tells what its view tells, from its own side."""
    spec, shown, view = env.game_spec, env.observe(agent), env.view(agent)
    assert env.observation_space(agent).contains(shown)
    assert shown["action_mask"].any() == (view["seat"] == view["to_move"])
    assert view.keys() >= {"seat", "to_move", "scores", "winners", "history"} | VIEW_KEYS[spec.game]
    assert json.loads(json.dumps(view)) == view
    assert bool(view["winners"]) == (view["to_move"] is None and not view["truncated"])
    for name, expected in {"dice": dice_fields, "chickenfoot": chickenfoot_fields}[spec.game](view).items():
        found = shown["observation"][spec.fields[name]]
        assert np.abs(found - np.ravel(expected)).max() < 1e-5, f"{name} is {found} in {view}"


def check_refusal(env, action):
    before = env.table.games.tobytes()
    with pytest.raises(IllegalMove):
        env.step(action)
    assert env.table.games.tobytes() == before


def total_rewards(table, reward):
    """All that each seat should have been paid so far."""
    view, rules = table.view(0), table.game_spec.rules
    players, scores = rules["players"], np.array(view["scores"])
    if reward == "points":
        leads = scores - (scores.sum() - scores) / (players - 1)
        if view["game"] == "dice":
            return leads / rules["target"]
        return -leads / (rules["rounds"] * rules["hand_size"] * rules["max_pip"])
    if not view["winners"]:
        return np.zeros(players)
    shares = np.isin(range(players), view["winners"]) / len(view["winners"])
    return (players * shares - 1) / (players - 1)


def _from_the_seat(view, by_seat):
    return np.array([*by_seat[view["seat"] :], *by_seat[: view["seat"]]])


def _marking(view, seat):
    return _from_the_seat(view, [other == seat for other in range(len(view["scores"]))])


def dice_fields(view):
    rules, scores = view["rules"], _from_the_seat(view, view["scores"])
    offer, is_keeping = view["offer"]["points"] if view["offer"] else 0, view["phase"] == "keep"
    return {
        "scores": scores / rules["target"],
        "opened": scores >= rules["opening"],
        "leader": _marking(view, view["leader"]),
        "to_move": _marking(view, view["to_move"]),
        "last_turns": view["last_turns"] / (rules["players"] - 1),
        "phase": [view["phase"] == phase and view["to_move"] is not None for phase in ("start", "keep", "decide")],
        "turn_points": view["turn_points"] / rules["target"],
        "turn_size": min(1, (view["turn_points"] + offer) / 2000),
        "stolen": view["stolen"],
        "dice_left": [view["dice_left"] == count + 1 for count in range(rules["dice"])],
        "chicken_left": view["chicken_left"],
        "throw": [is_keeping * view["throw"].count(face) / rules["dice"] for face in range(1, 7)],
        "chicken_up": is_keeping and view["chicken"] == "up",
        "offer": offer / rules["target"],
    }


def has_fit(view):
    """Whether the seat to move may hold a live number, which after its own draw says that the tile fitted."""
    live = [view["owed"]["pip"]] if view["owed"] else view["open_ends"]
    return not view["table"] or any(view["could_hold"][view["to_move"]][number] for number in live)


def chickenfoot_fields(view):
    rules, owed = view["rules"], view["owed"] or {"pip": None, "tiles": 0}
    numbers = range(rules["max_pip"] + 1)
    tiles = [(high, low) for high in numbers for low in range(high + 1)]
    hand, table, latest = set(view["hand"]), set(view["table"]), view["history"][-1]
    assert sum(view["hand_sizes"]) + view["boneyard"] + len(table) == len(tiles)
    return {
        "hand": [f"{high}-{low}" in hand for high, low in tiles],
        "table": [f"{high}-{low}" in table or f"{low}-{high}" in table for high, low in tiles],
        "open_ends": [view["open_ends"].count(number) / 4 for number in numbers],
        "owed_pip": [number == owed["pip"] for number in numbers],
        "owed_tiles": owed["tiles"] / 4,
        "hunting": not table,
        "drew_fit": (latest["event"], latest["seat"]) == ("draw", view["to_move"]) and has_fit(view),
        "to_move": _marking(view, view["to_move"]),
        "hand_sizes": _from_the_seat(view, view["hand_sizes"]) / 8,
        "boneyard": view["boneyard"] / 8,
        "could_hold": _from_the_seat(view, view["could_hold"]) / 8,
        "scores": _from_the_seat(view, view["scores"]) / (rules["rounds"] * rules["hand_size"] * rules["max_pip"]),
        "rounds_left": 0 if view["to_move"] is None else 1 - (rules["max_pip"] - view["double"]) / rules["rounds"],
    }


def check_against_reference(record):
    """The plain reference, given the same moves and luck, allows the same moves and shows the same at every step."""
    plain, spec = reference_game(record), record.spec
    for count, table in enumerate(Table.replay(record)):
        seat = count % spec.players
        view, expected = table.view(seat), plain.view(seat)
        assert {key: view[key] for key in expected} == expected, f"after move {count} of {record.to_json()}"
        assert {spec.action_names[action] for action in table.legal_actions()} == plain.legal()
        if count < len(record.moves):
            plain.play(*record.moves[count][1:])
