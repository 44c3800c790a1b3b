import pytest

from ecosim.scenario import load


def chain(**keys):
    groups, phases = {"rats": {"count": 1}}, [{"task": "c", "ticks": 1}]
    return load({"tasks": {"c": {"chain": keys}}, "groups": groups, "phases": phases}).tasks["c"]


def test_short_forms_resolve_to_the_long_one(box):
    short = load(
        box, set={"tasks.box.states.key": {"shows": ["key"], "next": {"otherwise": "gone", "peck": "food"}}}
    )
    key = short.tasks["box"].states["key"]
    assert list(key.next.items()) == [("peck", {"food": 1}), ("wait", {"gone": 1})]
    assert key == load(box).tasks["box"].states["key"]


def test_otherwise_stands_for_the_tasks_own_behaviours(box):
    box["behaviours"].append("fly")
    box["tasks"]["box"]["states"]["key"]["next"] = {"otherwise": "food"}
    assert list(load(box).tasks["box"].states["key"].next) == ["peck", "wait", "fly"]
    box["tasks"]["box"]["behaviours"] = ["fly", "peck"]
    assert set(load(box).tasks["box"].states["key"].next) == {"fly", "peck"}


def test_names_that_look_like_numbers_and_rounded_probabilities(valid):
    scenario = load(valid / "extremes.yaml")
    task = scenario.tasks["7"]
    assert task.entry == pytest.approx({"1": 1 / 3, "2": 1 / 3, "3.5": 1 / 3})
    assert task.states["2"].next == {"1": {"2": 1}, "2.5": {"3.5": 1}, "no": {"007": 1}}
    assert task.states["2"].shows == {"1": 1, "true": 1}
    assert [phase.name for phase in scenario.phases] == ["1", "phase_2"]
    assert scenario.groups["2024"].count == 10


def test_defaults_that_follow_from_other_values(valid):
    scenario = load(valid / "changing.yaml")
    tits = scenario.groups["tits"]
    assert (tits.life.offspring_energy, tits.genes["rate"].step) == (15, 0.05)
    assert scenario.tasks["door"].states["lost"].leaves == {"same": 0.5}


def test_one_task_is_for_all_but_the_observers(valid):
    first, second, _ = load(valid / "field.yaml").phases
    assert first.task == {"experimenters": "puffs"}
    assert second.task == {"experimenters": "new_puffs", "observers": "new_puffs"}


def test_graph_has_an_edge_for_each_outcome(box):
    box["tasks"]["box"]["states"]["key"]["next"]["peck"] = {"food": 0.75, "gone": 0.25}
    edges = load(box).tasks["box"].graph().edges(keys=True, data="probability")
    assert sorted(edges) == [
        ("key", "food", "peck", 0.75),
        ("key", "gone", "peck", 0.25),
        ("key", "gone", "wait", 1),
    ]


def test_chain_is_the_hand_written_reference(valid):
    written = load(valid.parents[1] / "reference" / "chain-random.yaml").tasks["sequence"]
    made = chain(steps=3, behaviours=["first", "second", "third"], payoff=5, cost=0.2, random_entry=1)
    names = dict(zip(made.states, written.states, strict=True))
    assert {names[key]: p for key, p in made.entry.items()} == pytest.approx(written.entry)
    for key, state in made.states.items():
        moves = {b: {names[to]: p for to, p in outcomes.items()} for b, outcomes in state.next.items()}
        assert (state.payoff, moves) == (written.states[names[key]].payoff, written.states[names[key]].next)


def test_chain_entry_mistakes_and_leftovers():
    mistake = {"stay": 0.4, "back": 0.3, "restart": 0.2, "end": 0.1}
    task = chain(steps=4, behaviours=2, entry=2, random_entry=0.2, mistake=mistake, leftovers=0.3)
    assert task.entry == pytest.approx({"c_1": 0.05, "c_2": 0.85, "c_3": 0.05, "c_4": 0.05})
    assert task.states["c_3"].next["b2"] == pytest.approx({"c_3": 0.4, "c_2": 0.3, "c_1": 0.2, "failed": 0.1})
    assert task.states["c_1"].next["b2"] == pytest.approx({"c_1": 0.9, "failed": 0.1})
    assert task.states["reward"].leaves == pytest.approx({"c_2": 0.1, "c_3": 0.1, "c_4": 0.1})


@pytest.mark.parametrize("length", [1, 2, 7])
def test_backward_chaining_is_one_file_for_any_length(valid, length):
    scenario = load(valid / "backward.yaml", set={"variables.length": length})
    tasks = [scenario.under(phase.given, {}).tasks["ladder"] for phase in scenario.phases]
    assert [task.entry for task in tasks] == [{f"ladder_{step}": 1} for step in [*range(length, 0, -1), 1]]
    assert all(task.states is tasks[0].states for task in tasks)
    assert [phase.name for phase in scenario.phases][-2:] == [f"training_{length}", "test"]


def test_forward_chaining_moves_the_reward(valid):
    scenario = load(valid / "forward.yaml")
    for goal, phase in enumerate(scenario.phases, 1):
        task = scenario.under(phase.given, {}).tasks["ladder"]
        assert task.graph().has_edge(f"ladder_{goal}", "reward")
        assert (
            task.states["failed"] is scenario.tasks["ladder"].states["failed"]
        )  # not made anew for each stage
        assert all(task.graph().has_edge(f"ladder_{n}", f"ladder_{n + 1}") for n in range(1, goal))


def test_nested_repeats_and_a_set_that_keeps_its_rounds_value(box):
    inner = {"repeat": {"pay": [1, 2]}, "name": "day", "task": "box", "attempts": 1}
    box["phases"] = [{"repeat": 2, "phases": [inner | {"set": {"tasks.box.states.food.payoff": "$pay"}}]}]
    phases = [(phase.name, *phase.set.values()) for phase in load(box).phases]
    assert phases == [("day_1_1", 1), ("day_1_2", 2), ("day_2_1", 1), ("day_2_2", 2)]


def test_repeat_needs_a_declared_value_for_phases_outside_it(valid, refusal):
    assert "declare 'start'" in refusal(valid / "backward.yaml", set={"variables": {"length": 4}})


def test_repeat_needs_no_declaration_for_a_task_that_only_it_uses(valid):
    whole = {"chain": {"steps": "$length", "behaviours": 3, "shows": "ladder"}}
    changes = {"variables": {"length": 2}, "tasks.whole": whole, "phases.test.task": "whole"}
    assert [p.given for p in load(valid / "backward.yaml", set=changes).phases] == [
        {"start": 2},
        {"start": 1},
        {},
    ]


def test_variables_change_keys_values_and_sets(valid):
    scenario = load(valid / "changing.yaml")
    assert scenario.tasks["door"].states["shut"].next["push"] == {"fed": 0.8, "lost": 0.2}
    later = scenario.under({"right": "pull", "fruit": 0, "wet": 0.2, "dry": 0.8}, scenario.phases[1].set)
    assert later.tasks["door"].states["shut"].next == {"push": {"lost": 1}, "pull": {"fed": 0.2, "lost": 0.8}}
    assert later.tasks["door"].states["fed"].payoff == later.world.resources["trees"].capacity == 0
    assert later.under({}, {}) == scenario


def test_cycles_are_checked_as_they_really_meet(valid, refusal):
    out_of_step = {"variables.dry.cycle": [[10, 0.2], [11, 0.8]]}
    assert "add up to 1.6" in refusal(valid / "changing.yaml", set=out_of_step)


def test_keys_of_another_mode_are_allowed_but_reported(box):
    assert load(box).notes() == []
    box["evolution"] = {"generations": 2, "selection": "tournament", "strength": 2}
    assert ["`selection: exponential`" in line for line in load(box).notes()] == [True]
    assert load(box, set={"evolution.selection": "exponential"}).notes() == []
