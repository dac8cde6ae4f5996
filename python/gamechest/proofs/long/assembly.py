"""From a settled graph to a certificate.

The search keeps only its verdicts, so each leaf that the proof ends up using is proven again, this
time with its strategy. Those are kept in the store, and joined by the moves of the graph.
"""

from __future__ import annotations

import zlib
from functools import partial

from gamechest._core.certificates import Strategy
from gamechest.core.progress import Progress
from gamechest.proofs import claims
from gamechest.proofs.long.graph import DRAW, WIN, Claim, Graph, Node
from gamechest.proofs.long.lanes import Lanes, Task
from gamechest.proofs.long.store import Store
from gamechest.proofs.long.worker import Searcher
from gamechest.proofs.prover import strategy_for


class Assembly:
    """The strategy for one claim that holds at the graph's root."""

    def __init__(self, graph: Graph, store: Store, claim: claims.Claim) -> None:
        self._store, self._claim = store, claim
        self._steps = list(graph.strategy(Claim(claim.holder, WIN if claim.must_win else DRAW)))
        self._leaves = [node for node, following in self._steps if following is None]
        self._to_do = {leaf for leaf in self._leaves if not store.has_strategy(self._at(leaf))}
        self._waiting = [leaf for leaf in self._leaves if leaf in self._to_do]

    @property
    def parts(self) -> tuple[int, int]:
        """How many leaves have their strategy, and how many there are."""
        return len(self._leaves) - len(self._to_do), len(self._leaves)

    def certify(self, lanes: Lanes, progress: Progress, deadline: float | None) -> bool:
        """Find the strategies that the store lacks, or return `False` at the deadline."""

        def is_finished() -> bool:
            progress.report("writing out the proof", *self.parts)
            return not self._to_do

        return lanes.run(partial(self._next_task, lanes), is_finished, deadline)

    def joined(self) -> Strategy:
        """The whole strategy, once every leaf has one.

        A position keeps its first entry. So a walk that meets a leaf's strategy stays within it or
        an earlier one, each of which is sound alone, and no win is led round a cycle.
        """
        whole = Strategy(self._claim.position.game.start())
        for leaf in self._leaves:
            part = Strategy(self._claim.position.game.start())
            if fault := part.read(self._store.strategy(self._at(leaf)))[1]:
                raise self._store.damaged(fault[1])
            whole.merge(part)
        for node, following in self._steps:
            if following is not None:
                whole.add(node.position, node.position.action(node.children[following]))
        return whole

    def _at(self, leaf: Node) -> claims.Claim:
        return self._claim._replace(position=leaf.position)

    def _next_task(self, lanes: Lanes, lane: str) -> Task | None:
        if not self._waiting:
            return None
        # Each lane keeps to its own stretch of the leaves, since neighbours share much.
        names = list(lanes.names())
        place = names.index(lane) / max(len(names) - 1, 1) if lane in names else 0
        leaf = self._waiting.pop(round(place * (len(self._waiting) - 1)))
        return Task(_entries, (self._at(leaf),), partial(self._take, leaf))

    def _take(self, leaf: Node, entries: bytes | None, seconds: float) -> None:
        if entries is not None:
            self._store.add_strategy(self._at(leaf), entries)
            self._to_do.discard(leaf)


def _entries(searcher: Searcher, claim: claims.Claim) -> bytes | None:
    """The lines of a strategy, packed for the store, or `None` out of time."""
    try:
        strategy = strategy_for(searcher.certifying(claim.position.game), claim)
    except TimeoutError:
        return None
    return zlib.compress(strategy.text(0, len(strategy)), 3)
