"""Those of a block that step in this tick."""

from typing import Any

from .frame import ALL_BUSY, STEPPING, Frame
from .native import inline, list_flagged


@inline
def list_busy(s: Frame, first: int, last: int) -> Any:
    """Lists them in `busy`, and returns their number."""
    busy = list_flagged(s.role, first, last, STEPPING, s.busy)
    s.now[ALL_BUSY] = first if busy == last - first else -1
    return busy


@inline
def busy_row(s: Frame, lane: int) -> Any:
    """`s.busy[lane]`. A small outlined function gets a quicker loop for when all step, as in the lab."""
    return s.now[ALL_BUSY] + lane if s.now[ALL_BUSY] >= 0 else s.busy[lane]
