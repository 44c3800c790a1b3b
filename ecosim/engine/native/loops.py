"""Loops that LLVM must leave as they are.

It would unroll or vectorise them, and finding the way into such a loop takes longer than a few turns.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from .frames import WORD
from .spans import SpanType
from .vectors import WIDTH


class LoopType(types.SimpleIteratorType):
    def __init__(self, item: Any) -> None:
        super().__init__(f"Loop({item})", item)


@register_model(LoopType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, [("next", types.EphemeralPointer(types.int64)), ("stop", types.int64)]
        )


def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    loop = context.make_helper(builder, signature.return_type)
    if isinstance(signature.return_type, LoopType):
        loop.next, loop.stop = cgutils.alloca_once_value(builder, WORD(0)), args[-1]
    else:
        loop.start, loop.stop, loop.step = WORD(0), args[-1], WORD(1)
    return loop._getvalue()


@intrinsic
def few(typing: Any, stop: Any) -> Any:
    """As `range(stop)`."""
    return LoopType(types.int64)(types.int64), _start


@intrinsic
def spans_or_range(typing: Any, frame: Any, stop: Any) -> Any:
    """Spans up to `stop` if the frame is compiled as `spanned`, and else `range(stop)`.

    If it is compiled for `one_span`, `stop` must be that number.
    """
    spans = LoopType(SpanType(frame.fixed.get("one_span", 0)))
    kind = spans if frame.fixed.get("spanned") else types.range_state64_type
    return kind(frame, types.int64), _start


@lower_builtin("iternext", LoopType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0]
    loop, spanned = context.make_helper(builder, kind, args[0]), isinstance(kind.yield_type, SpanType)
    once = spanned and kind.yield_type.length
    turn = builder.load(loop.next)
    result.set_valid(builder.icmp_signed("<", turn, WORD(1) if once else loop.stop))
    result.yield_(cgutils.pack_struct(builder, [turn, loop.stop]) if spanned else turn)
    following = builder.add(turn, WORD(WIDTH if spanned else 1))
    builder.store(following if once else _hidden(builder, following), loop.next)


def _hidden(builder: Any, count: Any) -> Any:
    """An empty instruction hides it from LLVM."""
    same = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [count], False)
    for promise in ("readnone", "nounwind"):
        same.attributes.add(promise)
    return same
