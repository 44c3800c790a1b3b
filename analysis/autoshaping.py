"""Figure 6 of the chaining paper: a useless behaviour grows once the stimulus has value."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

USELESS = {"autoshaping": ("light", "peck"), "wheel-running": ("mealtime", "run")}


def misbehaviour(scenario: str, animals: int = 500) -> pd.DataFrame:
    """The share of attempts that begin with the useless behaviour."""
    size = {f"groups.{group}.count": animals for group in ecosim.load(scenario).groups}
    state, behaviour = USELESS[scenario]
    return measures.choice_curve(ecosim.run(scenario, set=size), state=state, behaviour=behaviour)


def figure() -> Figure:
    figure, axes = style.subplots(1, 2, sharey=True)
    for ax, scenario, title in zip(axes, USELESS, ("a  Autoshaping", "b  Wheel running"), strict=True):
        curve, behaviour = misbehaviour(scenario), USELESS[scenario][1]
        show(f"{scenario}: P({behaviour}) by attempt", at(curve, "attempt", [2, 20, 100, 200]))
        lines(ax, curve, "attempt", "group")
        ax.set(title=title, xlabel="attempt", ylabel=f"P({behaviour} first)", ylim=SHARE)
    return figure
