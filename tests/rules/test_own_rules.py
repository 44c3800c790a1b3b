"""A rule from outside the package, written as docs/rules.md says."""

import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

import ecosim
from ecosim.engine.rules import RULES
from ecosim.records.checkpoints import Checkpoints
from ecosim.rules import Rule, register

# It keeps a count of each behaviour, and v is `reward` times that count.
SOURCE = """
from ecosim.rules import Rule, available, chance, inline, trait

FIRST = 10

@inline
def unit():
    return 1

@inline
def start(s, a):
    for b in range(s.behaviours):
        s.done[a, b] = FIRST

@inline
def learn(s, step):
    a, b = step.animal, step.behaviour
    s.done[a, b] += unit() * available(s, a, step.state, b)
    s.lucky[a] += chance(s, a, 0) < 0.25
    s.v[a, 0, b] = trait(s, a, s.reward) * s.done[a, b]

HABIT = Rule(
    "habit",
    start=start,
    learn=learn,
    arrays={"done": ("behaviour",), "lucky": ()},
    parameters={"reward": 0.01},
    ranges={"reward": (0, 1)},
)
"""
SCENARIO = """
tasks: {lever: {chain: {steps: 1, behaviours: 3}}}
groups:
  chaining: {count: 50}
  creatures:
    count: 50
    genes: {g: {start: uniform, range: [0, 0.1]}}
    learner: {rule: habit, parameters: {reward: g}}
phases: [{task: lever, attempts: 40}]
record: {tables: [steps]}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.yaml").write_text(SCENARIO)
    yield tmp_path
    RULES.pop("habit", None)


def define(folder, source=SOURCE):
    (folder / "habits.py").write_text(source)
    return register(runpy.run_path(str(folder / "habits.py"), run_name="habits")["HABIT"])


def counts(results):
    steps = results.steps.query("group == 'creatures'")
    return steps.groupby(["animal", "behaviour"], observed=False).size().unstack().to_numpy()


def test_it_keeps_its_arrays_and_reads_its_gene_beside_another_rule(folder):
    define(folder)
    results = ecosim.run("lab.yaml")
    population, genes = results.population, results.animals.sort_values("animal").g.to_numpy()
    assert np.array_equal(population["habit.done"][50:], 10 + counts(results))
    assert population["v"][50:, 0] == pytest.approx(
        genes[50:, None] * (10 + counts(results)) * (counts(results) > 0)
    )
    assert population["habit.lucky"][50:].mean() == pytest.approx(10, abs=1.5)
    alone = ecosim.run("lab.yaml", set={"groups.creatures.learner": {}}).population
    assert np.array_equal(population["v"][:50], alone["v"][:50])
    assert not population["habit.done"][:50].any()


def test_a_run_is_not_resumed_under_an_edited_rule(folder, monkeypatch):
    def interrupt(share):
        if share > 0.3:
            raise KeyboardInterrupt

    advance = ecosim.Ecosystem.advance
    monkeypatch.setattr(ecosim.Ecosystem, "advance", lambda self: advance(self, 7))
    monkeypatch.setattr(Checkpoints, "due", lambda self: True)
    define(folder)
    with pytest.raises(KeyboardInterrupt):
        ecosim.run("lab.yaml", out="run", progress=interrupt)
    define(folder, SOURCE.replace("return 1", "return 2"))
    with pytest.raises(ValueError, match="rule habit"):
        ecosim.resume("run")
    define(folder)
    assert ecosim.resume("run").steps.equals(ecosim.run("lab.yaml").steps)


@pytest.mark.parametrize(
    ("old", "new", "first", "unit"), [("FIRST = 10", "FIRST = 20", 20, 1), ("return 1", "return 2", 10, 2)]
)
def test_an_edit_to_what_it_names_compiles_it_again(folder, old, new, first, unit):
    define(folder)
    ecosim.run("lab.yaml")
    define(folder, SOURCE.replace(old, new))
    results = ecosim.run("lab.yaml")
    assert np.array_equal(results.population["habit.done"][50:], first + unit * counts(results))


def test_the_command_finds_an_installed_rule_and_reuses_what_was_compiled(folder):
    define(folder)
    expected = ecosim.run("lab.yaml").population["habit.done"]
    (package := folder / "habits-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: habits\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[ecosim.rules]\nhabit = habits:HABIT\n")
    done = subprocess.run(
        [sys.executable, "-m", "ecosim", "run", "lab.yaml", "--out", "out"],
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Compiling" not in done.stdout + done.stderr
    assert np.array_equal(ecosim.read("out").population["habit.done"], expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learner.parameters.reward": 2}, "from 0 to 1, but is 2"),
        ({"genes.g.range": [-1, 1]}, "a gene that can go from -1 to 1"),
        ({"learner.parameters.rewrad": 1}, "reward"),
        ({"learner.rule": "habbit"}, "habit"),
    ],
)
def test_a_wrong_parameter_or_name_is_refused(folder, changes, message):
    define(folder)
    with pytest.raises(ecosim.ScenarioError, match=message):
        ecosim.run("lab.yaml", set={f"groups.creatures.{key}": value for key, value in changes.items()})


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Rule("logistic"), "built in"),
        (Rule("habit", arrays={"energy": ()}), "belong to the engine"),
        (Rule("habit", ranges={"reward": (0, 1)}), "no parameter"),
    ],
)
def test_a_rule_that_clashes_is_not_registered(rule, message):
    with pytest.raises(ValueError, match=message):
        register(rule)
