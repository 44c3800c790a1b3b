"""Random draws. Each is a hash of whose it is, when, and what for, so no order of work can change one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .frame import ROLLED, Frame
from .native import inline

U = np.uint64
GOLDEN = U(0x9E3779B97F4A7C15)
ACTING, WATCHING, ENTERING, LEAVING, HEREDITY, FOSTERING, ARRIVING, PURPOSES = range(8)
STRIDE = U(int(GOLDEN) * PURPOSES % 2**64)  # what a tick adds to an animal's key


@inline
def mix(key: Any, n: Any) -> Any:
    """Number `n` of the SplitMix64 stream (Steele, Lea and Flood 2014) that starts at `key`."""
    z = key + U(n) * GOLDEN
    z = (z ^ (z >> U(30))) * U(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> U(27))) * U(0x94D049BB133111EB)
    return z ^ (z >> U(31))


@inline
def bits(s: Frame, a: int, purpose: int) -> Any:
    return mix(s.key[a], purpose)


@inline
def high(word: Any) -> Any:
    return np.int64(word >> U(32))


@inline
def low(word: Any) -> Any:
    return np.int64(word & U(0xFFFFFFFF))


@inline
def uniform(word: Any) -> Any:
    """Strictly between 0 and 1."""
    return (np.int64(word >> U(12)) + 0.5) * 2.0**-52


@inline
def below(word: Any, n: int) -> Any:
    return (high(word) * n) >> 32


@inline
def normal(word: Any) -> Any:
    return np.sqrt(-2 * np.log(uniform(mix(word, 1)))) * np.cos(2 * np.pi * uniform(mix(word, 2)))


@inline
def roll(s: Frame, first: int, last: int) -> None:
    """A block's draws for acting, at once. The high half chooses, and the low half decides what follows."""
    s.now[ROLLED] = first
    for k in range(last - first):
        s.dice[k] = bits(s, first + k, ACTING)


@inline
def die(s: Frame, a: int) -> Any:
    return s.dice[a - s.now[ROLLED]]


@inline
def draw(s: Frame, lottery: int, luck: int) -> Any:
    """A lottery's outcome for 32 random bits, by Walker's alias method."""
    spun = luck * (lottery & 0xFFFFFFFF)
    ticket = (lottery >> 32) + (spun >> 32)
    return s.tickets[ticket, 1 + ((spun & 0xFFFFFFFF) >= s.tickets[ticket, 0])]


class Lotteries:
    """Builds the `tickets` that `draw` reads. A lottery is its first ticket and their number, in one word."""

    def __init__(self) -> None:
        self.tickets = [
            (0, 0, 0, 0)
        ]  # the threshold, the outcome below it, the outcome from it on, and padding
        self._known: dict[tuple[tuple[int, float], ...], int] = {}

    def add(self, chances: Mapping[int, float]) -> int:
        key = tuple((outcome, p) for outcome, p in chances.items() if p > 0)
        if key not in self._known:
            self._known[key] = len(self.tickets) << 32 | len(key)
            total = sum(p for _, p in key)
            shares = {outcome: p * len(key) / total for outcome, p in key}
            small = [outcome for outcome, share in shares.items() if share < 1]
            large = [outcome for outcome, share in shares.items() if share >= 1]
            while small and large:
                poor, rich = small.pop(), large[-1]
                self.tickets.append((round(shares[poor] * 2**32), poor, rich, 0))
                shares[rich] -= 1 - shares[poor]
                if shares[rich] < 1:
                    small.append(large.pop())
            self.tickets += [(0, outcome, outcome, 0) for outcome in small + large]
        return self._known[key]
