"""Fixed ways to use the release's files. The release recorded what they gave, and the tests repeat them."""

import json
import zlib
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

import chicken_envs

SAMPLES = Path(__file__).parents[1] / "samples/release-0.1.0"
RULES = {"dice": {"target": 1000, "opening": 0}, "chickenfoot": {"rounds": 2}}
GYMNASIUM_IDS = {"dice": "chicken_envs:ChickenDice-v0", "chickenfoot": "chicken_envs:Chickenfoot-v0"}
TOURNAMENT = ["dice", "random", "novice", "heuristic", "--games", "20", "--seed", "3", "--rule", "target=1000"]


def stored(name):
    return json.loads((SAMPLES / name).read_text())


def _pick(mask, step):
    legal = np.flatnonzero(mask)
    return int(legal[step * 7 % len(legal)])


def _line(actions, results, *seen):
    """One step: the moves, what came of them, and a checksum of the arrays that the mover saw."""
    checksum = zlib.crc32(b"".join(np.asarray(array, "<f4").tobytes() for array in seen))
    return f"{actions} {[np.asarray(each, float).round(6).tolist() for each in results]} {checksum:08x}"


def _step_aec(env, step):
    if not env.agents:
        env.reset()
    seen, reward, terminated, truncated, _ = env.last()
    env.step(action := None if terminated or truncated else _pick(seen["action_mask"], step))
    return _line(action, (reward, terminated, truncated), seen["observation"], seen["action_mask"])


def _step_single(env, step):
    observation, reward, terminated, truncated, info = env.step(action := _pick(env.action_masks(), step))
    if terminated or truncated:
        env.reset()
    return _line(action, (reward, terminated, truncated), observation, info["action_mask"])


def _step_vector(envs, step):
    observations, *results, info = envs.step(actions := [_pick(mask, step) for mask in envs.action_masks()])
    return _line(actions, results, observations, info["action_mask"])


def _step_batch(games, step):
    results = games.step(actions := [_pick(mask, step) for mask in games.masks])
    return _line(actions, results, games.observations, games.masks, games.keys % 1_000_003)


def _step_table(table, step):
    if table.over:
        return None
    observation, mask, _ = table.observe()
    table.play(action := _pick(mask, step))
    line = _line(action, (table.view(0)["scores"],), observation, mask)
    return f"{line} {json.dumps(table.result)} after {len(table.record().moves)} moves" if table.over else line


STEPS = {"aec": _step_aec, "single": _step_single, "vector": _step_vector, "batch": _step_batch, "table": _step_table}


def play(name, env, steps=150):
    """A line for each step. `name` is a pickle's, such as dice-vector-novice."""
    lines = (STEPS[name.split("-")[1]](env, step) for step in range(steps))
    return [line for line in lines if line]


def positions(game):
    games = chicken_envs.batch(game, 32, seed=1, threads=1, **RULES[game])
    play(f"{game}-batch", games, 9)
    return games


def weight_sample(run):
    """A few of the numbers in each of a run's latest arrays."""
    arrays = load_file(Path(run) / "latest.safetensors")
    return {name: array.ravel()[:: -(-array.size // 8)].astype(float).tolist() for name, array in arrays.items()}


def run_tournament(folder):
    from chicken_agents.cli.evaluate import main

    with redirect_stdout(StringIO()) as out:
        assert main(["tournament", *TOURNAMENT, "--workers", "1", "--out", str(folder), "--json"]) == 0
    return json.loads(out.getvalue())


def call_route(server, route, links):
    """Calls "METHOD /path" with the stored study's link of the kind that it takes, and an empty body."""
    method, path = route.split()
    token = links["study" if "/stud" in path else "person" if "/pe" in path else "open_game"]
    return server.request(method, path.format(token=token), json={} if method == "POST" else None)
