"""The time, nodes and memory that one piece of work may spend."""

from __future__ import annotations

import math
import time
from collections.abc import Callable


class Exhausted(Exception):
    """The work can't be finished within its allowance."""


class TooLarge(Exhausted):
    """The work needs more memory than there is, however long it may take."""


class Allowance:
    """The solver's side of `structure.Budget`. `deadline` is on the clock of `time.monotonic`."""

    def __init__(
        self,
        memory: float = math.inf,
        deadline: float | None = None,
        nodes: float | None = None,
        report: Callable[[float, float], None] | None = None,
        parent: Allowance | None = None,
    ) -> None:
        self.memory = memory
        self.deadline = math.inf if deadline is None else deadline
        self.most_nodes = math.inf if nodes is None else nodes
        self.nodes = 0
        self.reserved = 0.0
        self._began = time.monotonic()
        self._report = report
        self._parent = parent

    @property
    def nodes_left(self) -> float:
        return self.most_nodes - self.nodes

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def part(self, fraction: float, nodes: float = math.inf) -> Allowance:
        """A share of what is left. The nodes that it spends count here too."""
        deadline = time.monotonic() + fraction * self.seconds_left
        return Allowance(self.memory, deadline, min(nodes, fraction * self.nodes_left), None, self)

    def reserve(self, size: float) -> None:
        if size > self.memory:
            raise TooLarge
        self.reserved = max(self.reserved, size)
        if self._parent is not None:
            self._parent.reserve(size)

    def tick(self, done: float = 0, total: float = 0, nodes: int = 0) -> None:
        if nodes > self.nodes_left or self.seconds_left <= 0:
            raise Exhausted
        self.spend(nodes, done, total)

    def spend(self, nodes: int, done: float = 0, total: float = 0) -> None:
        """Count work that is done, and report the progress or else the share that is spent."""
        self.nodes += nodes
        if self._parent is not None:
            self._parent.spend(nodes, done, total)
        elif self._report is not None:
            if not total:
                allowed = max(self.deadline - self._began, 1e-9)
                spent = (time.monotonic() - self._began) / allowed
                done, total = min(1.0, max(spent, self.nodes / max(self.most_nodes, 1))), 1.0
            if done:
                self._report(done, total)
