"""Random play in our environments and in the peers', each through its public Python calls.

Every decision gets an observation and a mask, and choosing the move is part of the time. `racing.py` runs each
contender in a process of its own, since the peers may be installed under another Python. That process reads a number of
seconds from each line of its input, plays for so long, and prints its decisions per second.
"""

import importlib
import json
import math
import random
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np


class Contender(NamedTuple):
    play: Callable[[], int]  # makes some decisions, and returns how many
    features: int
    actions: int
    package: str


def batch(game: str, size: int, threads: int = 1, reads_histories: bool = False, **options: Any) -> Contender:
    import chicken_envs

    games = chicken_envs.batch(game, size, seed=0, threads=threads, **options)
    agent = chicken_envs.load_agent("random", games)

    def play() -> int:
        games.step(agent.act(games.observations, games.masks, games.keys))
        return len(games.histories) if reads_histories else size

    return Contender(play, games.game_spec.features, games.game_spec.actions, "chicken-envs")


def vector(name: str, size: int, **keywords: Any) -> Contender:
    """Counts the learner's decisions only: neither the rival's, nor the steps that restart a game."""
    import gymnasium

    import chicken_envs

    envs = gymnasium.make_vec(name, size, opponent="heuristic", **keywords)
    agent = chicken_envs.load_agent("random", envs)
    (observations, info), restarting = envs.reset(seed=0), 0

    def play() -> int:
        nonlocal observations, info, restarting
        decisions = size - restarting
        observations, _, terminated, truncated, info = envs.step(agent.act(_vectors(observations), info["action_mask"]))
        restarting = np.count_nonzero(terminated | truncated)
        return decisions

    return Contender(play, envs.game_spec.features, envs.game_spec.actions, "chicken-envs")


def _vectors(observations: Any) -> Any:
    return observations["observation"] if isinstance(observations, dict) else observations


def sb3(game: str, size: int, **keywords: Any) -> Contender:
    import chicken_agents
    import chicken_envs

    envs = chicken_agents.sb3_vec_env(game, size, seed=0, opponent="heuristic", **keywords)
    agent, observations = chicken_envs.load_agent("random", envs), envs.reset()

    def play() -> int:
        nonlocal observations
        observations = envs.step(agent.act(_vectors(observations), envs.env_method("action_masks")))[0]
        return size

    return Contender(play, envs.game_spec.features, envs.game_spec.actions, "chicken-envs")


def planner(size: int, rolls_out: bool) -> Contender:
    """Forks `size` worlds of Chickenfoot from one position after another, and may play each to the end of its round."""
    import chicken_envs

    game, luck = chicken_envs.batch("chickenfoot", 1, seed=0, rounds=1, history=True), np.random.default_rng(0)
    agent, rows = chicken_envs.load_agent("heuristic", game), np.zeros(size, np.int64)

    def play() -> int:
        worlds = game.context.fork(rows, int(game.keys[0]), skip_forced=True)
        while rolls_out and len(live := np.flatnonzero(~worlds.over)):
            masks, actions = worlds.masks[live], np.full(size, -1)
            actions[live] = np.argmax(masks * luck.integers(1, 2**16, masks.shape, np.uint16), axis=1)
            worlds.step(actions)
        game.step(game.ask(agent))
        return size

    return Contender(play, game.game_spec.features, game.game_spec.actions, "chicken-envs")


def aec(name: str) -> Contender:
    """The loop of PettingZoo's documentation, the same for its games and ours."""
    import pettingzoo

    is_ours = name.startswith("chicken/")
    if is_ours:
        import chicken_envs  # noqa: F401  (registers the names)
    env = pettingzoo.make("aec", name)
    env.reset(seed=0)

    def play() -> int:
        decisions = 0
        env.reset()
        for agent in env.agent_iter():
            shown, _, terminated, truncated, _ = env.last()
            is_over = terminated or truncated
            env.step(None if is_over else env.action_space(agent).sample(shown["action_mask"]))
            decisions += not is_over
        return decisions

    shown = env.last()[0]
    package = "chicken-envs" if is_ours else "pettingzoo"
    return Contender(play, shown["observation"].size, shown["action_mask"].size, package)


def pgx(name: str, size: int) -> Contender:
    """One jitted call a step, with the choice of moves inside it."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    jax.config.update("jax_platforms", "cpu")
    env = pgx.make(name)
    step_all = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def step(state: Any, key: Any) -> tuple[Any, Any]:
        key, choosing, stepping = jax.random.split(key, 3)
        return step_all(state, act_randomly(choosing, state.legal_action_mask), jax.random.split(stepping, size)), key

    state, key = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(0), size)), jax.random.key(1)

    def play() -> int:
        nonlocal state, key
        for _ in range(10):
            state, key = step(state, key)
        state.observation.block_until_ready()
        return 10 * size

    return Contender(play, math.prod(env.observation_shape), env.num_actions, "pgx")


def open_spiel(name: str) -> Contender:
    import pyspiel

    if name.startswith("python_"):
        importlib.import_module(f"open_spiel.python.games.{name.removeprefix('python_')}")  # registers it
    game, luck = pyspiel.load_game(name), random.Random(0)

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(luck.choices(outcomes, chances)[0])
            else:
                state.observation_tensor(), state.legal_actions_mask()
                state.apply_action(luck.choice(state.legal_actions()))
                decisions += 1
        return decisions

    return Contender(play, game.observation_tensor_size(), game.num_distinct_actions(), "open-spiel")


def rlcard(name: str) -> Contender:
    """Its states hold a list of legal actions in place of a mask."""
    import rlcard

    env, luck = rlcard.make(name, {"seed": 0}), random.Random(0)

    def play() -> int:
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(luck.choice(list(state["legal_actions"])))
            decisions += 1
        return decisions

    return Contender(play, math.prod(env.state_shape[0]), env.num_actions, "rlcard")


def rate(play: Callable[[], int], seconds: float, clock: str) -> float:
    """Decisions per second of a clock that the `time` module names."""
    now, decisions = getattr(time, clock), 0
    start, deadline = now(), time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        decisions += play()
    return decisions / (now() - start)


def main() -> None:
    clock, (kind, *arguments) = sys.argv[1], json.loads(sys.argv[2])
    keywords = arguments.pop() if isinstance(arguments[-1], dict) else {}
    makers = {make.__name__: make for make in (batch, vector, sb3, planner, aec, pgx, open_spiel, rlcard)}
    try:
        contender = makers[kind](*arguments, **keywords)
    except ImportError as error:
        sys.exit(f"{error}.")
    for _ in range(3):
        contender.play()  # compiles
    ours = getattr(sys.modules.get("chicken_envs"), "__file__", None)
    greeting = contender.features, contender.actions, contender.package, version(contender.package), ours
    print(json.dumps(greeting), flush=True)
    for line in sys.stdin:
        print(rate(contender.play, float(line), clock), flush=True)


if __name__ == "__main__":
    main()
