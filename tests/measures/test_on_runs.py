"""The measures on the simulator's own tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ecosim
from ecosim import measures
from ecosim.errors import UserError
from ecosim.records import memory

REFERENCE = Path(__file__).parents[1] / "reference"
MASTERY = {"end": "reward", "hits": 4, "of": 6}
WILD = {
    "tasks": {
        "nut": {"chain": {"steps": 2, "behaviours": 3, "payoff": 2}},
        "fig": {"chain": {"steps": 1, "behaviours": 3, "payoff": 0.1}},
    },
    "skills": {"cracking": MASTERY | {"task": "nut"}},
    "world": {
        "size": [8, 8],
        "resources": {name: {"task": name, "cover": 0.3, "regrowth": 0.3} for name in ("nut", "fig")},
    },
    "groups": {
        "apes": {
            "count": 20,
            "genes": {"keen": {"start": "uniform", "range": [1, 5]}},
            "learner": {"beta": "keen", "watch_v": 1, "watch_w": 0.1},
            "life": {"energy": 20, "metabolism": 0.05, "max_age": 350, "breed_at": 30},
        }
    },
    "phases": [{"name": "spring", "ticks": 200}, {"name": "autumn", "ticks": 200}],
    "record": {"tables": ["attempts", "watching"], "every": 20},
}


@pytest.fixture(scope="module")
def wild():
    return ecosim.run(WILD)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(memory, "BATCH_ROWS", 997)


def birds(until):
    puffs = {
        "entry": {"long": 0.5, "short": 0.5},
        "states": {
            "long": {"next": {"stay": "puffed", "leave": {"escaped": 0.9, "asleep": 0.1}}},
            "short": {"next": {"stay": "stayed", "leave": "fled"}},
            "puffed": {"payoff": -1},
            "fled": {"payoff": -1},
            **{end: {} for end in ("escaped", "stayed", "asleep")},
        },
    }
    return {
        "behaviours": ["stay", "leave"],
        "tasks": {"puffs": puffs},
        "groups": {"birds": {"count": 40, "learner": {"alpha_v": 0.03, "beta": 1.5}}},
        "phases": [
            {"name": name, "task": "puffs", "attempts": 150, "until": until} for name in ("one", "two")
        ],
        "record": {"tables": ["attempts"]},
    }


CLASSES = {
    "hit": "escaped",
    "miss": "puffed",
    "false_alarm": "fled",
    "correct_rejection": "stayed",
    "bin": 30,
}


@pytest.mark.parametrize(
    "until",
    [{"end": ["escaped", "stayed"], "hits": 17, "of": 20}, {"discriminate": CLASSES, "hits": 2, "of": 3}],
)
def test_time_to_criterion_is_the_engines(until):
    results = ecosim.run(birds(until))
    ours, engines = (
        times.astype({"phase": str}).set_index(["phase", "animal"]).sort_index()[["attempts", "reached"]]
        for times in (measures.time_to_criterion(results, until), measures.time_to_criterion(results))
    )
    assert 0 < engines.reached.mean() < 1
    pd.testing.assert_frame_equal(ours, engines, check_dtype=False, check_index_type=False)
    with pytest.raises(UserError, match="no end state `escape`"):
        measures.time_to_criterion(results, end="escape", hits=1, of=1)


@pytest.mark.parametrize(
    ("name", "learner"),
    [
        ("cronin-reversed", {"beta": 3}),
        ("cronin-reversed", {"beta": 1, "memory": 2}),
        ("overshadowing", {}),
        ("expected-sarsa", {}),
        ("q-learning", {}),
    ],
)
def test_slow_learners_settle_where_solve_says(name, learner):
    learner = {"alpha_v": 0.01, "alpha_w": 0.01} | learner
    changes = {f"groups.animals.learner.{key}": value for key, value in learner.items()}
    changes |= {"groups.animals.count": 40, "phases.training.attempts": 60_000, "record.every": 30_000}
    results = ecosim.run(REFERENCE / f"{name}.yaml", set=changes)
    solution = measures.solve(results.scenario)
    beside = solution.compare(results)
    assert (beside.weight == "v").sum() == len(solution.values)
    assert (beside.n == 40).all()
    assert beside.optimal.isna().all() == (name == "overshadowing")  # no element of a compound has its own
    assert beside["mean"].to_numpy() == pytest.approx(beside.settled.to_numpy(), abs=0.08)


def test_curves_from_choices_and_from_attempts_agree():
    changes = {"groups.animals.count": 50, "record.tables": ["attempts"], "record.every": 10}
    results = ecosim.run(REFERENCE / "cronin-differential.yaml", set=changes)
    pecks = measures.choice_curve(results, state="keys", behaviour="peck_red")
    food = measures.learning_curve(results, "food", bin=10)
    assert pecks.attempt.tolist() == food.attempt.tolist() == list(range(10, 121, 10))
    assert pecks["mean"].tolist() == pytest.approx(food["mean"].tolist())


def test_acquisition_from_attempts_is_the_engines(wild):
    recorded, judged = measures.acquisition(wild), measures.acquisition(wild, MASTERY | {"task": "nut"})
    assert 0 < recorded.acquired.notna().mean() < 1
    np.testing.assert_array_equal(recorded.acquired.astype(float), judged.acquired.astype(float))
    assert (
        measures.spread(wild)["mean"].tolist()
        == measures.spread(wild, MASTERY | {"task": "nut"})["mean"].tolist()
    )


def test_the_census_counts_whom_the_summary_counts(wild):
    means = measures.gene_means(wild, ticks=wild.summary.tick)
    assert means.alive.tolist() == wild.summary.alive.tolist()
    assert means["mean"].iloc[-1] == pytest.approx(wild.animals.query("died.isna()").keen.mean())
    terms = measures.price(wild)
    first = wild.animals.query("born == 0").keen.mean()
    assert (terms.selection + terms.transmission).sum() == pytest.approx(
        means["mean"].iloc[-1] - first, abs=1e-5
    )


def test_who_learned_from_whom(wild):
    acquired = wild.animals.set_index("animal").acquired_cracking
    copied = wild.watching.query("copied and task == 'nut'")
    copied = copied[copied.tick <= copied.animal.map(acquired)]
    graph = measures.who_learned_from_whom(wild)
    assert len(copied) > 50
    assert {(a, b): n for a, b, n in graph.edges(data="weight")} == copied.groupby(
        ["demonstrator", "animal"]
    ).size().to_dict()
    assert graph.size("skilled") == (copied.demonstrator.map(acquired) < copied.tick).sum() > 0
    assert {a: t for a, t in graph.nodes(data="acquired") if t is not None} == acquired.dropna().to_dict()


def test_a_sweep_is_its_runs_side_by_side(tmp_path):
    key = "groups.apes.learner.watch_v"
    sweep = ecosim.sweep(WILD, {key: [0, 1]}, replicates=2, workers=1, out=tmp_path / "sweep")
    row = sweep.runs.iloc[-1]
    alone = ecosim.run(WILD, seed=int(row["seed"]), set={key: 1})
    graph = measures.who_learned_from_whom(sweep, run={key: 1, "replicate": 1})
    assert sorted(graph.edges(data="weight")) == sorted(
        measures.who_learned_from_whom(alone).edges(data="weight")
    )
    among, apart = (measures.price(results, ticks=[0, 100, 200]) for results in (sweep, alone))
    assert among[among.run == row.run].selection.tolist() == apart.selection.tolist()
    times = measures.time_to_criterion(sweep, MASTERY, task="nut")
    for curve in measures.spread(sweep), measures.gene_trajectory(sweep), measures.kaplan_meier(times):
        assert set(curve[key]) == {0, 1}
        assert curve.n.max() == 2
    with pytest.raises(UserError, match="4 runs match"):
        measures.who_learned_from_whom(sweep)


def test_an_invasion_against_its_drift_twins():
    scenario = {
        "tasks": {"nut": {"chain": {"steps": 1, "behaviours": 4}}},
        "groups": {
            "apes": {
                "count": 10,
                "genes": {
                    "keen": {
                        "start": 0,
                        "range": [0, 9],
                        "mutation_rate": 0,
                        "mutants": {"value": 8.1, "count": 3},
                    }
                },
                "learner": {"beta": "keen"},
            }
        },
        "phases": [{"name": "life", "task": "nut", "ticks": 40}],
        "evolution": {"generations": 12, "selection": "tournament"},
    }
    sweep = ecosim.sweep(scenario, {"evolution.selection": ["tournament", "none"]}, replicates=20, workers=1)
    selected, drifting = measures.fixation(sweep).itertuples()
    assert selected.low > 0.3 > drifting.low
    assert selected.fixed > drifting.fixed
    beside = measures.against_drift(sweep)
    assert beside.generation.tolist() == list(range(12))
    assert beside["mean"].iloc[-1] > beside.drift_mean.iloc[-1]


@pytest.mark.parametrize(
    "changes",
    [
        {"groups.apes.count": 1},
        {"groups.apes.life.metabolism": 30},
        {"groups.none": {"count": 0}, "groups.plain": {"count": 2}},
        {"evolution": {"generations": 3, "selection": "none"}},
    ],
    ids=["one animal", "all starve at once", "groups without the gene", "generations with births"],
)
def test_odd_runs_are_measured_rightly(changes, tmp_path):
    results = ecosim.run(WILD, set=changes, out=tmp_path / "run", format="csv")
    times = measures.time_to_criterion(results, MASTERY)
    assert len(times) == len(results.attempts.drop_duplicates(["phase", "animal"]))
    assert measures.median_time(times).animals.sum() == len(times)
    assert measures.choice_curve(results)["count"].sum() == results.choices["count"].sum()
    assert measures.learning_curve(results).n.sum() == len(results.attempts)
    assert measures.spread(results)["mean"].between(0, 1).all()
    assert len(measures.who_learned_from_whom(results)) >= results.animals.acquired_cracking.count()
    means = measures.gene_trajectory(results)
    assert set(means.group) == {"apes"}
    assert measures.gene_distribution(results)["count"].sum() == means.alive.sum()
    assert measures.lineages(results).query("group == 'apes'").alive.sum() == means.alive.sum()
    assert measures.price(results).change.tolist() == pytest.approx(np.diff(means["mean"]), abs=1e-6)
    assert len(measures.selection_differential(results)) == len(means) - 1


@pytest.mark.parametrize("name", ["n", "mean", "change"])
def test_a_variable_may_be_named_like_a_column_of_a_measure(name):
    def swept(variable):
        scenario = {
            "variables": {variable: 1},
            "tasks": {"nut": {"chain": {"steps": 1, "behaviours": 2, "payoff": f"${variable}"}}},
            "groups": {"apes": {"count": 5, "genes": {"keen": {"start": "uniform", "range": [1, 5]}}}},
            "phases": [{"task": "nut", "ticks": 3}],
            "evolution": {"generations": 2, "selection": "tournament"},
        }
        return ecosim.sweep(scenario, {variable: [1, 2]}, replicates=2, workers=1)

    clashing, plain = swept(name), swept("prize")
    for measure in (measures.price, measures.selection_differential, measures.gene_trajectory):
        found, expected = measure(clashing), measure(plain)
        assert found.columns.is_unique
        pd.testing.assert_frame_equal(found.set_axis(expected.columns, axis=1), expected)


def test_variables_named_like_a_measures_columns_change_nothing():
    names = ["share", "weight", "bin", "depth", "gene", "score", "median", "change"]

    def measured(prefix):
        cell = {prefix + name: 1 for name in names}
        variables = cell | {"any": {"draw": [f"${name}" for name in cell]}}
        scenario = ecosim.load(WILD, set={"variables": variables, "groups.apes.learner.watch_v": "$any"})
        sweep = ecosim.sweep(scenario, design=[cell], workers=1)
        yield measures.median_time(measures.time_to_criterion(sweep, MASTERY | {"task": "nut"}))
        yield pd.DataFrame(measures.who_learned_from_whom(sweep).edges(data="weight"))
        yield measures.lineages(sweep.animals)
        for name in ("choice_curve", "learning_curve", "spread", "lessons", "gene_distribution", "price"):
            yield getattr(measures, name)(sweep)

    for ours, plain in zip(measured(""), measured("my_"), strict=True):
        pd.testing.assert_frame_equal(ours.set_axis(plain.columns, axis=1), plain)
    assert {"share", "variables.change", "change"} < set(ours)


def test_fixation_follows_a_variable_to_the_mutants_value():
    gene = {"start": 1, "range": [0, 5], "mutants": {"value": "$mutant", "count": 1}}
    changes = {"variables": {"mutant": 1, "gene": gene}, "groups.apes.genes.keen": "$gene"}
    scenario = ecosim.load(WILD, set=changes | {"phases": [{"name": "day", "ticks": 1}]})
    found = measures.fixation(ecosim.sweep(scenario, {"mutant": [2, 3]}, workers=1))
    assert found[["mutant", "fixed", "undecided"]].to_numpy().tolist() == [[2, 0, 1], [3, 0, 1]]
