"""Genes: where they start, and how they pass on. What was learned never does."""

from typing import Any

from .chance import HEREDITY, below, bits, mix, normal, uniform
from .frame import GONE, TOP, Frame
from .native import inline, outlined
from .traits import innate

LOW, HIGH, STEP, MUTATION_RATE, NEUTRAL = range(5)  # columns of `gene_table`


@outlined
def random_adult(s: Frame, newest: int, word: Any) -> Any:
    """A living member of the group whose id is below `newest`. There must be one."""
    n = 0
    while True:
        n += 1
        row = s.start + below(mix(word, n), s.census[s.group, TOP] - s.start)
        if s.role[row] != GONE and s.id[row] < newest:
            return row


@inline
def reflect(value: float, low: float, high: float) -> Any:
    width = high - low
    if low <= value <= high or width == 0:
        return min(max(value, low), high)
    return min(max(high - abs((value - low) % (2 * width) - width), low), high)


@inline
def _mutated(s: Frame, gene: int, value: float, word: Any) -> Any:
    if uniform(mix(word, 2)) >= s.gene_table[gene, MUTATION_RATE]:
        return value
    value += s.gene_table[gene, STEP] * normal(mix(word, 3))
    return reflect(value, s.gene_table[gene, LOW], s.gene_table[gene, HIGH])


@inline
def inherit(s: Frame, a: int, mother: int, newest: int) -> None:
    """An animal passes on a silent copy of a neutral gene, and lives by that of a random adult.

    So the copy has no bearing on its carrier's fate. Taking the value that an adult lives by would favour
    whichever keeps adults alive.
    """
    for gene in range(s.genes.shape[1]):
        word = mix(bits(s, a, HEREDITY), gene)
        neutral = s.gene_table[gene, NEUTRAL]
        passed = s.silent[mother, gene] if neutral else s.genes[mother, gene]
        s.genes[a, gene] = s.silent[a, gene] = _mutated(s, gene, passed, word)
        if neutral:
            # Its own mutation: one shared with the silent copy would expose that to selection.
            borrowed = s.silent[random_adult(s, newest, mix(word, 1)), gene]
            s.genes[a, gene] = _mutated(s, gene, borrowed, mix(word, 4))


@outlined
def endow(s: Frame, a: int) -> None:
    """Gives it its innate `v` and `w`."""
    for i in range(s.w.shape[1]):
        s.w[a, i] = innate(s, a, s.w_table[i])
        for b in range(s.behaviours):
            s.v[a, i, b] = innate(s, a, s.v_table[i, b]) if s.born_with_v else 0
