"""Handing out the probes that estimate what is left of a proof."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial

from gamechest.proofs.long import sampling
from gamechest.proofs.long.graph import WIN, Claim, Node
from gamechest.proofs.long.lanes import Lanes, Task
from gamechest.proofs.long.sampling import Path
from gamechest.proofs.long.search import TopSearch
from gamechest.proofs.long.standing import Standing

_Leaves = tuple[tuple[Node, Claim], ...]

_FEWEST_PROBES, _PROBES, _MOST_PROBES = 8, 48, 1000
_LEAST_BUDGET, _MOST_BUDGET = 5_000, 200_000
_NODES_A_SECOND = 2e6


def can_be_costed(frontier: Sequence[tuple[Node, Claim]]) -> bool:
    """A draw's proof is a closed set. As a tree it counts a million times too large."""
    return all(claim.least == WIN for _, claim in frontier)


def standings(
    search: TopSearch, nodes: Sequence[Node], lanes: Lanes, seconds: float, deadline: float | None
) -> list[Standing]:
    """The standing of each node, with probes that should take about so many seconds in all.

    Once there are `_PROBES`, more time goes into longer searches, which are more like the proof's
    own, and then into more probes again.
    """
    # Along a line, a position and the one after the holder's move have the same frontier.
    frontiers = [() if node.is_settled else tuple(search.planner.frontier(node)) for node in nodes]
    probes: dict[_Leaves, list[float]] = {
        leaves: [] for leaves in frontiers if leaves and can_be_costed(leaves)
    }
    lane_seconds = seconds * max(len(lanes.names()), 1) / max(len(probes), 1)
    budgets = lane_seconds * _NODES_A_SECOND / sampling.NODES_IN_BUDGETS
    budget = int(min(max(budgets / _PROBES, _LEAST_BUDGET), _MOST_BUDGET))
    wanted = min(max(round(budgets / budget), _FEWEST_PROBES), _MOST_PROBES)
    waiting = list(probes) * wanted
    generator = random.Random(search.store.spent.nodes)

    def next_task(lane: str) -> Task | None:
        if not waiting:
            return None
        leaves = waiting.pop()
        starts = [(Path(leaf.position, claim), leaf.lead_of(claim.seat)) for leaf, claim in leaves]
        arguments = sampling.first_paths(starts, generator), budget, generator.getrandbits(64)
        return Task(sampling.probe, arguments, partial(_take, probes[leaves]))

    lanes.run(next_task, lambda: all(len(each) == wanted for each in probes.values()), deadline)
    return [
        Standing.of(node, leaves, probes.get(leaves, []), search.store.spent)
        for node, leaves in zip(nodes, frontiers, strict=True)
    ]


def _take(probes: list[float], nodes: float | None, seconds: float) -> None:
    if nodes is not None:
        probes.append(nodes)
