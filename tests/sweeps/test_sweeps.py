import json
import os
import tracemalloc
from itertools import count

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ecosim.errors import UserError
from ecosim.experiments import dispatch, resume, sweep, sweeps
from ecosim.records import read, streaming
from ecosim.running import run
from tests.records.support import LAB, WORLD, assert_same_tables, killed, needs_fork

BETA = "groups.birds.learner.beta"
GRID = {BETA: [0, 2.5], "prize": [1, 5, 9]}


def rows_of(results, name, number):
    table = getattr(results, name)
    return table[table["run"] == number].loc[:, "generation":].reset_index(drop=True)


def energy(results):
    return results.animals["energy"].mean()


def test_each_run_is_the_single_run_with_its_values_and_seed():
    results = sweep(LAB, GRID, replicates=2, workers=2)
    assert results.varied == [BETA, "prize"]
    assert list(results.steps.columns[:5]) == ["run", BETA, "prize", "replicate", "generation"]
    assert len(results.runs.drop_duplicates([BETA, "prize", "replicate"])) == 12
    for row in results.runs.to_dict("records"):
        alone = run(LAB, row["seed"], set={BETA: row[BETA], "variables.prize": row["prize"]})
        for name in alone.tables:
            pd.testing.assert_frame_equal(rows_of(results, name, row["run"]), getattr(alone, name))
        assert row["steps"] == len(alone.steps)


def test_seeds_are_paired_across_cells_and_differ_otherwise():
    seeds = [sweep(LAB, {"prize": [1, 2]}, replicates=3, seed=seed, workers=1).runs for seed in (1, 2)]
    assert (seeds[0].groupby("replicate")["seed"].nunique() == 1).all()
    assert pd.concat(seeds)["seed"].nunique() == 6


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_results_depend_on_neither_workers_nor_storage(tmp_path, format):
    options = {"vary": {"world.size": [[4, 4], [6, 5]]}, "replicates": 4, "measure": energy}
    alone = sweep(WORLD, workers=1, **options)
    assert_same_tables(sweep(WORLD, workers=3, out=tmp_path, format=format, **options), alone)
    assert list(alone.runs["world.size"].cat.categories) == ["[4, 4]", "[6, 5]"]


def test_runs_with_different_columns_are_united():
    groups = [
        {"count": 2, "genes": {"shy": {"start": 1, "range": [0, 2]}}},
        {"from": pd.DataFrame({"ring": [7, 8]})},
        {"from": pd.DataFrame({"ring": ["red", "blue"]})},
    ]
    animals = sweep(LAB, {"groups.birds": groups}, workers=2).animals
    assert animals["shy"].notna().tolist() == [True] * 2 + [False] * 4
    assert animals["ring"].tolist()[2:] == ["7", "8", "red", "blue"]


def test_a_variable_named_like_a_column_hides_nothing():
    scenario = LAB | {"variables": {"prize": "$payoff", "payoff": 1}}
    results = sweep(scenario, {"payoff": [3, 4]}, workers=1)
    assert results.varied == ["variables.payoff"]
    assert results.steps.groupby("variables.payoff")["payoff"].max().tolist() == [3, 4]


def test_a_saved_population_is_forked_into_treatments(tmp_path):
    trained = run(LAB, out=tmp_path, set={"variables.prize": 50})
    frozen = {"groups.birds.from": {"run": tmp_path, "learned": True}, "phases.training.learning": False}
    values = sweep(LAB, {"prize": [0, 1]}, set=frozen, tables=["values"], workers=2).values
    best = values.groupby("prize")["v"].max()
    np.testing.assert_allclose(best, [trained.population["v"].max()] * 2)


def test_graphs_can_be_varied():
    scenario = WORLD | {"groups": {"birds": {"count": 6, "learner": {"watch_v": 1}}}}
    socials = [{"watch": "network", "network": graph} for graph in (nx.path_graph(6), nx.star_graph(5))]
    watching = sweep(scenario, {"groups.birds.social": socials}, workers=1).watching
    path, star = (watching.loc[watching["run"] == number, ["animal", "demonstrator"]] for number in (0, 1))
    assert set(path.max(axis=1) - path.min(axis=1)) == {1}
    assert set(star.min(axis=1)) == {0}


@pytest.mark.parametrize(
    "content",
    [
        f"{BETA},prize\n0.5,1\n2,3\n".encode(),
        f"\ufeffMy design\r\n\r\n {BETA.upper()} ;Prize\r\n0,5;1\r\n;\r\n2;3\r\n".encode(),
    ],
)
def test_a_design_table_gives_a_cell_for_each_row(tmp_path, content):
    (tmp_path / "design.csv").write_bytes(content)
    frame = pd.DataFrame({BETA: [0.5, 2], "prize": [1, 3]})
    results = sweep(LAB, {"groups.birds.count": [1, 2]}, design=tmp_path / "design.csv", workers=1)
    assert_same_tables(results, sweep(LAB, {"groups.birds.count": [1, 2]}, design=frame, workers=1))
    assert results.runs[results.varied].to_numpy().tolist() == [
        [0.5, 1, 1],
        [0.5, 1, 2],
        [2, 3, 1],
        [2, 3, 2],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"groups.birds.learner.alpha_v": [0.1, 7]}}, "alpha_v = 7"),
        ({"vary": {"groups.birds.learner.rule": ["chaining", "guessing"]}}, "guessing"),
        ({"vary": {"groups.birds.learner.betta": [1]}}, "beta"),
        ({"vary": {"prise": [1]}}, "prize"),
        ({"vary": {BETA: []}}, "one or more"),
        ({"vary": {BETA: "12"}}, "list"),
        ({"vary": {BETA: [1, 1]}}, "replicates"),
        ({"vary": {BETA: [1, np.nan]}}, "finite"),
        ({"vary": {"seed": [1, 2]}}, "replicates"),
        ({"vary": {"prize": [1]}, "set": {"variables.prize": 2}}, "more than once"),
        ({"vary": {BETA: [1], "groups.birds.learner": [{}]}}, "undo"),
        ({"vary": {BETA: range(2000), "prize": range(2000)}}, "limit"),
        ({"design": pd.DataFrame({BETA: [1, None]})}, "row 2"),
        ({"design": "no-such-design.csv"}, "no-such-design"),
        ({"replicates": 0}, "replicates"),
        ({"workers": 0}, "workers"),
        ({"tables": ["sumary"]}, "summary"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        sweep(LAB, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_measures_become_columns_and_tables_can_be_left_out():
    def measure(results):
        return {"waits": (results.steps["behaviour"] == "wait").sum(), "steps": 1, "note": "=x"}

    whole, brief = (sweep(LAB, GRID, measure=measure, tables=kept, workers=1) for kept in (None, ["values"]))
    assert brief.tables == ["runs", "values"]
    assert (
        brief.runs["waits"].tolist()
        == (whole.steps["behaviour"] == "wait").groupby(whole.steps["run"]).sum().tolist()
    )
    assert (brief.runs["steps"] == 320).all() and (brief.runs["measure.steps"] == 1).all()


def test_failed_and_extinct_runs_are_listed_and_spoil_no_other():
    def measure(results):
        metabolism = results.scenario.groups["birds"].life.metabolism
        if metabolism == 0.2:
            os._exit(7)
        return 1 / metabolism

    key = "groups.birds.life.metabolism"
    results = sweep(WORLD, {key: [0.1, 0, 0.2, 50, 0.05]}, measure=measure, workers=2)
    runs = results.runs
    assert runs["status"].tolist() == ["finished", "failed", "failed", "extinct", "finished"]
    assert "ZeroDivisionError" in runs["error"][1] and "exit code 7" in runs["error"][2]
    assert runs["extinct"][3] == "birds"
    assert results.info["counts"]["failed"] == 2
    alone = run(WORLD, int(runs["seed"][4]), set={key: 0.05})
    pd.testing.assert_frame_equal(rows_of(results, "steps", 4), alone.steps)


class OneWorker:
    """Like a Dask worker, it takes with it all the runs that it has been given."""

    def __init__(self, job, deadly):
        self.job, self.deadly, self.given = job, deadly, []

    def slots(self):
        return 4

    def give(self, runs, seconds):
        self.given.append(runs)

    def take(self):
        given, self.given = self.given, []
        dies = any(self.deadly in runs for runs in given)
        return [(runs, dispatch.Lost("died") if dies else self.job.work(runs, 9)) for runs in given]

    def close(self):
        pass


@pytest.mark.parametrize("deadly", [0, 6])
def test_runs_that_die_beside_a_deadly_one_do_not_fail(monkeypatch, deadly):
    monkeypatch.setattr(sweeps, "local_workers", lambda job, count: OneWorker(job, deadly))
    runs = sweep(LAB, replicates=12, tables=[]).runs
    assert runs["status"].tolist() == ["failed" if run == deadly else "finished" for run in range(12)]


def test_an_interrupted_sweep_redoes_only_what_is_missing_without_its_input_files(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "SHORTEST_PIECE", 0)
    files = [tmp_path / place / "birds.csv" for place in "ab"]
    for file, names in zip(files, ("x\ny", "z"), strict=True):
        file.parent.mkdir()
        file.write_text(f"name\n{names}\n")
    scenario, seen = LAB | {"groups": {"birds": {"from": {"file": files[0]}}}}, []

    def measure(results):
        if len(seen) == 4:
            seen.append(None)
            raise KeyboardInterrupt
        seen.append(results.info["seed"])

    options = {"vary": {"groups.birds.from.file": files}, "replicates": 3, "workers": 1}
    whole = sweep(scenario, measure=lambda results: None, **options)
    with pytest.raises(KeyboardInterrupt):
        sweep(scenario, out=tmp_path / "out", measure=measure, **options)
    for file in files:
        file.unlink()
    with pytest.raises(UserError, match="not finished"):
        read(tmp_path / "out")
    with pytest.raises(UserError, match="measure="):
        resume(tmp_path / "out")
    assert_same_tables(resume(tmp_path / "out", measure=measure, workers=1), whole)
    assert len(seen) == 7
    assert whole.animals["name"].tolist() == ["x", "y"] * 3 + ["z"] * 3
    assert_same_tables(sweep(tmp_path / "out/run.json", measure=measure, workers=1), whole)


@needs_fork
def test_a_kill_before_any_change_to_the_disk_loses_nothing(tmp_path):
    options = {"vary": {"prize": [1, 2]}, "tables": ["summary"], "workers": 1}
    whole = sweep(LAB, **options)
    for moment in count():
        folder = tmp_path / str(moment)
        if not killed(lambda: sweep(LAB, out=folder, **options), moment, True):  # noqa: B023
            break
        begun = (folder / "run.json").exists()
        assert_same_tables(resume(folder, workers=1) if begun else sweep(LAB, out=folder, **options), whole)
    assert moment > 10


def test_a_strangers_sweep_reads_no_file_outside_its_folder(tmp_path):
    (tmp_path / "secret.csv").write_text("name\nsecret\n")
    scenario = LAB | {"groups": {"birds": {"from": {"file": pd.DataFrame({"name": ["a"]})}}}}
    info = sweep(scenario, out=tmp_path / "out", workers=1).info
    info["sweep"]["cells"][0]["edits"] = [[["groups", "birds", "from", "file"], str(tmp_path / "secret.csv")]]
    (tmp_path / "out/run.json").write_text(json.dumps(info))
    with pytest.raises(UserError, match="not among the files"):
        sweep(tmp_path / "out", workers=1)


def test_memory_does_not_grow_with_the_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "SHORTEST_PIECE", 0)
    monkeypatch.setattr(streaming, "WAITING_ROWS", 1)
    scenario, peaks = LAB | {"groups": {"birds": {"count": 1000}}}, []
    for replicates in (3, 20):
        tracemalloc.start()
        sweep(scenario, replicates=replicates, workers=2, out=tmp_path / str(replicates))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]
