"""The engine's small parts, against NumPy and exact arithmetic."""

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecosim.engine.chance import Lotteries, mix
from ecosim.engine.heredity import reflect
from ecosim.engine.native import exp
from ecosim.simulation.rows import Rows

seeded = settings(derandomize=True, deadline=None, max_examples=100)


def test_exp_is_good_to_single_precision():
    @numba.njit
    def compiled(xs):
        return [exp(x) for x in xs]

    xs = np.linspace(-20, 0, 2001, dtype=np.float32)
    assert compiled(xs) == pytest.approx(np.exp(xs.astype(float)), rel=2e-6)
    assert compiled(np.array([0, -np.inf], np.float32)) == pytest.approx([1, 0], abs=1e-25)


def test_mix_is_splitmix64():
    """The first outputs from the seed 1234567, by the algorithm's published reference code."""
    with np.errstate(over="ignore"):
        stream = [int(mix(np.uint64(1234567), n)) for n in (1, 2, 3)]
    assert stream == [6457827717110365317, 3203168211198807973, 9817491932198370423]


@seeded
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30).filter(lambda weights: sum(weights) > 1e-3))
def test_a_lottery_gives_each_outcome_its_share(weights):
    lotteries = Lotteries()
    lottery = lotteries.add(dict(enumerate(weights)))
    first, count = divmod(lottery, 2**32)
    shares = np.zeros(len(weights))
    for threshold, below, above, _ in lotteries.tickets[first : first + count]:
        shares[below] += threshold / 2**32 / count
        shares[above] += (1 - threshold / 2**32) / count
    assert shares == pytest.approx(np.array(weights) / sum(weights), abs=1e-8)
    assert not shares[np.array(weights) == 0].any()


@seeded
@given(st.floats(-50, 50), st.floats(-3, 3), st.floats(0.1, 5))
def test_a_mutation_bounces_between_the_ends(value, low, width):
    expected, high = value, low + width
    while not low <= expected <= high:
        expected = 2 * (low if expected < low else high) - expected
    assert reflect(value, low, high) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("largest", [50, 2**40])
def test_rows_come_in_order_of_session_tick_and_animal(largest):
    log = np.random.default_rng(0).integers(largest, size=(500, 3)).astype(float)
    rows = Rows(log, ("session", "tick", "animal"), np.zeros(0)).in_order
    assert list(zip(rows["session"], rows["tick"], rows["animal"], strict=True)) == sorted(map(tuple, log))
