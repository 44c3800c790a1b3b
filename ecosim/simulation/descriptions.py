"""What describes a group, as the fields of its frames."""

from math import inf
from typing import Any

import numpy as np

from ecosim.engine import rules
from ecosim.engine.rules.passes import ALL, BETTER, SUCCESSES
from ecosim.engine.rules.variants import tailor
from ecosim.scenario import Scenario
from ecosim.scenario.checks.groups import span
from ecosim.scenario.faults import unknown
from ecosim.scenario.groups import Group, Life

from .predispositions import Predispositions
from .renditions import logistic_fields
from .stimuli import stimulus_fields
from .tasks import TaskTables

LEARNER = (
    "alpha_v", "alpha_w", "beta", "beta_per_tick", "discount", "payoff_weight",
    "shrink", "shrink_rate", "shrink_max", "watch_v", "watch_w", "attraction",
)  # fmt: skip
COPYING = {"all": ALL, "better": BETTER, "successes": SUCCESSES}


def rule_of(scenario: Scenario, group: str) -> rules.Rule:
    learner, place = scenario.groups[group].learner, ("groups", group, "learner")
    rule = rules.find(learner.rule)
    if rule is None:
        hint = " A rule of your own must be registered first, with ecosim.rules.register."
        raise scenario.error((*place, "rule"), unknown("rule", learner.rule, rules.RULES) + hint)
    for name in learner.parameters.keys() - rule.parameters.keys():
        cause = unknown(f"parameter of {rule.name}", name, rule.parameters)
        raise scenario.error((*place, "parameters", name), cause)
    for name, (low, high) in rule.ranges.items():
        least, most = span(scenario.groups[group], learner.parameters.get(name, rule.parameters[name]))
        if least < low or most > high:
            found = f"is {least:g}" if least == most else f"is a gene that can go from {least:g} to {most:g}"
            cause = f"`{name}` must be from {low:g} to {high:g}, but {found}."
            raise scenario.error((*place, "parameters", name), cause)
    return rule


def _or(value: Any, default: Any) -> Any:
    return default if value is None else value


class Description:
    def __init__(self, name: str, tables: TaskTables, dense: bool) -> None:
        self.group: Group = tables.scenario.groups[name]
        self.rule = rule_of(tables.scenario, name)
        self._genes = tables.vocabulary.genes
        self._constants: list[float] = []
        learner = self.group.learner
        stimuli, shape = stimulus_fields(tables, learner.memory, dense)
        predispositions = Predispositions(self.group, tables)
        traits = self._traits() | dict(self.rule.parameters) | learner.parameters
        self.fields: dict[str, Any] = {
            **stimuli,
            **predispositions.fields(),
            **{name: self.slot(value) for name, value in traits.items()},
            **(logistic_fields(learner, tables, self.slot) if self.rule is rules.LOGISTIC else {}),
            "copying": COPYING[self.group.social.copy_],
            "drives": self._drives(),
            "gene_table": self._gene_table(),
            "constants": np.array(self._constants, np.float64),
        }
        variant = {
            **shape,
            **predispositions.variant(),
            "has_genes": bool(self.group.genes),
            "shrinks": bool(learner.shrink or learner.shrink_rate),
        }
        self.variant = tailor(self.rule, variant, self.fields)
        self.fields["by_menu"] = self.variant["by_menu"]

    def slot(self, value: float | str) -> int:
        """Equal numbers share no slot: rules are compiled for slots, and a sweep would change them."""
        self._constants.append(0 if isinstance(value, str) else value)
        return ~self._genes[value] if isinstance(value, str) else len(self._constants) - 1

    def _traits(self) -> dict[str, Any]:
        learner, social = self.group.learner, self.group.social
        life = self.group.life or Life(energy=0)
        return {name: getattr(learner, name) for name in LEARNER} | {
            "start_energy": life.energy,
            "metabolism": life.metabolism,
            "max_age": _or(life.max_age, inf),
            "breed_at": _or(life.breed_at, inf),
            "offspring_energy": _or(life.offspring_energy, -1),
            "radius": _or(social.radius, 1 if social.watch == "nearby" else inf),
            "margin": social.margin,
            "watch_cost": social.cost,
            "follow": social.follow,
            "follow_until": _or(social.follow_until, inf),
        }

    def _drives(self) -> np.ndarray:
        bounds = [
            (
                _or(drive.energy_below, inf),
                _or(drive.energy_above, -inf),
                _or(drive.age_below, inf),
                _or(drive.age_above, -inf),
            )
            for drive in self.group.drives.values()
        ]
        return np.array([list(map(self.slot, row)) for row in bounds], np.int32).reshape(-1, 4)

    def _gene_table(self) -> np.ndarray:
        table = np.zeros((len(self._genes), 5))
        for name, gene in self.group.genes.items():
            table[self._genes[name]] = (*gene.range, gene.step, gene.mutation_rate, gene.neutral)
        return table
