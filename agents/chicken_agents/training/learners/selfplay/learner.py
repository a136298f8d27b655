"""Self-play PPO (Schulman and others, 2017): one policy plays every seat, and learns from all of their choices.

It is model-free: it sees observations, masks and rewards, and its critic may see `state()`. With `magnet_coef`, it is
magnetic mirror descent (Sokota and others, 2023): the policy is pulled toward a slowly moving copy of itself.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import chicken_envs
from chicken_agents.core.weights import Weights
from chicken_agents.training.learners.learner import Iteration, Learner, Opponent, explained_variance
from chicken_agents.training.learners.selfplay.games import Games
from chicken_agents.training.learners.selfplay.loss import FIGURES, Coefficients, write_gradients
from chicken_agents.training.learners.selfplay.network import (
    BLOCK,
    aligned_zeros,
    layers_of,
    new_network,
    new_workspaces,
)
from chicken_agents.training.learners.selfplay.optimizer import new_optimizer, step
from chicken_agents.training.learners.selfplay.rollout import choose, new_rollout, write_advantages
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.threads import over_rows

SHARD, MOST_SHARDS = 2048, 8  # choices whose gradients one thread works out; any number of threads cuts them alike
RANDOM_GAMES = 32  # that show how the inputs vary
LEAST_DEVIATION = 0.1  # so that an input that seldom varies is not blown up
GREEDY_TEMPERATURE = 0.25  # wins about as often as the likeliest move does; with a magnet, the mix itself is the aim


class SelfPlayPpo(Learner):
    steps_per_test_game = 8000

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.shards = min(max(settings.batch // SHARD, 1), MOST_SHARDS)
        self.threads = min(self.threads, 2 * self.shards)  # for the actor, and for the critic
        self.games = Games(spec, settings.games, self.games_seed, self.threads, settings.shaping)
        self.standard = self._measure_inputs()
        inputs, generator = self.standard.shape[1], self.generator(0)
        self.actor = new_network([spec.features, *settings.hidden, spec.actions], 0.01, generator)
        self.critic = new_network([inputs, *settings.hidden, spec.players], 0.1, generator)
        self.magnet = self.actor._replace(parameters=aligned_zeros(len(self.actor.parameters)))
        self.magnet.parameters[:] = self.actor.parameters
        self.networks = self.actor, self.critic, self.magnet
        self.spaces = tuple(new_workspaces(network, 2 * self.shards) for network in self.networks)
        self.optimizers = tuple(new_optimizer(network, settings.optimizer == "soap") for network in self.networks[:2])
        self.updates = 0
        self.choices = settings.rollout * settings.games
        self.rollout = new_rollout(spec, self.choices + settings.games, inputs)
        hides_nothing = self.games.state().shape[1] == spec.features + spec.players
        self.sees_all = settings.critic == "state" or hides_nothing

    def _inputs(self, games: chicken_envs.Batch) -> Array:
        return games.state() if self.settings.critic == "state" else games.observations

    def _measure_inputs(self) -> Array:
        """Each input's mean and the scale that standardises it, over whole games of random play."""
        games = chicken_envs.batch(self.spec, RANDOM_GAMES, seed=self.games_seed, skip_forced=True)
        agent, has_ended = chicken_envs.load_agent("random", self.spec), np.zeros(RANDOM_GAMES, bool)
        sums, steps = np.zeros((2, *self._inputs(games).shape)), 0
        while has_ended.mean() < 0.5:
            inputs, steps = self._inputs(games), steps + 1
            sums += inputs, inputs**2
            has_ended |= np.logical_or(*games.step(games.ask(agent))[1:])
        means, squares = sums.mean(axis=1) / steps
        return np.array([means, np.maximum(squares - means**2, LEAST_DEVIATION**2) ** -0.5], np.float32)

    def learn(self, number: int, left: float, opponent: Opponent) -> Iteration:
        self.games.meet(opponent)
        unforced = self._play()
        explained = self._estimate_advantages()
        figures = self._update(self.generator(number + 1), left)
        if self.settings.magnet_coef:
            self.magnet.parameters[:] += self.settings.magnet_rate * (self.actor.parameters - self.magnet.parameters)
        else:
            del figures["magnet_kl"]
        return Iteration(self.choices, unforced, figures | {"explained_variance": explained}, self.games.take_results())

    def _play(self) -> int:
        """Records `rollout` choices in each game, and the values after the last."""
        games, rollout, unforced = self.games, self.rollout, 0
        for first in range(0, self.choices + 1, len(games)):
            rows, shown = slice(first, first + len(games)), (self._inputs(games), games.masks.view(np.int8), games.keys)
            arguments = self.networks[:2], self.spaces[:2], shown, self.standard, rollout, first
            counts = over_rows(choose, 2 * self.shards, self.threads, *arguments)
            rollout.seats[rows] = games.to_move
            if first < self.choices:
                games.advance(rollout.actions[rows], rollout.rewards[rows], rollout.endings[rows])
                unforced += sum(counts)
        return unforced

    def _estimate_advantages(self) -> float:
        """Writes the returns and the standardised advantages. Returns the critic's explained variance."""
        settings, rollout, learned = self.settings, self.rollout, slice(self.choices)
        arguments = rollout, settings.games, settings.gamma, settings.lambda_, self.sees_all
        over_rows(write_advantages, settings.games, self.threads, *arguments)
        advantages = rollout.advantages[learned]
        advantages -= advantages.mean()
        advantages /= advantages.std() + 1e-8
        return explained_variance(rollout.values[learned, 0], rollout.returns[learned, 0])

    def _update(self, generator: np.random.Generator, left: float) -> dict[str, float]:
        """A minibatch is random blocks of rows. That mixes well, since neighbouring rows are different games."""
        settings, blocks = self.settings, np.arange(0, self.choices, BLOCK)
        cuts = min(len(blocks), max(1, round(self.choices / settings.batch)))
        minibatches = [
            starts for _ in range(settings.epochs) for starts in np.array_split(generator.permutation(blocks), cuts)
        ]
        sums = np.zeros((2, self.shards, 16))  # each shard's figures, in cache lines of their own
        over_rows(self._fit, 2, self.threads, minibatches, left, sums)
        self.updates += len(minibatches)
        means = sums.sum(axis=(0, 1)) / (settings.epochs * self.choices)
        return dict(zip(FIGURES, means.tolist(), strict=False))

    def _fit(self, first: int, last: int, minibatches: list[Array], left: float, sums: Array) -> None:
        """Trains the actor, the critic or both. They share nothing, so on two threads neither waits for the other."""
        settings = self.settings
        coefficients = Coefficients(
            settings.clip_range, settings.ent_coef * left, settings.magnet_coef, settings.vf_coef
        )
        rates = settings.max_grad_norm, settings.learning_rate * left, settings.weight_decay
        for which in range(first, last):
            parameters, gradients = self.networks[which].parameters, self.spaces[which].gradients[: self.shards]
            for number, starts in enumerate(minibatches, self.updates + 1):
                arguments = self.networks, self.spaces, self.rollout, starts, self.choices, coefficients, sums[which]
                counts = over_rows(write_gradients, self.shards, self.threads // 2, which, *arguments)
                step(self.optimizers[which], parameters, gradients, sum(counts), *rates, number)

    def weights(self) -> Weights:
        """The actor, with the standardising moved into its first layer so that it reads plain observations."""
        (weights, biases), *later = ((weights.copy(), biases.copy()) for weights, biases in layers_of(self.actor))
        means, scales = self.standard[:, : self.spec.features]
        weights *= scales[:, None]
        layers = [(weights, biases - means @ weights), *later]
        temperature = self.settings.temperature or (1.0 if self.settings.magnet_coef else GREEDY_TEMPERATURE)
        return Weights(self.spec, "policy", layers, temperature=temperature)

    def start_from(self, weights: Weights) -> None:
        (first, biases), *later = weights.layers
        means, scales = self.standard[:, : self.spec.features]
        given = [(first / scales[:, None], biases + means @ first), *later]
        for own, layer in zip(layers_of(self.actor), given, strict=True):
            own[0][:], own[1][:] = layer
        self.magnet.parameters[:] = self.actor.parameters

    def _arrays(self) -> dict[str, Array]:
        arrays = {"standard": self.standard, "magnet": self.magnet.parameters}
        for name, network, optimizer in zip(("actor", "critic"), self.networks, self.optimizers, strict=False):
            arrays |= {name: network.parameters, f"{name}.moments": optimizer.moments, f"{name}.axes": optimizer.sides}
        return arrays

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays, notes = self.games.save_state()
        return arrays | self._arrays(), notes | {"updates": self.updates}

    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> None:
        for name, array in self._arrays().items():
            array[:] = arrays[name]
        self.updates = int(notes["updates"])
        self.games.load_state(arrays, notes, find)
