"""A model saved by Stable-Baselines3, as weights that play without torch. Nothing in the file is unpickled."""

import base64
import json
import pickletools
import re
import warnings
import zipfile
import zlib
from typing import Any

import numpy as np

from chicken_agents.core.weights import ACTIVATIONS, Weights, layers_of
from chicken_agents.training.sb3.tensors import read_part, read_tensors
from chicken_envs import BadInput, Spec, game_spec
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath, open_to_read

_PLAYS = re.compile(r"(mlp_extractor\.policy_net\.\d+|action_net|q_net\.q_net\.\d+)\.(weight|bias)")
_ONLY_LEARNS = ("mlp_extractor.value_net.", "value_net.", "q_net_target.")
_OF_DQN = "q_net.q_net.0.weight"
_FLATTEN = "stable_baselines3.common.torch_layers.FlattenExtractor"
_KNOWN_POLICIES = (  # modules
    *("stable_baselines3.common.policies", "stable_baselines3.dqn.policies", "sb3_contrib.common.maskable.policies"),
    *("chicken_agents.training.sb3.policy", "chicken_agents.sb3.policy"),
)
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError
_CURE = "Give a model like this as module:factory."


def read_zip(path: AnyPath, spec: Spec) -> Weights:
    """The MlpPolicy of a MaskablePPO, PPO, A2C or DQN model. Unless it names its rules, they are taken as `spec`'s."""
    try:
        with open_to_read(path) as file, zipfile.ZipFile(file) as archive:
            about, tensors = json.loads(read_part(archive, "data")), read_tensors(read_part(archive, "policy.pth"))
            weights = _weights(about, tensors, spec)
            doubts = _doubt_of_policy(about), _doubt_of_observations(about, weights.spec, _OF_DQN in tensors)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (*_DAMAGE, OSError, OverflowError) as error:
        reason = " ".join(str(error).split())[:150]
        raise BadInput(f"{path} is damaged, or is not a Stable-Baselines3 model ({reason}).") from None
    for doubt in filter(None, doubts):
        warnings.warn(f"{path}: {doubt}, so it may play badly here. {_CURE}", stacklevel=2)
    return weights


def _weights(about: dict[str, Any], tensors: dict[str, Array], spec: Spec) -> Weights:
    keywords = about.get("policy_kwargs") or {}
    for name in tensors:
        if not _PLAYS.fullmatch(name) and not name.startswith(_ONLY_LEARNS):
            raise BadInput(f"Its policy has {quoted(name)}, which an MlpPolicy has not. {_CURE}")
    if _FLATTEN not in str(keywords.get("features_extractor_class", _FLATTEN)):
        raise BadInput(f"Its policy has a features extractor of its own. {_CURE}")
    activation = (
        str(keywords.get("activation_fn", "relu" if _OF_DQN in tensors else "tanh")).rstrip("'>").rpartition(".")[2]
    )
    if activation.lower() not in ACTIVATIONS:
        raise BadInput(f"Its activation is {quoted(activation)}, not ReLU or Tanh. {_CURE}")
    if "Dict" in about.get("observation_space", {}).get(":type:", ""):
        raise BadInput(f"It was trained on dicts of observations, such as history=True gives. {_CURE}")
    if rules := about.get("chicken"):
        spec = game_spec(rules["game"], **rules["rules"])
    layers = [name.removesuffix(".weight") for name in tensors if _PLAYS.fullmatch(name) and name.endswith(".weight")]
    renamed = {
        f"{number}.{part}": tensors[f"{layer}.{part}"].T
        for number, layer in enumerate(layers)
        for part in ("weight", "bias")
    }
    return Weights(spec, "policy", layers_of(renamed), activation.lower())


def _doubt_of_policy(about: dict[str, Any]) -> str | None:
    module = about.get("policy_class", {}).get("__module__")
    if module in _KNOWN_POLICIES:
        return None
    return f"This model has a policy class of its own, from {quoted(module)}. Its weights are played as an MlpPolicy's"


def _doubt_of_observations(about: dict[str, Any], spec: Spec, is_dqn: bool) -> str | None:
    """A zip keeps no wrapper, but it has its space's bounds and its last observations. Ours are never below 0."""
    space, last = about.get("observation_space", {}), about.get("_last_obs")
    low, high = (np.array(re.findall(r"-?(?:inf|\d[-+.\de]*)", space.get(end, "")), float) for end in ("low", "high"))
    if low.any():
        return "This model was trained on scaled observations, as NormalizeObservation gives"
    # DQN keeps its unscaled observations under any wrapper or none, and the others only under VecNormalize.
    if _floats(last).min(initial=0) < 0 if last else about.get("_last_original_obs") and not is_dqn:
        return "This model was probably trained on scaled observations, as VecNormalize gives"
    if len(high) == spec.features and not np.allclose(high, spec.observation_space.high, rtol=0.01, atol=0.01):
        return "This model's observations had other bounds than these rules give: it had other rules, or a wrapper"
    return None


def _floats(saved: dict[str, Any]) -> Array:
    """The numbers of an array that SB3 pickled. They are the longest run of bytes among the pickle's instructions."""
    parts = [part for _, part, _ in pickletools.genops(base64.b64decode(saved[":serialized:"]))]
    data = max((part for part in parts if isinstance(part, bytes | bytearray)), key=len, default=b"")
    return np.frombuffer(data, "<f8" if "f8" in parts else "<f4")
