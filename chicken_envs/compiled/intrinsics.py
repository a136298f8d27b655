"""The few machine operations that numba has no words for: bits, stack space, and copying a record."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

_BYTE_POINTER = ir.IntType(8).as_pointer()
_INT64 = ir.IntType(64)


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def shift_right(_: Any, bits: Any, places: Any) -> Any:
    """A shift that brings in zeros, whatever the sign."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def nonzero_of_16(_: Any, row: Any, start: Any) -> Any:
    """One bit for each of the 16 bytes from `row[start]`, set where the byte is not zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = ir.VectorType(ir.IntType(8), 16)
        first = builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(first, lanes.as_pointer()), align=1)
        flags = builder.icmp_unsigned("!=", loaded, ir.Constant(lanes, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(16)), _INT64)

    return types.int64(row, types.int64), generate


def _stack_bytes(builder: Any, size: int) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(ir.IntType(8), size))
    space.align = 64
    return space


def _copy_bytes(builder: Any, target: Any, source: Any, size: int) -> None:
    target, source = (builder.bitcast(pointer, _BYTE_POINTER) for pointer in (target, source))
    cgutils.raw_memcpy(builder, target, source, _INT64(size), 1)


@intrinsic(prefer_literal=True)
def scratch(_: Any, length: Any, kind: Any) -> Any:
    """An unfilled array of constant length on the stack. It must not outlive the function that asks for it."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    array_type = types.Array(kind.instance_type, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        size = array_type.dtype.bitwidth // 8
        array = context.make_array(array_type)(context, builder)
        data = builder.bitcast(_stack_bytes(builder, length.literal_value * size), array.data.type)
        populate_array(array, data, [_INT64(length.literal_value)], [_INT64(size)], size, meminfo=None)
        return array._getvalue()

    return array_type(length, kind), generate


@intrinsic
def copy_of(_: Any, record: Any) -> Any:
    """A copy of a record on the stack. It must not outlive the function that asks for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        space = _stack_bytes(builder, record.size)
        _copy_bytes(builder, space, args[0], record.size)
        return space

    return record(record), generate


@intrinsic
def copy_into(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _copy_bytes(builder, args[0], args[1], target.size)
        return context.get_dummy_value()

    return types.void(target, target), generate


@intrinsic
def wipe(_: Any, target: Any) -> Any:
    """Fills a record, or a contiguous array, with zeros."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(target, types.Record):
            cgutils.memset(builder, args[0], _INT64(target.size), 0)
        else:
            array = context.make_array(target)(context, builder, args[0])
            cgutils.memset(builder, array.data, builder.mul(array.nitems, array.itemsize), 0)
        return context.get_dummy_value()

    return (types.void(target), generate) if getattr(target, "layout", "C") == "C" else None
