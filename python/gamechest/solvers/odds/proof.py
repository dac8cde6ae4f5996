"""Retrograde analysis of a listed game for two players without chance."""

from __future__ import annotations

import numpy as np

from gamechest.core.late_imports import no_fork
from gamechest.core.meter import Meter
from gamechest.solvers.odds.listing import LEAF, Graph, ragged
from gamechest.solvers.odds.shares import Ints

DRAWN = -1


def prove(graph: Graph, meter: Meter) -> tuple[Ints, Ints]:
    """Each node's winning seat or `DRAWN`, and its plies when the winner hurries."""
    with no_fork:
        from scipy.sparse import csr_array

    count = len(graph.turns)
    backward = csr_array((graph.chances, graph.targets, graph.starts), (count, count)).tocsc()
    winners, distances = np.full(count, DRAWN, np.int8), np.zeros(count, np.int32)
    leaves = np.flatnonzero(graph.turns == LEAF)
    for seat in (0, 1):
        winners[leaves[graph.leaves[:, seat] == 1]] = seat
    moves_left = np.diff(graph.starts)
    settled, plies, done = np.flatnonzero(winners != DRAWN), 0, 0
    while len(settled):
        plies, done = plies + 1, done + len(settled)
        meter.tick(done, count)
        entries, counts = ragged(backward.indptr, settled)
        parents, winner = backward.indices[entries], np.repeat(winners[settled], counts)
        is_open = winners[parents] == DRAWN
        parents, winner = parents[is_open], winner[is_open]
        chosen = graph.turns[parents] == winner
        np.subtract.at(moves_left, parents[~chosen], 1)
        decided = chosen | (moves_left[parents] == 0)
        winners[parents[decided]] = winner[decided]
        settled = np.unique(parents[decided])
        distances[settled] = plies
    return winners, distances
