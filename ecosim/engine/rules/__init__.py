"""Learning rules: those built in, and the means to add one."""

from functools import cache
from importlib.metadata import entry_points

from ..frame import FIELDS
from . import chaining, others
from .logistic import LOGISTIC
from .rule import Rule

BUILT_IN = [
    Rule("chaining"),
    Rule(
        "q_learning", worth=others.best_value, learn=others.learn_v_alone, watch=chaining.imitate, has_w=False
    ),
    Rule(
        "expected_sarsa",
        worth=others.expected_value,
        learn=others.learn_v_alone,
        watch=chaining.imitate,
        has_w=False,
    ),
    Rule("actor_critic", learn=others.criticise),
    LOGISTIC,
]
RULES = {rule.name: rule for rule in BUILT_IN}


def register(rule: Rule) -> Rule:
    """Lets scenarios name the rule. Registering a name again replaces it, unless it is built in."""
    if any(rule.name == other.name for other in BUILT_IN):
        raise ValueError(f"the rule {rule.name!r} is built in; give yours another name")
    if taken := sorted(rule.fields.keys() & FIELDS.keys()):
        raise ValueError(f"the rule {rule.name!r} uses names that belong to the engine: {', '.join(taken)}")
    if strays := sorted(rule.ranges.keys() - rule.parameters.keys()):
        raise ValueError(f"the rule {rule.name!r} has a range, but no parameter, for: {', '.join(strays)}")
    RULES[rule.name] = rule
    return rule


@cache
def installed() -> dict[str, Rule]:
    """Rules that installed packages offer under the entry point `ecosim.rules`."""
    return {
        rule.name: rule for rule in (register(point.load()) for point in entry_points(group="ecosim.rules"))
    }


def find(name: str) -> Rule | None:
    return RULES.get(name) or installed().get(name)
