"""Who descends from whom, and what that says about selection."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ecosim.errors import UserError
from ecosim.records import Results

from .census import LIFE, Clock, census, clock_for
from .genes import Genes, genes_of, one_gene
from .statistics import binomial_interval, mean_interval
from .tables import Columns, Data, flat, grouped, numbers, parts, pooled, run_keys, stack, table, without
from .treatments import kinds_of, scenarios_of
from .variables import measure

FAMILY = [*LIFE, "animal", "parent"]
PRICE = ["mean", "sd", "change", "selection", "transmission"]


@measure
def price(data: Data, genes: Genes = None, *, ticks: ArrayLike | None = None) -> pd.DataFrame:
    """Price's equation for each run: the `change` in a gene's `mean` from one census to the next.

    With w an animal's descendants at the next census (itself among them, if it lives), and dz their mean
    difference from it, `selection` is cov(w, z) / mean(w) and `transmission` is mean(w dz) / mean(w).
    """
    genes, clock = genes_of(data, genes), clock_for(data, ticks)
    animals = table(data, "animals", [*FAMILY, *genes])
    keys = [*run_keys(animals), "group"]
    terms = (
        (label | {"gene": gene}, _price(rows, gene, clock))
        for label, rows in parts(animals, keys)
        for gene in genes
        if rows[gene].notna().any()
    )
    return stack(terms, [*keys, "gene"], [clock.name, *PRICE]).dropna(subset=PRICE, ignore_index=True)


@measure
def selection_differential(
    data: Data,
    genes: Genes = None,
    *,
    ticks: ArrayLike | None = None,
    standardised: bool = False,
    level: float = 0.95,
) -> pd.DataFrame:
    """The parents' mean gene, weighted by descendants, less the mean of all; averaged over replicates.

    If `standardised`, it is in standard deviations of the gene: the intensity of selection.
    """
    terms = price(data, genes, ticks=ticks)
    if standardised:
        terms["selection"] /= terms["sd"].where(terms["sd"] > 1e-7 * terms["mean"].abs())
    return mean_interval(terms, "selection", without(terms, *PRICE), level)


@measure
def ancestry(data: Data) -> pd.DataFrame:
    """Each animal with its `founder`, and its `depth`: the number of births since that founder."""
    return _with_founders(table(data, "animals", FAMILY))


@measure
def lineages(data: Data, *, ticks: ArrayLike | None = None) -> pd.DataFrame:
    """The number of each `founder`'s line that are `alive` at each time, and their `share` of the group."""
    clock = clock_for(data, ticks)
    rows = census(ancestry(data), clock, ["founder"], lambda animals: animals[["founder"]], by=["founder"])
    when = without(rows, "founder", "alive")
    return rows.assign(share=rows["alive"] / grouped(rows, when)["alive"].transform("sum"))


@measure
def fixation(
    data: Data, gene: str | None = None, value: float | None = None, *, level: float = 0.95
) -> pd.DataFrame:
    """In how many `runs` the founders with this value of a gene took over, died out, or did neither.

    `value` defaults to that of the gene's `mutants`. `probability` is the share `fixed`, with an exact
    interval from `low` to `high`. `high` allows that every `undecided` run might still fix.
    """
    gene = one_gene(data, gene)
    animals = table(data, "animals", [*FAMILY, gene])
    keys = [*run_keys(animals), "group"]
    value_of = _mutant_values(data, gene) if value is None else lambda _: value
    runs = [
        label | {"share": _mutant_share(rows, gene, wanted)}
        for label, rows in parts(animals[animals[gene].notna()], keys)
        if (wanted := value_of(label)) is not None
    ]
    if not runs:
        raise UserError(f"Say which `value` of `{gene}` marks the mutants, or give the gene `mutants`.")
    ends = pd.DataFrame(runs)
    ends = ends.assign(runs=1, fixed=ends["share"] == 1, lost=ends["share"] == 0)
    by = pooled(keys)
    found = flat(grouped(ends, by)[["runs", "fixed", "lost"]].sum(), by)
    return found.assign(
        undecided=found["runs"] - found["fixed"] - found["lost"],
        probability=found["fixed"] / found["runs"],
        low=binomial_interval(found["fixed"], found["runs"], level)[0],
        high=binomial_interval(found["runs"] - found["lost"], found["runs"], level)[1],
    )


def _parents(animals: pd.DataFrame) -> np.ndarray:
    """The row of each animal's parent, within one run. A founder is its own."""
    ids = pd.Index(numbers(animals["animal"]))
    if not ids.is_unique:
        raise UserError("The table mixes runs. Put the columns that tell them apart before `generation`.")
    rows = ids.get_indexer(numbers(animals["parent"]))
    return np.where(rows < 0, np.arange(len(rows)), rows)


def _climb(step: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where following `step` from each row comes to rest, and after how many steps. Strides double."""
    depth = (step != np.arange(len(step))).astype(np.int64)
    for _ in range(len(step).bit_length()):
        if not depth[step].any():
            break
        step, depth = step[step], depth + depth[step]
    return step, depth


def _with_founders(animals: pd.DataFrame) -> pd.DataFrame:
    founder, depth = np.zeros((2, len(animals)), dtype=np.int64)
    for _, rows in parts(animals, run_keys(animals)):
        root, depth[rows.index] = _climb(_parents(rows))
        founder[rows.index] = rows["animal"].to_numpy()[root]
    return animals.assign(founder=founder, depth=depth)


def _price(animals: pd.DataFrame, gene: str, clock: Clock) -> Columns:
    first, stop = clock.span(animals)
    parent, z, size = _parents(animals), numbers(animals[gene]), len(clock.times)
    # A line may have several births between two censuses: go back to the animal that the earlier one counted.
    eldest, _ = _climb(np.where(first[parent] == first, parent, np.arange(len(parent))))
    dz = np.where(first < stop, z - z[parent[eldest]], 0)

    def living(x: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(first, x, size + 1) - np.bincount(stop, x, size + 1))[:size]

    alive = living(np.ones(len(z)))
    alive[alive == 0] = np.nan
    centred = z - z[0]
    level = living(centred) / alive
    change = np.diff(level)
    transmission = (np.bincount(first, dz, size + 1)[:size] / alive)[1:]
    sd = np.sqrt((living(centred**2) / alive - level**2).clip(0))
    terms = [level[:-1] + z[0], sd[:-1], change, change - transmission, transmission]
    return {clock.name: clock.times[:-1], **dict(zip(PRICE, terms, strict=True))}


def _mutant_values(data: Data, gene: str) -> Callable[[dict], float | None]:
    """Finds the value for a run and a group."""
    if not isinstance(data, Results):
        return lambda label: label.get(f"groups.{label['group']}.genes.{gene}.mutants.value")
    paths = {f"groups.{name}.genes.{gene}.mutants" for each in scenarios_of(data) for name in each.groups}
    scenarios = {run: scenario for scenario, runs in kinds_of(data, *sorted(paths)) for run in runs}

    def value(label: dict) -> float | None:
        mutants = scenarios[label.get("run", 0)].groups[label["group"]].genes[gene].mutants
        return mutants.value if mutants else None

    return value


def _mutant_share(animals: pd.DataFrame, gene: str, value: float) -> float:
    """The mutants' share of those alive at the end of one run."""
    z, founders = numbers(animals[gene]), animals["parent"].isna().to_numpy()
    mutant = np.isclose(z, value, rtol=1e-6, atol=0)
    if not mutant[founders].any():
        raise UserError(f"No founder has `{gene}` at {value:g}. Say which `value` marks the mutants.")
    if not np.isin(z, z[founders]).all():  # it has mutated since, so only descent tells
        mutant = mutant[_climb(_parents(animals))[0]]
    alive = animals["died"].isna().to_numpy()
    return float(mutant[alive].mean()) if alive.any() else 0.0
