"""When animals meet a criterion, judged from their attempts as a phase's `until` judges it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pydantic import ValidationError

from ecosim.errors import UserError
from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.tasks import CUT_OFF, Criterion, Discrimination, Task

from .discrimination import CLASSES, Classes, bins
from .tables import Data, grouped, in_order, keys_of, listed, names, pick, run_keys, table
from .treatments import scenarios_of, split
from .variables import measure

ATTEMPT = ["tick", "animal", "task", "end"]

type Criteria = Criterion | Mapping[str, Any]


@measure
def time_to_criterion(data: Data, criterion: Criteria | None = None, **fields: Any) -> pd.DataFrame:
    """For each animal and phase: the `attempts` and `tick` at which it met a criterion, if it `reached` it.

    Otherwise they are those of its last attempt, so that the time is censored, not lost.
    The criterion has the keys of `until`, in a mapping or as keywords: `end="food", hits=8, of=10`.
    Without one, the answer comes from the `phases` table, for the phases that have `until`.
    """
    if criterion is None and not fields:
        rows = table(data, "phases", ["animal", "attempts", "tick", "reached"])
        return rows[rows["reached"].notna()].astype({"reached": bool}).reset_index(drop=True)
    attempts = table(data, "attempts", ATTEMPT)
    animal = [*keys_of(attempts), "animal"]
    return first_met(data, attempts, animal, as_criterion(dict(criterion or {}) | fields))


@measure
def dpesc(data: Data, classes: Classes | None = None, *, task: str | None = None) -> pd.DataFrame:
    """For each animal and full bin of attempts: the four counts, `dpesc`, `z` and if it is `significant`.

    `classes` has the keys of a criterion's `discriminate`. The default is each run's own.
    """
    if classes is None:
        own = split(data, _classes_of, "skills", "phases") if isinstance(data, Results) else [(None, data)]
        if any(each is None for each, _ in own):
            raise UserError(f"Give `classes`: the end states for each of {listed(CLASSES)}.")
        found = pd.concat([dpesc(part, each, task=task) for each, part in own], ignore_index=True)
        return found.sort_values("run", kind="stable", ignore_index=True) if len(own) > 1 else found
    criterion = as_criterion({"discriminate": classes, "task": task, "hits": 1, "of": 1})
    assert criterion.discriminate
    attempts = table(data, "attempts", ATTEMPT)
    animal = [*keys_of(attempts), "animal"]
    counted = _counted(data, attempts, animal, criterion)
    return in_order(bins(counted, animal, criterion.discriminate), animal, "bin")


def first_met(
    data: Data, attempts: pd.DataFrame, animal: Sequence[str], criterion: Criterion
) -> pd.DataFrame:
    """`time_to_criterion`, with a window that runs on for as long as the columns `animal` stay the same."""
    attempts = _counted(data, attempts, animal, criterion)
    if criterion.discriminate:
        trials = bins(attempts, animal, criterion.discriminate).rename(columns={"significant": "hit?"})
    else:
        trials = attempts.assign(**{"hit?": attempts["end"].isin(criterion.end)})
    who = grouped(trials, animal).ngroup()
    hits = trials["hit?"].groupby(who).cumsum()
    before = hits.groupby(who).shift(criterion.of, fill_value=0)
    met = (hits - before >= criterion.hits) & (who.groupby(who).cumcount() + 1 >= criterion.of)

    last = grouped(attempts, animal)[["attempts", "tick"]].max().reset_index()
    first = trials.loc[met, last.columns].drop_duplicates(animal)
    times = pd.concat([last.assign(reached=False), first.assign(reached=True)], ignore_index=True)
    return in_order(times, animal[:-1], "animal").drop_duplicates(animal, keep="last", ignore_index=True)


def as_criterion(given: Criteria) -> Criterion:
    fields = dict(given)
    fields["end"] = names(fields.get("end"))
    if classes := fields.get("discriminate"):
        fields["discriminate"] = {k: names(v) if k in CLASSES else v for k, v in dict(classes).items()}
        fields = {"hits": 7, "of": 8} | fields
    try:
        criterion = Criterion(**fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"The criterion's `{'.'.join(map(str, fault['loc']))}`: {fault['msg']}.") from None
    if bool(criterion.end) == bool(criterion.discriminate):
        raise UserError("A criterion needs either `end` or `discriminate`.")
    if criterion.hits > criterion.of:
        raise UserError(f"A criterion of {criterion.hits} hits of {criterion.of} can never be met.")
    return criterion


def tasks_of(results: Results, criterion: Criterion) -> list[str]:
    """The tasks whose attempts count."""
    ends = set(ends_named(results, _ends(criterion), criterion.task))
    if criterion.task:
        return [criterion.task]
    return list({name: None for name, task in _tasks(results) if ends & {*task.states, CUT_OFF}})


def ends_named(data: Data, ends: list[str], task: str | None) -> list[str]:
    """Refuses a misspelt end, which would read as a failure to learn."""
    if isinstance(data, Results):
        tasks = _tasks(data)
        wanted = task and pick("task", task, dict(tasks))
        among = [each for name, each in tasks if not wanted or name == wanted]
        known = {name: None for each in among for name, state in each.states.items() if not state.next}
        for end in ends:
            pick("end state", end, [*known, CUT_OFF])
    return ends


def _tasks(results: Results) -> list[tuple[str, Task]]:
    """Those of every kind of treatment, so a name can come more than once."""
    return [named for scenario in scenarios_of(results) for named in scenario.tasks.items()]


def _ends(criterion: Criterion) -> list[str]:
    classes = criterion.discriminate
    return [end for name in CLASSES for end in getattr(classes, name)] if classes else criterion.end


def _counted(data: Data, attempts: pd.DataFrame, animal: Sequence[str], criterion: Criterion) -> pd.DataFrame:
    """The attempts that count, in order of time, and numbered for each animal in `attempts`."""
    if attempts.duplicated([*animal, "tick"]).any():
        raise UserError(
            "An animal has two attempts that end in one tick, so the table mixes runs. "
            "Put the columns that tell them apart in front of `generation`."
        )
    if isinstance(data, Results):
        attempts = attempts[attempts["task"].isin(tasks_of(data, criterion))]
    elif criterion.task:
        attempts = attempts[attempts["task"] == pick("task", criterion.task, list(attempts["task"].unique()))]
    elif (grouped(attempts, animal)["task"].nunique() > 1).any():
        raise UserError(f"Say with `task` which attempts count: {listed(attempts['task'].unique())}.")
    attempts = in_order(attempts, run_keys(attempts), "tick")
    return attempts.assign(attempts=grouped(attempts, animal).cumcount() + 1)


def _classes_of(scenario: Scenario) -> Discrimination | None:
    """Those that all its criteria agree on."""
    criteria = [*scenario.skills.values(), *(phase.until for phase in scenario.phases)]
    found = [each.discriminate for each in criteria if each and each.discriminate]
    return found[0] if found and all(each == found[0] for each in found) else None
