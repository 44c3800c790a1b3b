"""Which behaviours an animal can choose among.

Where some are not available, choices go through a menu of those that are, so that the rest cost nothing.
Every state's menu has the same width: a shorter one repeats its last behaviour, and the repeats are barred.
Spans need no menu: they run over all behaviours, and bar those that are not available.
"""

from typing import Any

import numpy as np

from .frame import Frame
from .native import SpanType, inline, instead_of
from .native.vectors import equal, where
from .softmax import BARRED


@inline
def available(s: Frame, a: int, state: int, b: int) -> Any:
    return not unavailable(s, a, state, b)


@inline
def unavailable(s: Frame, a: int, state: int, b: int) -> Any:
    """1 or 0."""
    return equal(s.available[s.context[a], state, b], 0) if s.restricted else np.float32(0)


@inline
def option(s: Frame, a: int, state: int, j: int) -> Any:
    """The `j`th behaviour on the menu."""
    return s.menu_table[s.context[a], state, j] if s.by_menu else j


@inline
def unless_barred(s: Frame, a: int, state: int, j: int, preference: Any) -> Any:
    return min(preference, s.menu_ceiling[s.context[a], state, j]) if s.by_menu else preference


@inline
def option_count(s: Frame) -> Any:
    """Where a loop over options that may go by spans has to stop."""
    return s.behaviours if s.spanned else s.menu_width


@instead_of(option, SpanType)
def _all_behaviours(s: Frame, a: int, state: int, j: Any) -> Any:
    return j


@instead_of(unless_barred, SpanType)
def _if_available(s: Frame, a: int, state: int, j: Any, preference: Any) -> Any:
    return where(s.available[s.context[a], state, j], preference, BARRED)
