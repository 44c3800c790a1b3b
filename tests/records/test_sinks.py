import json
import sys
import tracemalloc

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecosim.errors import UserError
from ecosim.records import Batch, FolderSink, MemorySink, RunFolder, read, streaming
from ecosim.records.info import describe
from ecosim.records.spools import ParquetSpool
from ecosim.scenario import load
from tests.records.support import LAB, assert_same_tables

SCENARIO = load(LAB)
DONE = {"status": "finished"}
AWKWARD = ["NA", "1", "=x", "", " a ", 'say "hi"', "a,b", "two\nlines", "cr\r\nlf", "mésange", "null", "007"]


def batch(words, codes):
    numbers = [None if code is None else code / 7 for code in codes]
    return pa.table(
        {
            "name": pa.DictionaryArray.from_arrays(pa.array(codes, pa.int32()), pa.array(words, pa.string())),
            "id": pa.array(codes, pa.int64()),
            "single": pa.array(numbers, pa.float32()),
            "double": pa.array(numbers, pa.float64()),
            "odd": pa.array([None if code is None else code % 2 == 1 for code in codes], pa.bool_()),
        }
    )


def written(path, format, batches, pauses=True):
    sink = FolderSink(RunFolder(path), format)
    with sink.folder.started(describe(SCENARIO) | {"format": format}, {}) as info, sink.opened():
        for table in batches:
            sink.write("steps", Batch.of(table))
            if pauses:
                sink.pause()
        sink.finish(info | DONE)
    return read(path)


@st.composite
def growing_batches(draw):
    words = draw(st.permutations(AWKWARD))
    sizes = sorted(draw(st.lists(st.integers(1, len(words)), min_size=1, max_size=4)))
    return [batch(words[:n], draw(st.lists(st.none() | st.integers(0, n - 1), max_size=9))) for n in sizes]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(batches=growing_batches(), pauses=st.booleans())
def test_memory_parquet_and_csv_give_the_same_frames(tmp_path_factory, batches, pauses):
    memory = MemorySink()
    for table in batches:
        memory.write("steps", Batch.of(table))
    for format in ("parquet", "csv"):
        results = written(tmp_path_factory.mktemp("run"), format, batches, pauses)
        assert_same_tables(results, memory.results(SCENARIO, DONE))
        pd.testing.assert_frame_equal(pd.concat(results.batches("steps"), ignore_index=True), results.steps)


@pytest.mark.skipif(sys.platform == "win32", reason="there the other tests cover it")
def test_stretches_follow_each_other_where_the_system_does_not_append(tmp_path, monkeypatch):
    import fcntl

    writer = ParquetSpool._writer

    def as_on_windows(self, file, schema):
        fcntl.fcntl(file.fileno(), fcntl.F_SETFL, 0)
        return writer(self, file, schema)

    monkeypatch.setattr(ParquetSpool, "_writer", as_on_windows)
    results = written(tmp_path, "parquet", [batch(["a", "b", "c"], [code, 0]) for code in range(3)])
    assert list(results.steps.id) == [0, 0, 1, 0, 2, 0]


def test_a_file_keeps_the_columns_that_it_began_with(tmp_path):
    results = written(tmp_path, "parquet", [batch(["a"], [0]).drop_columns("odd"), batch(["a"], [0])])
    assert results.steps.shape == (2, 4)


def test_a_batch_is_made_once_and_only_when_read():
    made, sink = [], MemorySink()
    sink.write("steps", Batch(2, lambda: made.append(1) or batch(["a"], [0, 0])))
    results = sink.results(SCENARIO, DONE)
    assert (results.rows("steps"), made) == (2, [])
    assert len(results.steps) == len(next(results.batches("steps"))) == 2
    assert made == [1]


def test_stretches_make_one_file_that_pandas_and_duckdb_read(tmp_path):
    written(tmp_path, "parquet", [batch(["a"], [0, 0]), batch(["a", "b"], []), batch(["a", "b"], [1, None])])
    path = tmp_path / "steps.parquet"
    assert pq.read_metadata(path).num_row_groups > 1
    assert list(pd.read_parquet(path)["name"].cat.categories) == ["a", "b"]
    rows = duckdb.read_parquet(str(path)).select("name, id").fetchall()
    assert rows == [("a", 0), ("a", 0), ("b", 1), (None, None)]


def test_memory_stays_flat(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "WAITING_ROWS", 20_000)
    tables = (pa.table({"x": np.full(10_000, float(number))}) for number in range(200))  # 16 MB
    tracemalloc.start()
    results = written(tmp_path, "parquet", tables, pauses=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6
    assert sum(map(len, results.batches("steps", ["x"]))) == results.rows("steps") == 2_000_000


def test_a_table_that_was_not_recorded_says_how_to_record_it(tmp_path):
    results = written(tmp_path, "csv", [batch(["a"], [0])])
    with pytest.raises(UserError, match=r"record: \{tables: \[tracks\]\}"):
        _ = results.tracks
    assert not hasattr(results, "tracks")
    with pytest.raises(UserError, match="no column `nome`"):
        results.batches("steps", ["nome"])


def test_names_stay_text_in_a_notebook():
    sink = MemorySink()
    sink.write("animals", Batch.of(pa.table({"<img src=x>": [1]})))
    page = sink.results(load(LAB | {"name": "<script>"}), DONE)._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert "<img" not in page and "&lt;img" in page


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_table_that_was_cut_short_is_refused(tmp_path, format):
    written(tmp_path, format, [batch(["a"], [0, 0]), batch(["a"], [0])])
    path = tmp_path / f"steps.{format}"
    content = path.read_bytes()
    path.write_bytes(content[: content.rindex(b"\n", 0, -1) + 1] if format == "csv" else content[:-20])
    with pytest.raises(UserError, match="damaged"):
        _ = read(tmp_path).steps


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "later release"),
        ({"format_version": "1"}, "damaged"),
        ({"format": "../x"}, "damaged"),
        ({"tables": {"../secret": {"rows": 1, "columns": {}}}}, "damaged"),
        ({"inputs": {"birds.csv": "../../secret"}}, "outside"),
        ({"inputs": {"birds.csv": "gone.csv"}}, "missing"),
    ],
)
def test_a_strangers_description_is_checked(tmp_path, change, message):
    (tmp_path / "secret").write_text("secret")
    info = written(tmp_path / "run", "csv", [batch(["a"], [0])]).info
    (tmp_path / "run/run.json").write_text(json.dumps(info | change))
    with pytest.raises(UserError, match=message):
        _ = read(tmp_path / "run").scenario


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    written(tmp_path / "run", "csv", [batch(["a"], [0])])
    (tmp_path / "run/steps.csv").rename(tmp_path / "other.csv")
    (tmp_path / "run/steps.csv").symlink_to(tmp_path / "other.csv")
    with pytest.raises(UserError, match="link"):
        read(tmp_path / "run")


def test_a_pickled_population_is_not_opened(tmp_path):
    written(tmp_path, "csv", [batch(["a"], [0])])
    np.savez(tmp_path / "population.npz", animal=np.array([{}], object))
    with pytest.raises(UserError, match="damaged"):
        _ = read(tmp_path).population["animal"]
