import csv

import duckdb
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ecosim
from ecosim.errors import UserError
from ecosim.exports import KINDS, export
from ecosim.exports.files import csv_of
from ecosim.exports.tracks import unwrapped
from ecosim.measures import who_learned_from_whom

TRADITION = {
    "tasks": {"nut": {"chain": {"steps": 2, "behaviours": 3, "payoff": 2, "cost": 0.1}}},
    "skills": {"cracking": {"end": "reward", "hits": 5, "of": 6}},
    "world": {
        "size": [7, 9],
        "torus": True,
        "resources": {"nuts": {"task": "nut", "cover": 0.4, "regrowth": 0.05}},
    },
    "groups": {
        "tutors": {"count": 3, "learner": {"beta": 4}},
        "=élèves": {"count": 12, "learner": {"beta": 3, "watch_v": 1}},
    },
    "phases": [{"name": "school", "task": {"tutors": "nut"}, "attempts": 200}, {"name": "wild", "ticks": 90}],
    "record": {"tables": ["watching", "tracks", "steps"], "every": 3},
}
TUTORS = {"a0", "a1", "a2", "a15", "a16", "a17"}  # of two generations
LIFE = {"groups.=élèves.life": {"metabolism": 0.01, "breed_at": 13, "max_age": 900}}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return ecosim.run(TRADITION, out=tmp_path_factory.mktemp("runs") / "run")


@pytest.fixture(scope="module")
def breeding():
    return ecosim.run(TRADITION, set=LIFE | {"phases.school.attempts": 100, "phases.wild.ticks": 300})


def frames(paths):
    return [pd.read_csv(path) for path in paths]


def test_csv_holds_every_table(results, tmp_path):
    paths = export(results, "csv", tmp_path)
    assert [path.stem for path in paths] == results.tables
    steps = pd.read_csv(tmp_path / "steps.csv")
    assert steps.payoff.min() < 0
    assert steps.payoff.tolist() == pytest.approx(results.steps.payoff.tolist())
    assert set(steps.group) == {"tutors", "'=élèves"}


@pytest.mark.parametrize("kind", ["str", "category", object])
def test_formulas_are_made_text_and_numbers_are_not(kind, tmp_path):
    risky = ["=1+1", "+a", "-1+2", "@SUM(A1)", "\tx", "\r=1", "  =1", "\uff1d1"]
    plain = ["-1", "-2.5e-3", "a=b", 'say "hi",\nthen', None]
    piece = pd.DataFrame({"=name": pd.Series(risky + plain, dtype=kind), "n": -1.5})
    csv_of([piece.iloc[:0], piece.iloc[:3], piece.iloc[3:]])(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "n"]
    assert rows == [[text or "", "-1.5"] for text in [f"'{text}" for text in risky] + plain]


def test_nothing_is_overwritten_unasked(results, tmp_path):
    (tmp_path / "steps.csv").write_text("mine")
    with pytest.raises(UserError, match="exists"):
        export(results, "csv", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("steps.csv", "mine")]
    export(results, "csv", tmp_path, overwrite=True, tables="steps")
    assert len(pd.read_csv(tmp_path / "steps.csv")) == len(results.steps)
    with pytest.raises(UserError, match="own tables"):
        export(results, "csv", results.folder, overwrite=True)


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        ("excel", {}, "Known: csv"),
        ("csv", {"skill": "a"}, "no option `skill`"),
        ("csv", {"tables": "values"}, "record"),
        ("nbda", {"skill": "a"}, "Known: cracking"),
        ("stbayes", {"phase": "a"}, "Known: school, wild"),
    ],
)
def test_bad_requests_write_nothing(results, tmp_path, what, options, cause):
    with pytest.raises(UserError, match=cause):
        export(results, what, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_stbayes(results, tmp_path):
    events, edges, _ = frames(export(results, "stbayes", tmp_path))
    assert list(events) == ["id", "trial", "time", "t_end"]
    assert list(edges) == ["trial", "focal", "other", "weight"]
    animals = results.animals.sort_values("animal")
    released = results.summary.tick.max() - 90
    assert events.time.tolist() == (animals.acquired_cracking - released).clip(0).fillna(91).tolist()
    assert {0, 91} < set(events.time)
    assert set(events.t_end) == {90}
    assert set(edges.focal) | set(edges.other) == set(events.id)
    watched = results.watching.groupby(["animal", "demonstrator"]).size()
    assert edges.query("weight > 0").set_index(["focal", "other"]).weight.to_dict() == {
        (f"a{animal}", f"a{demonstrator}"): n for (animal, demonstrator), n in watched.items()
    }


def test_nbda(breeding, tmp_path):
    matrix, events, individuals, presence = frames(export(breeding, "nbda", tmp_path))
    animals = breeding.animals.set_index("animal").loc[individuals.animal]
    released = breeding.summary.tick.max() - 300
    assert list(matrix) == individuals.id.tolist()
    assert individuals.demons.tolist() == (animals.acquired_cracking <= released).tolist()
    assert (
        animals.acquired_cracking.iloc[events.orderAcq - 1].tolist() == (events.timeAcq + released).tolist()
    )
    assert events.timeAcq.is_monotonic_increasing
    assert len(events) == (animals.acquired_cracking > released).sum() > 3
    # NBDA reads a connection from the column to the row.
    watched = breeding.watching.animal.value_counts().reindex(individuals.animal, fill_value=0)
    assert matrix.sum(axis=1).tolist() == watched.tolist()
    present = presence.drop(columns="id").to_numpy()
    assert present[events.orderAcq - 1, np.arange(len(events))].all()
    assert not present[(individuals.born > events.timeAcq[0]).to_numpy(), 0].any()
    assert not present.all()


def test_a_given_network_is_exported_as_given(tmp_path):
    network = {"edges": [["0", "3", 2.1], ["3", "4", 1]], "directed": True}
    results = ecosim.run(TRADITION, set={"groups.=élèves.social": {"watch": "network", "network": network}})
    events, edges, _ = frames(export(results, "stbayes", tmp_path))
    assert edges.query("weight > 0")[["other", "focal", "weight"]].to_numpy().tolist() == [
        ["a0", "a3", 2.1],
        ["a3", "a4", 1],
    ]
    assert set(edges.focal) | set(edges.other) == set(events.id)


def test_a_given_network_passes_to_each_generation(tmp_path):
    social = {"watch": "network", "network": {"edges": [["3", "4", 1]]}}
    changes = {"groups.=élèves.social": social, "evolution": {"generations": 2, "selection": "none"}}
    results = ecosim.run(TRADITION, set=changes | {"phases.wild.ticks": 300})
    events, edges, _ = frames(export(results, "stbayes", tmp_path))
    watched = {(f"a{row.animal}", f"a{row.demonstrator}") for row in results.watching.itertuples()}
    linked = edges.query("weight > 0")
    assert linked.trial.tolist() == [1, 1, 2, 2]
    assert set(zip(linked.focal, linked.other, strict=True)) == {
        pair for pair in watched if pair[0] not in TUTORS
    }
    assert set(events.t_end) == {300}


def test_unwrapping_recovers_a_walk():
    walk = np.random.default_rng(0).integers(-1, 2, (600, 2, 2)).cumsum(axis=0)[2::3].reshape(-1, 2)
    walk[:, :] -= np.tile(walk[:2], (200, 1))
    rows = pd.DataFrame({"generation": 0, "tick": np.arange(400) // 2 * 3, "animal": [0, 1] * 200})
    rows[["x", "y"]] = walk % [7, 8]
    whole = pd.concat(unwrapped((rows.iloc[i : i + 33] for i in range(0, 400, 33)), (7, 8)))
    assert np.abs(walk).max() > 8
    np.testing.assert_array_equal(whole[["x", "y"]], walk)


def test_tracks(results, tmp_path):
    [tracks] = frames(export(results, "tracks", tmp_path))
    assert list(tracks)[:4] == ["x", "y", "t", "id"]
    assert (tracks.x % 7).tolist() == results.tracks.x.dropna().tolist()
    assert tracks.groupby("id")[["x", "y"]].diff().abs().max().max() <= 3
    assert not tracks.x.between(0, 6).all()


def test_tracks_too_sparse_to_unwrap_are_refused(tmp_path):
    with pytest.raises(UserError, match="to 3 or less"):
        export(ecosim.run(TRADITION, set={"record.every": 10}), "tracks", tmp_path)
    assert not list(tmp_path.iterdir())


def test_pedigree_has_parents_before_their_young(breeding, tmp_path):
    [pedigree] = frames(export(breeding, "pedigree", tmp_path))
    assert list(pedigree)[:3] == ["id", "dam", "sire"]
    young = pedigree.dropna(subset="dam")
    assert len(young) == breeding.summary.births.sum() > 0
    assert (pd.Index(pedigree.id).get_indexer(young.dam) < young.index).all()
    assert young.dam.tolist() == [
        f"a{parent:.0f}" for parent in breeding.animals.sort_values("animal").parent.dropna()
    ]


def test_graphml(results, tmp_path):
    task, learning = (nx.read_graphml(export(results, what, tmp_path)[0]) for what in ("tasks", "learning"))
    assert sorted((a, b, name) for a, b, name in task.edges(data="behaviour")) == sorted(
        results.scenario.tasks["nut"].graph().edges
    )
    assert task.nodes["reward"]["payoff"] == 2
    graph = nx.relabel_nodes(who_learned_from_whom(results), str)
    assert graph.size() > 0
    assert dict(learning.nodes(data=True)) == dict(graph.nodes(data=True))
    assert sorted(learning.edges(data=True)) == sorted(graph.edges(data=True))


def test_a_sweeps_runs_stay_apart(tmp_path):
    sweep = ecosim.sweep(TRADITION, {"groups.tutors.learner.beta": [3, 5]}, replicates=2, workers=1)
    paths = {what: export(sweep, what, tmp_path) for what in KINDS}
    events, edges, individuals = frames(paths["stbayes"])
    assert events.id.is_unique
    assert events.groupby("trial").size().tolist() == [15] * 4
    assert (edges.focal.map(events.set_index("id").trial) == edges.trial).all()
    assert individuals.groupby("trial")["groups.tutors.learner.beta"].first().sort_values().tolist() == [
        3,
        3,
        5,
        5,
    ]
    assert (len(paths["nbda"]), len(paths["learning"])) == (16, 4)
    matrix = pd.read_csv(tmp_path / "nbda-4-association.csv")
    last = edges.query("trial == 4").pivot(index="focal", columns="other", values="weight")
    np.testing.assert_array_equal(
        matrix, last.reindex(index=matrix.columns, columns=matrix.columns).fillna(0)
    )
    graph = nx.relabel_nodes(who_learned_from_whom(sweep, run={"run": 3}), str)
    assert nx.utils.graphs_equal(
        nx.DiGraph(nx.read_graphml(paths["learning"][3]).edges), nx.DiGraph(graph.edges)
    )
    assert frames(paths["tracks"])[0].id.nunique() == frames(paths["pedigree"])[0].id.nunique() == 60


@pytest.mark.parametrize("key", ["world.size.1", "side", "côté"])
def test_a_sweep_over_what_an_export_needs_is_refused(tmp_path, key):
    changes = {"variables": {"side": "$côté", "côté": 7}, "world.size": ["$side", 9]}
    sweep = ecosim.sweep(ecosim.load(TRADITION, set=changes), {key: [7, 9]}, workers=1)
    with pytest.raises(UserError, match=r"`world\.size` to be the same"):
        export(sweep, "tracks", tmp_path)


def test_variables_named_like_an_exports_columns_hide_nothing(tmp_path):
    def exported(prefix):
        cell = {prefix + name: 3 for name in ("id", "t", "trial", "time", "start", "dam", "demons")}
        variables = cell | {"any": {"draw": [f"${name}" for name in cell]}}
        changes = {"variables": variables, "groups.tutors.learner.beta": "$any"}
        sweep = ecosim.sweep(ecosim.load(TRADITION, set=changes), design=[cell], workers=1)
        kinds = ("stbayes", "nbda", "tracks", "pedigree")
        return frames(path for what in kinds for path in export(sweep, what, tmp_path / f"{prefix}out"))

    for ours, plain in zip(exported(""), exported("my_"), strict=True):
        pd.testing.assert_frame_equal(ours.set_axis(plain.columns, axis=1), plain)


def test_duckdb_reads_the_tables(results):
    for name in results.tables:
        theirs, ours = (
            duckdb.read_parquet(str(results.folder / f"{name}.parquet")).df(),
            getattr(results, name),
        )
        assert theirs.shape == ours.shape
    steps = duckdb.read_parquet(str(results.folder / "steps.parquet"))
    counts = steps.aggregate("behaviour, count(*)").fetchall()
    assert dict(counts) == results.steps.behaviour.value_counts().to_dict()
