"""MaskablePPO's policy, with the same parameters and results, at a fraction of the cost.

The stock policy normalises a row of all actions three times over. This one does it once, over the legal actions alone.
"""

from typing import Any

import numpy as np
from gymnasium import spaces

from chicken_envs.errors import require

require("train", "sb3_contrib")

import torch  # noqa: E402
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy  # noqa: E402


class LegalActions:
    """A distribution over each row's legal actions, which are listed row after row."""

    def __init__(self, logits: torch.Tensor, masks: np.ndarray) -> None:
        self._count, width = logits.shape
        places = torch.from_numpy(np.flatnonzero(masks))
        self._rows, self._actions = places // width, places % width
        legal = logits.flatten().index_select(0, places)
        legal = legal - self._each(self._highest(legal.detach()))
        self._logs = legal - self._each(self._sums(legal.exp()).log())

    def _each(self, by_row: torch.Tensor) -> torch.Tensor:
        return by_row.index_select(0, self._rows)

    def _sums(self, values: torch.Tensor) -> torch.Tensor:
        return values.new_zeros(self._count).index_add(0, self._rows, values)

    def _highest(self, values: torch.Tensor) -> torch.Tensor:
        return values.new_zeros(self._count).scatter_reduce(0, self._rows, values, "amax", include_self=False)

    def sample(self) -> torch.Tensor:
        """The action whose logit is highest once Gumbel noise is added."""
        noisy = self._logs.detach() - torch.empty_like(self._logs).exponential_().log()
        return self._highest(self._actions * (noisy == self._each(self._highest(noisy))))

    def log_prob(self, actions: torch.Tensor) -> torch.Tensor:
        return self._sums(self._logs * (self._actions == self._each(actions)))

    def entropy(self) -> torch.Tensor:
        return -self._sums(self._logs.exp() * self._logs)


class FastMaskablePolicy(MaskableActorCriticPolicy):
    """Give it to MaskablePPO in place of "MlpPolicy". What it has no short cut for, it leaves to the stock policy."""

    def _build(self, lr_schedule: Any) -> None:
        if self.optimizer_class is torch.optim.Adam and "foreach" not in self.optimizer_kwargs:
            self.optimizer_kwargs = {"fused": True} | self.optimizer_kwargs
        super()._build(lr_schedule)

    def _is_fast(self, masks: Any) -> bool:
        is_plain = isinstance(self.action_space, spaces.Discrete) and self.share_features_extractor
        return is_plain and masks is not None and self.action_net.weight.is_cpu

    def _judge(self, observations: torch.Tensor, masks: Any) -> tuple[LegalActions, torch.Tensor]:
        for_policy, for_value = self.mlp_extractor(self.extract_features(observations))
        return LegalActions(self.action_net(for_policy), np.asarray(masks) != 0), self.value_net(for_value)

    def forward(self, obs: torch.Tensor, deterministic: bool = False, action_masks: Any = None) -> Any:
        if deterministic or not self._is_fast(action_masks):
            return super().forward(obs, deterministic, action_masks)
        legal, values = self._judge(obs, action_masks)
        actions = legal.sample()
        return actions, values, legal.log_prob(actions)

    def evaluate_actions(self, obs: torch.Tensor, actions: torch.Tensor, action_masks: Any = None) -> Any:
        if not self._is_fast(action_masks):
            return super().evaluate_actions(obs, actions, action_masks)
        legal, values = self._judge(obs, action_masks)
        return values, legal.log_prob(actions), legal.entropy()
