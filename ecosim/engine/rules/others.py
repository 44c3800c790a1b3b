"""Q-learning, expected SARSA and actor-critic, for comparison with chaining. They choose as it does."""

from typing import Any

import numpy as np

from ..frame import Frame
from ..native import exp, few, inline
from ..softmax import BARRED
from ..traits import option, unless_repeated
from .chaining import Step, prefer, update_v, update_w, value, worth

F = np.float32


@inline
def policy(s: Frame, a: int, state: int) -> Any:
    """The highest preference in a state, the sum of weights relative to it, and the mean V under them."""
    top = BARRED
    for j in few(s.options):
        top = max(top, prefer(s, a, state, option(s, a, state, j)))
    total, mean = F(0), F(0)
    for j in few(s.options):
        b = option(s, a, state, j)
        weight = exp(unless_repeated(s, a, state, j, prefer(s, a, state, b)) - top)
        total += weight
        mean += weight * value(s, a, state, b)
    return top, total, mean / total


@inline
def best_value(s: Frame, a: int, state: int) -> Any:
    best = BARRED
    for j in few(s.options):
        best = max(best, value(s, a, state, option(s, a, state, j)))
    return best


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
