"""MaskablePPO's policy, with the same parameters and results, at a fraction of the cost.

The stock policy normalises a row of all actions three times over. This one does it once, over the legal actions alone.
"""

from typing import Any

import numpy as np
from gymnasium import spaces

from chicken_envs.compiled.jit import Array
from chicken_envs.errors import require

require("train", "sb3_contrib")

import torch  # noqa: E402
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy  # noqa: E402


class LegalActions:
    """A distribution over each row's legal actions, which are listed row after row. At this size numpy beats torch."""

    def __init__(self, logits: torch.Tensor, masks: Any) -> None:
        self._shape, self._places = logits.shape, np.flatnonzero(np.asarray(masks).reshape(logits.shape) != 0)
        self._rows, self._actions = np.divmod(self._places, logits.shape[1])
        legal = logits.detach().numpy().take(self._places).astype(float)
        legal -= self._highest(legal)[self._rows]
        self._logs = legal - np.log(self._sums(np.exp(legal))[self._rows])
        self._chances = np.exp(self._logs)

    def _sums(self, values: Array) -> Array:
        return np.bincount(self._rows, values, self._shape[0])

    def _highest(self, values: Array) -> Array:
        np.maximum.at(highest := np.full(self._shape[0], -np.inf), self._rows, values)
        return highest

    def sample(self) -> Array:
        """The action whose logit is highest once Gumbel noise is added. The noise is torch's, which SB3 seeds."""
        noisy = self._logs - torch.empty(len(self._logs), dtype=torch.float64).exponential_().log().numpy()
        actions, wins = np.zeros(self._shape[0], np.int64), noisy == self._highest(noisy)[self._rows]
        actions[self._rows[wins]] = self._actions[wins]
        return actions

    def allows(self, actions: Array) -> bool:
        """Whether each row's action is in its mask."""
        return np.count_nonzero(self._actions == actions[self._rows]) == self._shape[0]

    def log_prob(self, actions: Array) -> Array:
        return self._sums(self._logs * (self._actions == actions[self._rows]))

    def entropy(self) -> Array:
        return -self._sums(self._chances * self._logs)

    def gradient(self, actions: Array, by_log_prob: Array, by_entropy: Array) -> Array:
        """A loss's gradient by the logits, from its gradients by `log_prob(actions)` and by `entropy()`."""
        rows, gradient = self._rows, np.zeros(self._shape, by_log_prob.dtype)
        of_log_prob = (self._actions == actions[rows]) - self._chances
        of_entropy = -self._chances * (self._logs + self.entropy()[rows])
        gradient.put(self._places, by_log_prob[rows] * of_log_prob + by_entropy[rows] * of_entropy)
        return gradient


class _LogProbAndEntropy(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: torch.Tensor, legal: LegalActions, actions: Array) -> Any:
        context.legal, context.actions = legal, actions
        return logits.new_tensor(legal.log_prob(actions)), logits.new_tensor(legal.entropy())

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, by_log_prob: torch.Tensor, by_entropy: torch.Tensor) -> Any:
        gradient = context.legal.gradient(context.actions, by_log_prob.numpy(), by_entropy.numpy())
        return torch.from_numpy(gradient), None, None


class FastMaskablePolicy(MaskableActorCriticPolicy):
    """Give it to MaskablePPO in place of `"MlpPolicy"`, for the same results in less time.

    It leaves to the stock policy whatever it has no short cut for: a GPU, an empty mask, or an action outside its mask.
    """

    def _build(self, lr_schedule: Any) -> None:
        if self.optimizer_class is torch.optim.Adam and "foreach" not in self.optimizer_kwargs:
            self.optimizer_kwargs = {"fused": True} | self.optimizer_kwargs
        super()._build(lr_schedule)

    def _is_fast(self, masks: Any) -> bool:
        is_plain = isinstance(self.action_space, spaces.Discrete) and self.share_features_extractor
        return is_plain and masks is not None and self.device.type == "cpu"

    def _logits_and_values(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        for_policy, for_value = self.mlp_extractor(self.extract_features(observations))
        return self.action_net(for_policy), self.value_net(for_value)

    def forward(self, obs: torch.Tensor, deterministic: bool = False, action_masks: Any = None) -> Any:
        """Chooses actions. Returns them, the values and the actions' log-probabilities."""
        if self._is_fast(action_masks) and not deterministic:
            logits, values = self._logits_and_values(obs)
            legal = LegalActions(logits, action_masks)
            if legal.allows(actions := legal.sample()):
                return torch.from_numpy(actions), values, _LogProbAndEntropy.apply(logits, legal, actions)[0]
        return super().forward(obs, deterministic, action_masks)

    def evaluate_actions(self, obs: torch.Tensor, actions: torch.Tensor, action_masks: Any = None) -> Any:
        """Returns the values, the log-probabilities of `actions`, and the entropies."""
        if self._is_fast(action_masks) and actions.shape == (len(actions),):
            logits, values = self._logits_and_values(obs)
            legal = LegalActions(logits, action_masks)
            if legal.allows(actions.numpy()):
                return values, *_LogProbAndEntropy.apply(logits, legal, actions.numpy())
        return super().evaluate_actions(obs, actions, action_masks)
