"""Sixteen items of a contiguous row at once, in a few machine instructions and with no branch on their values.

A set of items is an integer with one bit an item. LLVM fits the instructions to whatever processor it runs on.
"""

from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from chicken_envs.compiled.intrinsics import has_feature, intrinsic, keep_rolled

AT_ONCE = 16

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def _address(context: Any, builder: Any, kind: Any, row: Any, at: Any, lanes: int, used: Any = None) -> Any:
    """Where the `lanes` items from `row[at]` lie. With bounds checks on, the first `used` must be in the row."""
    array = context.make_array(kind)(context, builder, row)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, at, array.nitems)
        cgutils.do_boundscheck(
            context, builder, builder.add(at, used or _INT64(lanes)), builder.add(array.nitems, _INT64(1))
        )
    vector = ir.VectorType(context.get_data_type(kind.dtype), lanes)
    return builder.bitcast(builder.gep(array.data, [at]), vector.as_pointer())


def _in_every_lane(builder: Any, value: Any, lanes: int = AT_ONCE) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, lanes), ir.Undefined)
    firsts = ir.Constant(ir.VectorType(_INT32, lanes), None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _INT32(0)), empty, firsts)


def _flags(builder: Any, bits: Any, lanes: int = AT_ONCE) -> Any:
    return builder.bitcast(builder.trunc(bits, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))


def _finder(comparison: str, lanes: int = AT_ONCE) -> Any:
    @intrinsic
    def find(_: Any, row: Any, at: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            items = builder.load(_address(context, builder, row, args[0], args[1], lanes), align=1)
            compare = builder.fcmp_ordered if isinstance(row.dtype, types.Float) else builder.icmp_signed
            flags = compare(comparison, items, _in_every_lane(builder, args[2], lanes))
            return builder.zext(builder.bitcast(flags, ir.IntType(lanes)), _INT64)

        return (types.int64(row, types.int64, row.dtype), generate) if row.layout == "C" else None

    return find


# Each is called as `(row, at, value)`, and gives the set of the items from `row[at]` that compare so with `value`.
where_equal, where_not, where_at_least, where_above = map(_finder, ("==", "!=", ">=", ">"))
where_equal_of_64, where_not_of_64 = _finder("==", 64), _finder("!=", 64)


def _changer(change: Any) -> Any:
    @intrinsic
    def apply(_: Any, row: Any, where: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, row, args[0], _INT64(0), AT_ONCE)
            items = builder.load(address, align=1)
            changed = change(builder, items, _in_every_lane(builder, args[2]))
            builder.store(builder.select(_flags(builder, args[1]), changed, items), address, align=1)
            return context.get_dummy_value()

        return (types.void(row, types.int64, row.dtype), generate) if row.layout == "C" else None

    return apply


# Each is called as `(row, where, value)` on a row of 16 integers, and changes the items of the set `where`.
fill_where = _changer(lambda builder, items, value: value)
add_where = _changer(lambda builder, items, value: builder.add(items, value))


def _put(context: Any, builder: Any, kind: Any, row: Any, at: Any, count: Any, lanes: int, items: Any) -> Any:
    """Writes `count` items from `row[at]`, or `lanes` if that is fewer. `items(first, lanes)` gives their vector."""
    is_whole = builder.icmp_signed(">=", count, _INT64(lanes))
    address = _address(context, builder, kind, row, at, lanes, builder.select(is_whole, _INT64(lanes), count))
    with builder.if_else(is_whole) as (whole, part):
        with whole:
            builder.store(items(_INT64(0), lanes), address, align=1)
        with part:
            (_store_masked if has_feature(context, "avx512bw") else _store_in_two)(
                builder, address, count, lanes, items
            )
    return context.get_dummy_value()


def _store_masked(builder: Any, address: Any, count: Any, lanes: int, items: Any) -> None:
    vector, used = items(_INT64(0), lanes), _flags(builder, builder.not_(builder.shl(_INT64(-1), count)), lanes)
    arguments, name = (vector, address, _INT32(1), used), f"v{lanes}{vector.type.element.intrinsic_name}"
    kinds = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, kinds, f"llvm.masked.store.{name}.p0"), arguments)


def _store_in_two(builder: Any, address: Any, count: Any, lanes: int, items: Any) -> None:
    """Stores a piece at each end, and they overlap. Without AVX-512, a masked store is slow or becomes a loop."""
    for power in range(lanes.bit_length() - 1):
        with builder.if_then(builder.icmp_signed("==", builder.ashr(count, _INT64(power)), _INT64(1))):
            for first in (_INT64(0), builder.sub(count, _INT64(1 << power))):
                piece = items(first, 1 << power)
                place = builder.gep(builder.bitcast(address, piece.type.element.as_pointer()), [first])
                builder.store(piece, builder.bitcast(place, piece.type.as_pointer()), align=1)


def _ones_and_zeros(context: Any, builder: Any, kind: Any, bits: Any, first: Any, lanes: int) -> Any:
    one, zero = (_in_every_lane(builder, context.get_constant(kind.dtype, value), lanes) for value in (1, 0))
    return builder.select(_flags(builder, builder.lshr(bits, first), lanes), one, zero)


@intrinsic
def put_flags(_: Any, row: Any, at: Any, count: Any, bits: Any) -> Any:
    """Writes a set as ones and zeros over `count` items from `row[at]`, or 16 if that is fewer."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = partial(_ones_and_zeros, context, builder, row, args[3])
        return _put(context, builder, row, args[0], args[1], args[2], AT_ONCE, items)

    return (types.void(row, types.int64, types.int64, types.int64), generate) if row.layout == "C" else None


@intrinsic
def put_all_flags(_: Any, row: Any, words: Any) -> Any:
    """Writes a larger set, which the words of a record's field hold end to end, over the whole of a row of bytes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = 64 if has_feature(context, "avx512bw") else 32 if has_feature(context, "avx2") else AT_ONCE
        length = context.make_array(row)(context, builder, args[0]).nitems
        source = context.make_array(words)(context, builder, args[1])
        parts = builder.bitcast(source.data, ir.IntType(lanes).as_pointer())

        def put_part(part: Any, count: Any) -> None:
            bits = builder.zext(builder.load(builder.gep(parts, [part]), align=1), _INT64)
            items = partial(_ones_and_zeros, context, builder, row, bits)
            _put(context, builder, row, args[0], builder.mul(part, _INT64(lanes)), count, lanes, items)

        last = builder.udiv(builder.sub(length, _INT64(1)), _INT64(lanes))
        with cgutils.for_range(builder, last) as loop:
            keep_rolled(builder)
            put_part(loop.index, _INT64(lanes))
        put_part(last, builder.sub(length, builder.mul(last, _INT64(lanes))))
        return context.get_dummy_value()

    return (types.void(row, words), generate) if row.layout == "C" else None


@intrinsic
def put_scaled(_: Any, row: Any, at: Any, count: Any, source: Any, scale: Any) -> Any:
    """Writes the first `count` of the 16 integers of `source`, times `scale`, over floats from `row[at]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def scaled(first: Any, lanes: int) -> Any:
            scales = _in_every_lane(builder, args[4], lanes)
            items = builder.load(_address(context, builder, source, args[3], first, lanes), align=1)
            return builder.fmul(builder.sitofp(items, scales.type), scales)

        return _put(context, builder, row, args[0], args[1], args[2], AT_ONCE, scaled)

    return (types.void(row, types.int64, types.int64, source, row.dtype), generate) if row.layout == "C" else None


@intrinsic
def put_items(_: Any, row: Any, source: Any) -> Any:
    """Copies the whole of `source` over the start of another row."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = context.make_array(source)(context, builder, args[1])
        address = _address(context, builder, row, args[0], _INT64(0), 1, items.nitems)
        cgutils.raw_memcpy(builder, builder.bitcast(address, items.data.type), items.data, items.nitems, items.itemsize)
        return context.get_dummy_value()

    is_alike = row.layout == source.layout == "C" and row.dtype == source.dtype
    return (types.void(row, source), generate) if is_alike else None
