"""The chaining learner of Enquist, Lind and Ghirlanda (2016). Other rules reuse its parts."""

from typing import Any, NamedTuple

import numpy as np

from ..frame import Frame
from ..native import inline, spans_or_range
from ..native.vectors import at_most, equal, where
from ..options import unavailable
from ..softmax import probability
from ..traits import alpha_v, alpha_w, beta, bias, element, power, size, trait

F = np.float32
TINY = F(1e-20)  # a beta below this leaves nothing to learn by imitation


class Step(NamedTuple):
    """A step as one animal saw it, whether it took the step or watched it. All is read before any update."""

    animal: int
    state: int
    behaviour: int
    outcome: int
    reinforcement: Any  # U
    target: Any  # T = U + discount * W'
    error: Any  # d_v = T - V(B)


@inline
def value(s: Frame, a: int, state: int, b: int) -> Any:
    """V(B), A31."""
    total = F(0)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        total += s.v[a, i, b] * x
    return total


@inline
def worth(s: Frame, a: int, state: int) -> Any:
    """W, A33."""
    total = F(0)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        total += s.w[a, i] * x
    return total


@inline
def prefer(s: Frame, a: int, state: int, b: int) -> Any:
    """The exponent of 2.2 and A32."""
    total = F(0)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        total += (beta(s, a, i, b) * s.v[a, i, b] + bias(s, a, i, b)) * x
    return total


@inline
def learn(s: Frame, step: Step) -> None:
    update_v(s, step, step.error)  # 2.4
    update_w(s, step, step.target - worth(s, step.animal, step.state))  # 2.5


@inline
def watch(s: Frame, step: Step, lane: int) -> None:
    imitate(s, step, lane)
    a, state = step.animal, step.state
    change = watched_rate(s, trait(s, a, s.watch_w), state) * (step.target - worth(s, a, state))
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        s.w[a, i] += change * x


@inline
def update_v(s: Frame, step: Step, error: Any, by_beta: bool = False) -> None:
    """A34, and then shrinkage."""
    a, state, b = step.animal, step.state, step.behaviour
    load = F(0)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        load += alpha_v(s, a, i, b, step.outcome) * x * x
    damping = damp(s, load)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        gain = beta(s, a, i, b) if by_beta else F(1)
        s.v[a, i, b] += alpha_v(s, a, i, b, step.outcome) * gain * error * damping * x
    if s.shrinks:
        shrink(s, step, damping)


@inline
def update_w(s: Frame, step: Step, error: Any) -> None:
    """A35."""
    a, state = step.animal, step.state
    load = F(0)
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        load += alpha_w(s, a, i, step.outcome) * x * x
    for j in range(size(s, state)):
        i, x = element(s, state, j)
        s.w[a, i] += alpha_w(s, a, i, step.outcome) * error * damp(s, load) * x


@inline
def damp(s: Frame, load: Any) -> Any:
    """1 / N, which stops an update from overshooting. A rate of at most 1 on a lone element never does."""
    return F(1) if s.unit else F(1) / max(F(1), load)


@inline
def watched_rate(s: Frame, rate: Any, state: int) -> Any:
    """rate / N."""
    return rate / max(F(1), rate * power(s, state))


@inline
def shrink(s: Frame, step: Step, damping: Any) -> None:
    """The elements of a compound compete, the more so while rewards exceed the recent ones."""
    a, state, b = step.animal, step.state, step.behaviour
    whole = max(power(s, state), F(1e-30))
    for j in range(size(s, state) if size(s, state) > 1 else 0):
        i, x = element(s, state, j)
        loss = alpha_v(s, a, i, b, step.outcome) * s.shrinkage[a] * abs(x) * (whole - x * x) / whole * damping
        s.v[a, i, b] -= min(max(s.v[a, i, b], -loss), loss)
    changed = s.shrinkage[a] + trait(s, a, s.shrink_rate) * (step.reinforcement - s.recent[a])
    s.shrinkage[a] = min(max(changed, F(0)), trait(s, a, s.shrink_max))


@inline
def own_probability(s: Frame, b: int, lane: int) -> Any:
    """In `watch`: P(b), the probability that the observer would have done `b`."""
    return probability(s, b, lane)


@inline
def imitate(s: Frame, step: Step, lane: int) -> None:
    a, state = step.animal, step.state
    rate = watched_rate(s, trait(s, a, s.watch_v), state)
    for b in spans_or_range(s, s.behaviours):
        change = (
            rate
            * (equal(b, step.behaviour) - own_probability(s, b, lane))
            * equal(unavailable(s, a, state, b), 0)
        )
        for j in range(size(s, state)):
            i, x = element(s, state, j)
            own_beta = beta(s, a, i, b)
            s.v[a, i, b] += where(at_most(TINY, own_beta), change * x / own_beta, F(0))
