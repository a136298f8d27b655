"""Ways for tests to play games and to set up positions."""

import random
from dataclasses import replace

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

import chicken_envs
from chicken_envs import BadInput, Record, Table, game_spec
from chicken_envs.games.dice.scoring import COMBINATIONS
from chicken_envs.records import Move

GAMES = ("dice", "chickenfoot")
IDS = {"dice": "chicken_envs:ChickenDice-v0", "chickenfoot": "chicken_envs:Chickenfoot-v0"}
SHORT = {"dice": {"target": 1500, "opening": 300}, "chickenfoot": {"rounds": 2}}


def _amounts(low, high):
    return st.integers(low // 50, high // 50).map(lambda units: 50 * units)


@st.composite
def dice_options(draw):
    target = draw(_amounts(500, 3000))
    options = {
        "players": draw(st.integers(2, 8)),
        "target": target,
        "opening": draw(_amounts(0, min(target, 700))),
        "bonus": draw(_amounts(0, 1000)),
        "steal": draw(st.sampled_from([True, True, False])),
        "exact": draw(st.booleans()),
        "final_round": draw(st.sampled_from([True, True, False])),
        "dice": draw(st.sampled_from([5, 6, 4, 3, 2, 1])),
        "chicken_faces": draw(st.sampled_from([2, 0, 1, 3, 4, 5])),
        "sets": draw(st.sampled_from(["double", "triples", "add", "fixed"])),
        "max_turns": draw(st.sampled_from([80, 80, 80, 5])),
    }
    possible = [name for name, combination in COMBINATIONS.items() if len(combination.ways[0]) <= options["dice"]]
    house_rules = {"three_ones": _amounts(50, 2000), "least_bank": _amounts(0, 800)}
    options |= draw(st.fixed_dictionaries({}, optional=house_rules | dict.fromkeys(possible, _amounts(0, 2500))))
    try:
        game_spec("dice", **options)
    except BadInput:
        assume(False)
    return options


@st.composite
def chickenfoot_options(draw):
    max_pip = draw(st.sampled_from([6, 3, 4, 5, 6, 7, 9, 12, 15]))
    players, tiles = draw(st.integers(2, 8)), (max_pip + 1) * (max_pip + 2) // 2
    opening_double = draw(st.sampled_from(["hunt", "hunt", "set_out"]))
    return {
        "players": players,
        "max_pip": max_pip,
        "hand_size": draw(st.integers(1, (tiles - (opening_double == "set_out")) // players)),
        "rounds": draw(st.integers(1, max_pip + 1 if max_pip <= 6 else 2)),
        "opening_arms": draw(st.integers(1, max_pip)),
        "double_blank": draw(st.integers(0, 100)),
        "opening_double": opening_double,
        "draw": draw(st.sampled_from(["one", "one", "until_fit"])),
        "toes": draw(st.sampled_from([3, 3, 2, 1])),
    }


OPTIONS = {"dice": dice_options(), "chickenfoot": chickenfoot_options()}
SEEDS = st.integers(0, 2**32)


def positions(spec, seed=0, number=0):
    """One table, at each position of a game of random moves, the last included."""
    table, choices = Table(spec, seed, number), random.Random(f"{seed} {number}")
    yield table
    while not table.over:
        table.play(choices.choice(table.legal_actions()))
        yield table


def finished(spec, seed=0, number=0):
    *_, table = positions(spec, seed, number)
    return table


def staged(game, *moves, start=None, **options):
    """The table after `moves`, each of which brings its own luck: "roll = 1 1 4 4 6 C"."""
    spec = game_spec(game, **options)
    record = Record(spec, ("someone",) * spec.players, start=start, seed=0)
    for move in moves:
        name, _, outcome = move.partition(" = ")
        seat = Table.from_record(record).to_move
        record = replace(record, moves=(*record.moves, Move(seat, name, outcome or None)))
    return Table.from_record(record)


def deal(*hands, top="", max_pip=6):
    """A deal with these hands, whose boneyard starts with `top`."""
    used = " ".join([*hands, top]).split()
    rest = [f"{high}-{low}" for high in range(max_pip + 1) for low in range(high + 1) if f"{high}-{low}" not in used]
    return " | ".join([*hands, " ".join([*top.split(), *rest])])


def legal(table):
    return {table.game_spec.action_name(action) for action in table.legal_actions()}


def last_legal(masks):
    """A policy that needs no luck, and that banks at dice: the highest action that a mask allows."""
    masks = np.asarray(masks)
    return masks.shape[-1] - 1 - np.argmax(masks[..., ::-1], axis=-1)


class LastLegal:
    """That policy as an agent, which counts the positions that it is shown."""

    def __init__(self, spec=None, seed=None):
        self.asked = 0

    def act(self, observations, masks, keys=None):
        self.asked += len(masks)
        return last_legal(masks)


def started(game, seed=0, **keywords):
    env = chicken_envs.env(game, **keywords)
    env.reset(seed=seed)
    return env


def play_out(env, moves=None):
    """Plays an AEC environment by `last_legal`. Returns all that its agents were shown."""
    seen = []
    for agent in env.agent_iter(moves or 2**31):
        shown, reward, terminated, truncated, _ = env.last()
        seen.append((agent, shown["observation"].tobytes(), shown["action_mask"].tobytes(), reward))
        env.step(None if terminated or truncated else last_legal(shown["action_mask"]))
    return seen


def run_episode(env, observation, info):
    """Plays a Gymnasium environment's episode by `last_legal`. Returns its observations and rewards."""
    observations, rewards, ended = [observation.tobytes()], [], False
    while not ended:
        observation, reward, terminated, truncated, info = env.step(last_legal(info["action_mask"]))
        observations.append(observation.tobytes())
        rewards.append(reward)
        ended = terminated or truncated
    return observations, rewards
