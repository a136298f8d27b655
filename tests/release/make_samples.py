"""Made tests/samples/release-0.1.0. It runs against the release, b126ea7, and never against later code:

    PYTHONPATH=CLONE:CLONE/agents:CLONE/tests:tests python -P tests/release/make_samples.py NEW_FOLDER

CLONE is a checkout of that commit. The samples are what users already have, so they are never made again.
"""

import ast
import importlib
import inspect
import json
import lzma
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO

import chicken_agents
import chicken_envs
from release import playing, surface
from release.playing import GYMNASIUM_IDS, RULES
from serving import join, next_game, plan_in, serving
from trained import ctrl_c_in_lessons, finish, tiny, train

RELEASE = Path(chicken_envs.__file__).parents[1]
WHOLE_MODULES = [
    *("chicken_envs.compiled.luck", "chicken_envs.games", "chicken_envs.table"),
    *(f"chicken_agents.matches.{name}" for name in ("match", "sprt", "tournament")),
    *(f"chicken_agents.{name}" for name in ("base", "catalog", "scripted.chickenfoot", "scripted.dice")),
    "chicken_agents.workers.private_cluster",
]
EXPORTING_MODULES = ["chicken_envs", "chicken_envs.drawing", "chicken_envs.games", "chicken_agents"]
OTHER_NAMES = [
    *("chicken_agents.cli.train:main", "chicken_agents.cli.evaluate:main"),
    *("chicken_envs.envs.single:SingleSeatEnv", "chicken_envs.envs.vector:SingleSeatVectorEnv"),
    *("chicken_agents.sb3.policy:FastMaskablePolicy", "chicken_envs:__version__"),
]


def save(name, data):
    """A line for each entry, two levels down."""

    def lines(value, depth):
        if not isinstance(value, dict) or depth == 2:
            return json.dumps(value)
        entries = (f"{' ' * (depth + 1)}{json.dumps(key)}: {lines(part, depth + 1)}" for key, part in value.items())
        return "{\n" + ",\n".join(entries) + "\n" + " " * depth + "}"

    Path(name).write_text(lines(data, 0) + "\n")


def defined_in(module):
    for node in ast.parse(inspect.getsource(importlib.import_module(module))).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))


def documented_imports():
    for pattern in ("README.md", "docs/*.md", "examples/*.py", "benchmarks/flat_rollouts.py"):
        for path in RELEASE.glob(pattern):
            for module, names in re.findall(r"from (chicken_[\w.]+) import ([\w, ]+)", path.read_text()):
                yield from (f"{module}:{name.strip()}" for name in names.split(","))


def members(owner):
    """The public members that are ours, rather than a library's base class's."""
    is_class = inspect.isclass(owner)
    ours = [base for base in (owner if is_class else type(owner)).__mro__ if base.__module__.startswith("chicken_")]
    names = {name for base in ours for name in vars(base)} | set(() if is_class else getattr(owner, "__dict__", ()))
    return {name: surface.member_parameters(owner, name) for name in sorted(names) if not name.startswith("_")}


def make_surface():
    names = {f"{module}:{name}" for module in WHOLE_MODULES for name in defined_in(module) if name[0] != "_"}
    for module in EXPORTING_MODULES:
        names |= {f"{module}:{name}" for name in getattr(importlib.import_module(module), "__all__", ())}
    signatures = {}
    for name in sorted({*names, *documented_imports(), *OTHER_NAMES}):
        signatures[name] = surface.parameters(value := surface.resolve(name))
        if inspect.isclass(value):
            signatures |= {f"{name}.{member}": found for member, found in members(value).items()}
    project = tomllib.loads((RELEASE / "pyproject.toml").read_text())["project"]
    subcommands = re.findall(r"^  (\w+)", surface.help_text("evaluate"), re.MULTILINE)
    commands = ["train", *(f"evaluate {name}" for name in subcommands)]
    about = {
        "exports": {module.__name__: module.__all__ for module in (chicken_envs, chicken_agents)},
        "entry_points": {"console_scripts": project["scripts"], **project["entry-points"]},
        "options": {game: chicken_envs.game_spec(game).options for game in RULES},
        "flags": {command: surface.flags(command) for command in commands},
        "names": signatures,
    }
    save("surface.json", about)
    save("objects.json", {label: members(value) for label, value in surface.handed_out().items()})


def make_pickles():
    Path("pickles").mkdir()
    expected = {}
    for game, rules in RULES.items():
        name = GYMNASIUM_IDS[game]
        smaller = {"dice": 3, "chicken_faces": 0} if game == "dice" else {}  # the heuristic carries its tables
        envs = {
            "aec": chicken_envs.env(game, **rules),
            "single-heuristic": gymnasium.make(name, opponent="heuristic", **rules, **smaller),
            "vector-novice": gymnasium.make_vec(name, 2, opponent="novice", **rules),
            "vector-random": gymnasium.make_vec(name, 2, opponent="random", reward="points", **rules),
        }
        for env in envs.values():
            env.reset(seed=5)
        envs["table"] = chicken_envs.Table(chicken_envs.game_spec(game, **rules), 5)
        envs["batch"] = chicken_envs.batch(game, 2, seed=5, threads=1, **rules)
        for kind, env in envs.items():
            playing.play(label := f"{game}-{kind}", env, 3)
            Path(f"pickles/{label}.pickle.xz").write_bytes(lzma.compress(pickle.dumps(env)))
            expected[label] = playing.play(label, env)
    save("pickles/expected.json", expected)


def make_agents():
    """Pickled agents that hold a network, each with the moves that it made."""
    from chicken_agents.network.agent import NetworkAgent, shape_of
    from chicken_agents.network.weights import Weights
    from chicken_agents.search.agent import Search

    made, generator = [], np.random.default_rng(0)
    for game in RULES:
        games = playing.positions(game)
        spec = games.game_spec
        for kind in ("policy", "value"):
            inputs, outputs = shape_of(spec, kind)
            layers = [
                (generator.integers(-2, 3, size).astype("f4") / 8, np.zeros(size[1], "f4"))
                for size in ((inputs, 16), (16, outputs))
            ]
            weights = Weights(spec, kind, layers, spread=20.0)
            agents = [NetworkAgent(spec, 0, weights, kind)]
            agents += [Search(spec, 0, 4, weights)] if (game, kind) == ("chickenfoot", "value") else []
            made += [(game, agent, agent.act(games.observations, games.masks, games.keys)) for agent in agents]
    Path("agents.pickle.xz").write_bytes(lzma.compress(pickle.dumps(made)))


def make_zip():
    envs = chicken_agents.sb3_vec_env("dice", 4, seed=0, **RULES["dice"])
    small = {"n_steps": 8, "batch_size": 32, "n_epochs": 1, "policy_kwargs": {"net_arch": [8]}}
    model = MaskablePPO(chicken_agents.FastMaskablePolicy, envs, learning_rate=0.03, seed=0, device="cpu", **small)
    model.learn(128).save("dice-ppo.zip")
    games = playing.positions("dice")
    actions, _ = model.predict(games.observations, action_masks=games.masks, deterministic=True)
    save("dice-ppo.json", {"actions": actions.tolist()})


def make_runs():
    expected = {}
    for game, algo in [("dice", "value"), ("dice", "ppo"), ("chickenfoot", "ppo")]:  # the fourth would take 2 MB
        folder = f"stopped-{game}-{algo}"
        with ctrl_c_in_lessons([3]):
            assert train(*tiny(folder, game, algo, opponent="league")).status == 130
        with tempfile.TemporaryDirectory() as scratch:
            steps = finish("--resume", run := shutil.copytree(folder, Path(scratch, "run")))["steps"]
            expected[folder] = {"steps": steps, "weights": playing.weight_sample(run)}
    save("resumed.json", expected)


def make_study():
    make_app = surface.resolve("chicken_agents.people.web.app:make_app")
    (folder := Path("study")).mkdir()
    with serving(folder, study=plan_in(folder)) as server:
        person = join(server, "Ann")
        (finished := next_game(server, person)).play()
        news = (begun := next_game(server, person)).play(1)
        assert not news["over"]
        links = {"study": server.site.usher.token, "person": person}
        links |= {"finished_game": finished.token, "open_game": begun.token}
        progress, paths = server.get(f"/api/people/{person}").json(), make_app(server.site).openapi()["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "study"))
        with serving(copy, study=plan_in(copy)) as server:
            routes.append("GET /static/lobby.html")
            statuses = {route: playing.call_route(server, route, links).status_code for route in routes}
    position = {"made": news["made"], "moves": [choice["move"] for choice in news["choices"]]}
    save("study.json", {"links": links, "progress": progress, "open_game": position, "routes": statuses})


def make_tournament():
    save("tournament.json", playing.run_tournament("tournament"))


if __name__ == "__main__":
    commit = subprocess.check_output(["git", "-C", RELEASE, "describe", "--always", "--dirty"], text=True).strip()
    if commit != "b126ea7" or RELEASE not in Path(chicken_agents.__file__).parents:
        sys.exit("Put a clean checkout of b126ea7 first on PYTHONPATH.")
    os.makedirs(sys.argv[1])
    os.chdir(sys.argv[1])  # so that the files hold only relative paths
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CHICKEN_CACHE"] = cache
        for make in (make_pickles, make_agents, make_zip, make_tournament, make_study, make_runs, make_surface):
            make()
    for pattern in ("*.lock", "*.png", "*.html"):  # empty, or large and written anew each time
        for path in Path().rglob(pattern):
            path.unlink()
