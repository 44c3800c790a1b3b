"""Time to criterion."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ecosim import measures
from ecosim.errors import UserError
from ecosim.measures.tables import grouped, pick
from ecosim.records import Results

from .canvas import NothingToDraw, canvas, curves, label, legend
from .selection import figure, latest, select, selected


@figure
def time_to_criterion(
    results: Results, phase: str | None = None, *, ax: Axes | None = None, **criterion: Any
) -> Axes:
    """The share of animals that have met a phase's `until`, by Kaplan and Meier, in the last generation.

    Another criterion, such as `end="food", hits=8, of=10`, is judged from `attempts`.
    `phase` defaults to the last that can be judged.
    """
    phases = [each.name for each in results.scenario.phases if criterion or each.until]
    if not phases:
        raise UserError("No phase has `until`. Give a criterion, such as `end='food', hits=8, of=10`.")
    last = next((name for name in phases[::-1] if selected(results, phase=name)), None)
    part = select(results, phase=pick("phase with a criterion", phase or last, phases))
    times = measures.time_to_criterion(latest(part, "attempts" if criterion else "phases"), **criterion)
    if times.empty:
        raise NothingToDraw("Nobody took part in that phase.")
    keys = [*results.varied, "group"]
    curve = measures.kaplan_meier(times)
    starts = grouped(curve, keys).head(1).assign(attempts=0, mean=0.0, low=0.0, high=0.0)
    with canvas(ax) as ax:
        legend(ax, curves(ax, results, pd.concat([starts, curve]), "attempts", ["group"], steps=True))
        label(ax, "Attempts", "Share that have met the criterion", share=True)
    return ax
