"""Arithmetic on sixteen single-precision numbers at once, which LLVM fits to the processor's registers.

The arithmetic also takes plain numbers, so that `exp` is written once.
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
from .frames import WORD, get_one, keep_apart, locate

F = np.float32
WIDTH = 16
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
NUMBERS = ir.VectorType(ir.IntType(32), WIDTH)


class VectorType(types.Type):
    """A single-precision number becomes one by being repeated."""

    def can_convert_from(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == types.float32 else None


class WholesType(types.Type):
    """Sixteen whole numbers, as `load` gives them. `wholes` has their arithmetic."""

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == VECTOR else None


VECTOR, WHOLES = VectorType("Vector"), WholesType("Wholes")


@register_model(VectorType)
@register_model(WholesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOATS if kind == VECTOR else NUMBERS)


def spread(builder: Any, value: Any, width: int = WIDTH) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, width)(None), value, NUMBERS.element(0))
    return builder.shuffle_vector(first, first, ir.VectorType(NUMBERS.element, width)(None))


def counting(builder: Any, first: Any) -> Any:
    """Sixteen whole numbers in a row."""
    return builder.add(spread(builder, builder.trunc(first, NUMBERS.element)), NUMBERS(list(range(WIDTH))))


def up_to(builder: Any, first: Any, stop: Any) -> Any:
    """Which of the sixteen numbers from `first` on are below `stop`."""
    bound = spread(builder, builder.trunc(stop, NUMBERS.element))
    return builder.icmp_signed("<", counting(builder, first), bound)


def _suffix(kind: Any) -> str:
    if isinstance(kind, ir.VectorType):
        return f"v{kind.count}{_suffix(kind.element)}"
    return "p0" if kind.is_pointer else kind.intrinsic_name


def llvm(builder: Any, name: str, kinds: list[Any], result: Any, *args: Any, **options: Any) -> Any:
    """Calls one of LLVM's own functions, in its version for those kinds of value."""
    signature = ir.FunctionType(result, [arg.type for arg in args])
    full_name = ".".join(["llvm", name, *map(_suffix, kinds)])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, full_name), args, **options)


@lower_cast(types.float32, VectorType)
def _repeat(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return spread(builder, value)


@lower_cast(WholesType, VectorType)
def _as_vector(context: Any, builder: Any, source: Any, target: Any, wholes: Any) -> Any:
    return builder.sitofp(wholes, FLOATS)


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


def _comparison(sign: str) -> Any:
    """Gives 1 or 0."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        one = a.type([1] * WIDTH if a.type == FLOATS else 1)
        return builder.select(builder.fcmp_ordered(sign, a, b), one, a.type(None))

    return _pairwise(emit)


maximum = _pairwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
at_most, equal, exceeds = map(_comparison, ("<=", "==", ">"))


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
def where(typing: Any, flags: Any, value: Any, other: Any) -> Any:
    """Never a branch."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(builder.fcmp_ordered("!=", args[0], args[0].type(None)), args[1], args[2])
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return flags(flags, flags, flags), build


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    return VECTOR(types.float32), lambda context, builder, signature, args: spread(builder, args[0])


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """The numbers from `array[index]` on."""
    kind: Any = {types.float32: VECTOR, types.int32: WHOLES}[array.stored]

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = locate(context, builder, array, args[0], index, args[1])
        place = builder.bitcast(first, context.get_value_type(kind).as_pointer())
        return keep_apart(builder, builder.load(place, align=4), array)

    return kind(array, index), build


@intrinsic
def load_quarters(typing: Any, words: Any, index: Any, quarter: Any) -> Any:
    """One run of 16 bits, from the lowest, out of each of the words from `words[index]` on."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = locate(context, builder, words, args[0], index, args[1])
        place = builder.bitcast(first, ir.VectorType(WORD, WIDTH).as_pointer())
        found = keep_apart(builder, builder.load(place, align=8), words)
        lowest = builder.trunc(builder.lshr(found, spread(builder, builder.mul(args[2], WORD(16)))), NUMBERS)
        return builder.sitofp(builder.and_(lowest, NUMBERS([0xFFFF] * WIDTH)), FLOATS)

    return VECTOR(words, index, types.int64), build


@intrinsic
def look_up(typing: Any, values: Any, links: Any, first: Any) -> Any:
    """`values[links[n]]` for each `n` from `first` on."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def item(array: Any, frame: Any, n: Any) -> Any:
            return get_one(context, builder, array.item(array, types.int64), [frame, n])

        found = FLOATS(None)
        for k in range(WIDTH):  # one by one is quicker than the processor's own gather
            value = item(values, args[0], item(links, args[1], builder.add(args[2], WORD(k))))
            found = builder.insert_element(found, value, NUMBERS.element(k))
        return found

    return VECTOR(values, links, types.int64), build


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = builder.fptosi(args[2], NUMBERS) if array.stored == types.int32 else args[2]
        first = locate(context, builder, array, args[0], index, args[1])
        keep_apart(builder, builder.store(items, builder.bitcast(first, items.type.as_pointer()), 4), array)
        return context.get_dummy_value()

    return types.none(array, index, VECTOR), build


@inline
def whole_vectors(count: int) -> int:
    """Rounds up, which spares a loop its slow remainder."""
    return (count + WIDTH - 1) & -WIDTH


@intrinsic
def _rounded(typing: Any, x: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return llvm(builder, "rint", [args[0].type], args[0].type, *args)

    return x(x), build


@intrinsic
def _doubled(typing: Any, x: Any, times: Any) -> Any:
    """x * 2^times, by adding to the exponent."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, shift = (NUMBERS, [23] * WIDTH) if x == VECTOR else (NUMBERS.element, 23)
        raised = builder.shl(builder.fptosi(args[1], bits), bits(shift))
        return builder.bitcast(builder.add(builder.bitcast(args[0], bits), raised), args[0].type)

    return x(x, x), build


@inline
def exp(x: Any) -> Any:
    """e^x for x <= 0, to single precision, and never below e^-60."""
    y = maximum(x, F(-60)) * F(1.4426950409)
    n = _rounded(y)
    # The polynomial that is nearest to 2^r, in pairs of terms that need not wait for each other.
    r = y - n
    high = F(0.240222421) + r * F(0.0555073374) + r * r * (F(0.00967151264) + r * F(0.00132647291))
    return _doubled(F(1) + r * F(0.693146978) + r * r * high, n)
