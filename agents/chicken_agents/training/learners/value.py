"""The value learner: it plays whole games, scoring the position after each legal move, and learns from every seat."""

from collections import defaultdict
from functools import reduce
from itertools import chain

import numpy as np
import torch
from torch.nn import functional

from chicken_agents.core.mlp import WIDEST
from chicken_agents.core.trajectories import Targets
from chicken_agents.core.weights import ANY_RULES, Weights
from chicken_agents.games import support
from chicken_agents.training.learners.learner import Iteration, Opponent, explained_variance
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.learners.sparse_model import SparseModel
from chicken_agents.training.learners.torch_learner import TorchLearner
from chicken_agents.training.learners.value_actor import Actor
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.threads import over_rows

SHARD = 2048  # positions whose gradient one thread works out, roughly
SAMPLE = 256  # positions, roughly, over which the explained variance is taken
ACTOR_BITS = 32  # a position's number is its number with its actor, and above these bits the actor's
ABSENT = -1e4  # the logit of a seat that cannot win


class ValueLearner(TorchLearner):
    """Fits a value network to the positions of its actors. This one has a single actor, for the run's rules."""

    model: SparseModel
    kind = "value"

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        torch.set_num_threads(1)  # its matrices are small, so whole shards go to the threads instead
        self._targets = targets = self._targets_for(spec)
        self.steps_per_test_game = targets.steps_per_test_game
        inputs, outputs = support(spec).value_shape(spec, self.kind)
        self.model = SparseModel([inputs, *settings.hidden, outputs], self.generator(0)).to(self.device)
        self._rows = targets.rows_for_any_rules if self.kind == ANY_RULES else 1  # of inputs, for one position
        self._values, self._actors = outputs * self._rows, list[Actor]()
        if targets.optimizer == "muon":
            self.optimizer = Muon(self.model.parameters())
        else:
            self.optimizer = torch.optim.Adam(self.model.parameters(), betas=(0.9, 0.99), fused=True)
        room = (2 * SHARD + 1) * WIDEST  # for a thread's inputs; pages that are never written take no memory
        self._room: dict[int, tuple[Array, Array]] = defaultdict(
            lambda: (np.empty(room, np.int32), np.empty(room, np.float32))
        )

    def weights(self) -> Weights:
        return Weights(self.spec, self.kind, self.model.layers(), spread=self._targets.spread)

    def start_from(self, weights: Weights) -> None:
        parameters = *self.model.weights, *self.model.biases
        for parameter, given in zip(parameters, chain(*zip(*weights.layers, strict=True)), strict=True):
            parameter.data.copy_(torch.from_numpy(given))

    def _targets_for(self, spec: Spec) -> Targets:
        settings = self.settings
        return support(spec).value_targets()(spec, settings.lambda_, settings.foresight, settings.epsilon)

    def _actors_for(self, number: int) -> list[Actor]:
        return self._actors or [Actor(self._targets, self.settings.games, self._values, self.games_seed, self.threads)]

    def learn(self, number: int, left: float, opponent: Opponent) -> Iteration:
        weights, generator = self.weights(), self.generator(number + 1)
        self._actors = actors = self._actors_for(number)
        shares = [share for actor in actors for share in actor.play(weights, number, generator, opponent)]
        figures = self._fit(generator, self.settings.learning_rate * left)
        steps, choices = sum(actor.steps for actor in actors), sum(actor.choices for actor in actors)
        return Iteration(steps, choices, figures, {opponent.name: shares})

    def _minibatches(self, recorded: list[Array], generator: np.random.Generator) -> list[Array]:
        """Each holds a like part of every actor's positions."""
        count = max(1, round(sum(map(len, recorded)) / self.settings.batch))
        orders = map(generator.permutation, recorded) if self._targets.may_shuffle else recorded
        return [
            np.concatenate(parts) for parts in zip(*(np.array_split(order, count) for order in orders), strict=True)
        ]

    def _fit(self, generator: np.random.Generator, learning_rate: float) -> dict[str, float]:
        recorded, losses = [actor.recorded() + (number << ACTOR_BITS) for number, actor in enumerate(self._actors)], []
        with torch.no_grad():
            every = np.concatenate(recorded)
            outputs, targets = self._outputs_and_targets(0, every[:: max(1, len(every) // SAMPLE)])
            predicted = outputs.softmax(1) if self._targets.are_chances else outputs
        explained = explained_variance(predicted.numpy(force=True), targets.numpy(force=True))
        self.optimizer.param_groups[0]["lr"] = learning_rate
        for _ in range(self.settings.epochs):
            for chosen in self._minibatches(recorded, generator):
                shards = np.array_split(
                    chosen, 2 * max(1, round(len(chosen) / (2 * SHARD))) if len(chosen) > SHARD else 1
                )
                shares = over_rows(self._gradients, len(shards), self.threads, shards)
                loss, *gradients = (reduce(torch.Tensor.add_, parts) for parts in zip(*chain(*shares), strict=True))
                for parameter, gradient in zip(self.model.parameters(), gradients, strict=True):
                    parameter.grad = gradient
                self.optimizer.step()
                losses.append(loss / len(shards))
        return {"loss": float(torch.stack(losses).mean()), "explained_variance": explained}

    def _outputs_and_targets(self, room: int, chosen: Array) -> tuple[torch.Tensor, torch.Tensor]:
        starts, targets = np.zeros(len(chosen) * self._rows + 1, np.int32), list[Array]()
        for number, actor in enumerate(self._actors):  # `chosen` has them in this order
            own, done = chosen[chosen >> ACTOR_BITS == number] - (number << ACTOR_BITS), sum(map(len, targets))
            targets.append(actor.list_inputs(own, *self._room[room], starts[done * self._rows :]))
        return self._outputs(*self._room[room], starts), torch.from_numpy(np.concatenate(targets)).to(self.device)

    def _outputs(self, places: Array, values: Array, starts: Array) -> torch.Tensor:
        """Where a position has a row for each seat, a seat's logit is its row's output plus its first input."""
        if self._rows == 1:
            return self.model(places, values, starts)
        has_inputs = torch.from_numpy(np.diff(starts) > 0).to(self.device).view(-1, self._rows)
        starts = np.unique(starts)
        logits = self.model(places, values, starts)[:, 0] + torch.from_numpy(values[starts[:-1]]).to(self.device)
        return torch.full(has_inputs.shape, ABSENT, device=self.device).masked_scatter(has_inputs, logits)

    def _gradients(self, first: int, last: int, shards: list[Array]) -> list[tuple[torch.Tensor, ...]]:
        """Each shard's loss and gradients. Shards are cut and summed alike on any number of threads."""
        losses = (self._loss(*self._outputs_and_targets(first, chosen)) for chosen in shards[first:last])
        return [(loss.detach(), *torch.autograd.grad(loss, list(self.model.parameters()))) for loss in losses]

    def _loss(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        if not self._targets.are_chances:
            return functional.mse_loss(outputs, targets)
        targets = targets.clamp(0, 1)
        return functional.kl_div(outputs.log_softmax(1), targets / targets.sum(1, keepdim=True), reduction="batchmean")
