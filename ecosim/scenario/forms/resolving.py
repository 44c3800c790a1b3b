"""From a document, and the variables' values, to the strict form."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from .. import limits
from ..building import as_list, build, keys, known_keys, mapping, name, present
from ..document import Document
from ..faults import Fault
from ..memory import Memory
from ..phases import Phase
from ..schema import Description
from ..tasks import Behaviour
from ..values import as_name
from ..variables import Values
from .chain import chain_behaviours, chain_of
from .groups import group
from .phases import criterion, free, phases, repeated
from .tasks import behaviours as declared_behaviours
from .tasks import task
from .world import world

UNFILLED = ("variables", "phases", "description")


def resolve[D: Description](model: type[D], document: Document, given: Mapping[str, Any]) -> D:
    source = known_keys(document.source, keys(model), ())
    for key in ("groups", "phases") if source.get("world") else ("tasks", "groups", "phases"):
        if not source.get(key):
            raise Fault((key,), f"a scenario needs `{key}`.")
    memory, files = document.memory, document.files
    values = _values(source, given, memory)
    data = present(values.fill({key: item for key, item in source.items() if key not in UNFILLED}, ()))
    behaviours = _behaviours(data, memory)
    known = tuple(behaviours)
    made: dict[str, Any] = {"variables": values.changing(), "behaviours": behaviours}
    makers: dict[str, Callable[..., Any]] = {
        "tasks": partial(task, known=list(known), files=files, memory=memory),
        "groups": partial(group, files=files),
        "skills": criterion,
    }
    for kind, make in makers.items():
        made[kind] = {
            name(key, (kind, key)): memory.remember(
                [kind, key, item, known], partial(make, item, (kind, key))
            )
            for key, item in mapping(data.get(kind), (kind,)).items()
        }
    if "world" in data:
        made["world"] = memory.remember(["world", data["world"]], partial(world, data["world"], files))
    if isinstance(data.get("record"), dict) and "tables" in data["record"]:
        made["record"] = data["record"] | {"tables": as_list(data["record"]["tables"] or [])}
    if source.get("description") is not None:
        made["description"] = as_name(source["description"])
    scenario = build(model, data, (), phases=[], **made)
    return scenario.model_copy(update={"phases": _phases(source["phases"], values, list(made["groups"]))})


def _values(source: dict[str, Any], given: Mapping[str, Any], memory: Memory) -> Values:
    values = Values(source.get("variables"), {}, memory)
    inputs = ["repeated", source["phases"], values.declared]
    return values.where({**memory.remember(inputs, partial(repeated, source["phases"], values)), **given})


def _behaviours(data: dict[str, Any], memory: Memory) -> dict[str, Behaviour]:
    """Those that are declared, then those that chains bring."""
    written = data.get("behaviours")
    declared = memory.remember(["behaviours", written], partial(declared_behaviours, written))
    brought: dict[str, Behaviour] = {}
    for key, item in mapping(data.get("tasks"), ("tasks",)).items():
        if isinstance(item, dict) and "chain" in item:
            chain = chain_of(item["chain"], ("tasks", key, "chain"), memory)
            brought |= dict.fromkeys(chain_behaviours(chain), Behaviour())
    # Giving one of a chain's behaviours a cost must not reorder them, which would change every draw.
    first = [key for key in declared if key not in brought or brought.keys() <= declared.keys()]
    behaviours = {key: declared[key] for key in first} | brought | declared
    limits.at_most(limits.BEHAVIOURS, len(behaviours), "behaviours", ("behaviours",))
    if not behaviours and data.get("tasks"):
        raise Fault(("behaviours",), "a scenario needs `behaviours`: a list of what the animals can do.")
    return behaviours or {"move": Behaviour()}  # without tasks, that is all there is to do


def _phases(written: Any, values: Values, groups: list[str]) -> list[Phase]:
    memory, declared = values.memory, values.declared
    names = memory.remember(["free", written], lambda: dict.fromkeys(free(written)))
    used = {key: values.of(key, ()) for key in names if key in declared}
    outside = Values(declared, {key: item for key, item in values.given.items() if key in declared}, memory)
    return memory.remember(
        ["phases", written, used, tuple(groups)], partial(phases, written, outside, groups)
    )
