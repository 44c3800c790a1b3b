"""Arithmetic on sixteen single-precision numbers at once, which LLVM fits to the processor's registers.

Everything here but `load` and `store` also takes plain numbers, so that `exp` is written once.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .fragments import inline
from .frames import WORD, keep_apart, locate

F = np.float32
WIDTH = 16
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


VECTOR = VectorType()


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOATS)


def _spread(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _pairwise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def function(typing: Any, a: Any, b: Any) -> Any:
        wide = VECTOR in (a, b)

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, *(_spread(builder, arg) if wide else arg for arg in args))

        return (VECTOR if wide else types.float32)(
            *(k if k == VECTOR else types.float32 for k in (a, b))
        ), build

    return function


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def kind(context: Any) -> Any:
        return lambda a, b: VECTOR if VECTOR in (a, b) and {a, b} <= {VECTOR, types.float32} else None

    @lower_builtin(operation, VectorType, VectorType)
    @lower_builtin(operation, VectorType, types.float32)
    @lower_builtin(operation, types.float32, VectorType)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, arg) for arg in args))


for _operation, _instruction in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")):
    _define(_operation, _instruction)

maximum = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
at_most = _pairwise(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("<=", a, b), a.type))  # 1 or 0


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    return VECTOR(types.float32), lambda context, builder, signature, args: _spread(builder, args[0])


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The numbers from `array[index]` on."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(locate(context, builder, array, args[0], index, args[1]), FLOATS.as_pointer())
        return keep_apart(builder, builder.load(place, align=4), array)

    return VECTOR(array, index), build


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(locate(context, builder, array, args[0], index, args[1]), FLOATS.as_pointer())
        keep_apart(builder, builder.store(args[2], place, align=4), array)
        return context.get_dummy_value()

    return types.none(array, index, VECTOR), build


@intrinsic
def _list_sixteen(typing: Any, flags: Any, first: Any, bits: Any, listed: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        octets, numbers, mask = (ir.VectorType(ir.IntType(size), WIDTH) for size in (8, 32, 1))
        source = locate(context, builder, flags, args[0], types.int64, args[1])
        found = keep_apart(
            builder, builder.load(builder.bitcast(source, octets.as_pointer()), align=1), flags
        )
        wanted = _spread(builder, builder.trunc(args[2], octets.element))
        kept = builder.icmp_unsigned("!=", builder.and_(found, wanted), octets(None))
        rows = builder.add(
            _spread(builder, builder.trunc(args[1], numbers.element)), numbers(list(range(WIDTH)))
        )
        compress = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(numbers, [numbers, mask, numbers]),
            f"llvm.experimental.vector.compress.v{WIDTH}i32",
        )
        target = builder.bitcast(
            locate(context, builder, listed, args[3], types.int64, args[4]), numbers.as_pointer()
        )
        keep_apart(
            builder,
            builder.store(builder.call(compress, [rows, kept, numbers(ir.Undefined)]), target, align=4),
            listed,
        )
        return builder.zext(builder.ctpop(builder.bitcast(kept, ir.IntType(WIDTH))), WORD)

    return types.int64(flags, types.int64, types.int64, listed, types.int64), build


@inline
def list_flagged(flags: Any, first: int, last: int, bits: int, listed: Any) -> Any:
    """Lists the places whose byte in `flags` has any of `bits`, and returns their number.

    It goes by whole vectors, so the bytes from `last` to the end of one must be 0.
    """
    count = 0
    for start in range(first, last, WIDTH):
        count += _list_sixteen(flags, start, bits, listed, count)
    return count


@intrinsic
def _round_and_raise(typing: Any, x: Any) -> Any:
    """The nearest whole number n, and 2^n."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, wide = args[0].type, x == VECTOR
        bits = ir.VectorType(ir.IntType(32), WIDTH) if wide else ir.IntType(32)
        name = f"llvm.rint.v{WIDTH}f32" if wide else "llvm.rint.f32"
        n = builder.call(
            cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name), args
        )
        bias, shift = (bits([k] * WIDTH if wide else k) for k in (127, 23))
        power = builder.bitcast(builder.shl(builder.add(builder.fptosi(n, bits), bias), shift), kind)
        return context.make_tuple(builder, signature.return_type, [n, power])

    return types.UniTuple(x, 2)(x), build


@inline
def exp(x: Any) -> Any:
    """e^x for x <= 0, to single precision, and never below e^-60."""
    y = maximum(x, F(-60))
    n, power = _round_and_raise(y * F(1.4426950409))
    r = y - n * F(0.6931471806)
    tail = F(1 / 24) + r * (F(1 / 120) + r * F(1 / 720))
    return (F(1) + r * (F(1) + r * (F(1 / 2) + r * (F(1 / 6) + r * tail)))) * power
