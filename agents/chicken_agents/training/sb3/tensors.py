"""Reading the tensors of a `torch.save` file without torch, and without unpickling it.

The file's index is a pickle. Its instructions are only listed, and followed on inert stand-ins: nothing that it names
is imported or called.
"""

import math
import pickletools
import zipfile
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from chicken_envs.compiled.jit import Array

LARGEST_PART, LARGEST_INDEX = 128 << 20, 1 << 18  # bytes, unpacked
_STORAGES = {"torch FloatStorage": "<f4", "torch DoubleStorage": "<f8", "torch HalfStorage": "<f2"}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_LITERALS = ("GLOBAL", "BINUNICODE", "BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT")


class Call(NamedTuple):
    """What unpickling would have called."""

    name: Any
    arguments: Any


def read_part(archive: zipfile.ZipFile, name: str, limit: int = LARGEST_PART) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is compressed in an unusual way")  # those unpack with no bound on memory
    with archive.open(name) as file:
        if len(data := file.read(limit + 1)) > limit:
            raise ValueError(f"{name} is larger than the limit of {limit:,} bytes")
    return data


def _outline(index: bytes) -> Any:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}

    def take(count: int | None) -> list[Any]:
        """The top `count` items, or all since the latest mark."""
        start = marks.pop() if count is None else len(stack) - count
        taken, stack[start:] = stack[start:], []
        return taken

    for instruction, argument, _ in pickletools.genops(index):
        match name := instruction.name:
            case "PROTO" | "STOP" | "BINPERSID":
                pass
            case "MARK":
                marks.append(len(stack))
            case "BINPUT" | "LONG_BINPUT":
                memo[argument] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                stack.append(memo[argument])
            case "TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(take(int(name[5:]) if name[5:] else None)))
            case "EMPTY_DICT":
                stack.append({})
            case "REDUCE":
                call = Call(*take(2))
                stack.append({} if call.name == "collections OrderedDict" else call)
            case "SETITEM" | "SETITEMS":
                items = take(2 if name == "SETITEM" else None)
                stack[-1].update(pair for pair in zip(items[::2], items[1::2], strict=True) if isinstance(pair[0], str))
            case "BUILD":
                stack.pop()
            case _ if name in _LITERALS or name in _CONSTANTS:
                stack.append(_CONSTANTS.get(name, argument))
            case _:
                raise ValueError(f"its index uses {name}, which plain tensors do not need")
    return stack.pop()


def read_tensors(data: bytes) -> dict[str, Array]:
    """A saved state dict. Raises ValueError, or another plain error, where the data is anything else."""
    archive, tensors, room = zipfile.ZipFile(BytesIO(data)), {}, LARGEST_PART
    (index,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
    for name, call in _outline(read_part(archive, index, LARGEST_INDEX)).items():
        if not isinstance(call, Call) or call.name != "torch._utils _rebuild_tensor_v2":
            raise ValueError(f"{name[:80]} is not a tensor")
        (_, kind, key, *_), offset, shape, strides = call.arguments[:4]
        if not (isinstance(kind, str) and kind in _STORAGES and isinstance(key, str)):
            raise ValueError(f"{name[:80]} does not hold floats")
        stored = read_part(archive, f"{index.removesuffix('.pkl')}/{key}", room)
        size, numbers = np.dtype(_STORAGES[kind]).itemsize, (offset, *shape, *strides)
        if not all(type(number) is int and number >= 0 for number in numbers) or len(numbers) > 9:
            raise ValueError(f"{name[:80]} has no proper shape")
        if (room := room - max(len(stored), size * math.prod(shape))) < 0:
            raise ValueError(f"its tensors are larger than the limit of {LARGEST_PART:,} bytes")
        if (
            offset + sum((length - 1) * step for length, step in zip(shape, strides, strict=True))
            >= len(stored) // size
        ):
            raise ValueError(f"{name[:80]} is cut short")
        tensors[name] = np.ndarray(shape, _STORAGES[kind], stored, offset * size, [step * size for step in strides])
    return tensors
