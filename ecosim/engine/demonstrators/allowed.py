"""What every way of finding a demonstrator asks of one."""

from typing import Any

import numpy as np

from ..frame import STEPPING, Frame
from ..grid import distance
from ..native import inline
from ..rules.passes import BETTER
from ..traits import exact_trait, trait

F = np.float32


@inline
def bar_of(s: Frame, a: int) -> Any:
    """The standing that a demonstrator must exceed."""
    return s.recent[a] + trait(s, a, s.margin) if s.copying == BETTER else F(-3e38)


@inline
def radius_of(s: Frame, a: int) -> Any:
    return int(min(exact_trait(s, a, s.radius), 2.0**30))


@inline
def in_sight(s: Frame, a: int, other: int) -> Any:
    stepping = other >= 0 and s.role[other] == STEPPING
    return stepping and (not s.in_world or distance(s, a, s.x[other], s.y[other]) <= radius_of(s, a))


@inline
def pair_up(s: Frame, lane: int, a: int, other: int) -> None:
    s.listed[lane], s.demonstrator[lane], s.copied[lane] = a, other, True
