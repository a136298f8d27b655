"""What `-v0` fixes, as text: seeded games, observations, action numbers, rewards and the scripted agents' play.

`python tests/transcripts.py` writes the files in tests/golden/ anew. Do that only for a new version of the
environments, and read the difference.
"""

import hashlib
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import chicken_envs
from playing import IDS, last_legal

FOLDER = Path(__file__).parent / "golden"
SCRIPTED = ("random", "novice", "heuristic")
FARKLE = {"dice": 6, "chicken_faces": 0, "sets": "triples", "opening": 0, "bonus": 0, "steal": False}
RULES = {
    "dice": [
        {},
        {"players": 8, "target": 2000},
        {"players": 3, "target": 1500, "opening": 300, "exact": True},
        {"dice": 2, "chicken_faces": 5, "target": 1000, "opening": 0, "bonus": 50, "max_turns": 9},
        FARKLE | {"target": 3000, "final_round": False},
    ],
    "chickenfoot": [
        {},
        {"players": 4, "rounds": 3, "double_blank": 50},
        {"players": 3, "max_pip": 3, "hand_size": 2},
        {"players": 5, "max_pip": 9, "rounds": 2, "opening_arms": 6},
        {"players": 8, "max_pip": 15, "hand_size": 12, "rounds": 1},
    ],
}


def transcript(game, **options):
    """One game between the scripted agents, with all that each mover is shown."""
    env = chicken_envs.env(game, players=len(SCRIPTED), reward="points", **options)
    env.reset(seed=0)
    agents = {
        seat: chicken_envs.load_agent(name, env) for seat, name in zip(env.possible_agents, SCRIPTED, strict=True)
    }
    yield f"{env.game_spec}, seed 0, played by {', '.join(SCRIPTED)}"
    for seat in env.agent_iter():
        shown, reward, terminated, truncated, _ = env.last()
        yield f"\n{seat}, paid {reward:.4g}: {env.game_spec.position(env.view(seat))}"
        yield "  sees  " + " ".join(_fields(env.fields, shown["observation"]))
        if terminated or truncated:
            env.step(None)
            continue
        legal, action = np.flatnonzero(shown["action_mask"]), env.table.ask(agents[seat])
        yield "  may   " + ", ".join(f"{env.action_name(each)} ({each})" for each in legal)
        yield f"  plays {env.action_name(action)}"
        env.step(action)
    yield f"\n{env.record().to_json()}"


def _fields(fields, observation):
    for name, place in fields.items():
        values = observation[place].astype(float).round(6)
        if name in ("hand", "table"):
            yield f"{name}={''.join(f'{value:g}' for value in values)}"
        elif values.any():
            yield f"{name}={','.join(f'{value:.4g}' for value in values)}"


class Fingerprints(dict):
    def add(self, **arrays):
        for name, array in arrays.items():
            self.setdefault(name, hashlib.sha256()).update(np.asarray(array, "<f8").tobytes())

    def __str__(self):
        return " ".join(f"{name}={digest.hexdigest()[:8]}" for name, digest in self.items())


def fingerprints(game):
    """Many more games than a transcript could hold, through the batch and the vector environment."""
    for options in RULES[game]:
        yield str(chicken_envs.game_spec(game, **options))
        for name in SCRIPTED:
            yield f"  batch  {name:<9} {_of_batch(game, options, name)}"
        yield f"  vector heuristic {_of_vector(game, options)}"
    yield "action names " + hashlib.sha256(str(_action_names(game)).encode()).hexdigest()[:8]


def _action_names(game):
    return [list(chicken_envs.game_spec(game, **options).action_names) for options in RULES[game]]


def _of_batch(game, options, name):
    games = chicken_envs.batch(game, 12, seed=1, reward="points" if name == "novice" else "win", **options)
    agent, prints = chicken_envs.load_agent(name, games), Fingerprints()
    for _ in range(400):
        actions = agent.act(games.observations, games.masks, games.keys)
        prints.add(observations=games.observations, masks=games.masks, seats=games.to_move, actions=actions)
        rewards, terminated, truncated = games.step(actions)
        prints.add(rewards=rewards.round(5) + 0.0, ends=terminated + 2 * truncated)
    return prints


def _of_vector(game, options):
    envs, prints = gymnasium.make_vec(IDS[game], 6, **options), Fingerprints()
    observations, info = envs.reset(seed=2)
    for _ in range(120):
        prints.add(observations=observations, masks=info["action_mask"], seats=info["seat"])
        observations, rewards, terminated, truncated, info = envs.step(last_legal(info["action_mask"]))
        prints.add(rewards=rewards.round(5) + 0.0, ends=terminated + 2 * truncated)
    return prints


GOLDEN = {
    "dice.txt": partial(transcript, "dice", target=2500, opening=300),
    "chickenfoot.txt": partial(transcript, "chickenfoot", rounds=2, hand_size=5),
    "dice-fingerprints.txt": partial(fingerprints, "dice"),
    "chickenfoot-fingerprints.txt": partial(fingerprints, "chickenfoot"),
}

if __name__ == "__main__":
    for file_name, lines in GOLDEN.items():
        (FOLDER / file_name).write_text("\n".join(lines()) + "\n", encoding="utf-8")
