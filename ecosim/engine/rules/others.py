"""Q-learning, expected SARSA and actor-critic, for comparison with chaining. They choose as it does."""

from typing import Any

import numpy as np

from ..frame import Frame
from ..native import exp, inline, spans_or_range
from ..native.vectors import highest, maximum, summed
from ..options import option, option_count, unless_barred
from ..softmax import BARRED
from .chaining import Step, prefer, update_v, update_w, value, worth

F = np.float32


@inline
def _preference(s: Frame, a: int, state: int, j: int) -> Any:
    return unless_barred(s, a, state, j, prefer(s, a, state, option(s, a, state, j)))


@inline
def policy(s: Frame, a: int, state: int) -> Any:
    """The highest preference in a state, the sum of weights relative to it, and the mean V under them."""
    top, total, mean = BARRED, F(0), F(0)
    if not s.one_span:  # or else the top need not be known beforehand
        for j in spans_or_range(s, option_count(s)):
            top = maximum(top, highest(_preference(s, a, state, j)))
    for j in spans_or_range(s, option_count(s)):
        preference = _preference(s, a, state, j)
        top = highest(preference) if s.one_span else top
        weight = exp(preference - top)
        total, mean = total + weight, mean + weight * value(s, a, state, option(s, a, state, j))
    return top, summed(total), summed(mean) / summed(total)


@inline
def best_value(s: Frame, a: int, state: int) -> Any:
    best = BARRED
    for j in spans_or_range(s, option_count(s)):
        best = maximum(best, unless_barred(s, a, state, j, value(s, a, state, option(s, a, state, j))))
    return highest(best)


@inline
def expected_value(s: Frame, a: int, state: int) -> Any:
    return policy(s, a, state)[2]


@inline
def learn_v_alone(s: Frame, step: Step) -> None:
    update_v(s, step, step.error)


@inline
def criticise(s: Frame, step: Step) -> None:
    a, state = step.animal, step.state
    top, total, _ = policy(s, a, state)
    chosen = min(exp(min(prefer(s, a, state, step.behaviour) - top, F(0))) / total, F(1))
    error = step.target - worth(s, a, state)
    update_v(s, step, (F(1) - chosen) * error, True)
    update_w(s, step, error)
