"""The speed tricks, against NumPy."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from ecosim.engine.frame import PITCH, open_frame
from ecosim.engine.grid import distance
from ecosim.engine.native import append_bits, bits_of, lists, lowest, nth_bit, transposing
from ecosim.engine.native.vectors import at_most, exp, load, load_quarters, store
from ecosim.engine.softmax import BARRED, luck, pick
from ecosim.simulation.frames import Frames

RANDOM = np.random.default_rng(0)


def frame(**fields):
    frames = Frames(1, 1)
    frames.put(**fields)
    return frames


@pytest.mark.parametrize("wide", [False, True])
def test_listing_is_the_same_on_any_processor(monkeypatch, wide):
    monkeypatch.setattr(lists, "has_wide_vectors", lambda: wide)
    flags, listed = np.zeros(48, np.float32), np.zeros(64, np.int32)
    frames = frame(pull=flags, listed=listed)

    @numba.njit
    def compiled(address, stop):
        s, count = open_frame(address), 0
        for first in range(0, stop, 16):
            count = append_bits(s.listed, count, first, lowest(bits_of(load(s.pull, first)), stop - first))
        return count

    for share in np.linspace(0, 1, 200):
        flags[:], stop = RANDOM.random(48) < share, RANDOM.integers(49)
        assert listed[: compiled(frames.address(), stop)].tolist() == np.flatnonzero(flags[:stop]).tolist()


@pytest.mark.parametrize("side", [8, 16])
def test_transposing_is_the_same_on_any_processor(monkeypatch, side):
    monkeypatch.setattr(transposing, "SIDE", side)
    by_lane, z = RANDOM.random((PITCH, 48), np.float32), np.zeros((48, PITCH), np.float32)
    frames = frame(z_by_lane=by_lane, z=z)
    transpose = numba.njit(transposing.transpose)

    @numba.njit
    def compiled(address):
        s = open_frame(address)
        transpose(s.z_by_lane, s.z, 100, 35)

    compiled(frames.address())
    assert (z[:35, :100] == by_lane[:100, :35].T).all()


def test_finding_the_nth_bit():
    compiled = numba.njit(lambda bits, n: nth_bit(bits, n))
    for share in np.linspace(0, 1, 100):
        places = np.flatnonzero(RANDOM.random(32) <= share).tolist()
        assert [compiled(sum(1 << p for p in places), n) for n in range(len(places))] == places


def test_quarters_of_words():
    quarters, found = RANDOM.integers(2**16, size=(3, PITCH, 4), dtype=np.uint16), np.zeros(16, np.float32)
    frames = frame(sight=quarters.view(np.int64)[..., 0], pull=found)

    @numba.njit
    def compiled(address, quarter):
        s = open_frame(address)
        store(s.pull, 0, load_quarters(s.sight, (2, 32), quarter))

    for quarter in range(4):
        compiled(frames.address(), quarter)
        assert found.tolist() == quarters[2, 32:48, quarter].tolist()


def test_exp_has_single_precision():
    x = np.linspace(-70, 0, 5001, dtype=np.float32)
    found = np.array(list(map(numba.njit(lambda x: exp(x)), x)))
    assert (abs(found / np.exp(np.maximum(x, -60.0), dtype=float) - 1) < 1e-7 * (3 - x)).all()


def test_no_luck_picks_a_barred_option():
    z, marks, picked = np.zeros((48, PITCH), np.float32), *np.zeros((2, PITCH), np.float32)
    frames = frame(z=z, luck=marks, picked=picked)
    compiled = numba.njit(lambda address, options: pick(open_frame(address), options, 512))
    for options in range(3, 49):
        for word in np.array([0, 2**64 - 1], np.uint64):
            z[:], marks[:] = RANDOM.normal(size=z.shape), luck(word)
            z[[0, options - 1]] = BARRED
            compiled(frames.address(), options)
            assert picked[:512].min() > 0 and picked[:512].max() < options - 1


def test_sight_is_exact_across_the_seam_of_the_widest_world():
    side, near = 100_000_000, np.zeros(16, np.float32)
    x = ((np.arange(16) - 8) % side).astype(np.int32)
    places = {"x": np.array([side - 1], np.int32), "y": np.zeros(1, np.int32), "near_x": x, "near_y": 0 * x}
    frames = frame(**places, pull=near, world_width=side, world_height=1, torus=np.ones(2, np.uint8))

    @numba.njit
    def compiled(address):
        s = open_frame(address)
        store(s.pull, 0, at_most(distance(s, 0, load(s.near_x, 0), load(s.near_y, 0)), 3))

    compiled(frames.address())
    assert x[near == 1].tolist() == [side - 4, side - 3, side - 2, side - 1, 0, 1, 2]


def test_a_bounds_check_names_the_array_even_in_a_pipe():
    script = """
import numba, numpy
from ecosim.engine.frame import open_frame
from ecosim.simulation.frames import Frames
frames = Frames(1, 1)
frames.put(w=numpy.zeros((3, 2), "f4"))
numba.njit(lambda address: open_frame(address).w[2, 1] + open_frame(address).w[1, 7])(frames.address())
"""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONUNBUFFERED": ""}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert ended.returncode != 0 and ended.stdout == "w: index 7 on axis 1 of 2\n"
