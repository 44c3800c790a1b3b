"""Worlds with many features, against field.c: drawn at random, or all at once."""

import random
from collections.abc import Iterator
from itertools import product

from .features import ANYWHERE, IN_THE_WORLD, cost, together
from .measuring import Bench, Row

WORLDS = 30
FEATURES = ANYWHERE | IN_THE_WORLD
RULES = ["q-learning", "expected-sarsa", "actor-critic", None]
WATCHING = ["network", "wide-radius", "copy-all", None]
ONE_OF = (["twelve-behaviours", "twelve-behaviours", None], ["compounds", "shrinkage", None], RULES, WATCHING)
ANY_OF = (
    "genes", "predispositions", "inherited", "repertoire", "drives", "surprise",
    "memory", "durations", "skills", "births", "attraction",
)  # fmt: skip


def race(bench: Bench, *names: str | None) -> Iterator[Row]:
    """The young have no place in a network, so births would soon leave it idle."""
    kept = [name for name in names if name and not (name == "births" and "network" in names)]
    mixture = together(", ".join(kept), *(FEATURES[name] for name in kept))
    return cost("field", 500, mixture, bench, alone=True)


def mixtures(bench: Bench) -> Iterator[Row]:
    rng = random.Random(0)
    for _ in range(bench.size(WORLDS)):
        yield from race(bench, *map(rng.choice, ONE_OF), *(name for name in ANY_OF if rng.random() < 0.4))


def everything(bench: Bench) -> Iterator[Row]:
    """The most that can be mixed, for each rule and way of watching."""
    for rule, watching in product(RULES, WATCHING):
        for row in race(bench, "twelve-behaviours", "shrinkage", rule, watching, *ANY_OF):
            yield row._replace(what=f"{rule or 'chaining'}, {watching or 'neighbours'}")


BENCHMARKS = {"mixtures": mixtures, "everything": everything}
