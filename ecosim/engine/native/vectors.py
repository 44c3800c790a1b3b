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
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

from .fragments import inline
from .frames import WORD, keep_apart, locate

F = np.float32
WIDTH = 16
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
NUMBERS = ir.VectorType(ir.IntType(32), WIDTH)


class VectorType(types.Type):
    """A single-precision number becomes one by being repeated."""

    def can_convert_from(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == types.float32 else None


VECTOR = VectorType("Vector")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOATS)


def spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, NUMBERS.element(0))
    return builder.shuffle_vector(first, first, NUMBERS(None))


def counting(builder: Any, first: Any) -> Any:
    """Sixteen whole numbers in a row."""
    return builder.add(spread(builder, builder.trunc(first, NUMBERS.element)), NUMBERS(list(range(WIDTH))))


def _suffix(kind: Any) -> str:
    if isinstance(kind, ir.VectorType):
        return f"v{WIDTH}{_suffix(kind.element)}"
    return "p0" if kind.is_pointer else kind.intrinsic_name


def llvm(builder: Any, name: str, kinds: list[Any], result: Any, *args: Any, **options: Any) -> Any:
    """Calls one of LLVM's own functions, in its version for those kinds of value."""
    signature = ir.FunctionType(result, [arg.type for arg in args])
    full_name = ".".join(["llvm", name, *map(_suffix, kinds)])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, full_name), args, **options)


@lower_cast(types.float32, VectorType)
def _repeat(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return spread(builder, value)


def _pairwise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def function(typing: Any, a: Any, b: Any) -> Any:
        kind = types.float32 if all(isinstance(k, types.Number) for k in (a, b)) else VECTOR
        given = (types.float32 if isinstance(k, types.Number) else VECTOR for k in (a, b))

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, *_alike(context, builder, signature, args))

        return kind(*given), build

    return function


def _alike(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    pairs = zip(args, signature.args, strict=True)
    return [context.cast(builder, arg, kind, signature.return_type) for arg, kind in pairs]


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def kind(context: Any) -> Any:
        return lambda a, b: VECTOR if VECTOR in (a, b) and {a, b} <= {VECTOR, types.float32} else None

    @lower_builtin(operation, VectorType, VectorType)
    @lower_builtin(operation, VectorType, types.float32)
    @lower_builtin(operation, types.float32, VectorType)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*_alike(context, builder, signature, args))


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)

maximum = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
# These give 1 or 0.
at_most = _pairwise(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("<=", a, b), a.type))
equal = _pairwise(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("==", a, b), a.type))


def _reduction(name: str, *start: Any, **options: Any) -> Any:
    @intrinsic
    def function(typing: Any, x: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            if x != VECTOR:
                return args[0]
            return llvm(builder, f"vector.reduce.{name}", [FLOATS], FLOATS.element, *start, *args, **options)

        return types.float32(x if x == VECTOR else types.float32), build

    return function


summed = _reduction("fadd", FLOATS.element(-0.0), fastmath=("reassoc",))
highest = _reduction("fmax", fastmath=("nnan",))


@intrinsic
def any_of(typing: Any, flags: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.icmp_unsigned(
            "!=", _as_word(builder, builder.fcmp_ordered("!=", args[0], FLOATS(None))), WORD(0)
        )

    return types.boolean(VECTOR), build


@intrinsic
def where(typing: Any, flags: Any, value: Any, other: Any) -> Any:
    """Never a branch."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(builder.fcmp_ordered("!=", args[0], args[0].type(None)), args[1], args[2])
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return flags(flags, flags, flags), build


def _as_word(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), WORD)


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    return VECTOR(types.float32), lambda context, builder, signature, args: spread(builder, args[0])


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
        octets = ir.VectorType(ir.IntType(8), WIDTH)
        source = locate(context, builder, flags, args[0], types.int64, args[1])
        found = builder.load(builder.bitcast(source, octets.as_pointer()), align=1)
        wanted = spread(builder, builder.trunc(args[2], octets.element))
        kept = builder.icmp_unsigned(
            "!=", builder.and_(keep_apart(builder, found, flags), wanted), octets(None)
        )
        places = counting(builder, args[1]), kept, NUMBERS(ir.Undefined)
        packed = llvm(builder, "experimental.vector.compress", [NUMBERS], NUMBERS, *places)
        target = locate(context, builder, listed, args[3], types.int64, args[4])
        keep_apart(
            builder, builder.store(packed, builder.bitcast(target, NUMBERS.as_pointer()), align=4), listed
        )
        return builder.ctpop(_as_word(builder, kept))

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
        bits = NUMBERS if wide else NUMBERS.element
        n = llvm(builder, "rint", [kind], kind, *args)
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
