"""The forms in which people write states, and what a shorthand makes of them."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import Any

from .. import limits
from ..building import build, keys, known_keys, mapping, name, names
from ..faults import Fault, Place, require
from ..tasks import CUT_OFF, SAME, State
from .chances import chances


@dataclass(frozen=True, eq=False)
class Written:
    """States as they are written by hand. They may be many, so these are known by identity."""

    states: dict[str, Any]


@dataclass(frozen=True)
class Shorthand:
    common: Written
    """What stays the same from one stage of training to the next."""
    entry: dict[str, float] | None = None
    moved: dict[str, Any] = field(default_factory=dict)
    """States that replace some of those at this stage."""
    behaviours: list[str] = field(default_factory=list)
    """Its own, if it does not offer all of the scenario's."""


def states(written: dict[str, Any], at: Place, own: list[str], beneath: dict[str, State]) -> dict[str, State]:
    """Those that are written, over those `beneath`. `at` is the task's place."""
    everything: dict[str, Any] = beneath | written
    limits.at_most(limits.STATES, len(everything), "states", (*at, "states"))
    transitions, offered = 0, dict.fromkeys(own)
    for key, item in written.items():
        everything[key] = _state(key, item, (*at, "states", key), everything, offered)
        transitions += len(everything[key].next)
        limits.at_most(limits.TRANSITIONS, transitions, "pairs of a state and a behaviour", at)
    for key in written:
        _check_leftovers(everything[key], (*at, "states", key, "leaves"), everything)
    return everything


def _state(key: str, value: Any, place: Place, known: dict[str, Any], own: dict[str, None]) -> State:
    if name(key, place) == CUT_OFF:
        raise Fault(place, f"{key!r} has a meaning of its own. Choose another name for the state.")
    data = dict(mapping(value, place))
    checked: dict[str, Any] = {}
    if isinstance(data.get("renditions"), tuple):
        checked["renditions"] = list(data.pop("renditions"))
    known_keys(data, keys(State), place)
    shows = data.get("shows", key)
    data["shows"] = shows if isinstance(shows, dict) else dict.fromkeys(names(shows, (*place, "shows")), 1)
    if (moves := data.pop("next", {})) != {}:
        checked["next"] = _next(moves, (*place, "next"), known, own)
    if (leaves := data.pop("leaves", None)) is not None:
        if "next" in checked:
            raise Fault((*place, "leaves"), "only an end state, which has no `next`, can leave the item.")
        allowed = ChainMap({SAME: 0}, known)
        checked["leaves"] = chances(leaves, (*place, "leaves"), "state", allowed, whole=False)
    # Validating these again would copy the outcomes that all behaviours under `otherwise` share.
    return build(State, data, place).model_copy(update=checked)


def _next(value: Any, place: Place, known: dict[str, Any], own: dict[str, None]) -> dict[str, Any]:
    outcomes = {}
    for behaviour, outcome in mapping(value, place).items():
        if behaviour != "otherwise":
            require("behaviour", behaviour, own, (*place, behaviour))
        outcomes[behaviour] = chances(outcome, (*place, behaviour), "state", known)
    if otherwise := outcomes.pop("otherwise", None):
        moves = dict.fromkeys(own, otherwise) | outcomes
    else:
        moves = {key: outcomes[key] for key in own if key in outcomes}
    if not moves:
        raise Fault(place, "no behaviour is available here. Leave `next` out to make an end state.")
    return moves


def _check_leftovers(state: State, place: Place, known: dict[str, State]) -> None:
    if SAME in state.leaves and SAME in known:
        cause = f"{SAME!r} could mean that state, or the one that the animal gave up in. Rename the state."
        raise Fault(place, cause)
    for left in state.leaves:
        if left != SAME and not known[left].next:
            raise Fault(place, f"an item cannot be left in {left!r}, which has no `next`.")
