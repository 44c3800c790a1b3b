"""Every recorded step, put through the equations by a separate learner, gives the recorded values."""

import pytest

import ecosim
from tests.proof.cases import BEHAVIOURS, EVERY_TABLE, LIFE, WATCHER, lab, world
from tests.proof.replay import Replay

RULES = ["chaining", "q_learning", "expected_sarsa", "actor_critic"]
SHRINKING = {"shrink": 0.05, "shrink_rate": 0.05, "shrink_max": 0.15}
DRIVES = {
    "hungry": {"energy_below": 3.1},
    "young": {"age_below": 30.5},
    "prime": {"age_above": 50.5, "energy_above": 4.1},
}
TABLE_2 = [
    {"behaviour": "shake", "beta": 1},
    {"stimulus": "crack", "beta": 0.75},
    {"stimulus": "shell", "behaviour": "quit", "beta": -0.5},
    {"drive": "young", "behaviour": "pry", "beta": "keen"},
    {"behaviour": "quit", "bias": -0.5},
    {"stimulus": "shell", "behaviour": "pry", "drive": "hungry", "bias": 1.5},
    {"stimulus": "shell", "behaviour": "bite", "surprise": 0.25},
    {"behaviour": "shake", "v": 0.25},
    {"stimulus": "crack", "behaviour": "bite", "v": "eager"},
    {"stimulus": "shell", "w": 0.5},
    {"stimulus": "crack", "u": 0.125},
    {"outcome": "illness", "u": -1},
    {"stimulus": "sweet", "drive": "hungry", "u": "keen"},
    {"stimulus": "crack", "alpha_v": "eager"},
    {"behaviour": "quit", "alpha_v": 0.5},
    {"outcome": "illness", "alpha_v": 0.75, "alpha_w": 0.05},
    {"stimulus": "crack", "behaviour": "bite", "outcome": "sweet", "drive": "prime", "alpha_v": 0.0625},
    {"stimulus": "shell", "outcome": "crack", "alpha_w": 0.5},
    {"drive": "prime", "alpha_w": 0.1},
    {"stimulus": "shell", "drive": "young", "repertoire": ["pry", "bite", "quit"]},
]
GENES = {
    "keen": {"start": "uniform", "range": [0.5, 3], "mutation_rate": 1},
    "eager": {"start": "uniform", "range": [0.05, 0.5], "mutation_rate": 1},
}
PREDISPOSED = {"genes": GENES, "drives": DRIVES, "predispositions": TABLE_2}


def replay(scenario):
    return Replay(ecosim.run(scenario, set=EVERY_TABLE)).check()


@pytest.mark.parametrize("place", [lab, world])
@pytest.mark.parametrize("stimuli", ["single", "compound", "wide"])
def test_learning_watching_and_shrinking(place, stimuli):
    seen = replay(place(stimuli=stimuli, learner=WATCHER | SHRINKING))
    assert seen["steps"] > 500 and seen["copied"] > 200


@pytest.mark.parametrize("place", [lab, world])
@pytest.mark.parametrize("copy", ["better", "successes"])
def test_which_steps_are_copied(place, copy):
    seen = replay(place(learner=WATCHER, social={"copy": copy, "margin": 0.02, "cost": 0.03125}))
    assert seen["copied"] > 100
    assert seen["not copied"] > 20 or (place, copy) == (world, "better")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_with_every_dependence_of_table_2(rule):
    learner = WATCHER | SHRINKING | {"rule": rule, "beta_per_tick": 0.005, "payoff_weight": 0.75}
    assert replay(lab(stimuli="compound", learner=learner, **PREDISPOSED))["steps"] == 2400


@pytest.mark.parametrize("behaviours", [7, 16, 35])
@pytest.mark.parametrize("rule", RULES)
def test_many_behaviours_which_are_weighed_sixteen_at_a_time(rule, behaviours):
    """Some states offer three of them, and predispositions single out one in each sixteen."""
    idle = [f"idle{n}" for n in range(behaviours - len(BEHAVIOURS))]
    names = {name: {} for name in idle[1:]} | BEHAVIOURS | {idle[0]: {}}
    special = [{"behaviour": name, "beta": "keen", "bias": -0.25 * n} for n, name in enumerate(idle[::13])]
    special += [{"behaviour": name, "bias": "eager"} for name in idle[1::13]]
    special += [{"behaviour": "bite", "surprise": "wary"}]
    genes = GENES | {"wary": {"start": "uniform", "range": [0.02, 0.1]}}  # so that beta stays above 0
    described = PREDISPOSED | {"genes": genes, "predispositions": TABLE_2 + special}
    learner = WATCHER | SHRINKING | {"rule": rule, "beta_per_tick": 0.005}
    seen = replay(world({"behaviours": names}, "compound", learner=learner, **described))
    assert seen["steps"] > 500 and seen["copied"] > 200


def test_a_short_repertoire_out_of_many_behaviours():
    idle = {f"idle{n}": {} for n in range(50)}
    described = PREDISPOSED | {
        "predispositions": [{"repertoire": [*BEHAVIOURS, "idle3", "idle40"]}, *TABLE_2]
    }
    learner = WATCHER | {"rule": "expected_sarsa"}
    seen = replay(world({"behaviours": idle | BEHAVIOURS}, "compound", learner=learner, **described))
    assert seen["steps"] > 500 and seen["copied"] > 200


@pytest.mark.parametrize(("stimuli", "rule"), [("compound", "chaining"), ("single", "expected_sarsa")])
def test_many_behaviours_that_are_all_on_offer(stimuli, rule):
    changes = {"behaviours": BEHAVIOURS | {f"idle{n}": {} for n in range(15)}}
    changes["tasks.nut.states.split.next.otherwise"] = "gone"
    assert replay(lab(changes, stimuli, learner=WATCHER | {"rule": rule}))["copied"] > 200


@pytest.mark.parametrize("stimuli", ["single", "compound"])
def test_table_2_among_births_and_deaths(stimuli):
    seen = replay(world(stimuli=stimuli, learner=WATCHER, life=LIFE, **PREDISPOSED))
    assert seen["births"] > 10 and seen["deaths"] > 10


def test_genes_for_the_learners_own_parameters():
    ranges = {
        "alpha_v": [0, 0.5], "alpha_w": [0, 0.5], "beta": [0.5, 3], "beta_per_tick": [0, 0.01],
        "discount": [0.5, 1], "payoff_weight": [0.5, 2], "shrink": [0, 0.1], "shrink_rate": [0, 0.1],
        "shrink_max": [0.1, 0.2], "watch_v": [0, 1], "watch_w": [0, 0.5], "attraction": [0, 1],
    }  # fmt: skip
    genes = {f"g_{key}": {"start": "uniform", "range": r, "mutation_rate": 1} for key, r in ranges.items()}
    learner = {key: f"g_{key}" for key in ranges}
    assert replay(world(stimuli="compound", genes=genes, learner=learner, life=LIFE))["births"] > 10


@pytest.mark.parametrize("place", [lab, world])
@pytest.mark.parametrize("stimuli", ["single", "compound"])
def test_memory(place, stimuli):
    results = ecosim.run(place(stimuli=stimuli, learner=WATCHER | {"memory": 2}), set=EVERY_TABLE)
    Replay(results).check()
    assert results.values.query("element.str.endswith('shell>crack')").v.abs().max() > 0.1


def test_memory_with_predispositions():
    assert replay(lab(learner=WATCHER | {"memory": 2}, **PREDISPOSED))["steps"] == 2400


@pytest.mark.parametrize("place", [lab, world])
def test_behaviours_that_last(place):
    lasting = {"behaviours.pry.ticks": 3, "behaviours.bite.ticks": 2}
    assert (
        300
        < replay(place(lasting, learner=WATCHER, life=LIFE | {"energy": 20, "breed_at": 22}))["steps"]
        < 2000
    )


def test_a_phase_without_learning_freezes_all_that_the_learner_keeps():
    phases = [{"name": name, "ticks": 40, "learning": name != "test"} for name in ("before", "test", "after")]
    scenario = world({"phases": phases}, "compound", learner=WATCHER | SHRINKING, **PREDISPOSED)
    assert replay(scenario)["steps"] > 500


def test_surprise_and_age_steer_choices():
    predispositions = [{"behaviour": "shake", "v": 1, "surprise": 2}, {"behaviour": "pry", "v": 0.5}]
    learner = {"alpha_v": 0.02, "beta": 0, "beta_per_tick": 0.02}
    assert replay(lab(learner=learner, predispositions=predispositions))["steps"] == 2400


def test_the_replay_notices_a_wrong_learner():
    results = ecosim.run(lab(learner=WATCHER), set=EVERY_TABLE)
    with pytest.raises(AssertionError):
        Replay(results, lab(learner=WATCHER | {"watch_w": 0.16})).check()
