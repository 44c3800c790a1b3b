"""The `chain` shorthand: Figure 1 of the chaining paper, with its entry and exit patterns."""

from typing import Any

from .. import limits
from ..building import build, mapping
from ..faults import Fault, Place, require
from ..memory import Memory
from ..values import Chances, Count, Name, Number, Probability, Strict
from .chances import chances
from .states import Shorthand, Written

REWARD, FAILED = "reward", "failed"
MISTAKES = ("end", "stay", "back", "restart")
STAGE = ("entry", "random_entry", "rewarded")  # the keys that training changes


class Chain(Strict):
    """One behaviour is correct at each step. The states are `TASK_1`, `TASK_2` ..., `reward` and `failed`."""

    steps: Count | None = None
    """Its length. The default is that of `correct`."""
    behaviours: Count | list[Name] | None = None
    """Those to choose among, or a number for `b1`, `b2` ... The default is all of the scenario's."""
    correct: list[Name] | None = None
    """The correct behaviour at each step. The default takes the behaviours in turn."""
    payoff: Number = 1
    """The payoff of `reward`."""
    cost: Number = 0
    """Arriving at any other state pays minus this."""
    entry: Count = 1
    """The step at which an attempt starts. Backward chaining lowers it."""
    random_entry: Probability = 0
    """The probability of starting instead at a step picked at random."""
    rewarded: Count | None = None
    """The step that leads to `reward`. The default is the last. Forward chaining raises it."""
    mistake: Name | Chances = "end"
    """What any other behaviour does: `end`, `stay`, one step `back`, `restart`, or a mixture."""
    leftovers: Probability = 0
    """In a world: the probability that a success leaves the item at a random step after the first."""
    shows: Name | list[Name] | None = None
    """The element of each step, or the name of another chain that this one looks like."""


def chain_of(value: Any, place: Place, memory: Memory) -> Chain:
    chain = memory.remember(["chain", value], lambda: build(Chain, value, place))
    if isinstance(chain.behaviours, int):
        limits.at_most(limits.BEHAVIOURS, chain.behaviours, "behaviours", (*place, "behaviours"))
    return chain


def chain_behaviours(chain: Chain) -> list[str]:
    """The behaviours that a chain brings along."""
    own = chain.behaviours or []
    return [f"b{number}" for number in range(1, own + 1)] if isinstance(own, int) else own


def chain_states(task: dict[str, Any], at: Place, known: list[str], memory: Memory) -> Shorthand:
    place = (*at, "chain")
    chain = chain_of(task["chain"], place, memory)
    if "behaviours" in task:
        raise Fault((*at, "behaviours"), "give a chain's `behaviours` inside `chain`.")
    if "entry" in task and chain.model_fields_set & {"entry", "random_entry"}:
        raise Fault((*at, "entry"), "give either this `entry`, or the chain's `entry` and `random_entry`.")
    behaviours = chain_behaviours(chain) or known
    lasting = {key: item for key, item in mapping(task["chain"], place).items() if key not in STAGE}
    steps, whole = memory.remember([place, lasting, tuple(known)], lambda: _whole(chain, behaviours, place))
    last = chain.rewarded or len(steps)
    if last > len(steps):
        raise Fault((*place, "rewarded"), f"the chain has only {len(steps)} steps.")
    if chain.entry > last:
        raise Fault((*place, "entry"), f"an attempt cannot start after the rewarded step, which is {last}.")
    if chain.leftovers and last == 1:
        raise Fault((*place, "leftovers"), "a chain of one step cannot be left half done.")
    entry = dict.fromkeys(steps[:last], chain.random_entry / last) if chain.random_entry else {}
    entry[steps[chain.entry - 1]] = min(1, chain.random_entry / last + 1 - chain.random_entry)
    moved = _cut_short(chain, whole, steps[:last]) if last < len(steps) else {}
    return Shorthand(whole, entry, moved, chain_behaviours(chain))


def _whole(chain: Chain, behaviours: list[str], place: Place) -> tuple[list[str], Written]:
    """The names of the steps, and the states when the last step is the rewarded one."""
    correct = _correct(chain, behaviours, place)
    steps = [f"{place[-2]}_{number}" for number in range(1, len(correct) + 1)]
    mistake = chances(chain.mistake, (*place, "mistake"), "mistake", MISTAKES)
    states: dict[str, Any] = {}
    onward = [*steps[1:], REWARD]
    for index, shows in enumerate(_shows(chain, steps, place)):
        moves = {correct[index]: onward[index], "otherwise": _after_mistake(mistake, steps, index)}
        states[steps[index]] = {"payoff": 0 - chain.cost, "shows": shows, "next": moves}
    return steps, Written(states | {REWARD: _reward(chain, steps), FAILED: {"payoff": 0 - chain.cost}})


def _cut_short(chain: Chain, whole: Written, steps: list[str]) -> dict[str, Any]:
    """The states that differ when the reward follows these steps."""
    state = whole.states[steps[-1]]
    moves = {key: to if key == "otherwise" else REWARD for key, to in state["next"].items()}
    return {steps[-1]: state | {"next": moves}, REWARD: _reward(chain, steps)}


def _reward(chain: Chain, steps: list[str]) -> dict[str, Any]:
    half_done = steps[1:] if chain.leftovers else []
    return {"payoff": chain.payoff, "leaves": {step: chain.leftovers / len(half_done) for step in half_done}}


def _correct(chain: Chain, behaviours: list[str], place: Place) -> list[str]:
    if not behaviours:
        raise Fault(place, "give the chain's `behaviours`: a number or a list of names.")
    length = chain.steps or len(chain.correct or [])
    if not length:
        raise Fault(place, "give the chain's length in `steps`.")
    limits.at_most(limits.STATES, length, "states", (*place, "steps"))
    limits.at_most(limits.TRANSITIONS, length * len(behaviours), "pairs of a state and a behaviour", place)
    if chain.correct is None:
        return [behaviours[index % len(behaviours)] for index in range(length)]
    if len(chain.correct) < length:
        raise Fault(
            (*place, "correct"), f"{length} steps need {length} behaviours, not {len(chain.correct)}."
        )
    for index, behaviour in enumerate(chain.correct):
        require("behaviour", behaviour, behaviours, (*place, "correct", index))
    return chain.correct[:length]


def _shows(chain: Chain, steps: list[str], place: Place) -> list[str]:
    if isinstance(chain.shows, str):
        return [f"{chain.shows}_{number}" for number in range(1, len(steps) + 1)]
    if chain.shows is not None and len(chain.shows) < len(steps):
        raise Fault(
            (*place, "shows"), f"{len(steps)} steps need {len(steps)} elements, not {len(chain.shows)}."
        )
    return (chain.shows or steps)[: len(steps)]


def _after_mistake(mistake: dict[str, float], steps: list[str], index: int) -> dict[str, float]:
    leads = {"end": FAILED, "stay": steps[index], "back": steps[max(index - 1, 0)], "restart": steps[0]}
    outcomes: dict[str, float] = {}
    for kind, chance in mistake.items():
        outcomes[leads[kind]] = min(1, outcomes.get(leads[kind], 0) + chance)
    return outcomes
