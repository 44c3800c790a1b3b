"""Checks that the logistic rule can use what it is given, and that no other rule is given its keys."""

from collections.abc import Mapping

from .. import limits
from ..faults import Fault, Place
from ..groups import Group
from ..tasks import Task

OWN = (
    "eta",
    "epsilon",
    "vote_noise",
    "lapse",
    "cue",
    "wrong_cues",
    "watch_eta",
    "watch_shrink",
    "watch_exempt",
)
FOREIGN = {  # and what to use instead
    "alpha_v": "Its learning rate is `eta`.",
    "alpha_w": "Its learning rate is `eta`.",
    "watch_v": "It learns from watching at the rate `watch_eta`, which is `eta` by default.",
    "watch_w": "It learns from watching at the rate `watch_eta`, which is `eta` by default.",
    "discount": "Its trials have one step.",
    "memory": "Its trials have one step.",
}
MOVES_ONLY = ("beta", "beta_per_tick")
INNATE = {"stimulus", "outcome", "drive", "w", "u"}  # what a predisposition may have


def check_learner(group: Group, has_world: bool, place: Place) -> None:
    learner = group.learner
    written = [key for key, _ in learner if key in learner.model_fields_set]
    for key in written:
        here = (*place, "learner", key)
        if learner.rule != "logistic":
            if key in OWN:
                raise Fault(here, f"`{key}` belongs to `rule: logistic`, and the rule is `{learner.rule}`.")
        elif key in FOREIGN:
            raise Fault(here, f"the logistic rule has no `{key}`. {FOREIGN[key]}")
        elif key in MOVES_ONLY and not has_world:
            cause = f"the logistic rule chooses by a vote, and `{key}` only guides its moves in a world."
            raise Fault(here, f"{cause} For slips, use `vote_noise` or `lapse`.")
    if learner.rule == "logistic":
        _check_company_and_instincts(group, place)


def _check_company_and_instincts(group: Group, place: Place) -> None:
    if group.social.copy_ == "successes":
        cause = "the logistic rule has no expectation for a step to beat. Use `all` or `better`."
        raise Fault((*place, "social", "copy"), cause)
    for index, rule in enumerate(group.predispositions):
        for key, value in rule:
            if value is not None and key not in INNATE:
                cause = "under the logistic rule, a predisposition can set only `w` and `u`."
                raise Fault((*place, "predispositions", index, key), cause)


def check_trials(group: str, name: str, tasks: Mapping[str, Task]) -> None:
    """A task that a logistic group meets must be one choice between two behaviours."""
    states, need = tasks[name].states, f"{group!r} follow the logistic rule, which"
    for key, state in states.items():
        place = ("tasks", name, "states", key)
        if len(state.next) not in (0, 2):
            cause = f"{need} chooses between two behaviours, but {key!r} offers: {', '.join(state.next)}."
            raise Fault(place, cause)
        for target in (target for targets in state.next.values() for target in targets):
            if states[target].next:
                cause = f"{need} learns trials of one step, but {key!r} leads to another choice, {target!r}."
                raise Fault(place, cause)
        limits.at_most(limits.RENDITIONS, len(state.renditions or ()), f"renditions of {key!r}", place)
    choices = [state for task in tasks.values() for state in task.states.values() if state.next]
    elements = len({element for state in choices for element in state.shows})
    heard = elements * sum(len(state.renditions or [0]) for state in choices)
    limits.at_most(limits.INTENSITIES, heard, "intensities (renditions times elements)", ("tasks",))
