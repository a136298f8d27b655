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
from chicken_agents.core.trajectories import blank_notes
from chicken_agents.core.weights import Weights
from chicken_agents.games import support
from chicken_agents.games.chickenfoot import targets as chickenfoot_lessons
from chicken_agents.games.chickenfoot.win_chance import round_spread
from chicken_agents.games.dice import targets as dice_lessons
from chicken_agents.games.dice.odds import odds_of
from chicken_agents.games.networks import shape_of
from chicken_agents.training.learners.learner import Learner, Lesson, Opponent
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.learners.sparse_model import SparseModel
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.envs.actions import as_actions, refuse_illegal
from chicken_envs.games.dice.state import POINT
from chicken_envs.games.kernels import LEAVE
from chicken_envs.threads import over_rows

SHARD = 2048  # positions whose gradient one thread works out, roughly


class ValueLearner(Learner):
    model: SparseModel

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        torch.set_num_threads(1)  # its matrices are small, so whole shards go to the threads instead
        inputs, outputs = shape_of(spec, "value")
        self.model = SparseModel([inputs, *settings.hidden, outputs], self.generator(0)).to(self.device)
        self._lessons: Any
        if spec.game == "dice":
            self.optimizer = torch.optim.Adam(self.model.parameters(), betas=(0.9, 0.99), fused=True)
            self._lessons, self._spread = dice_lessons, 1.0
            length = spec.players * (50 + spec.rules["target"] // 100)
        else:
            self.optimizer = Muon(self.model.parameters())
            self._lessons, self._spread = chickenfoot_lessons, round_spread(spec)
            length = spec.rules["rounds"] * int(spec.rulebook["tiles"][0]) * (1 + chickenfoot_lessons.ALTERNATIVES)
        self._notes = blank_notes(spec, settings.games, length, outputs)
        size = len(self._notes.counts)
        self._games = chicken_envs.batch(spec.game, size, seed=self.games_seed, autoreset=False, **spec.options)
        self._rows = np.arange(size)
        room = (2 * SHARD + 1) * WIDEST  # for a thread's inputs; pages that are never written take no memory
        self._room: dict[int, tuple[Array, Array]] = defaultdict(
            lambda: (np.empty(room, np.int32), np.empty(room, np.float32))
        )

    def weights(self) -> Weights:
        return Weights(self.spec, "value", self.model.layers(), spread=self._spread)

    def learn(self, number: int, learning_rate: float, opponent: Opponent) -> Lesson:
        valuer, generator, games = support(self.spec).valuer(self.weights()), self.generator(number + 1), self._games
        games.restart(numbers=number * len(games) + self._rows)
        if opponent.agent is None and self.spec.game == "dice":
            self._scatter_scores(generator)
        seats = games.numbers % self.spec.players
        steps = self._play(valuer, opponent, seats)
        lambdas = () if self.spec.game == "dice" else (self.settings.foresight,)
        self._lessons.work_back(games.states, self.spec.rulebook, valuer, *lambdas, self.settings.trace, self._notes)
        loss = self._fit(valuer, generator, learning_rate)
        shares = games.winners[self._rows, seats] / np.maximum(games.winners.sum(axis=1), 1)
        return Lesson(steps, loss, {opponent.name: shares.tolist()})

    def _scatter_scores(self, generator: np.random.Generator) -> None:
        """Starts a quarter of the games from random scores, so that endings are met from the first."""
        states, rules = self._games.states[::4], self.spec.rules
        scores = POINT * generator.integers(0, rules["target"] // POINT, (len(states), self.spec.players))
        states["scores"][:, : self.spec.players] = scores * (scores >= rules["opening"])
        states["leader"] = states["scores"].argmax(axis=1)

    def _play(self, valuer: Any, opponent: Opponent, seats: Array) -> int:
        """Plays every game to its end, with the learner in `seats`, or in all of them. Counts the moves."""
        games, notes = self._games, self._notes
        notes.counts[:] = 0
        by_game = (
            (odds_of(self.spec),) if self.spec.game == "dice" else (opponent.agent is None, self.settings.foresight)
        )
        while True:
            actions = np.full(len(games), LEAVE)
            if opponent.agent and len(rows := np.flatnonzero((games.to_move >= 0) & (games.to_move != seats))):
                chosen = opponent.agent.act(games.observations[rows], games.masks[rows], games.keys[rows])
                actions[rows] = chosen = as_actions(chosen, len(rows), f"The actions of {opponent.name}")
                refuse_illegal(self.spec, games.states, rows, chosen, 0)
            arguments = games.states, self.spec.rulebook, valuer, *by_game, self.settings.explore, notes, actions
            over_rows(self._lessons.move_and_note, len(games), self.threads, *arguments)
            if actions.max() == LEAVE:
                return int(games.states["moves"].sum())
            games.step(actions)

    def _fit(self, valuer: Any, generator: np.random.Generator, learning_rate: float) -> float:
        notes, losses = self._notes, []
        noted = np.flatnonzero(np.arange(notes.positions.shape[1]) < notes.counts[:, None])
        self.optimizer.param_groups[0]["lr"] = learning_rate
        for _ in range(self.settings.epochs):
            # In Chickenfoot, a play and its alternatives must share a batch for their luck to cancel.
            order = generator.permutation(noted) if self.spec.game == "dice" else noted
            for chosen in np.array_split(order, max(1, round(len(noted) / self.settings.batch))):
                shards = np.array_split(
                    chosen, 2 * max(1, round(len(chosen) / (2 * SHARD))) if len(chosen) > SHARD else 1
                )
                shares = over_rows(self._gradients, len(shards), self.threads, valuer, shards)
                loss, *gradients = (reduce(torch.Tensor.add_, parts) for parts in zip(*chain(*shares), strict=True))
                for parameter, gradient in zip(self.model.parameters(), gradients, strict=True):
                    parameter.grad = gradient
                self.optimizer.step()
                losses.append(loss / len(shards))
        return float(torch.stack(losses).mean())

    def _gradients(self, first: int, last: int, valuer: Any, shards: list[Array]) -> list[tuple[torch.Tensor, ...]]:
        """Each shard's loss and gradients. Shards are cut and summed alike on any number of threads."""
        notes, found = self._notes, []
        positions, targets = notes.positions.reshape(-1), notes.targets.reshape(-1, notes.targets.shape[2])
        for chosen in shards[first:last]:
            inputs = *self._room[first], np.zeros(len(chosen) + 1, np.int32)
            self._lessons.list_inputs(positions, self.spec.rulebook, valuer, chosen, *inputs)
            loss = self._loss(self.model(*inputs), torch.from_numpy(targets[chosen]).to(self.device))
            found.append((loss.detach(), *torch.autograd.grad(loss, list(self.model.parameters()))))
        return found

    def _loss(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        if self.spec.game != "dice":
            return functional.mse_loss(outputs, targets)
        targets = targets.clamp(0, 1)
        return functional.kl_div(outputs.log_softmax(1), targets / targets.sum(1, keepdim=True), reduction="batchmean")
