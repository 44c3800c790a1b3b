"""Social networks as arrays. Nodes are the founders, in order, and under `evolution` their successors."""

from operator import itemgetter

import numpy as np

from ecosim.scenario import Scenario
from ecosim.scenario.groups import Network


def first_nodes(scenario: Scenario) -> list[int]:
    """Each group's first node, and last the number of nodes."""
    return np.cumsum([0, *(group.count for group in scenario.groups.values())]).tolist()


def _nodes_by_name(scenario: Scenario) -> dict[str, int]:
    nodes: dict[str, int] = {}
    for first, group in zip(first_nodes(scenario), scenario.groups.values(), strict=False):
        if group.origin and "name" in group.origin.table:
            nodes |= {str(name): first + n for n, name in enumerate(group.origin.table["name"])}
    return nodes


def edges_of(scenario: Scenario, network: Network | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The observer's node, the demonstrator's and the weight, in the order of the observers."""
    edges = network.edges if network else []
    named = _nodes_by_name(scenario) if edges else {}
    starts, ends, weights = (list(map(itemgetter(n), edges)) for n in range(3))
    node = {name: named[name] if name in named else int(name) for name in {*starts, *ends}}
    shown, seeing = (np.fromiter(map(node.__getitem__, names), np.int32) for names in (starts, ends))
    strength = np.array(weights, np.float64)
    if network and not network.directed:
        shown, seeing, strength = np.r_[shown, seeing], np.r_[seeing, shown], np.r_[strength, strength]
    order = np.argsort(seeing.astype(np.int64) << 32 | shown, kind="stable")
    order = order[(shown != seeing)[order]]
    return seeing[order], shown[order], strength[order]


def network_fields(scenario: Scenario, network: Network | None) -> dict[str, np.ndarray]:
    seeing, shown, weights = edges_of(scenario, network)
    first_edge = np.searchsorted(seeing, np.arange(first_nodes(scenario)[-1] + 1 if len(seeing) else 0))
    return {"first_edge": first_edge, "edge_node": shown, "edge_weight": weights.astype(np.float32)}
