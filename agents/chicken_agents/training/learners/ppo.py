"""The PPO learner: sb3-contrib's MaskablePPO in one seat of each game. An iteration is one rollout and its update."""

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
from chicken_agents.training.folder import unless_open
from chicken_agents.training.learners.learner import Iteration, Opponent
from chicken_agents.training.learners.ppo_games import Games
from chicken_agents.training.learners.torch_learner import TorchLearner
from chicken_agents.training.sb3.policy import FastMaskablePolicy
from chicken_agents.training.settings import Settings
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.files import atomic_write


class PpoLearner(TorchLearner):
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
                gamma=settings.gamma,
                gae_lambda=settings.lambda_,
                ent_coef=settings.ent_coef,
                clip_range=settings.clip_range,
                vf_coef=settings.vf_coef,
                max_grad_norm=settings.max_grad_norm,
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

    def _policy_layers(self) -> list[torch.nn.Linear]:
        modules = *self.ppo.policy.mlp_extractor.policy_net.children(), self.ppo.policy.action_net
        return [each for each in modules if isinstance(each, torch.nn.Linear)]

    def start_from(self, weights: Weights) -> None:
        for layer, (given, biases) in zip(self._policy_layers(), weights.layers, strict=True):
            layer.load_state_dict({"weight": torch.from_numpy(given).T, "bias": torch.from_numpy(biases)})

    def weights(self) -> Weights:
        linear = self._policy_layers()
        layers = [(each.weight.numpy(force=True).T.copy(), each.bias.numpy(force=True).copy()) for each in linear]
        return Weights(self.spec, "policy", layers)

    def learn(self, number: int, left: float, opponent: Opponent) -> Iteration:
        steps = self.settings.games * self.settings.rollout
        self._games.meet(opponent, self.weights)
        self.ppo.lr_schedule = FloatSchedule(self.settings.learning_rate * left)
        with self._seeded(number + 1):
            self.ppo.learn(steps, reset_num_timesteps=False)
        logged = {name.removeprefix("train/"): value for name, value in self.ppo.logger.name_to_value.items()}
        figures = {"loss": logged["value_loss"], "policy_loss": logged["policy_gradient_loss"]}
        figures["entropy"] = -logged["entropy_loss"]
        figures |= {name: logged[name] for name in ("approx_kl", "clip_fraction", "explained_variance")}
        return Iteration(
            steps, steps, {name: float(each) for name, each in figures.items()}, self._games.take_results()
        )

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
        with unless_open(folder / "model.zip") as path, atomic_write(path) as file:
            stock.save(file)


def _even_batch(positions: int, most: int) -> int:
    """A batch size that leaves no batch of one position, whose advantages could not be normalised."""
    return next(size for size in range(min(most, positions), positions + 1) if positions % size != 1)
