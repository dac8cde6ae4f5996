"""The running tally of what one piece of work has spent against its `Limits`."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from gamechest.core.limits import Limits


class Exhausted(Exception):
    """The work can't be finished within its limits."""


class TooLarge(Exhausted):
    """The work needs more memory than there is, however long it may take."""


class Meter:
    """Counts nodes and bytes. `tick` and `reserve` raise at a limit; let that pass through."""

    def __init__(
        self,
        limits: Limits | None = None,
        memory: float = math.inf,
        report: Callable[[float, float], None] | None = None,
        parent: Meter | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self.memory = memory
        self.nodes = 0
        self.reserved = 0.0
        self._began = time.monotonic()
        self._report = report
        self._parent = parent

    @property
    def nodes_left(self) -> float:
        return math.inf if self.limits.nodes is None else self.limits.nodes - self.nodes

    @property
    def seconds_left(self) -> float:
        deadline = self.limits.deadline
        return math.inf if deadline is None else deadline - time.monotonic()

    def part(self, fraction: float, nodes: float = math.inf) -> Meter:
        """A meter for a share of what is left. The nodes that it counts are counted here too."""
        seconds, nodes = fraction * self.seconds_left, min(nodes, fraction * self.nodes_left)
        limits = Limits(
            deadline=None if seconds == math.inf else time.monotonic() + seconds,
            nodes=None if nodes == math.inf else int(nodes),
        )
        return Meter(limits, self.memory, None, self)

    def reserve(self, size: float) -> None:
        """Call before allocating, with the bytes that will then be held in all."""
        if size > self.memory:
            raise TooLarge
        self.reserved = max(self.reserved, size)
        if self._parent is not None:
            self._parent.reserve(size)

    def tick(self, done: float = 0, total: float = 0, nodes: int = 0) -> None:
        """Call every 0.1 s or sooner, with the progress and the states valued since last time."""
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
                done, total = min(1.0, self._share_spent()), 1.0
            if done:
                self._report(done, total)

    def _share_spent(self) -> float:
        seconds = time.monotonic() - self._began
        of_time = seconds / max(seconds + self.seconds_left, 1e-9)
        return max(of_time, self.nodes / max(self.nodes + self.nodes_left, 1))
