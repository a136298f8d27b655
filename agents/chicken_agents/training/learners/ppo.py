"""The PPO learner: sb3-contrib's MaskablePPO in one seat of each game. A lesson is one rollout and its update."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from chicken_agents.core.weights import Weights
from chicken_agents.training.learners.learner import Learner, Lesson, Opponent
from chicken_agents.training.learners.ppo_games import Games
from chicken_agents.training.sb3.policy import FastMaskablePolicy
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.files import atomic_write


class PpoLearner(Learner):
    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self._games = Games(spec, settings, self.games_seed)
        with self._seeded(0):
            self.ppo = MaskablePPO(
                FastMaskablePolicy,
                self._games,
                learning_rate=settings.learning_rate,
                n_steps=settings.rollout,
                batch_size=_even_batch(settings.games * settings.rollout, settings.batch),
                n_epochs=settings.epochs,
                gamma=settings.discount,
                gae_lambda=settings.trace,
                ent_coef=settings.explore,
                policy_kwargs={"net_arch": list(settings.hidden), "activation_fn": torch.nn.ReLU},
                device=self.device,
            )
        self.ppo.set_logger(Logger(None, []))
        self.model, self.optimizer = self.ppo.policy, self.ppo.policy.optimizer

    @contextmanager
    def _seeded(self, number: int) -> Iterator[None]:
        """SB3 draws from the global generators. They are seeded for it, and then put back as they were."""
        before, seed = np.random.get_state(), int(self.generator(number).integers(2**32))
        with torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(seed)
            np.random.seed(seed)
            try:
                yield
            finally:
                np.random.set_state(before)

    def weights(self) -> Weights:
        modules = *self.ppo.policy.mlp_extractor.policy_net.children(), self.ppo.policy.action_net
        linear = [each for each in modules if isinstance(each, torch.nn.Linear)]
        layers = [(each.weight.numpy(force=True).T.copy(), each.bias.numpy(force=True).copy()) for each in linear]
        return Weights(self.spec, "policy", layers)

    def learn(self, number: int, learning_rate: float, opponent: Opponent) -> Lesson:
        steps = self.settings.games * self.settings.rollout
        self._games.meet(opponent, self.weights)
        self.ppo.lr_schedule = FloatSchedule(learning_rate)
        with self._seeded(number + 1):
            self.ppo.learn(steps, reset_num_timesteps=False)
        return Lesson(steps, float(self.ppo.logger.name_to_value["train/value_loss"]), self._games.take_results())

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        (arrays, _), (games, notes) = super().save_state(), self._games.save_state()
        return arrays | games, notes | {"steps": self.ppo.num_timesteps}

    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> None:
        super().load_state(arrays, notes, find)
        self.ppo.num_timesteps = int(notes["steps"])
        self.ppo._last_obs = self._games.load_state(arrays, notes, find)
        self.ppo._last_episode_starts = np.zeros(self.settings.games, bool)  # no return reads those of a first step

    def export(self, folder: Path) -> None:
        """Writes model.zip, which names only stock classes, so that SB3 loads it where this package is missing."""
        stock: Any = copy(self.ppo)
        stock.policy_class, stock.chicken = (
            MaskableActorCriticPolicy,
            {"game": self.spec.game, "rules": self.spec.rules},
        )
        with atomic_write(folder / "model.zip") as file:
            stock.save(file)


def _even_batch(positions: int, most: int) -> int:
    """A batch size that leaves no batch of one position, whose advantages could not be normalised."""
    return next(size for size in range(min(most, positions), positions + 1) if positions % size != 1)
