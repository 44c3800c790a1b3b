"""Among very many combinations of changing variables, the one that is a mistake is found before the run."""

import pytest

from ecosim.scenario import ScenarioError, load, restore
from ecosim.scenario.forms import states

PAIRS = {  # what to set, the values of $a and $b, and the cause when $a has its second and $b its third
    "a phase and a task": (
        {"phases.0.task": "$a", "tasks.other": {"chain": {"steps": 2}}}
        | {"phases.0.until": {"end": "$b", "hits": 1, "of": 1}},
        ["box", "other"],
        ["cut_off", "cut_off", "food"],
        "unknown end state 'food'",
    ),
    "a group and a state": (
        {"groups.birds.predispositions": [{"repertoire": ["$a", "fly"]}]}
        | {"tasks.box.states.key.next": {"$b": "food", "peck": "gone"}},
        ["peck", "fly"],
        ["fly", "fly", "wait"],
        "this leaves nothing to do",
    ),
    "a group and a resource": (
        {"tasks.loop": {"entry": "s", "states": {"s": {"next": {"peck": "s"}}}}}
        | {"world": {"size": [2, 2], "resources": {"seed": {"task": "$b", "cover": 1}}}}
        | {"phases": [{"ticks": 1}], "groups.birds.learner.discount": "$a"},
        [0.9, 1],
        ["box", "box", "loop"],
        "no end state can be reached",
    ),
    "a gene and its use": (
        {"groups.birds.genes.g": {"start": 0, "range": [0, "$b"]}, "groups.birds.learner.alpha_v": "$a"},
        [0.5, "g"],
        [1, 0.5, 2],
        "`alpha_v` must be from 0 to 1",
    ),
    "two lists of a chain": (
        {"tasks.other": {"chain": {"correct": ["peck", "$b"], "behaviours": ["peck", "$a"]}}},
        ["wait", "fly"],
        ["peck", "peck", "wait"],
        "unknown behaviour 'wait'",
    ),
    "a `set` and what it goes into": (
        {
            "groups.birds.life": {"breed_at": "$a"},
            "phases.0.set": {"groups.birds.life.offspring_energy": "$b"},
        },
        [10, 4],
        [1, 2, 5],
        "cannot give 5",
    ),
    "through constants": (
        {"groups.birds.life": "$life"},
        [10, 4],
        [1, 2, 5],
        "cannot give 5",
    ),
}


@pytest.fixture
def crowded(box):
    """With 4,096 harmless combinations."""
    box["behaviours"].append("fly")
    box["variables"] = {f"x{n}": {"draw": [1, 2]} for n in range(12)}
    box["tasks"]["box"]["states"]["gone"]["shows"] = {f"e{n}": f"$x{n}" for n in range(12)}
    return box


@pytest.mark.parametrize(("changes", "a", "b", "cause"), PAIRS.values(), ids=PAIRS)
def test_variables_far_apart_are_checked_together(crowded, refusal, changes, a, b, cause):
    crowded["variables"] |= {"a": {"draw": a}, "b": {"draw": b}}
    crowded["variables"]["life"] = {"breed_at": "$a", "offspring_energy": "$b"}
    message = refusal(crowded, set=changes)
    assert cause in message
    assert f"$a is {a[1]!r}" in message and f"$b is {b[2]!r}" in message and message.count("$x") <= 1
    for one, other in (("a", a[:1]), ("b", b[:2])):
        assert load(crowded, set=changes | {f"variables.{one}.draw": other})


def test_cycles_that_first_meet_after_many_turns(box, refusal):
    box["variables"] = {"a": {"cycle": [[99_999, 10], [1, 4]]}, "b": {"cycle": [[99_998, 1], [1, 5]]}}
    box["groups"]["birds"]["life"] = {"breed_at": "$a", "offspring_energy": "$b"}
    assert "when $a is 4, $b is 5" in refusal(box)


def test_a_long_sequence_drawn_anew_has_few_forms_to_check(box, monkeypatch):
    made = []
    real = states._state
    monkeypatch.setattr(states, "_state", lambda *given: made.append(given[0]) or real(*given))
    box["variables"] = {f"s{n}": {"draw": ["peck", "wait"], "every": "generation"} for n in range(40)}
    box["tasks"]["box"] = {"chain": {"correct": [f"$s{n}" for n in range(40)]}}
    load(box)
    assert made.count("box_40") == 2


def test_too_many_that_bear_on_each_other_are_sampled_and_a_stored_run_is_spared(box, refusal):
    def variables(lowest):
        return {name: {"draw": list(range(low, low + 101))} for name, low in (("a", lowest), ("b", 1))}

    box["groups"]["birds"]["life"] = {"breed_at": "$a", "offspring_energy": "$b"}
    assert load(box | {"variables": variables(200)}).groups["birds"].life.breed_at == 200
    box["variables"] = variables(60)  # wrong only where $b is large and $a is small
    assert "offspring_energy" in refusal(box)
    assert restore(box, {}).groups["birds"].life.breed_at == 60
    with pytest.raises(ScenarioError, match="say how long"):
        restore(box | {"phases": [{"task": "box"}]}, {})
