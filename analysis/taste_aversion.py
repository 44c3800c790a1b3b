"""Section 4 of the chaining paper: flavour binds to illness, and sound to shock."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim.views import style

from ._figures import show, words


def drinking(animals: int = 500) -> pd.DataFrame:
    """The share of tests in which each group drinks, with the `flavour` alone and with the `sound` alone."""
    size = {f"groups.{group}.count": animals for group in ecosim.load("taste-aversion").groups}
    test = ecosim.run("taste-aversion", set=size).attempts.query("phase == 'test'")
    return test.assign(drank=test["end"] == "drank").pivot_table("drank", "group", "entry", observed=True)


def figure() -> Figure:
    drank = drinking()
    show("P(drink) in the test", drank)

    figure, ax = style.subplots()
    drank.rename(index=lambda group: words(group).replace(" ", ",\n")).plot.bar(ax=ax, rot=0)
    ax.legend(title="tested with")
    ax.set(xlabel="", ylabel="P(drink)", ylim=(0, 1))
    return figure
