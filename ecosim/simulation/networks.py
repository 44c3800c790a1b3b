"""Social networks as arrays. Nodes are the founders, in order, and under `evolution` their successors."""

import numpy as np
import pyarrow as pa

from ecosim.engine.native import WIDTH
from ecosim.scenario import Scenario
from ecosim.scenario.groups import Network

EDGE = pa.struct({"from": pa.string(), "to": pa.string(), "weight": pa.float64()})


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
    if network is None:
        return np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0)
    starts, ends, weights = pa.array(network.edges, EDGE).flatten()
    names, named = pa.concat_arrays([starts, ends]).dictionary_encode(), _nodes_by_name(scenario)
    nodes = [named[name] if name in named else int(name) for name in names.dictionary.to_pylist()]
    shown, seeing = np.array(nodes, np.int32)[names.indices].reshape(2, -1)
    strength = weights.to_numpy()
    if not network.directed:
        shown, seeing, strength = np.r_[shown, seeing], np.r_[seeing, shown], np.r_[strength, strength]
    order = np.argsort(seeing.astype(np.int64) << 32 | shown, kind="stable")
    order = order[(shown != seeing)[order]]
    return seeing[order], shown[order], strength[order]


def network_fields(scenario: Scenario, network: Network | None) -> dict[str, np.ndarray]:
    seeing, shown, weights = edges_of(scenario, network)
    first_edge = np.searchsorted(seeing, np.arange(first_nodes(scenario)[-1] + 1 if len(seeing) else 0))
    return {
        "first_edge": first_edge,
        "edge_node": np.append(shown, np.zeros(WIDTH, np.int32)),  # they are read by whole vectors
        "edge_weight": weights.astype(np.float32),
    }
