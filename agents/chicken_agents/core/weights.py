"""Weights files: safetensors, with the rules and format version as JSON under the metadata key `chicken`."""

import json
import math
import os
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from chicken_agents.core.mlp import RELU, TANH, WIDEST, Layer, Net, pack
from chicken_envs import BadInput, Spec, game_spec
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath, open_to_read, write_whole
from chicken_envs.options import one_of, whole_number
from chicken_envs.typed_numbers import read_number

FORMAT, VERSION = "chicken-weights", 1
LARGEST_FILE = 256 << 20
ANY_RULES = "any-rules"
ACTIVATIONS = {"relu": RELU, "tanh": TANH}
_OLD_TORCH_FILE = bytes.fromhex("8a0a6cfc9c46f9206aa85019")  # its magic number, pickled
_OWN_MODEL = "To play a model of your own, load it in a function of (spec, seed), and name that as module:factory."


def is_torch_file(path: AnyPath) -> bool:
    """Whether `torch.save` wrote a file. Such a file is a pickle, so it is never loaded here."""
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile), open(path, "rb") as file:
        return _OLD_TORCH_FILE in file.read(32) or any(
            name.endswith("/data.pkl") for name in zipfile.ZipFile(file).namelist()
        )
    return False


def _checksum(tensors: dict[str, Array]) -> int:
    return reduce(lambda crc, name: zlib.crc32(tensors[name].tobytes(), crc), sorted(tensors), 0)


def save_tensors(path: AnyPath, tensors: dict[str, Array], header: dict[str, Any]) -> None:
    """Writes a safetensors file. The tensors' checksum is added to its header."""
    plain = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
    write_whole(path, safetensors.save(plain, {"chicken": json.dumps(header | {"crc32": _checksum(plain)})}))


def load_tensors(path: AnyPath, kind: str, version: int) -> tuple[dict[str, Array], dict[str, Any]]:
    """A file's tensors and header, if its format is `kind` and no newer than `version`."""
    if is_torch_file(path):
        raise BadInput(f"{path} was saved by torch, and does not say how its network plays. {_OWN_MODEL}")
    with open_to_read(path) as file:
        if (size := os.fstat(file.fileno()).st_size) > LARGEST_FILE:
            raise BadInput(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MiB.")
        data = file.read(size)
    try:
        tensors = safetensors.load(data)
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__") or {}
        header = json.loads(metadata.get("chicken", "{}"))
    except (SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise BadInput(f"{path} is damaged, or is not a safetensors file ({quoted(str(error))}).") from None
    if not isinstance(header, dict) or header.get("format") != kind:
        raise BadInput(f"{path} is not a {kind} file. Give a run's folder, or one of its checkpoints. {_OWN_MODEL}")
    if whole_number(f"The format version of {path}", header.get("version"), 1) > version:
        raise BadInput(f"{path} has a format version past {version}, the latest known here. Upgrade chicken-envs.")
    if "crc32" in header and header["crc32"] != _checksum(tensors):  # the first release's weights have none
        raise BadInput(f"{path} is damaged: its checksum is wrong. Use another copy, or another checkpoint.")
    return tensors, header


@dataclass(frozen=True)
class Weights:
    """A trained multilayer perceptron, with all that is needed to play it."""

    spec: Spec  # the rules that they were trained for
    kind: str  # "value" scores positions, ANY_RULES does so under every set of rules, and "policy" scores actions
    layers: list[Layer]
    activation: str = "relu"
    spread: float = 1.0  # Chickenfoot values: see `win_chance.py`
    notes: dict[str, Any] = field(default_factory=dict)  # where they came from
    temperature: float = 0.0  # above 0, a policy draws its move from the softmax of its logits over this

    def net(self) -> Net:
        """The layers, packed for compiled code."""
        return pack(self.layers, ACTIVATIONS[self.activation])

    def shape(self) -> tuple[int, int]:
        """How many inputs and outputs the network has."""
        return len(self.layers[0][0]), len(self.layers[-1][1])

    def tensors(self, prefix: str = "") -> dict[str, Array]:
        """The layers under the names that a file gives them."""
        return {
            f"{prefix}{number}.{name}": tensor
            for number, layer in enumerate(self.layers)
            for name, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    def save(self, path: AnyPath) -> None:
        """Writes a weights file."""
        header = {"format": FORMAT, "version": VERSION, "game": self.spec.game, "rules": self.spec.rules}
        details = {"kind": self.kind, "activation": self.activation, "spread": self.spread, "notes": self.notes}
        save_tensors(
            path, self.tensors(), header | details | ({"temperature": self.temperature} if self.temperature else {})
        )

    @classmethod
    def load(cls, path: AnyPath) -> "Weights":
        """Reads a weights file. Raises `BadInput` if it is damaged, or is another kind of file."""
        tensors, header = load_tensors(path, FORMAT, VERSION)
        rules, spread, notes = header.get("rules"), header.get("spread"), header.get("notes")
        try:
            if not isinstance(rules, dict) or not isinstance(spread, float) or not 0 < spread < math.inf:
                raise BadInput("Its header needs rules, and a spread above 0.")
            return cls(
                game_spec(header.get("game", ""), **rules),
                one_of("kind of network", header.get("kind"), ("value", ANY_RULES, "policy")),
                layers_of(tensors),
                one_of("activation", header.get("activation"), list(ACTIVATIONS)),
                spread,
                notes if isinstance(notes, dict) else {},
                read_number("temperature", header.get("temperature", 0), 0, 100),
            )
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None

    def differences(self, spec: Spec) -> str:
        """How these weights' rules differ from `spec`'s; empty if they do not."""
        if spec.game != self.spec.game:
            return f"{self.spec.game}, not {spec.game}"
        if self.kind == ANY_RULES:
            return ""
        pairs = ((name, self.spec.rules[name], spec.rules[name]) for name in self.spec.rules | spec.rules)
        return "; ".join(f"{name}={value}, not {wanted}" for name, value, wanted in pairs if value != wanted)


def layers_of(tensors: dict[str, Array], prefix: str = "") -> list[Layer]:
    """The layers `0.weight`, `0.bias`, `1.weight`, ..., checked so that compiled code can trust their shapes."""
    layers: list[Layer] = []
    while (weights := tensors.get(f"{prefix}{len(layers)}.weight")) is not None:
        biases = tensors.get(f"{prefix}{len(layers)}.bias", np.empty(()))
        follows = not layers or weights.shape[:1] == layers[-1][1].shape
        if weights.ndim != 2 or biases.shape != weights.shape[1:] or not follows or not 0 < len(biases) <= WIDEST:
            shapes = quoted((weights.shape, biases.shape))
            raise BadInput(f"Layer {len(layers)} has shapes {shapes}, which do not fit or are wider than {WIDEST}.")
        if not all(part.dtype.kind == "f" and (np.abs(part) < np.float32(1e30)).all() for part in (weights, biases)):
            raise BadInput(f"Layer {len(layers)} holds values that are not finite numbers.")
        layers.append((weights.astype(np.float32), biases.astype(np.float32)))
    if not layers:
        raise BadInput("It holds no layers.")
    return layers
