"""A model saved by Stable-Baselines3, as weights that play without torch. Nothing in the file is unpickled."""

import json
import re
import warnings
import zipfile
import zlib
from typing import Any

from chicken_agents.core.weights import ACTIVATIONS, Weights, layers_of
from chicken_agents.training.sb3.tensors import read_part, read_tensors
from chicken_envs import BadInput, Spec, game_spec
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath, open_to_read

_PLAYS = re.compile(r"(mlp_extractor\.policy_net\.\d+|action_net|q_net\.q_net\.\d+)\.(weight|bias)")
_ONLY_LEARNS = ("mlp_extractor.value_net.", "value_net.", "q_net_target.")
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError
_CURE = "Give a model like this as module:factory."


def read_zip(path: AnyPath, spec: Spec) -> Weights:
    """The MlpPolicy of a MaskablePPO, PPO, A2C or DQN model. Unless it names its rules, they are taken as `spec`'s."""
    try:
        with open_to_read(path) as file, zipfile.ZipFile(file) as archive:
            about, tensors = json.loads(read_part(archive, "data")), read_tensors(read_part(archive, "policy.pth"))
            return _weights(about, tensors, spec)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (*_DAMAGE, OSError, OverflowError) as error:
        reason = " ".join(str(error).split())[:150]
        raise BadInput(f"{path} is damaged, or is not a Stable-Baselines3 model ({reason}).") from None


def _weights(about: dict[str, Any], tensors: dict[str, Array], spec: Spec) -> Weights:
    keywords = about.get("policy_kwargs") or {}
    for name in tensors:
        if not _PLAYS.fullmatch(name) and not name.startswith(_ONLY_LEARNS):
            raise BadInput(f"Its policy has {quoted(name)}, which an MlpPolicy has not. {_CURE}")
    if "FlattenExtractor" not in str(keywords.get("features_extractor_class", "FlattenExtractor")):
        raise BadInput(f"Its policy has a features extractor of its own. {_CURE}")
    default = "relu" if "q_net.q_net.0.weight" in tensors else "tanh"
    activation = str(keywords.get("activation_fn", default)).rstrip("'>").rpartition(".")[2]
    if activation.lower() not in ACTIVATIONS:
        raise BadInput(f"Its activation is {quoted(activation)}, not ReLU or Tanh. {_CURE}")
    if about.get("_last_original_obs") is not None:
        warning = "This model was trained under VecNormalize. If that scaled its observations, it will play badly."
        warnings.warn(f"{warning} {_CURE}", stacklevel=3)
    if rules := about.get("chicken"):
        spec = game_spec(rules["game"], **rules["rules"])
    layers = [name.removesuffix(".weight") for name in tensors if _PLAYS.fullmatch(name) and name.endswith(".weight")]
    renamed = {
        f"{number}.{part}": tensors[f"{layer}.{part}"].T
        for number, layer in enumerate(layers)
        for part in ("weight", "bias")
    }
    return Weights(spec, "policy", layers_of(renamed), activation.lower())
