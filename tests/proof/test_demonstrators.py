"""Whom an animal watches, against the chances that follow from the steps and tracks of the same run."""

import numpy as np
import pandas as pd
import pytest

import ecosim
from tests.proof.cases import WATCHER, world

TICKS = 150


def watch(count, social, size=(23, 13)):
    """By tick: who stepped, whom each watched (or -1), and how far apart each pair was."""
    changes = {"world.size": list(size), "groups.a.count": count, "phases.life.ticks": TICKS}
    changes["record"] = {"every": 1, "tables": ["tracks", "steps", "watching"]}
    results = ecosim.run(world(changes, learner=WATCHER, social=social))
    stepped, seen = np.zeros((TICKS, count), bool), np.full((TICKS, count), -1)
    stepped[results.steps.tick - 1, results.steps.animal] = True
    seen[results.watching.tick - 1, results.watching.animal] = results.watching.demonstrator
    places = results.tracks[["x", "y"]].to_numpy(int).reshape(TICKS, count, 2)
    apart = np.abs(places[:, :, None] - places[:, None])
    return stepped, seen, np.minimum(apart, size - apart).max(axis=-1)


def assert_in_proportion(stepped, seen, weights):
    """`weights` is by tick, observer and demonstrator."""
    weights = weights * stepped[:, None] * ~stepped[:, :, None]
    assert ((seen >= 0) == weights.any(axis=-1)).all()
    chances, picked = weights[seen >= 0] / weights[seen >= 0].sum(axis=-1, keepdims=True), seen[seen >= 0]
    own = chances[np.arange(len(picked)), picked]
    assert len(picked) > 1000 and own.all()
    # Neither a place in the order of storage nor a weight may draw more than its share.
    for score in (np.cumsum(chances, axis=1), chances):
        mean = (score * chances).sum(axis=1)
        variance = (score**2 * chances).sum(axis=1) - mean**2
        excess = (score[np.arange(len(picked)), picked] - mean).sum()
        assert abs(excess) < 4.5 * np.sqrt(max(variance.sum(), 1e-9))


@pytest.mark.parametrize("radius", [None, 5])
def test_along_a_network_in_proportion_to_its_weights(radius):
    """Animals have from no ties to over a hundred, and ties are compared sixteen at a time."""
    rng, count = np.random.default_rng(0), 150
    weights = rng.exponential(size=(count, count)) * (
        rng.random((count, count)) < rng.random((count, 1)) ** 3
    )
    np.fill_diagonal(weights, 0)
    edges = pd.DataFrame(
        [(shown, seeing, weights[seeing, shown]) for seeing, shown in np.argwhere(weights)],
        columns=["from", "to", "weight"],
    )
    stepped, seen, apart = watch(count, {"network": {"file": edges, "directed": True}, "radius": radius})
    assert_in_proportion(stepped, seen, weights * (apart <= (radius or np.inf)))


@pytest.mark.parametrize(
    ("count", "size", "radius"), [(60, (23, 13), 3), (200, (30, 30), 6), (300, (40, 40), 9)]
)
def test_within_a_radius_all_alike(count, size, radius):
    stepped, seen, apart = watch(count, {"radius": radius}, size)
    assert_in_proportion(stepped, seen, 1.0 * (apart <= radius))
