"""Arithmetic on sixteen whole numbers at once, for coordinates, which single precision would round."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import lower_builtin, type_callable

from .vectors import NUMBERS, WHOLES, llvm, spread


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
