"""Sixteen whole numbers at once, for coordinates, which single precision would round."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

from .frames import keep_apart, locate
from .vectors import FLOATS, NUMBERS, VECTOR, VectorType, llvm, spread


class WholesType(types.Type):
    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == VECTOR else None


WHOLES = WholesType("Wholes")


@register_model(WholesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, NUMBERS)


@lower_cast(WholesType, VectorType)
def _as_vector(context: Any, builder: Any, source: Any, target: Any, wholes: Any) -> Any:
    return builder.sitofp(wholes, FLOATS)


@intrinsic
def load_wholes(typing: Any, array: Any, index: Any) -> Any:
    """The 32-bit numbers from `array[index]` on."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(
            locate(context, builder, array, args[0], index, args[1]), NUMBERS.as_pointer()
        )
        return keep_apart(builder, builder.load(place, align=4), array)

    return WHOLES(array, index), build


def _define(operation: Any, emit: Callable[..., Any], *forms: tuple[Any, ...]) -> None:
    @type_callable(operation)
    def kind(context: Any) -> Any:
        return lambda a, b=None: WHOLES if ((a, b) if b else (a,)) in forms else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = (x if x.type == NUMBERS else spread(builder, builder.trunc(x, NUMBERS.element)) for x in args)
        return emit(builder, *given)

    for form in forms:
        lower_builtin(operation, *form)(build)


def _extreme(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: llvm(builder, name, [NUMBERS], NUMBERS, a, b)


_define(operator.sub, lambda builder, a, b: builder.sub(a, b), (WHOLES, types.int64), (types.int64, WHOLES))
_define(abs, lambda builder, a: _extreme("smax")(builder, a, builder.sub(NUMBERS(None), a)), (WHOLES,))
_define(min, _extreme("smin"), (WHOLES, WHOLES))
_define(max, _extreme("smax"), (WHOLES, WHOLES))
