"""The few machine operations that numba has no words for: bits, branches, the cache, the stack and records."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Any = extending.intrinsic  # numba's annotation keeps the first parameter, which callers do not pass

CACHE_LINE = 64  # bytes

_BYTE_POINTER = ir.IntType(8).as_pointer()
_INT64 = ir.IntType(64)


def has_feature(context: Any, name: str) -> bool:
    """Whether the processor has an extension. Cached code is kept by processor, so it may rely on that."""
    return f"+{name}" in context.codegen().magic_tuple()[2].split(",")


def keep_rolled(builder: Any) -> None:
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    builder.call(nothing, [], attrs=("convergent", "nounwind"))


@intrinsic
def no_unroll(_: Any) -> Any:
    """Marks the loop that it is in as short. LLVM would spend longer on widening and unrolling it than it takes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        keep_rolled(builder)
        return context.get_dummy_value()

    return types.void(), generate


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit, or 64 if there is none."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def nth_bit(_: Any, bits: Any, skip: Any) -> Any:
    """The position of the set bit that has `skip` others below it."""

    def portable(bits: int, skip: int) -> int:
        for step in range(3):  # few are skipped as a rule, and this way those cost no branch
            bits &= bits - (skip > step)
        for _ in range(3, skip):
            bits &= bits - 1
        return lowest_bit(bits)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not has_feature(context, "bmi2"):
            return context.compile_internal(builder, portable, signature, args)
        kinds = ir.FunctionType(_INT64, [_INT64, _INT64])
        deposit = cgutils.get_or_insert_function(builder.module, kinds, "llvm.x86.bmi.pdep.64")
        return builder.cttz(builder.call(deposit, [builder.shl(_INT64(1), args[1]), args[0]]), cgutils.false_bit)

    return types.int64(types.int64, types.int64), generate


@intrinsic
def shift_right(_: Any, bits: Any, places: Any) -> Any:
    """A shift that brings in zeros, whatever the sign."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def select(_: Any, condition: Any, one: Any, other: Any) -> Any:
    """`one if condition else other` with no branch, for where luck decides and the processor would guess wrong."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        opaque = ir.InlineAsm(ir.FunctionType(_INT64, [_INT64]), "", "=r,0")  # or the mark is optimised away
        return builder.call(opaque, [chosen], attrs=("readnone", "nounwind"))

    return types.int64(types.boolean, types.int64, types.int64), generate


@intrinsic
def load_afresh(_: Any, row: Any, at: Any) -> Any:
    """`row[at]`, read anew every time, since another thread may change it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]])
        return builder.load_atomic(address, "acquire", align=8)

    return types.int64(row, types.int64), generate


def _prefetch(builder: Any, address: Any) -> None:
    flag = ir.IntType(32)
    kinds = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, flag, flag, flag])
    to_read, into_second_level, as_data = flag(0), flag(2), flag(1)
    prefetch = cgutils.get_or_insert_function(builder.module, kinds, "llvm.prefetch.p0")
    builder.call(prefetch, [builder.bitcast(address, _BYTE_POINTER), to_read, into_second_level, as_data])


@intrinsic(prefer_literal=True)
def prefetch_fields(_: Any, record: Any, until: Any, most: Any) -> Any:
    """Asks the cache for the start of each field before the one named, in at `most` so many lines."""
    if not isinstance(until, types.StringLiteral) or not isinstance(most, types.IntegerLiteral):
        return None
    end = record.offset(until.literal_value)
    lines = {offset // CACHE_LINE for offset in map(record.offset, record.fields) if offset < end}

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for line in sorted(lines)[: most.literal_value]:
            _prefetch(builder, builder.gep(builder.bitcast(args[0], _BYTE_POINTER), [_INT64(line * CACHE_LINE)]))
        return context.get_dummy_value()

    return types.void(record, until, most), generate


@intrinsic
def prefetch(_: Any, row: Any, at: Any) -> Any:
    """Asks the cache for an item of a contiguous row. It is no fault if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _prefetch(builder, builder.gep(context.make_array(row)(context, builder, args[0]).data, [args[1]]))
        return context.get_dummy_value()

    return types.void(row, types.int64), generate


def _row(context: Any, builder: Any, kind: Any, start: Any, length: Any, size: Any) -> Any:
    """An array of `length` items of `size` bytes, which owns no memory."""
    row = context.make_array(kind)(context, builder)
    data = builder.bitcast(start, row.data.type)
    context.populate_array(row, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return row._getvalue()


def _stack_bytes(builder: Any, size: int) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(ir.IntType(8), size))
    space.align = CACHE_LINE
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
        space = _stack_bytes(builder, length.literal_value * size)
        return _row(context, builder, array_type, space, _INT64(length.literal_value), _INT64(size))

    return array_type(length, kind), generate


@intrinsic
def flattened(_: Any, rows: Any) -> Any:
    """A contiguous array as one long row. numba's own `ravel` may allocate."""
    flat_type = rows.copy(ndim=1)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = context.make_array(rows)(context, builder, args[0])
        return _row(context, builder, flat_type, whole.data, whole.nitems, whole.itemsize)

    return (flat_type(rows), generate) if rows.layout == "C" else None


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
