"""The value learner: it plays whole games, scoring the position after each legal move, and learns from every seat."""

from collections import defaultdict
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch.nn import functional

import chicken_envs
from chicken_agents.core.mlp import WIDEST
from chicken_agents.core.trajectories import blank_trajectories
from chicken_agents.core.weights import Weights
from chicken_agents.games import support
from chicken_agents.training.learners.learner import Iteration, Opponent, explained_variance
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.learners.sparse_model import SparseModel
from chicken_agents.training.learners.torch_learner import TorchLearner
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.asking import blamed_on
from chicken_envs.compiled.jit import Array
from chicken_envs.games.kernels import LEAVE
from chicken_envs.threads import over_rows

SHARD = 2048  # positions whose gradient one thread works out, roughly
SAMPLE = 256  # positions, roughly, over which the explained variance is taken


class ValueLearner(TorchLearner):
    model: SparseModel

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        torch.set_num_threads(1)  # its matrices are small, so whole shards go to the threads instead
        self._targets = targets = support(spec).value_targets()(
            spec, settings.lambda_, settings.foresight, settings.epsilon
        )
        self.steps_per_test_game = targets.steps_per_test_game
        inputs, outputs = support(spec).value_shape(spec)
        self.model = SparseModel([inputs, *settings.hidden, outputs], self.generator(0)).to(self.device)
        if targets.optimizer == "muon":
            self.optimizer = Muon(self.model.parameters())
        else:
            self.optimizer = torch.optim.Adam(self.model.parameters(), betas=(0.9, 0.99), fused=True)
        self._played = blank_trajectories(spec, settings.games, targets.length, outputs)
        self._games = chicken_envs.batch(spec, len(self._played.counts), seed=self.games_seed, autoreset=False)
        self._rows = np.arange(len(self._games))
        room = (2 * SHARD + 1) * WIDEST  # for a thread's inputs; pages that are never written take no memory
        self._room: dict[int, tuple[Array, Array]] = defaultdict(
            lambda: (np.empty(room, np.int32), np.empty(room, np.float32))
        )

    def weights(self) -> Weights:
        return Weights(self.spec, "value", self.model.layers(), spread=self._targets.spread)

    def start_from(self, weights: Weights) -> None:
        parameters = *self.model.weights, *self.model.biases
        for parameter, given in zip(parameters, chain(*zip(*weights.layers, strict=True)), strict=True):
            parameter.data.copy_(torch.from_numpy(given))

    def learn(self, number: int, left: float, opponent: Opponent) -> Iteration:
        valuer, generator, games = support(self.spec).valuer(self.weights()), self.generator(number + 1), self._games
        games.restart(numbers=number * len(games) + self._rows)
        if opponent.agent is None:
            self._targets.vary_starts(games.states, generator)
        seats = games.numbers % self.spec.players
        self._play(valuer, opponent, seats)
        self._targets.write_targets(games.states, valuer, self._played)
        figures = self._fit(valuer, generator, self.settings.learning_rate * left)
        shares = games.winners[self._rows, seats] / np.maximum(games.winners.sum(axis=1), 1)
        steps, choices = int(games.states["moves"].sum()), int(self._played.choices.sum())
        return Iteration(steps, choices, figures, {opponent.name: shares.tolist()})

    def _play(self, valuer: Any, opponent: Opponent, seats: Array) -> None:
        """Plays every game to its end, with the learner in `seats`, or in all of them."""
        games, played = self._games, self._played
        played.counts[:] = played.choices[:] = 0
        while True:
            actions = np.full(len(games), LEAVE)
            if opponent.agent is not None:
                has_room = played.counts < self._targets.length
                with blamed_on(opponent.name):
                    actions = games.ask(opponent.agent, (games.to_move != seats) & has_room)
            arguments = games.states, valuer, opponent.agent is None, played, actions
            over_rows(self._targets.move, len(games), self.threads, *arguments)
            if actions.max() == LEAVE:
                return
            games.step(actions)

    def _fit(self, valuer: Any, generator: np.random.Generator, learning_rate: float) -> dict[str, float]:
        recorded, losses = np.flatnonzero(np.arange(self._targets.length) < self._played.counts[:, None]), []
        with torch.no_grad():
            outputs, targets = self._outputs_and_targets(0, valuer, recorded[:: max(1, len(recorded) // SAMPLE)])
            predicted = outputs.softmax(1) if self._targets.are_chances else outputs
        explained = explained_variance(predicted.numpy(force=True), targets.numpy(force=True))
        self.optimizer.param_groups[0]["lr"] = learning_rate
        for _ in range(self.settings.epochs):
            order = generator.permutation(recorded) if self._targets.may_shuffle else recorded
            for chosen in np.array_split(order, max(1, round(len(recorded) / self.settings.batch))):
                shards = np.array_split(
                    chosen, 2 * max(1, round(len(chosen) / (2 * SHARD))) if len(chosen) > SHARD else 1
                )
                shares = over_rows(self._gradients, len(shards), self.threads, valuer, shards)
                loss, *gradients = (reduce(torch.Tensor.add_, parts) for parts in zip(*chain(*shares), strict=True))
                for parameter, gradient in zip(self.model.parameters(), gradients, strict=True):
                    parameter.grad = gradient
                self.optimizer.step()
                losses.append(loss / len(shards))
        return {"loss": float(torch.stack(losses).mean()), "explained_variance": explained}

    def _outputs_and_targets(self, room: int, valuer: Any, chosen: Array) -> tuple[torch.Tensor, torch.Tensor]:
        positions, targets = self._played.positions.reshape(-1), self._played.targets
        inputs = *self._room[room], np.zeros(len(chosen) + 1, np.int32)
        self._targets.list_inputs(positions, valuer, np.ascontiguousarray(chosen), *inputs)
        return self.model(*inputs), torch.from_numpy(targets.reshape(len(positions), -1)[chosen]).to(self.device)

    def _gradients(self, first: int, last: int, valuer: Any, shards: list[Array]) -> list[tuple[torch.Tensor, ...]]:
        """Each shard's loss and gradients. Shards are cut and summed alike on any number of threads."""
        losses = (self._loss(*self._outputs_and_targets(first, valuer, chosen)) for chosen in shards[first:last])
        return [(loss.detach(), *torch.autograd.grad(loss, list(self.model.parameters()))) for loss in losses]

    def _loss(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        if not self._targets.are_chances:
            return functional.mse_loss(outputs, targets)
        targets = targets.clamp(0, 1)
        return functional.kl_div(outputs.log_softmax(1), targets / targets.sum(1, keepdim=True), reduction="batchmean")
