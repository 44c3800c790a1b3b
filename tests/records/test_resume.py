import errno
import gc
import json
import random
import weakref
from itertools import count

import numpy as np
import pandas as pd
import pytest

from ecosim.errors import UserError
from ecosim.experiments import resume, sweep
from ecosim.model import Ecosystem
from ecosim.records import read
from ecosim.running import run
from ecosim.simulation.population import Population
from tests.records.support import LAB, WORLD, assert_same_tables, count_calls, in_child, killed, needs_fork

pytestmark = pytest.mark.usefixtures("frequent_checkpoints")

EVOLVING = WORLD | {
    "groups": {"birds": {key: value for key, value in WORLD["groups"]["birds"].items() if key != "life"}},
    "phases": [{"name": "training", "task": "choice", "attempts": 3}, {"name": "life", "ticks": 9}],
    "evolution": {"generations": 3, "selection": "tournament"},
}


def interrupt_after(share):
    def progress(done):
        if done >= share:
            raise KeyboardInterrupt

    return progress


def stopped(scenario, folder, share=0.6, **options):
    with pytest.raises(KeyboardInterrupt):
        run(scenario, out=folder, progress=interrupt_after(share), **options)
    return folder


def check_recovery(folder, scenario, whole):
    """Whatever a stopped run left looks unfinished or is right, and leads to the unbroken run's tables."""
    for path in folder.glob("*.parquet"):
        pd.testing.assert_frame_equal(
            pd.read_parquet(path), getattr(whole, path.stem), check_categorical=False
        )
    if not (folder / "run.json").exists():
        return assert_same_tables(run(scenario, out=folder), whole)
    if json.loads((folder / "run.json").read_text())["status"] == "running":
        with pytest.raises(UserError, match="not finished"):
            read(folder)
    else:
        assert_same_tables(read(folder), whole)
    results = resume(folder)
    assert_same_tables(results, whole)
    assert results.info["counts"] == whole.info["counts"]
    np.testing.assert_equal(dict(results.population), dict(whole.population))
    assert not (folder / "unfinished").exists()


@needs_fork
@pytest.mark.parametrize(("scenario", "format"), [(WORLD, "parquet"), (WORLD, "csv"), (EVOLVING, "parquet")])
def test_kills_at_random_moments_lose_nothing(tmp_path, scenario, format):
    whole, chance = run(scenario), random.Random(0)
    calls = count_calls(lambda: run(scenario, out=tmp_path / "whole", format=format))
    kills = 0
    for number in range(6):
        folder = tmp_path / str(number)
        kills += killed(lambda: run(scenario, out=folder, format=format), chance.randrange(calls), False)  # noqa: B023
        if (folder / "run.json").exists():
            kills += killed(lambda: resume(folder), chance.randrange(calls // 2), False)  # noqa: B023
        check_recovery(folder, scenario, whole)
    assert kills >= 6


@needs_fork
def test_a_kill_before_any_change_to_the_disk_loses_nothing(tmp_path):
    founders = pd.DataFrame({"name": ["a", "b"]})
    scenario = LAB | {"groups": {"birds": {"from": founders}}, "record": {}}
    scenario["phases"] = [{"name": "training", "task": "choice", "ticks": 10}]
    whole = run(scenario)
    for moment in count():
        folder = tmp_path / str(moment)
        if not killed(lambda: run(scenario, out=folder), moment, True):  # noqa: B023
            break
        check_recovery(folder, scenario, whole)
    assert moment > 20


@needs_fork
@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_full_disk_loses_nothing(tmp_path, format):
    import resource

    scenario = WORLD | {"phases": [{"name": "life", "ticks": 70}]}
    whole = run(scenario, out=tmp_path / "whole", format=format)
    largest = max(path.stat().st_size for path in whole.folder.iterdir())
    for room in (500, largest // 3, largest * 3 // 4, largest - 10):

        def fill(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            with pytest.raises(OSError) as caught:
                run(scenario, out=tmp_path / str(room), format=format)
            return caught.value.errno

        assert in_child(fill) == errno.EFBIG
        check_recovery(tmp_path / str(room), scenario, whole)


def test_resuming_goes_on_from_the_checkpoint(tmp_path):
    shares = []
    assert_same_tables(resume(stopped(LAB, tmp_path), threads=2, progress=shares.append), run(LAB))
    assert shares[0] > 0.6


def test_other_versions_are_not_mixed_unasked(tmp_path):
    info = json.loads((stopped(LAB, tmp_path) / "run.json").read_text())
    info["versions"]["engine"] = "earlier"
    (tmp_path / "run.json").write_text(json.dumps(info))
    with pytest.raises(UserError, match="engine earlier against"):
        resume(tmp_path)
    info = resume(tmp_path, mix_versions=True).info
    assert info["versions"]["engine"] == "earlier" != info["resumed_with"]["engine"]


def test_an_edited_scenario_does_not_go_on_from_an_old_checkpoint(tmp_path):
    path = stopped(LAB, tmp_path) / "run.json"
    path.write_text(path.read_text().replace('"prize": 5', '"prize": 6'))
    with pytest.raises(UserError, match="edited"):
        resume(tmp_path)


@pytest.mark.parametrize("name", ["checkpoint.npz", "steps.parquet.part"])
def test_damage_is_reported_and_the_run_can_start_again(tmp_path, name):
    path = stopped(LAB, tmp_path) / "unfinished" / name
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UserError, match=name):
        resume(tmp_path)
    (tmp_path / "unfinished/checkpoint.npz").unlink()
    assert_same_tables(resume(tmp_path), run(LAB))


def test_resuming_a_strangers_folder_writes_nothing_outside_it(tmp_path):
    spool = stopped(LAB, tmp_path / "run") / "unfinished/steps.parquet.part"
    (tmp_path / "mine").write_bytes(content := bytes(100_000))
    spool.unlink()
    spool.symlink_to(tmp_path / "mine")
    with pytest.raises(UserError, match="link"):
        resume(tmp_path / "run")
    assert (tmp_path / "mine").read_bytes() == content


class Generous(Ecosystem):
    gifts = 0

    def step(self):
        self.gifts += 1
        self.agents[0].energy += self.gifts
        super().step()


def test_a_subclass_with_state_of_its_own_resumes_exactly(tmp_path):
    stopped(LAB, tmp_path, model=Generous)
    with pytest.raises(UserError, match="model=Generous"):
        resume(tmp_path)
    assert_same_tables(resume(tmp_path, model=Generous), run(LAB, model=Generous))


@pytest.mark.parametrize("how", ["memory", "folder", "sweep"])
def test_a_finished_run_frees_its_arrays_without_the_garbage_collector(how, tmp_path, monkeypatch):
    arrays, start = [], Population.__init__

    def noted(self, *arguments):
        start(self, *arguments)
        arrays.append(weakref.ref(self.census))

    monkeypatch.setattr(Population, "__init__", noted)
    gc.disable()
    try:
        results = (
            sweep(WORLD, workers=1)
            if how == "sweep"
            else run(WORLD, out=tmp_path if how == "folder" else None)
        )
        assert {array() is None for array in arrays} == {True}
    finally:
        gc.enable()
    assert len(results.steps)
