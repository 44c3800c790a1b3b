"""The forms in which people write behaviours and tasks."""

from functools import partial
from typing import Any

from ..building import as_list, build, keys, known_keys, mapping, name, names
from ..faults import Fault, Place, require
from ..files import Files
from ..memory import Memory
from ..tasks import Behaviour, State, Task
from .chain import chain_states
from .chances import chances, targets
from .states import Shorthand, Written, states
from .stimuli import stimulus_states

TASK_KEYS = [*keys(Task), "behaviours", "chain", "stimuli", "next"]
NO_SHORTHAND = Shorthand(Written({}))


def behaviours(value: Any) -> dict[str, Behaviour]:
    """From a mapping, or a list of names and one-key mappings."""
    found: dict[str, Behaviour] = {}
    for index, item in enumerate([] if value is None else as_list(value)):
        start: Place = ("behaviours", index) if isinstance(value, list) else ("behaviours",)
        for key, data in (item if isinstance(item, dict) else {name(item, start): None}).items():
            place = (*start, key)
            if name(key, place) in found:
                raise Fault(place, f"{key!r} is listed twice.")
            if key == "otherwise":
                raise Fault(place, "`otherwise` stands for all other behaviours. Choose another name.")
            found[key] = build(Behaviour, data, place)
    return found


def task(value: Any, place: Place, known: list[str], files: Files, memory: Memory) -> Task:
    """Its own `entry` and `states` go over those of its shorthand."""
    data = known_keys(value, TASK_KEYS, place)
    made = _shorthand(data, place, known, files, memory)
    own = _own(data["behaviours"], (*place, "behaviours"), known) if "behaviours" in data else known
    if made.behaviours:
        own = names(made.behaviours, (*place, "behaviours"))
    written = mapping(data.get("states"), (*place, "states"))
    if made is not NO_SHORTHAND:
        _check_additions(written, made, data.get("entry"), place)
    elif not written:
        raise Fault(place, "a task needs `states`, `chain` or `stimuli`.")
    inputs = [place, made.common, made.moved, written, tuple(own)]
    body = memory.remember(inputs, partial(_body, made, written, place, own, memory))
    entry = _entry(data, made, place, body["states"])
    rest = {key: item for key, item in data.items() if key == "max_steps"}
    return build(Task, rest, place, entry=entry, states={}).model_copy(update=body)


def _own(value: Any, place: Place, known: list[str]) -> list[str]:
    own, offered = names(value, place), dict.fromkeys(known)
    for index, behaviour in enumerate(own):
        require("behaviour", behaviour, offered, (*place, index))
    return own


def _entry(data: dict[str, Any], made: Shorthand, place: Place, known: dict[str, State]) -> dict[str, float]:
    if "entry" not in data and made.entry is None:
        raise Fault(place, "`entry` is required: the state that an attempt starts in.")
    entry = chances(data.get("entry", made.entry), (*place, "entry"), "state", known)
    for key in entry:
        if not known[key].next:
            raise Fault((*place, "entry", key), f"an attempt cannot start in {key!r}, which has no `next`.")
    return entry


def _shorthand(
    data: dict[str, Any], place: Place, known: list[str], files: Files, memory: Memory
) -> Shorthand:
    if "chain" in data and "stimuli" in data:
        raise Fault((*place, "stimuli"), "a task is either a `chain` or `stimuli`, not both.")
    if "next" in data and "stimuli" not in data:
        raise Fault((*place, "next"), "`next` belongs to a state, or to a task with `stimuli`.")
    if "stimuli" in data:
        inputs = [place, data["stimuli"], data.get("next"), tuple(known)]
        return memory.remember(inputs, partial(stimulus_states, data, place, known, files))
    return chain_states(data, place, known, memory) if "chain" in data else NO_SHORTHAND


def _check_additions(written: dict[str, Any], made: Shorthand, entry: Any, place: Place) -> None:
    """A state that the shorthand does not make, and that nothing leads to, is misspelt."""
    reached = dict.fromkeys(targets({"": entry}))
    for key, item in written.items():
        reached |= dict.fromkeys(targets(known_keys(item, keys(State), (*place, "states", key)).get("next")))
    for key in written:
        if key not in made.common.states:
            require("state", key, made.common.states | reached, (*place, "states", key))


def _body(
    made: Shorthand, written: dict[str, Any], place: Place, own: list[str], memory: Memory
) -> dict[str, Any]:
    """A task's states. All stages of backward chaining share them, and so do their checks."""
    common = made.common.states
    beneath = memory.remember([made.common, tuple(own)], partial(states, common, place, own, {}))
    over = dict(made.moved)
    for key, item in written.items():
        over[key] = _over(mapping(item, (*place, "states", key)), over.get(key) or common.get(key, {}))
    built = states(over, place, own, beneath)
    plain = [key for key in over if built[key].next and "shows" not in over[key]]
    return {"states": built, "shown_by_name": plain}


def _over(state: dict[str, Any], made: dict[str, Any]) -> dict[str, Any]:
    merged = made | state
    if "shows" in state:
        merged.pop("renditions", None)
    if isinstance(state.get("next"), dict) and "next" in made:
        merged["next"] = made["next"] | state["next"]
    return merged
