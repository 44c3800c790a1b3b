"""The one softmax (2.2), for behaviours and moves alike. It works on a vector of animals at a time.

A span holds one animal's behaviours instead. So spans use `z_by_lane`, which the passes transpose.
"""

from typing import Any

import numpy as np

from .chance import U
from .frame import Frame
from .native import SpanType, inline, instead_of, outlined
from .native.vectors import WIDTH, at_most, exp, load, maximum, splat, store

F = np.float32
BARRED = F(-3e38)  # the preference for an option that cannot be taken


@inline
def note_preference(s: Frame, option: int, lane: int, preference: Any) -> None:
    s.z[option, lane] = preference


@inline
def probability(s: Frame, option: int, lane: int) -> Any:
    return s.z[option, lane]


@instead_of(note_preference, SpanType)
def _note_preferences(s: Frame, options: Any, lane: int, preferences: Any) -> None:
    s.z_by_lane[lane, options] = preferences


@instead_of(probability, SpanType)
def _probabilities(s: Frame, options: Any, lane: int) -> Any:
    return s.z_by_lane[lane, options]


@inline
def _exponentiate(s: Frame, options: int, k: int, cumulative: bool) -> Any:
    """Turns a vector of lanes' preferences in `z` into weights, or their running sums. Returns the total."""
    top, total = splat(BARRED), splat(0)
    for option in range(options):
        top = maximum(load(s.z, (option, k)), top)
    for option in range(options):
        weight = exp(load(s.z, (option, k)) - top)
        total = total + weight
        store(s.z, (option, k), total if cumulative else weight)
    return total


@outlined
def softmax(s: Frame, options: int, lanes: int) -> None:
    """Turns the preferences in `z` into probabilities."""
    for k in range(0, lanes, WIDTH):
        share = F(1) / _exponentiate(s, options, k, False)
        for option in range(options):
            store(s.z, (option, k), load(s.z, (option, k)) * share)


@inline
def luck(word: np.uint64) -> np.float32:
    """Strictly between 0 and 1, so that an option of no weight is never picked."""
    return (F(np.int32(word >> U(41))) + F(0.5)) * F(2.0**-23)


@outlined
def pick(s: Frame, options: int, lanes: int) -> None:
    """Draws an option for each lane into `picked`, from the preferences in `z` and the lane's `luck`."""
    for k in range(0, lanes, WIDTH):
        # The total must be the last running sum. Rounded otherwise, it could reach a barred last option.
        mark, picked = load(s.luck, k) * _exponentiate(s, options, k, True), splat(0)
        for option in range(options - 1):
            picked = picked + at_most(load(s.z, (option, k)), mark)
        store(s.picked, k, picked)
