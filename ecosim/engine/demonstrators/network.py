"""Demonstrators along the edges of a network."""

from typing import Any

import numpy as np

from ..chance import WATCHING, bits
from ..frame import Frame
from ..native import WIDTH, append_bits, bits_of, inline, lowest, prefetch
from ..native.vectors import exceeds, look_up, splat, store
from ..softmax import luck
from .allowed import bar_of, in_sight, pair_up

AHEAD = 256  # edges. The next watchers' mostly follow this one's.


@inline
def end_show(s: Frame) -> None:
    """Each thread clears its share of the network."""
    nodes = s.node_standing.shape[0]
    for node in range(nodes * s.thread // s.threads, nodes * (s.thread + 1) // s.threads):
        s.node_standing[node] = -np.inf


@inline
def _add_ties(s: Frame, ties: int, lane: int, first: int, edges: int) -> Any:
    store(s.tie_lane, ties, splat(lane))
    return append_bits(s.tie_edge, ties, first, edges)


@inline
def _list_ties(s: Frame, watchers: int) -> Any:
    """Lists each edge to one who steps and stands high enough, with its watcher's lane."""
    ties, nodes = 0, s.first_edge.shape[0] - 1
    found = 0, 0, 0  # listed a turn late, so that the processor need not wait for it
    for k in range(watchers):
        node = s.node[s.listed[k]]
        first, last = (s.first_edge[node], s.first_edge[node + 1]) if 0 <= node < nodes else (0, 0)
        bar = bar_of(s, s.listed[k])
        while first < last:
            prefetch(s.edge_node, first + AHEAD)
            prefetch(s.edge_weight, first + AHEAD)
            standing = look_up(s.node_standing, s.edge_node, first)
            ties = _add_ties(s, ties, *found)
            found = k, first, lowest(bits_of(exceeds(standing, bar)), last - first)
            first += WIDTH
    return _add_ties(s, ties, *found)


@inline
def _keep_in_sight(s: Frame, ties: int) -> Any:
    kept = 0
    for n in range(ties):
        s.tie_edge[kept], s.tie_lane[kept] = edge, k = s.tie_edge[n], s.tie_lane[n]
        kept += in_sight(s, s.listed[k], s.node_row[s.edge_node[edge]])
    return kept


@inline
def find_associates(s: Frame, watchers: int) -> Any:
    """In proportion to the weights of its edges."""
    ties, found = _list_ties(s, watchers), 0
    if s.in_world and (s.radius < 0 or s.constants[s.radius] < np.inf):
        ties = _keep_in_sight(s, ties)
    for k in range(watchers):
        s.total[k], s.noted[k] = 0, -1
    for n in range(ties):
        s.total[s.tie_lane[n]] += s.edge_weight[s.tie_edge[n]]
    for k in range(watchers):
        s.total[k] *= luck(bits(s, s.listed[k], WATCHING))
    for n in range(ties):
        edge, k = s.tie_edge[n], s.tie_lane[n]
        s.noted[k] = max(s.noted[k], (edge + 1) * (s.total[k] > 0) - 1)
        s.total[k] -= s.edge_weight[edge]
    for k in range(watchers):
        s.listed[found], s.noted[found] = s.listed[k], s.noted[k]
        found += s.noted[k] >= 0
    for k in range(found):
        pair_up(s, k, s.listed[k], s.node_row[s.edge_node[s.noted[k]]])
    return found
