"""The order in which a graph is solved: sets of nodes that need only earlier sets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from gamechest.core.meter import Meter
from gamechest.solvers.odds.listing import Graph, ragged
from gamechest.solvers.odds.shares import Ints, Mask

_BATCH = 20_000


class Stage(NamedTuple):
    """Nodes that lead to one another only within cycles of `largest_cycle` nodes (0 for none)."""

    nodes: Ints
    largest_cycle: int


def stages(graph: Graph, wanted: Mask, meter: Meter) -> Iterator[Stage]:
    """The wanted nodes, from the end of the game to its start."""
    count = len(graph.turns)
    links = csr_array(
        (np.ones(len(graph.targets), bool), graph.targets.copy(), graph.starts.copy()),
        (count, count),
    )
    links.sum_duplicates()
    meter.tick()
    groups, labels = connected_components(links, connection="strong")
    meter.tick()
    sources, targets = np.repeat(labels, np.diff(links.indptr)), labels[links.indices]
    across = sources != targets
    cyclic = np.zeros(groups, bool)
    cyclic[sources[~across]] = True
    meter.tick()
    parents = csr_array((across[across], (targets[across], sources[across])), (groups, groups))
    del links, sources, targets, across
    meter.tick()
    members = csr_array((np.ones(count, bool), (labels, np.arange(count))), (groups, count))
    waiting = np.bincount(parents.indices, minlength=groups)
    ready = np.flatnonzero(waiting == 0)
    while len(ready):
        plain = members.indices[members.indptr[ready[~cyclic[ready]]]]
        plain = plain[wanted[plain]]
        for at in range(0, len(plain), _BATCH):
            yield Stage(plain[at : at + _BATCH], 0)
        cycles = ready[cyclic[ready]]
        if len(cycles := cycles[wanted[members.indices[members.indptr[cycles]]]]):
            batches = np.cumsum(members.indptr[cycles + 1] - members.indptr[cycles]) // _BATCH
            for batch in np.split(cycles, np.flatnonzero(np.diff(batches)) + 1):
                entries, sizes = ragged(members.indptr, batch)
                yield Stage(members.indices[entries], int(sizes.max()))
        freed = parents.indices[ragged(parents.indptr, ready)[0]]
        np.subtract.at(waiting, freed, 1)
        ready = np.unique(freed[waiting[freed] == 0])
