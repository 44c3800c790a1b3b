"""Worlds that draw many features at random, against field.c."""

import random
from collections.abc import Iterator

from .features import ANYWHERE, IN_THE_WORLD, cost, together
from .measuring import Bench, Row

WORLDS = 30
FEATURES = ANYWHERE | IN_THE_WORLD
ONE_OF = (
    ["twelve-behaviours", "twelve-behaviours", None],
    ["compounds", "shrinkage", None],
    ["q-learning", "expected-sarsa", "actor-critic", None],
    ["network", "wide-radius", "copy-all", None],
)
ANY_OF = (
    "genes", "predispositions", "inherited", "repertoire", "drives", "surprise",
    "memory", "durations", "skills", "births", "attraction",
)  # fmt: skip


def draw(rng: random.Random) -> list[str]:
    """The young have no place in a network, so births would soon leave it idle."""
    names = [rng.choice(choices) for choices in ONE_OF] + [name for name in ANY_OF if rng.random() < 0.4]
    return [name for name in names if name and not (name == "births" and "network" in names)]


def mixtures(bench: Bench) -> Iterator[Row]:
    rng = random.Random(0)
    for _ in range(bench.size(WORLDS)):
        names = draw(rng)
        mixture = together(", ".join(names), *(FEATURES[name] for name in names))
        yield from (row for row in cost("field", 500, mixture, bench) if row.versus == "field.c")


BENCHMARKS = {"mixtures": mixtures}
