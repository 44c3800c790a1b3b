"""Which figures apply to these results, and what their captions say."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any

from ecosim.measures.criteria import tasks_of
from ecosim.measures.treatments import having, runs_of, scenarios_of
from ecosim.records import Results
from ecosim.records.results import NotRecorded
from ecosim.scenario import Scenario

from .. import figures
from ..figures.canvas import NothingToDraw, described, evenly, short
from ..figures.genes import drift_for
from ..figures.maps import NEEDS_POPULATION
from ..figures.population import clock_of
from ..figures.selection import select, unselected
from ..figures.settings import meetings
from ..figures.treatments import crossed, draw_effects, outcomes
from ..figures.values import SOLVED
from . import overview
from .odd import watches
from .words import Table

MOST_TREATMENTS = 12  # as curves in one figure
MOST_ALIKE = 6  # figures of one kind
FEW = 4
JUDGED = 1_000_000  # the most attempts that are held in memory, to judge a skill's criterion


class Panel:
    def __init__(self, title: str, caption: str, draw: Callable[..., Any], *given: Any, **named: Any) -> None:
        self.title, self.caption, self.draw = title, caption, partial(draw, *given, **named)


type Items = Iterator[Panel | Table | str]  # a string is a note


class Contents:
    def __init__(self, results: Results, twins: Results | None) -> None:
        self.twins = twins
        self.whole, self.scenario, self.runs = results, results.scenario, runs_of(results)
        self.cells = list(self.runs["cell"].unique())
        self.results = self._only(evenly(self.cells, MOST_TREATMENTS))
        replicates = self.runs["replicate"].nunique()
        self.bands = f" Bands are 95% intervals across {replicates} replicates." if replicates > 1 else ""
        self.across = self.bands or " Bands are 95% intervals across animals."

    def sections(self) -> dict[str, list[Any]]:
        makers = {
            "Treatments": self.treatments,
            "Tasks": self.diagrams,
            "Learning": self.learning,
            "Learned values": self.values,
            "Time to criterion": self.criteria,
            "Population": self.population,
            "Skills": self.skills,
            "Genes": self.genes,
        }
        return {title: list(_as_far_as_possible(make())) for title, make in makers.items()}

    def treatments(self) -> Items:
        if "sweep" not in self.whole.info:
            return
        if len(self.cells) > MOST_TREATMENTS:
            yield f"The curves further down show {MOST_TREATMENTS} of the {len(self.cells):,} treatments."
        rows, varied = outcomes(self.whole), self.whole.varied
        varies = rows.groupby(["outcome", "group"])["value"].transform("nunique") > 1
        rows = rows[rows["outcome"].isin(rows.loc[varies, "outcome"])] if varies.any() else rows
        if rows.empty:
            raise NothingToDraw("No run has an outcome.")
        yield overview.treatments(rows, varied)
        keys = [key for key in varied if crossed(rows, key, varied)][:1]
        means = " Large marks are means, with 95% intervals across replicates." if keys and self.bands else ""
        pairs = [(outcome, key) for outcome in rows["outcome"].unique() for key in keys or varied]
        for outcome, key in (yield from _some(pairs, 2 * MOST_ALIKE, "pairs of an outcome and a key")):
            title = f"“{outcome}” against {short(key, varied)}"
            yield Panel(title, f"Each dot is a run.{means}", draw_effects, rows, varied, outcome, key)

    def diagrams(self) -> Items:
        scenario = unselected(self.whole).scenario
        caption = "Choices are above and ends below. In brackets, the chance of an outcome."
        if self.whole.varied or scenario.variables or any(p.set or p.given for p in scenario.phases):
            caption += " It is drawn as written, before any treatment, phase or variable changes it."
        for task in (yield from _some(list(scenario.tasks), MOST_ALIKE, "tasks")):
            yield Panel(f"The task “{task}”", caption, figures.task_diagram, scenario, task)

    def learning(self) -> Items:
        results, phases = self.results, self.scenario.phases
        tasks = yield from _some(self._tasks(), MOST_ALIKE, "tasks")
        for task in tasks:
            yield from self._learning(task, MOST_ALIKE // len(tasks))
        caption = f"Tests in which nothing is learned.{self.across}"
        probed = _named(results, lambda scenario: [each.name for each in scenario.phases if each.probe])
        for phase, part in (yield from _some(probed, FEW, "probed phases")):
            yield Panel(f"Probes in “{phase}”", caption, figures.probe_curve, part, phase)
        if any(phase.until for phase in phases):
            yield "Those who meet a phase's criterion leave it, so its late points show only the slower."
        if tasks and "attempts" not in results.tables:
            yield _to_record("the payoff of attempts", "attempts")

    def _tasks(self) -> list[str]:
        """Those that anybody meets, in any of the treatments shown."""
        met = [task for _, part in self._each(MOST_TREATMENTS) for task, _ in meetings(part)]
        return [task for task in dict.fromkeys(met) if task in self.scenario.tasks]

    def _learning(self, task: str, most_states: int) -> Items:
        results, title = self.results, f"Learning the task “{task}”"
        caption = f"An optimal choice is one that leads to the most reward in the attempt.{self.bands}"
        yield Panel(title, caption, figures.learning_curve, results, task)
        if "attempts" in results.tables:
            caption = f"Without the costs of behaviours.{self.bands}"
            yield Panel(f"Payoff in “{task}”", caption, figures.payoff_curve, results, task)
        states = [name for name, state in self.scenario.tasks[task].states.items() if len(state.next) > 1]
        caption = "White: no choices to judge."
        for name, part in self._each(2) if len(states) > 3 else ():
            if task in part.scenario.tasks:
                yield Panel(f"{title}, by state{name}", caption, figures.learning_by_state, part, task)
        caption = f"In the task “{task}”.{self.bands}"
        for state in evenly(states, min(most_states, 3 if len(states) <= 3 else 2)):
            title = f"Choices in the state “{state}”"
            yield Panel(title, caption, figures.choice_curves, results, task, state)

    def values(self) -> Items:
        if "values" not in self.whole.tables and self.whole.population is None:
            yield _to_record("learned values", "values")
            return
        when = "after the task's last phase" if "values" in self.whole.tables else "at the end of the run"
        caption = (
            f"Means {when}. W is the value of the state itself. Optimal is what the best policy earns, and "
            "settled what this learner would reach in unlimited time. Rare choices stay near their start."
        )
        caption += self.bands.replace("Bands", "Bars")
        caption += " Theory takes genes at their start." * any(g.genes for g in self.scenario.groups.values())
        caption += " Variables change, so this is one run." * bool(self.scenario.variables and self.bands)
        cases = [(*each, *met) for each in self._each(FEW) for met in _valued(each[1])]
        for name, part, task, group in (yield from _some(cases, MOST_ALIKE, "sets of values")):
            solved, who = part.scenario.groups[group].learner.rule in SOLVED, f"“{group}” in “{task}”{name}"
            if solved:
                yield Panel(f"Values of {who}", caption, figures.learned_values, part, task, group)
            if not solved or any(len(state.shows) > 1 for state in part.scenario.tasks[task].states.values()):
                title = f"Elements that guide {who}"
                yield Panel(title, f"Means {when}.", figures.element_weights, part, task, group)

    def criteria(self) -> Items:
        results = self.results
        phases = _named(results, lambda scenario: [phase.name for phase in scenario.phases if phase.until])
        caption, draw = f"Kaplan and Meier's estimate.{self.across}", figures.time_to_criterion
        for phase, part in (yield from _some(phases, FEW, "phases")):
            yield Panel(f"The criterion of “{phase}”", caption, draw, part, phase)
        if phases and "phases" in results.tables:
            yield overview.medians(results)
        if phases or "attempts" not in results.tables or self.whole.rows("attempts") > JUDGED:
            return
        for skill, criterion in list(self.scenario.skills.items())[:FEW]:
            tasks = set(tasks_of(results, criterion))
            if lab := [p.name for p in self.scenario.phases if tasks & set((p.task or {}).values())]:
                title = f"The criterion of “{skill}”, in “{lab[0]}”"
                yield Panel(title, caption, draw, results, lab[0], **dict(criterion))

    def population(self) -> Items:
        results, scenario = self.results, self.scenario
        caption = "At the end of each generation." * (clock_of(results) == "generation") + self.bands
        if any(group.life for group in scenario.groups.values()) or any(p.remove for p in scenario.phases):
            yield Panel("Population size", caption, figures.population_size, results)
        yield Panel("Energy", caption, figures.energy_curve, results)
        if scenario.world is None:
            return
        if any(resource.capacity != "unlimited" for resource in scenario.world.resources.values()):
            yield Panel("Resources", caption, figures.resource_stock, results)
        if results.population is None:
            yield NEEDS_POPULATION
        else:
            caption = "Resource cells are paler where they are empty."
            yield Panel("The world at the end", caption, figures.world_map, results)

    def skills(self) -> Items:
        spread = f"An animal has it once it has met its criterion.{self.bands}"
        lines = "A line leads to each learner from the skilled animal that it had copied most."
        lines += " One replicate." * bool(self.bands)
        skills = _named(self.results, lambda scenario: list(scenario.skills))
        for skill, tracking in (yield from _some(skills, FEW, "skills")):
            yield Panel(f"The spread of “{skill}”", spread, figures.skill_spread, tracking, skill)
            if "watching" in self.results.tables:
                for name, part in self._each(2, tracking):
                    title = f"Who learned “{skill}” from whom{name}"
                    yield Panel(title, lines, figures.who_learned_from_whom, part, skill)
            elif any(map(watches, self.scenario.groups.values())):
                yield _to_record("who learned from whom", "watching")

    def genes(self) -> Items:
        genes = _named(self.whole if len(self.cells) <= 2 * MOST_TREATMENTS else self.results, _genes)
        for (gene, group), results in (yield from _some(genes, 2 * MOST_ALIKE, "genes")):
            draw = partial(figures.gene_trajectory, results, twins=self.twins)
            _, drift, marker = drift_for(results, gene, group, self.twins)
            source = "runs in which nothing selects it" if marker == gene else f"the neutral gene {marker}"
            caption = f"The group's mean.{self.bands}" + f" Grey is drift, from {source}." * bool(drift)
            yield Panel(f"The gene “{gene}” in “{group}”", caption, draw, gene, group)
            if len(self.cells) == 1:
                title = f"The distribution of “{gene}”"
                yield Panel(title, "", figures.gene_distribution, results, gene, group)
            if not (drift and (self.bands or self.twins)) and (gene, group) == genes[0][0]:
                yield self._how_to_get_drift(gene, group)

    def _how_to_get_drift(self, gene: str, group: str) -> str:
        control = f"groups.{group}.genes.{gene}.neutral=false,true"
        if (evolution := self.scenario.evolution) and evolution.selection != "none":
            control = f"evolution.selection={evolution.selection},none"
        return (
            "Genes also change by drift. For the band within which drift keeps them, report on "
            f"`ecosim sweep SCENARIO --vary {control} --replicates 20`."
        )

    def _only(self, cells: Sequence[int]) -> Results:
        if len(cells) == len(self.cells):
            return self.whole
        return select(self.whole, run=self.runs.loc[self.runs["cell"].isin(cells), "run"])

    def _each(self, most: int, among: Results | None = None) -> Iterator[tuple[str, Results]]:
        """Some treatments, each with the words that end a title."""
        for cell in evenly(list(runs_of(among or self.whole)["cell"].unique()), most):
            values = self.runs.loc[self.runs["cell"] == cell, self.whole.varied].iloc[:1].to_dict("records")
            yield f" ({described(values[0])})" if self.whole.varied else "", self._only([cell])


def _named[T](results: Results, names: Callable[[Scenario], list[T]]) -> list[tuple[T, Results]]:
    """Whatever any treatment names, each with the treatments that do."""

    def part(name: T) -> Results:
        return having(results, lambda scenario: name in names(scenario))

    found = dict.fromkeys(name for scenario in scenarios_of(results) for name in names(scenario))
    return [(name, part(name)) for name in found]


def _genes(scenario: Scenario) -> list[tuple[str, str]]:
    return [(gene, name) for name, group in scenario.groups.items() for gene in group.genes]


def _to_record(what: str, table: str) -> str:
    return f"For {what}, add `record: {{tables: [{table}]}}` to the scenario."


def _valued(results: Results) -> list[tuple[str, str]]:
    """Tasks and groups. Weights that no theory relates to a task are shown once for a group."""
    once: dict[Any, tuple[str, str]] = {}
    for task, group in meetings(results):
        solved = results.scenario.groups[group].learner.rule in SOLVED
        once.setdefault((task, group) if solved else group, (task, group))
    return list(once.values())


def _some[T](items: Sequence[T], most: int, what: str) -> Generator[str, None, list[T]]:
    """At most that many of the items, after a note if some are left out."""
    if len(items) > most:
        yield f"{most} of {len(items):,} {what} are shown. The functions of ecosim.views draw any other."
    return evenly(items, most)


def _as_far_as_possible(items: Items) -> Items:
    try:
        yield from items
    except (NothingToDraw, NotRecorded) as reason:
        yield str(reason)
