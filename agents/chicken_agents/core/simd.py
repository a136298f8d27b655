"""Several floats in one machine register, for kernels whose inner loops the compiler will not widen by itself.

A value of this type holds 64 bytes: 8 float64 or 16 float32. It supports `+`, `-`, `*` and `larger`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from chicken_envs.compiled.intrinsics import has_feature, intrinsic

BYTES = 64


class Lanes(types.Type):
    """numba's type for one register of floats."""

    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, BYTES * 8 // dtype.bitwidth
        super().__init__(name=f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
    return builder.bitcast(first, context.get_value_type(Lanes(kind.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes that start `offset` items into a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=4)

    return Lanes(array.dtype)(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Writes lanes from `offset` items into a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=4)
        return context.get_dummy_value()

    return types.void(array, types.int64, Lanes(array.dtype)), generate


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One float in every lane."""
    kind = Lanes(value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        empty = ir.Constant(context.get_value_type(kind), ir.Undefined)
        first = ir.Constant(ir.VectorType(ir.IntType(32), kind.count), None)
        return builder.shuffle_vector(builder.insert_element(empty, args[0], ir.IntType(32)(0)), empty, first)

    return kind(value), generate


@intrinsic
def larger(_: Any, one: Any, other: Any) -> Any:
    """The larger of two floats in each lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return one(one, one), generate


@intrinsic
def multiply_add(_: Any, one: Any, other: Any, total: Any) -> Any:
    """`one * other + total` in each lane, in one instruction where the processor has it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = args[0].type, f"llvm.fmuladd.v{one.count}f{one.dtype.bitwidth}"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind] * 3), name), args
        )

    return one(one, one, one), generate


@intrinsic
def positive_lanes(_: Any, lanes: Any) -> Any:
    """One bit for each lane that is above zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.fcmp_ordered(">", args[0], ir.Constant(args[0].type, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(lanes.count)), ir.IntType(64))

    return types.int64(lanes), generate


@intrinsic
def where_positive(_: Any, tested: Any, lanes: Any) -> Any:
    """`lanes` where `tested` is above zero, and zero elsewhere."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zeros = ir.Constant(args[0].type, None)
        return builder.select(builder.fcmp_ordered(">", args[0], zeros), args[1], zeros)

    return lanes(lanes, lanes), generate


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        item, name = args[0].type.element, f"llvm.vector.reduce.fadd.v{lanes.count}f{lanes.dtype.bitwidth}"
        add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(item, [item, args[0].type]), name)
        return builder.call(add, [item(-0.0), args[0]], fastmath=("reassoc",))

    return lanes.dtype(lanes), generate


@intrinsic
def has_wide_registers(_: Any) -> Any:
    """Whether the processor can hold 32 values of lanes at once. Others hold 8, each in two or four registers."""
    return types.boolean(), lambda context, *_: context.get_constant(types.boolean, has_feature(context, "avx512f"))


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, one: Any, other: Any) -> Any:
        return one(one, one), lambda context, builder, signature, args: getattr(builder, instruction)(*args)

    @overload(operation, strict=False, inline="always")
    def choose(one: Any, other: Any) -> Any:
        return (lambda one, other: apply(one, other)) if isinstance(one, Lanes) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
