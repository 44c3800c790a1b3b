"""How a skill spreads, and who learned it from whom."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ecosim.errors import UserError
from ecosim.records import Results
from ecosim.scenario.tasks import Criterion

from .census import LIFE, census, clock_for
from .criteria import ATTEMPT, Criteria, as_criterion, first_met, tasks_of
from .statistics import mean_interval
from .tables import Data, batches, head, keys_of, listed, numbers, pick, run_keys, table, total, without
from .treatments import having, scenarios_of, split
from .variables import measure

type Skill = str | Criteria | None

PREFIX = "acquired_"
NODE = ["animal", "group", "generation", "born", "acquired"]
LESSON = ["demonstrator", "animal", "weight", "skilled"]


@measure
def acquisition(data: Data, skill: Skill = None) -> pd.DataFrame:
    """Each animal with the tick at which it `acquired` a skill, which is missing if it never did.

    `skill` names one of the scenario's, or is a criterion to judge from `attempts` over each whole life.
    """
    if skill is None or isinstance(skill, str):
        data, column = _tracking(data, skill)
        return table(data, "animals", ["animal", *LIFE, column]).rename(columns={column: "acquired"})
    attempts = table(data, "attempts", ATTEMPT)
    animal = [*keys_of(attempts, ["generation", "group"]), "animal"]
    times = first_met(data, attempts, animal, as_criterion(skill))
    times = times[animal].assign(acquired=times["tick"].where(times["reached"]))
    if isinstance(data, Results):
        _refuse_sample(data, "attempts")
        return table(data, "animals", ["animal", *LIFE]).merge(times, on=animal, how="left")
    return times


@measure
def spread(
    data: Data, skill: Skill = None, *, ticks: ArrayLike | None = None, level: float = 0.95
) -> pd.DataFrame:
    """The share of the living that have a skill, by tick; or the share of each generation that acquires it.

    The interval is across replicates.
    """
    if skill is None or isinstance(skill, str):
        animals, column = _tracking(data, skill)
    else:
        animals, column = acquisition(data, skill), "acquired"
    clock = clock_for(data, ticks, [column])
    everyone, skilled = (census(animals, clock, [], lambda rows: rows[[]], since=t) for t in ("born", column))
    by = without(everyone, "alive")
    runs = everyone.merge(skilled.rename(columns={"alive": "skilled"}), on=by, how="left")
    runs["share"] = numbers(runs["skilled"], 0) / runs["alive"]
    curve = mean_interval(runs, "share", by, level)
    return curve.assign(low=curve["low"].clip(0, 1), high=curve["high"].clip(0, 1))


@measure
def lessons(results: Results, skill: Skill = None) -> pd.DataFrame:
    """For each learner (`animal`) and `demonstrator`: the steps that it copied before it had the skill.

    `weight` counts them, and `skilled` counts those of them that came after the demonstrator had it.
    """
    return _lessons(results, skill, acquisition(results, skill))


def who_learned_from_whom(
    results: Results, skill: Skill = None, run: Mapping[str, Any] | None = None
) -> nx.DiGraph:
    """`lessons` as a graph from demonstrator to learner, of those who have the skill or were copied.

    Nodes have `group`, `generation`, `born` and, if they have the skill, the tick `acquired`.
    In a sweep, `run` picks one by its columns, such as `{"replicate": 0}`.
    """
    animals = acquisition(results, skill)
    keys = run_keys(animals)
    for key, value in (run or {}).items():
        animals = animals[animals[pick("column that names a run", key, keys)] == value]
    if keys and (runs := len(animals[keys].drop_duplicates())) != 1:
        raise UserError(f"{runs} runs match. Pick one with `run`, by {listed(keys)}.")
    animals = animals.drop(columns=without(keys, "run"))
    edges, graph = _lessons(results, skill, animals), nx.DiGraph()
    graph.add_nodes_from(_nodes(involved(animals, edges)))
    rows = edges[LESSON].to_numpy(np.int64).tolist()
    graph.add_edges_from((a, b, {"weight": weight, "skilled": skilled}) for a, b, weight, skilled in rows)
    return graph


def involved(animals: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """The rows of `acquisition` that have the skill, or that were copied in these `lessons`."""
    run = ["run"] if "run" in animals else []
    copied = pd.MultiIndex.from_frame(edges[[*run, "demonstrator"]].drop_duplicates())
    return animals[
        animals["acquired"].notna() | pd.MultiIndex.from_frame(animals[[*run, "animal"]]).isin(copied)
    ]


def _nodes(animals: pd.DataFrame) -> Iterator[tuple[int, dict[Hashable, Any]]]:
    for row in animals[NODE].to_dict("records"):
        acquired = row.pop("acquired")
        yield row.pop("animal"), row if pd.isna(acquired) else row | {"acquired": int(acquired)}


def _lessons(results: Results, skill: Skill, animals: pd.DataFrame) -> pd.DataFrame:
    if not (skill is None or isinstance(skill, str)):
        return _lessons_in(results, as_criterion(skill), animals)
    results, column = _tracking(results, skill)
    parts = split(results, lambda scenario: scenario.skills[column.removeprefix(PREFIX)])
    return pd.concat([_lessons_in(part, criterion, animals) for criterion, part in parts], ignore_index=True)


def _lessons_in(results: Results, criterion: Criterion, animals: pd.DataFrame) -> pd.DataFrame:
    tasks, run = tasks_of(results, criterion), run_keys(animals)
    learners = animals.loc[animals["acquired"].notna(), [*run, "animal", "acquired"]]
    teachers = learners.rename(columns={"animal": "demonstrator", "acquired": "knew"})
    pair = [*run, "demonstrator", "animal"]

    def copied(steps: pd.DataFrame) -> pd.DataFrame:
        steps = steps.loc[steps["copied"] & steps["task"].isin(tasks), [*pair, "tick"]]
        steps = steps.merge(learners, on=[*run, "animal"])
        steps = steps[steps["tick"] <= steps["acquired"]].merge(teachers, on=pair[:-1], how="left")
        return steps[pair].assign(weight=1, skilled=1 * (numbers(steps["knew"]) < numbers(steps["tick"])))

    return total(map(copied, batches(results, "watching", [*pair, "tick", "task", "copied"])), pair)


def _tracking[D: Data](data: D, skill: str | None) -> tuple[D | Results, str]:
    """The runs that track a skill, and its column. In other runs nobody would seem to acquire it."""
    if isinstance(data, Results):
        known = list({name: None for scenario in scenarios_of(data) for name in scenario.skills})
    else:
        known = [name.removeprefix(PREFIX) for name in head(data, "animals") if name.startswith(PREFIX)]
    if not known:
        raise UserError("No skill was recorded. Name one under `skills` in the scenario, and run it again.")
    name = pick("skill", skill, known)
    tracking = having(data, lambda each: name in each.skills) if isinstance(data, Results) else data
    return tracking, PREFIX + name


def _refuse_sample(results: Results, name: str) -> None:
    if any(scenario.record.sample for scenario in scenarios_of(results, "record.sample")):
        raise UserError(
            f"`record.sample` left animals out of `{name}`, and they would pass for non-learners. "
            "Name the criterion under `skills`, which covers them all."
        )
