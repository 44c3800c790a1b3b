"""Which changing variables can be valid one by one, and yet make a mistake together.

Each use of a variable has a scope: the part of the scenario whose checks read it. Two variables bear on each
other if the scope of one lies within that of the other. A new check that compares two values needs a scope
here that holds both. The default is the whole scenario.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from ..faults import Fault, Place
from ..paths import changed
from ..plain import walk
from ..schema import Description
from ..variables import is_changing, options, referred

KEY = "$"  # the last step of the place of a variable that stands for a key

Names = dict[str, None]


def bearing_on_each_other(scenario: Description, source: dict[str, Any]) -> list[tuple[str, ...]]:
    """Lists of variables whose every combination needs a check. Those that many lists share come first."""
    scopes: dict[Place, Names] = defaultdict(dict)
    choosers: dict[Place, Names] = defaultdict(dict)  # of the tasks that are met: each bears on every scope
    repertoires = any("repertoire" in pair for pair in walk(source))
    for place, name in _uses(scenario, source):
        match place:
            case ("phases", _, *_):
                choosers[place[:2]][name] = None
            case ("world", "resources", _, "task"):
                choosers[place][name] = None
            case _:
                scopes[_scope(place, options(scenario.variables[name]), repertoires)][name] = None
    pairs = product(choosers.values() or [{}], _nests(scopes) or [{}])
    return list(dict.fromkeys(tuple(chooser | nest) for chooser, nest in pairs))


def _nests(scopes: dict[Place, Names]) -> list[Names]:
    """The variables of each innermost scope, after those of the scopes around it."""
    outer = {scope[:length] for scope in scopes for length in range(len(scope))}
    return [
        {name: None for length in range(len(scope) + 1) for name in scopes.get(scope[:length], ())}
        for scope in scopes
        if scope not in outer
    ]


def _scope(place: Place, values: list[Any], repertoires: bool) -> Place:
    """With `repertoires`, what a state shows and offers must suit the groups' predispositions."""
    match place:
        case ("tasks", _, "states", _, "shows", *_) if repertoires:
            return place[:4]
        case ("tasks", _, "states", _, "next") if not all(values):
            return place[:2]  # at times it is an end
        case ("tasks", _, "states", _, "next" | "shows", step, *_) if step != KEY:
            return place[:6]
        case ("tasks", _, "states", _, "next" | "shows" | "payoff" | "leaves", *_):
            return place[:5]
        case ("tasks", _, "chain", "correct" | "shows", _) | ("tasks", _, "chain", "payoff" | "cost"):
            return place[:2] if repertoires and place[3] == "shows" else place
        case ("tasks", _, "next", _, "$"):
            return place
        case ("tasks", task, *_) if task != KEY:
            return place[:2]
        case ("groups", _, "predispositions", _, "stimulus" | "drive" | "repertoire" | "$", *_) if (
            repertoires
        ):
            return ()
        case ("groups", _, "predispositions" | "drives" | "learner", step, _, *_) if step != KEY:
            return place[:4]
        case ("groups", _, "learner", key) if key not in (KEY, "discount"):
            return place
        case ("groups", _, "life" | "social", key, *_) if key not in (KEY, "task"):
            return place[:3]
        case ("groups", _, "genes", _, "step" | "mutation_rate"):
            return place
        case ("behaviours", *_, "cost" | "ticks") | ("world", "resources", _, "capacity" | "regrowth"):
            return place
    return ()


def _uses(scenario: Description, source: dict[str, Any]) -> Iterator[tuple[Place, str]]:
    declared = source["variables"]

    def within(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
        if (name := referred(value)) in scenario.variables:
            yield place, str(name)
        elif name in declared and not is_changing(declared[name]):
            yield from within(declared[name], place)
        elif isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from within(key, (*place, KEY))
                if key != "set" or place[:1] != ("phases",):
                    yield from within(item, (*place, key))

    yield from within({key: item for key, item in source.items() if key != "variables"}, ())
    for phase in scenario.phases:
        for path, value in phase.set.items():
            if any(within(value, ())):
                yield from within(value, _target(source, path, value))


def _target(source: dict[str, Any], path: str, value: Any) -> Place:
    try:
        return changed(source, path, value)[1]
    except Fault:  # it needs an earlier `set`, or is a mistake that is found later
        return ("anywhere",)
