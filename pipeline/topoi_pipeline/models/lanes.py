"""Sixteen floats at a time, for the sampler's inner loop.

Numba vectorises neither gathers nor running sums, so these few operations are spelled out in LLVM's
portable vector instructions. LLVM maps them to whatever the processor has, with the same results.
None of them checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
# An entry of a page's list is one uint32: count * ONE + topic. A free one is 0.
TOPIC_BITS = 12
ONE = 1 << TOPIC_BITS

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, WIDTH)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)


def step(function: Callable[..., Any]) -> Any:
    """Compile a part of a kernel into its callers: a call would cost as much as its work."""
    return njit(error_model="numpy", forceinline=True)(function)


class Vector(types.Type):
    """Numba's name for a register of sixteen floats."""


_LANES = Vector("lanes")
register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable in kernels. Arrays arrive as pointers to their data."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(signature.args[0], cgutils.unpack_tuple(builder, values[0]), parameters, strict=True)
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(wanted, types.Array)
                else context.cast(builder, value, kind, wanted)
                for kind, value, wanted in given
            ]
            return emit(builder, *arguments) or context.get_dummy_value()

        def typed(_context: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return define


def _address(builder: Any, array: Any, at: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(array, [at]), vector.as_pointer())


def _load(builder: Any, array: Any, at: Any, vector: Any) -> Any:
    return builder.load(_address(builder, array, at, vector), align=4, typ=vector)


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _INT(0))
    return builder.shuffle_vector(first, first, _INTS(0))


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


def _names(builder: Any, entries: Any, topic: Any) -> Any:
    return builder.icmp_unsigned("==", builder.and_(entries, _INTS(ONE - 1)), _spread(builder, topic))


def _first(builder: Any, flags: Any, at: Any) -> Any:
    """The position of the first flag, counted from `at`, or else the largest number."""
    bits = _bits(builder, flags)
    found = builder.add(at, builder.cttz(bits, cgutils.true_bit))
    return builder.select(cgutils.is_null(builder, bits), at.type(-1), found)


_AT, _FLOAT, _TOPIC = types.uint64, types.float32, types.uint32
_ROW, _LISTS = types.float32[::1], types.uint32[::1]


@_operation(_LANES, _FLOAT)
def filled(builder: Any, value: Any) -> Any:
    return _spread(builder, value)


@_operation(types.void, _ROW, _AT, _LANES)
def store(builder: Any, row: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, row, at, _FLOATS), align=4)


@_operation(_LANES, _LANES, _ROW, _ROW, _AT)
def add_products(builder: Any, sums: Any, left: Any, right: Any, at: Any) -> Any:
    """sums + left[at:] * right[at:]"""
    factors = _load(builder, left, at, _FLOATS), _load(builder, right, at, _FLOATS)
    return builder.fadd(sums, builder.fmul(*factors))


@_operation(_LANES, _LANES, _LISTS, _AT, _ROW, _TOPIC)
def add_entries(builder: Any, sums: Any, lists: Any, at: Any, q: Any, skipped: Any) -> Any:
    """sums + count * q[topic] for the entries from `at`, but for one topic."""
    entries = _load(builder, lists, at, _INTS)
    gathered = _FLOATS(None)
    for lane in map(_INT, range(WIDTH)):
        # Atomic, or LLVM would take it out of the vector, which is slower than loading it again.
        entry = builder.load_atomic(builder.gep(builder.gep(lists, [at]), [lane]), "unordered", 4)
        weight = builder.load(builder.gep(q, [builder.and_(entry, _INT(ONE - 1))]))
        gathered = builder.insert_element(gathered, weight, lane)
    counts = builder.lshr(entries, _INTS(TOPIC_BITS))
    counts = builder.select(_names(builder, entries, skipped), _INTS(0), counts)
    return builder.fadd(sums, builder.fmul(builder.sitofp(counts, _FLOATS), gathered))


@_operation(_LANES, _LANES)
def running_sums(builder: Any, lanes: Any) -> Any:
    # Within each four lanes first, where shifts are cheapest; then from each group to the next.
    shifts = [[i - by if i % 4 >= by else WIDTH for i in range(WIDTH)] for by in (1, 2)]
    carries = [[i - i % size - 1 if i & size else WIDTH for i in range(WIDTH)] for size in (4, 8)]
    for sources in shifts + carries:
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, _FLOATS(0), _INTS(sources)))
    return lanes


@_operation(_FLOAT, _LANES)
def total(builder: Any, lanes: Any) -> Any:
    for half in (8, 4, 2, 1):
        halves = (ir.VectorType(_INT, half)(list(range(first, first + half))) for first in (0, half))
        lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, chosen) for chosen in halves))
    return builder.extract_element(lanes, _INT(0))


@_operation(_AT, _LANES, _FLOAT)
def first_above(builder: Any, lanes: Any, value: Any) -> Any:
    """The first lane above `value`, or else the last lane."""
    above = _bits(builder, builder.fcmp_ordered(">", lanes, _spread(builder, value)))
    return builder.cttz(builder.or_(above, above.type(1 << (WIDTH - 1))), cgutils.true_bit)


@_operation(_AT, _LISTS, _AT, _TOPIC)
def find_topic(builder: Any, lists: Any, at: Any, topic: Any) -> Any:
    """The first entry from `at` that names `topic`. A free one names topic 0."""
    return _first(builder, _names(builder, _load(builder, lists, at, _INTS), topic), at)


@_operation(_AT, _LISTS, _AT)
def find_free(builder: Any, lists: Any, at: Any) -> Any:
    return _first(builder, builder.icmp_unsigned("==", _load(builder, lists, at, _INTS), _INTS(0)), at)


@_operation(types.void, _LISTS, _AT)
def prefetch(builder: Any, lists: Any, at: Any) -> None:
    values = builder.bitcast(builder.gep(lists, [at]), cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values)
