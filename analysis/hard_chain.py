"""A hard chain spreads from five trained animals: which channels of social learning can carry it."""

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, lines, show

OFF: dict[str, float] = {"imitation": 0, "vicarious_value": 0, "attraction": 0, "leftovers": 0}
CHANNELS: dict[str, dict[str, float]] = {
    "imitation_and_vicarious_value": {"imitation": 1, "vicarious_value": 0.1},
    "imitation": {"imitation": 1},
    "vicarious_value": {"vicarious_value": 0.1},
    "attraction": {"attraction": 2},
    "leftovers": {"leftovers": 0.5},
    "none": {},
}
RELEASE = 1500  # the tick at which training ends


def spreading(replicates: int = 20) -> pd.DataFrame:
    """In each run: the share of pupils that are `skilled`, by ticks since the release."""
    tables = []
    for channel, on in CHANNELS.items():
        changes = {f"variables.{name}": value for name, value in (OFF | on).items()}
        animals = ecosim.sweep("hard-chain", replicates=replicates, set=changes, tables=["animals"]).animals
        pupils = animals.query("group == 'pupils'")
        for tick in range(0, 5001, 100):
            skilled = (pupils["acquired_solving"] <= RELEASE + tick).groupby(pupils["replicate"]).mean()
            tables.append(skilled.reset_index(name="skilled").assign(channel=channel, tick=tick))
    return pd.concat(tables, ignore_index=True)


def teachers(seed: int = 1) -> nx.DiGraph:
    """One run's graph of who learned from whom, with only the skilled animal that each pupil saw most."""
    graph = measures.who_learned_from_whom(
        ecosim.run("hard-chain", seed, set={"record.tables": ["watching"]})
    )
    graph.remove_nodes_from([animal for animal, tick in graph.nodes(data="acquired") if tick is None])
    chief = [
        max(graph.in_edges(pupil, data="skilled"), key=lambda edge: edge[2], default=None) for pupil in graph
    ]
    tree = nx.create_empty_copy(graph)
    tree.add_edges_from(edge[:2] for edge in chief if edge and edge[2] > 0)
    return tree


def figure() -> Figure:
    runs = spreading()
    curve = measures.mean_interval(runs, "skilled", ["channel", "tick"])
    show("Share skilled at the end", curve.query("tick == 5000").drop(columns="tick"))
    halves = runs[runs["skilled"] >= 0.5].groupby(["channel", "replicate"])["tick"].min()
    show("Ticks until half are skilled", halves.groupby("channel").agg(["median", "min", "max", "count"]))

    figure, (a, b) = style.subplots(1, 2, size=(style.PAGE, 3.2))
    lines(a, curve, "tick", "channel")
    a.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)
    a.axvline(4000, color=style.GREY, linestyle="dotted")
    a.set(title="a  Each channel alone", ylabel="share of pupils skilled", ylim=SHARE)
    a.set(xlabel="ticks since the release (dotted: tutors removed)")

    tree = teachers()
    order = [
        pupil for root in tree if not tree.in_degree(root) for pupil in nx.dfs_preorder_nodes(tree, root)
    ]
    tutors = [animal for animal, group in tree.nodes(data="group") if group == "tutors"]
    ticks = {animal: 0 if animal in tutors else tree.nodes[animal]["acquired"] - RELEASE for animal in tree}
    places = {animal: (ticks[animal], row) for row, animal in enumerate(order)}
    colours = [style.VERMILION if animal in tutors else style.BLUE for animal in tree]
    nx.draw_networkx_edges(
        tree, places, ax=b, arrows=False, width=0.5, edge_color=style.GREY, hide_ticks=False
    )
    nx.draw_networkx_nodes(tree, places, ax=b, node_size=8, node_color=colours, hide_ticks=False)
    b.set(
        title="b  Each pupil's chief teacher, in one run",
        xlabel="tick of acquisition (red: tutors)",
        yticks=[],
    )
    return figure
