"""A phase under way, and its tallies."""

from math import ceil, inf

import numpy as np

from ecosim.engine import recording as tally
from ecosim.engine.resources import UNLIMITED

from .frames import Frames
from .landscape import Landscape
from .plans import Plan, length
from .population import Population
from .recorder import Recorder

WINDOW = 2_000_000  # counts of choices held at a time, where intervals count ticks
NEVER = 2**62
COUNTS = ("tallies", "choices", "harvest")  # a session's arrays, by [thread, group, interval, ...]


class Session:
    def __init__(
        self, plan: Plan, frames: Frames, began: int, every: int, land: Landscape | None, window: int = 0
    ) -> None:
        phase = plan.phase
        self.plan, self.frames, self.began, self.every = plan, frames, began, every
        self.stock: np.ndarray = np.zeros(0, np.int64)
        """Each resource's items, up to the last interval reported."""
        self.sites = self.stock
        if land and plan.in_world:
            self.stock, self.sites = land.totals(), land.sites
        self.by_attempts = phase.attempts is not None
        self.last_tick = began + phase.ticks if phase.ticks else inf
        self.next_probe = phase.probe.every if phase.probe else NEVER
        """In the phase's own unit."""
        self.first = self.reported = 0
        """The interval in the tallies' first row, and the first that has not yet been handed on."""
        self.in_play = plan.in_play
        self.window = window or ceil(length(phase) / every)
        if not (self.by_attempts or window):
            self.window = min(self.window, 4096, max(1, WINDOW // plan.in_play.size))
        rows = (frames.threads, frames.groups, self.window + 1)
        self.tallies = np.zeros((*rows, tally.TALLIES))
        self.choices = np.zeros((*rows, *plan.in_play.shape[1:]), np.int64)
        self.harvest = np.zeros((*rows, len(self.stock), tally.HARVESTS), np.int64)

    def take_effect(self) -> None:
        frames = self.frames
        frames.put(began=self.began, every=self.every, by_attempts=self.by_attempts)
        frames.put(first_interval=self.first, pause=self.next_probe, **self.plan.shared)
        for group, own in enumerate(self.plan.own):
            frames.put(of=group, **own)
            for thread in range(frames.threads):
                frames.put(group, thread, **{name: getattr(self, name)[thread, group] for name in COUNTS})

    def follow(self, plan: Plan) -> None:
        """Goes on under a changed setting, which may have more states and behaviours."""
        if plan.in_play.shape != self.in_play.shape:
            more = [(0, n) for n in np.subtract(plan.in_play.shape, self.in_play.shape)]
            self.choices = np.pad(self.choices, [(0, 0), (0, 0), *more])
            self.in_play = np.pad(self.in_play, more)
        self.plan, self.in_play = plan, self.in_play | plan.in_play

    @property
    def horizon(self) -> float:
        """The next tick after which the phase ends, probes, or has no room for tallies."""
        if self.by_attempts:
            return self.last_tick
        return min(self.last_tick, self.began + min(self.next_probe, (self.first + self.window) * self.every))

    def report_so_far(self, tick: int, recorder: Recorder) -> None:
        if not self.by_attempts:
            self._report_ticks((tick - self.began) // self.every, tick, recorder)
            if self.reported == self.first + self.window:
                self.first = self.reported
                self.tallies[:], self.choices[:], self.harvest[:] = 0, 0, 0
                self.frames.put(first_interval=self.first)

    def report_rest(self, tick: int, recorder: Recorder, population: Population, late: bool) -> None:
        if self.by_attempts:
            self._report_attempts(recorder, population)
        else:
            self._report_ticks(self._intervals(tick) + late, tick, recorder)

    def _intervals(self, tick: int) -> int:
        return max(1, ceil((tick - self.began) / self.every))

    def has_late_deaths(self, tick: int) -> bool:
        """Whether Python has removed animals since the last interval ended. They need one of no length."""
        row = self._intervals(tick) - self.first
        return not self.by_attempts and bool(self.tallies[:, :, row, tally.DEATHS].any())

    def _report_attempts(self, recorder: Recorder, population: Population) -> None:
        counts = self.tallies.sum(axis=0)
        used = 1 + np.flatnonzero(counts[..., [tally.PRESENT, tally.DEATHS]].any(axis=(0, 2))).max(initial=0)
        counts, energy = counts[:, :used], tally.total_energy(counts[:, :used])
        for group in range(len(counts)):  # those that have finished still count as alive
            rows = population.rows(group)
            since, held = population.interval[rows], population.energy[rows]
            counts[group, :, tally.PRESENT] += np.bincount(since, minlength=used)[:used].cumsum()
            energy[group] += np.bincount(since, held, minlength=used)[:used].cumsum()
        latest = self.tallies[:, :, :used, tally.LATEST].max(axis=(0, 1), initial=self.began)
        ticks = np.maximum.accumulate(latest)
        attempts = np.minimum(np.arange(1, used + 1) * self.every, self.plan.phase.attempts or 0)
        self._report(slice(used), ticks, attempts, counts, energy, recorder)

    def _report_ticks(self, complete: int, tick: int, recorder: Recorder) -> None:
        if complete > self.reported:
            rows = slice(self.reported - self.first, complete - self.first)
            ticks = np.minimum(self.began + np.arange(self.reported + 1, complete + 1) * self.every, tick)
            counts = self.tallies[:, :, rows].sum(axis=0)
            if len(self.stock):
                self._report_resources(rows, ticks, recorder)
            no_attempts = np.full(len(ticks), np.nan)
            self._report(rows, ticks, no_attempts, counts, tally.total_energy(counts), recorder)

    def _report(
        self,
        rows: slice,
        ticks: np.ndarray,
        attempts: np.ndarray,
        counts: np.ndarray,
        energy: np.ndarray,
        recorder: Recorder,
    ) -> None:
        times = np.column_stack([ticks, self.reported + 1 + np.arange(len(ticks)), attempts])
        choices = self.choices[:, :, rows].sum(axis=0)
        recorder.add_summary(times, counts, choices.sum(axis=(2, 3)), energy)
        recorder.add_choices(times, choices, self.in_play)
        self.reported += len(ticks)

    def _report_resources(self, rows: slice, ticks: np.ndarray, recorder: Recorder) -> None:
        harvest = self.harvest[:, :, rows].sum(axis=(0, 1))
        stock = self.stock + harvest[..., tally.CHANGE].cumsum(axis=0)
        self.stock = stock[-1]
        shown = np.where((stock > 0) & (stock == self.sites * UNLIMITED), np.nan, stock)
        recorder.add_resources(ticks, self.reported + 1 + np.arange(len(ticks)), shown, harvest)
