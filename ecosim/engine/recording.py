"""What the stages note down: tallies for each interval, and logs with a row for each event."""

from typing import Any

import numpy as np

from .frame import CLOSING, GONE, GROWTH, INTERVAL, NOTHING, TICK, WAITING, Frame
from .native import few, inline, outlined
from .sharing import add

# Columns of `tallies`. Energy is summed in two parts, each exactly, so that order cannot matter.
PRESENT, TAKING_PART, WHOLE_ENERGY, PART_ENERGY, ATTEMPTS, MOVES, WATCHED, BIRTHS, DEATHS, LATEST, TALLIES = (
    range(11)
)
GROWN, USED, LOST, CHANGE, HARVESTS = range(5)  # columns of `harvest`

# Each log's columns follow these four. `intervals` ends with w and v by element, and `animals` with genes
# and the ticks at which skills were acquired.
HEAD = ("tick", "animal", "group", "session")
LOGS = {
    "steps": ("attempt", "state", "behaviour", "outcome", "payoff", "error"),
    "attempts": ("attempt", "entry", "end", "steps", "payoff", "x", "y"),
    "watching": ("demonstrator", "state", "behaviour", "copied"),
    "intervals": ("attempt", "x", "y", "energy", "shrinkage"),
    "phases": ("attempts", "steps", "reached", "partner"),
    "animals": ("parent", "rearer", "node", "born", "cause", "energy", "fitness", "attempts"),
}
STEPS_LOG, ATTEMPTS_LOG, WATCHING_LOG, INTERVALS_LOG, PHASES_LOG, ANIMALS_LOG = range(len(LOGS))
WEIGHTS_AT, GENES_AT = len(HEAD + LOGS["intervals"]), len(HEAD + LOGS["animals"])


@inline
def set_clock(s: Frame, tick: int) -> None:
    s.now[TICK] = s.now[GROWTH] = tick
    interval, into = divmod(tick - s.began - 1, s.every)
    s.now[INTERVAL] = 0 if s.by_attempts else max(0, interval - s.first_interval)
    s.now[CLOSING] = not s.by_attempts and into == s.every - 1


@inline
def interval_of(s: Frame, a: int) -> Any:
    return s.interval[a] if s.by_attempts else s.now[INTERVAL]


@inline
def tally(s: Frame, a: int, column: int) -> None:
    s.tallies[interval_of(s, a), column] += 1


@inline
def tally_listed(s: Frame, count: int, column: int) -> None:
    for k in range(count if s.by_attempts else 0):
        s.tallies[s.interval[s.listed[k]], column] += 1
    if not s.by_attempts:
        s.tallies[s.now[INTERVAL], column] += count


@inline
def head(s: Frame, a: int) -> Any:
    return s.now[TICK], s.id[a], s.group, s.session


@inline
def log_step(s: Frame, a: int) -> None:
    row = add(s, s.logged, STEPS_LOG, 1)
    s.steps_log[row] = (
        *head(s, a),
        s.attempts[a] + 1,
        s.state[a],
        s.behaviour[a],
        s.outcome[a],
        s.payoff[s.outcome[a]],
        s.error[a],
    )


@inline
def log_attempt(s: Frame, a: int) -> None:
    row = add(s, s.logged, ATTEMPTS_LOG, 1)
    end = NOTHING if s.continues[s.outcome[a]] else s.outcome[a]
    s.attempts_log[row] = (
        *head(s, a),
        s.attempts[a] + 1,
        s.entry[a],
        end,
        s.length[a],
        s.gain[a],
        s.x[a],
        s.y[a],
    )


@inline
def log_watching(s: Frame, a: int, actor: int, copied: int) -> None:
    row = add(s, s.logged, WATCHING_LOG, 1)
    s.watching_log[row] = (*head(s, a), s.id[actor], s.state[actor], s.behaviour[actor], copied)


@inline
def log_phase(s: Frame, a: int) -> None:
    partner = s.id[s.partner_row[a]] if s.partner_row[a] >= 0 else -1
    reached = s.reached[a] if s.has_until and s.task_entry else -1
    row = add(s, s.logged, PHASES_LOG, 1)
    s.phases_log[row] = (
        s.stopped[a],
        s.id[a],
        s.group,
        s.session,
        s.attempts[a],
        s.steps[a] + s.length[a],
        reached,
        partner,
    )


@inline
def log_animal(s: Frame, a: int, cause: int) -> None:
    row = add(s, s.logged, ANIMALS_LOG, 1)
    origins = (s.parent[a], s.rearer[a], s.node[a], s.born[a])
    fitness = (0.0 if s.excusing else s.energy[a]) - s.excused[a]
    record = (cause, s.energy[a], fitness, s.earlier_attempts[a] + s.attempts[a])
    s.animals_log[row] = (*head(s, a), *origins, *record)
    genes = s.genes.shape[1]
    for gene in range(genes):
        s.animals_log[row, GENES_AT + gene] = s.genes[a, gene]
    for skill in range(s.acquired.shape[1]):
        s.animals_log[row, GENES_AT + genes + skill] = s.acquired[a, skill]


@outlined
def log_interval(s: Frame, a: int) -> None:
    if s.intervals_log.shape[0] and s.sampled[a]:
        counted = s.partner_row[a] if s.partner_row[a] >= 0 else a
        row = add(s, s.logged, INTERVALS_LOG, 1)
        s.intervals_log[row] = (*head(s, a), s.attempts[counted], s.x[a], s.y[a], s.energy[a], s.shrinkage[a])
        for i in few(s.w.shape[1] if s.logs_values else 0):
            column = i * (1 + s.behaviours)
            s.weights_log[row, column] = s.w[a, i]
            for b in few(s.behaviours):
                s.weights_log[row, column + 1 + b] = s.v[a, i, b]


@inline
def count_heads(s: Frame, interval: int, first: int, last: int) -> None:
    present, taking_part, whole, part = 0, 0, 0.0, 0.0
    for a in range(first, last):
        energy = s.energy[a] if s.role[a] != GONE else 0.0
        present += s.role[a] != GONE
        taking_part += s.role[a] > WAITING
        whole += np.floor(energy)
        part += np.rint((energy - np.floor(energy)) * 2.0**32)
    s.tallies[interval, PRESENT] += present
    s.tallies[interval, TAKING_PART] += taking_part
    s.tallies[interval, WHOLE_ENERGY] += whole
    s.tallies[interval, PART_ENERGY] += part
    s.tallies[interval, LATEST] = max(s.tallies[interval, LATEST], s.now[TICK])


@outlined
def close_own_interval(s: Frame, a: int) -> None:
    """Where intervals count attempts, each animal reaches their ends in its own time."""
    count_heads(s, s.interval[a], a, a + 1)
    log_interval(s, a)
    s.interval[a] += 1


@outlined
def close_interval(s: Frame, first: int, last: int) -> None:
    """Where intervals count ticks, they end for a whole block at once."""
    count_heads(s, s.now[INTERVAL], first, last)
    for a in range(first, last if s.intervals_log.shape[0] else first):
        if s.role[a] != GONE:
            log_interval(s, a)


def total_energy(tallies: np.ndarray) -> np.ndarray:
    return tallies[..., WHOLE_ENERGY] + tallies[..., PART_ENERGY] * 2.0**-32
