"""What each feature costs: a yardstick with that one feature, against the yardstick without it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx

import ecosim
from ecosim.scenario import Scenario
from ecosim.simulation import warm_up

from .measuring import Bench, Row, animal_ticks, yardstick
from .yardsticks import RATE, c_program

Changes = dict[str, Any]
Feature = Callable[[Scenario], Changes]
ANIMALS = "groups.animals."
LEARNER, GENES, PREDISPOSITIONS = (ANIMALS + key for key in ("learner.", "genes", "predispositions"))


def choice_states(plain: Scenario) -> list[tuple[str, str]]:
    return [(name, s) for name, task in plain.tasks.items() for s, state in task.states.items() if state.next]


def compounds(plain: Scenario) -> Changes:
    """Three elements in each stimulus."""
    return {
        f"tasks.{t}.states.{s}.shows": {s: 1, "place": 0.5, "smell": 0.25} for t, s in choice_states(plain)
    }


def shrinkage(plain: Scenario) -> Changes:
    """Three elements in each stimulus, which compete."""
    return compounds(plain) | {LEARNER + "shrink": 0.01, LEARNER + "shrink_rate": 0.005}


def many_elements(plain: Scenario) -> Changes:
    """Thirty elements in each stimulus."""
    noise = {f"noise_{i}": 0.1 for i in range(29)}
    return {f"tasks.{t}.states.{s}.shows": {s: 1} | noise for t, s in choice_states(plain)}


def long_chain(plain: Scenario) -> Changes:
    """A chain of 100 steps, entered anywhere."""
    chain = {"steps": 100, "behaviours": list(plain.behaviours), "random_entry": 1, "cost": 0.01}
    return {f"tasks.{next(iter(plain.tasks))}": {"chain": chain | {"mistake": {"stay": 0.75, "end": 0.25}}}}


def genes(plain: Scenario) -> Changes:
    """A gene for every parameter of the learner."""
    learner = plain.groups["animals"].learner
    ranges = {"beta_per_tick": [0, 1e-4], "discount": [0.95, 1], "payoff_weight": [0.9, 1.1]}
    for name in ("alpha_v", "alpha_w", "beta", "watch_v", "watch_w"):
        if value := getattr(learner, name):
            ranges[name] = [0.9 * value, 1.1 * value]
    genes = {f"g_{name}": {"start": "uniform", "range": ends} for name, ends in ranges.items()}
    return {GENES: genes} | {LEARNER + name: f"g_{name}" for name in ranges}


def predispositions(plain: Scenario) -> Changes:
    """Beta, bias, u and learning rates that depend on the stimulus, behaviour and outcome."""
    first = choice_states(plain)[0][1]
    rules = [
        {"stimulus": first, "behaviour": "b0", "beta": 4, "bias": 0.1},
        {"outcome": "fed", "alpha_v": 0.2, "alpha_w": 0.2},
        {"stimulus": "fed", "u": 0.1},
    ]
    return {PREDISPOSITIONS: rules}


def drives(_: Scenario) -> Changes:
    """Two drives that change u and beta."""
    rules = [{"stimulus": "fed", "drive": "hungry", "u": 0.5}, {"drive": "young", "beta": 2}]
    drives = {"hungry": {"energy_below": 5}, "young": {"age_below": 200}}
    return {ANIMALS + "drives": drives, PREDISPOSITIONS: rules}


def inherited(_: Scenario) -> Changes:
    """Genes for the beta of one behaviour and the bias of another."""
    genes = {"keen": {"start": "uniform", "range": [2, 4]}, "fond": {"start": "uniform", "range": [0, 1]}}
    rules = [{"behaviour": "b0", "beta": "keen"}, {"behaviour": "b1", "bias": "fond"}]
    return {GENES: genes, PREDISPOSITIONS: rules}


def repertoire(plain: Scenario) -> Changes:
    """One stimulus allows only some of the behaviours."""
    rule = {"stimulus": choice_states(plain)[0][1], "repertoire": list(plain.behaviours)[:-1]}
    return {PREDISPOSITIONS: [rule]}


def observers(plain: Scenario) -> Changes:
    """Half of the animals watch the other half."""
    half = plain.groups["animals"].count // 2
    return {
        ANIMALS + "count": half,
        "groups.observers": {"count": half, "learner": {"beta": 5, "watch_v": 0.5, "watch_w": 0.05}},
        "phases.life.task": {"animals": "chain"},
        "phases.life.watch": {"observers": "animals"},
    }


def network(plain: Scenario, ties: int = 10) -> Changes:
    """Each animal watches along a network in which it has ten ties."""
    graph = nx.watts_strogatz_graph(plain.groups["animals"].count, ties, 0.1, seed=1)
    return {ANIMALS + "social": {"watch": "network", "network": graph}}


def many_ties(plain: Scenario) -> Changes:
    """The same with a hundred ties."""
    return network(plain, 100)


def nearly_empty(plain: Scenario) -> Changes:
    """A hundred times the cells, with as many animals and resources."""
    covers = {f"world.resources.{name}.cover": r.cover / 100 for name, r in plain.world.resources.items()}
    return covers | {"world.size": [10 * side for side in plain.world.size]}


def crowded(plain: Scenario) -> Changes:
    """Eleven animals a cell."""
    return {"world.size": [side // 10 for side in plain.world.size]}


def twelve_behaviours(_: Scenario) -> Changes:
    """Twelve behaviours."""
    return {"behaviours": [f"b{n}" for n in range(12)]}


def together(description: str, *features: Feature) -> Feature:
    """The genes and the predispositions of each are added to those before."""

    def feature(plain: Scenario) -> Changes:
        changes: Changes = {}
        for key, value in (item for each in features for item in each(plain).items()):
            if key in changes and key in (GENES, PREDISPOSITIONS):
                value = changes[key] | value if key == GENES else changes[key] + value
            changes[key] = value
        return changes

    feature.__doc__ = description
    return feature


def setting(description: str, changes: Changes) -> Feature:
    def feature(_: Scenario) -> Changes:
        return changes

    feature.__doc__ = description
    return feature


ANYWHERE = {
    "compounds": compounds,
    "shrinkage": shrinkage,
    "many-elements": many_elements,
    "long-chain": long_chain,
    "genes": genes,
    "predispositions": predispositions,
    "inherited": inherited,
    "repertoire": repertoire,
    "drives": drives,
    "surprise": setting("Beta follows the last error", {PREDISPOSITIONS: [{"surprise": 0.5}]}),
    "memory": setting("Pairs of stimuli", {LEARNER + "memory": 2}),
    "q-learning": setting("Q-learning", {LEARNER + "rule": "q_learning"}),
    "expected-sarsa": setting("Expected SARSA", {LEARNER + "rule": "expected_sarsa"}),
    "actor-critic": setting("Actor-critic", {LEARNER + "rule": "actor_critic"}),
    "durations": setting("One behaviour lasts three ticks", {"behaviours.b0.ticks": 3}),
    "skills": setting("A skill is tracked", {"skills": {"feeding": {"end": ["fed"], "hits": 50, "of": 50}}}),
}
IN_THE_LAB = {
    "until": setting("A criterion", {"phases.life.until": {"end": ["fed"], "hits": 200, "of": 200}}),
    "observers": observers,
}
LIFE = {"energy": 2, "metabolism": 0.004, "max_age": 400, "breed_at": 3, "offspring_energy": 1.5}
IN_THE_WORLD = {
    "births": setting("Births and deaths", {ANIMALS + "life": LIFE}),
    "wide-radius": setting("Watching within ten cells", {ANIMALS + "social.radius": 10}),
    "network": network,
    "many-ties": many_ties,
    "copy-all": setting("Every neighbour is copied", {ANIMALS + "social": {"watch": "nearby"}}),
    "attraction": setting("Attraction", {LEARNER + "attraction": 1}),
    "nearly-empty": nearly_empty,
    "crowded": crowded,
    "twelve-behaviours": twelve_behaviours,
}
RICH = twelve_behaviours, compounds, genes, predispositions, ANYWHERE["skills"], IN_THE_WORLD["births"]
IN_THE_WORLD |= {
    "rich": together("Twelve behaviours, compounds, genes, predispositions, a skill and births", *RICH),
    "rich-sarsa": together("The same under expected SARSA", *RICH, ANYWHERE["expected-sarsa"]),
    "rich-network": together("The same without births, watching along the network", *RICH[:-1], network),
}


def work(results: ecosim.Results) -> int:
    """Animal-ticks. Where animals come and go, each tick of each is a step or a move."""
    scenario, counts = results.scenario, results.info["counts"]
    if scenario.groups["animals"].life or scenario.phases[0].until:
        return counts["steps"] + counts["moves"]
    return animal_ticks(scenario)


def cost(name: str, ticks: int, feature: Feature, bench: Bench, alone: bool = False) -> Iterator[Row]:
    """Against the yardstick without the feature, unless `alone`, and in a world against field.c."""
    plain = yardstick(name, bench.size(10_000), ticks)
    changed = ecosim.load(plain, set=feature(plain))
    warm_up(plain)
    warm_up(changed)
    rivals = {} if alone else {f"{name} without it": partial(ecosim.run, plain)}
    rivals |= {"field.c": c_program(bench, name, plain)} if plain.world else {}
    times = bench.race({"with": partial(ecosim.run, changed)} | rivals)
    what, rate = feature.__doc__.rstrip("."), work(times["with"].result) / 1e6 / times["with"].seconds
    for rival in rivals:
        target = "≥ 1" if rival == "field.c" and feature is not many_elements else ""
        yield Row(what, RATE, rate, rival, animal_ticks(plain) / 1e6 / times[rival].seconds, target)


BENCHMARKS = {f"lab:{name}": partial(cost, "lab-3", 1000, f) for name, f in (ANYWHERE | IN_THE_LAB).items()}
BENCHMARKS |= {
    f"world:{name}": partial(cost, "field", 500, f) for name, f in (ANYWHERE | IN_THE_WORLD).items()
}
