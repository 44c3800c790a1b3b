"""Genetic control (Table 2): what an animal perceives, and each parameter's value there and then."""

from typing import Any

import numpy as np

from .frame import Frame
from .native import few, inline, instead_of, outlined, whole_vectors
from .native.vectors import VectorType, at_most, equal, where

F = np.float32
GENE = F(2.0**64)  # far above any number that a scenario may hold
ENERGY_BELOW, ENERGY_ABOVE, AGE_BELOW, AGE_ABOVE = range(4)  # columns of `drives`


@inline
def exact_trait(s: Frame, a: int, slot: int) -> Any:
    """A slot names a constant if it is 0 or more, and else the gene `~slot`."""
    return s.genes[a, ~slot] if s.has_genes and slot < 0 else s.constants[slot]


@inline
def trait(s: Frame, a: int, slot: int) -> Any:
    """The animal's value of a parameter, in the learner's single precision."""
    return F(exact_trait(s, a, slot))


@outlined
def line_up(s: Frame, first: int, last: int, slot: int, line: int) -> None:
    """Puts a block's values of a trait side by side in `lined_up`, so that loops over them vectorise."""
    for k in few(last - first if slot < 0 else 0):
        s.lined_up[line, k] = exact_trait(s, first + k, slot)
    for k in range(0 if slot < 0 else whole_vectors(last - first)):
        s.lined_up[line, k] = s.constants[slot]


@inline
def mark_of(gene: int) -> Any:
    return F(2 * gene + 1) * GENE


@inline
def innate(s: Frame, a: int, entry: Any) -> Any:
    """An entry in a table of predispositions is a number, or a gene's mark."""
    if not (s.has_genes and s.genes.shape[1]):
        return entry
    gene = F(s.genes[a, int(entry / (GENE + GENE))])
    return where(at_most(GENE, entry), gene, entry)


@inline
def _innate_among(s: Frame, a: int, entry: Any, genes: Any) -> Any:
    """As `innate`, in a table that marks only those genes."""
    return innate(s, a, entry) if genes.shape[0] else entry


@instead_of(_innate_among, VectorType)
def _all_innate(s: Frame, a: int, entries: Any, genes: Any) -> Any:
    """Behaviours that share a gene get it together."""
    values = entries
    for n in range(genes.shape[0]):
        values = where(equal(entries, mark_of(genes[n])), F(s.genes[a, genes[n]]), values)
    return values


@inline
def size(s: Frame, state: int) -> Any:
    """The number of elements that a state shows."""
    return s.width if s.width else s.stimulus_size[state]


@inline
def element(s: Frame, state: int, j: int) -> Any:
    """The state's `j`th element and its intensity: `i` and `x_i`."""
    i = s.element[state, 0] + j if s.dense else s.element[state, j]
    return i, F(1) if s.unit else s.intensity[state, j]


@inline
def power(s: Frame, state: int) -> Any:
    """The sum of x_i^2."""
    return F(1) if s.unit else s.stimulus_power[state]


@inline
def age_of(s: Frame, a: int) -> Any:
    """AVX2 converts a vector of whole numbers only if they have no sign."""
    return np.float64(np.uint64(s.age[a]))


@outlined
def _check_bound(s: Frame, first: int, last: int, drive: int, bound: int) -> None:
    """Takes the drive from those that are not within one of its bounds."""
    line_up(s, first, last, s.drives[drive, bound], 0)
    for k in range(last - first):
        level = s.energy[first + k] if bound < AGE_BELOW else age_of(s, first + k)
        within = level < s.lined_up[0, k] if bound in (ENERGY_BELOW, AGE_BELOW) else level > s.lined_up[0, k]
        s.context[first + k] &= ~((not within) << drive)


@inline
def feel_drives(s: Frame, first: int, last: int) -> None:
    for k in range(last - first):
        s.context[first + k] = (1 << s.drives.shape[0]) - 1
    for drive in few(s.drives.shape[0]):
        for bound in few(s.drives.shape[1]):
            slot = s.drives[drive, bound]
            if slot < 0 or abs(s.constants[slot]) < np.inf:
                _check_bound(s, first, last, drive, bound)


@inline
def maturity(s: Frame, a: int) -> Any:
    """What age adds to every beta."""
    return trait(s, a, s.beta_per_tick) * F(s.age[a])


@inline
def beta(s: Frame, a: int, i: int, b: int) -> Any:
    if not s.tuned_choice:
        return trait(s, a, s.beta) + maturity(s, a)
    value = _innate_among(s, a, s.beta_table[s.context[a], i, b], s.beta_genes) + maturity(s, a)
    if s.surprisable:
        surprise = _innate_among(s, a, s.surprise_table[s.context[a], i, b], s.surprise_genes)
        value -= surprise * s.last_error[a]  # 2.6
    return value


@inline
def bias(s: Frame, a: int, i: int, b: int) -> Any:
    if not (s.tuned_choice and s.biased):
        return F(0)
    return _innate_among(s, a, s.bias_table[s.context[a], i, b], s.bias_genes)


@inline
def alpha_v(s: Frame, a: int, i: int, b: int, outcome: int) -> Any:
    if not s.tuned_rates:
        return trait(s, a, s.alpha_v)
    return innate(s, a, s.alpha_v_table[s.context[a], s.outcome_kind[outcome], i, b])


@inline
def alpha_w(s: Frame, a: int, i: int, outcome: int) -> Any:
    if not s.tuned_rates:
        return trait(s, a, s.alpha_w)
    return innate(s, a, s.alpha_w_table[s.context[a], s.outcome_kind[outcome], i])


@inline
def reinforcement(s: Frame, a: int, b: int, outcome: int) -> Any:
    """U: what the animal feels on arriving at `outcome` by `b`."""
    felt = trait(s, a, s.payoff_weight) * F(s.payoff[outcome]) - F(s.cost[b])
    if s.tuned_rates:
        for j in range(s.u_intensity.shape[1]):
            felt += innate(s, a, s.u_table[s.context[a], outcome, j]) * s.u_intensity[outcome, j]
    return felt
