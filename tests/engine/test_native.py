"""The speed tricks, against NumPy."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from ecosim.engine.frame import PITCH, open_frame
from ecosim.engine.grid import distance
from ecosim.engine.native import append_where, lists, transpose
from ecosim.engine.native.vectors import at_most, load, store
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
            count = append_where(s.listed, count, first, stop, load(s.pull, first))
        return count

    for share in np.linspace(0, 1, 200):
        flags[:], stop = RANDOM.random(48) < share, RANDOM.integers(49)
        assert listed[: compiled(frames.address(), stop)].tolist() == np.flatnonzero(flags[:stop]).tolist()


def test_transposing():
    by_lane, z = RANDOM.random((PITCH, 48), np.float32), np.zeros((48, PITCH), np.float32)
    frames = frame(z_by_lane=by_lane, z=z)

    @numba.njit
    def compiled(address):
        s = open_frame(address)
        transpose(s.z_by_lane, s.z, 100, 35)

    compiled(frames.address())
    assert (z[:35, :100] == by_lane[:100, :35].T).all()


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
