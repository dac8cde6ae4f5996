"""Sharing out the effort that one position of a game may have."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gamechest.core.limits import limits_from_now
from gamechest.core.position import Move, Position
from gamechest.core.solution import Solution

if TYPE_CHECKING:
    from gamechest.solvers.solver import Solver

PROOF_NODES = (20_000, 400_000)
"""For a first look at a position, and for a second one where a mistake may be."""

ESTIMATE_NODES = 4_000_000
"""For all the searches of one position, with estimates."""

# Of a position's limit, for the first look and the second. Together they stay within it.
_PROOF_SHARES = (1 / 16, 1 / 4)
_ESTIMATE_SHARES = (1 / 8, 1 / 2)


class Judge:
    """Asks a solver about positions, within limits that hold for each position."""

    def __init__(
        self, solver: Solver, estimates: bool, time_limit: float | None, node_limit: int | None
    ) -> None:
        limits_from_now(time_limit, node_limit)
        self.estimates = estimates
        self._solver = solver
        self._seconds = None if time_limit is None else min(time_limit, 10**9)
        self._nodes = None if node_limit is None else min(node_limit, 2**62)

    def prove(self, position: Position, *, again: bool = False) -> Solution:
        """Try for a proof."""
        if self._seconds is None and self._nodes is None:
            return self._solver.solve(position, node_limit=PROOF_NODES[again])
        limits = self._share(_PROOF_SHARES[again] if self.estimates else 1)
        if self.estimates and self._nodes is not None:
            limits["node_limit"] = min(limits["node_limit"], PROOF_NODES[again])
        return self._solver.solve(position, **limits)

    def estimate(
        self, position: Position, moves: Sequence[Move], *, again: bool = False
    ) -> Solution | None:
        """The best of these moves, valued for its player. `None` if the limits allow no value."""
        limits = self._share(_ESTIMATE_SHARES[again])
        for lines in deque(self._solver.analysis(position, moves=moves, **limits), maxlen=1):
            for _, best in lines:
                if best.outcome is not None or best.evaluation is not None:
                    return best
        return None

    def _share(self, share: float) -> dict[str, Any]:
        nodes = ESTIMATE_NODES if self._seconds is None and self._nodes is None else self._nodes
        return {
            "time_limit": None if self._seconds is None else self._seconds * share,
            "node_limit": None if nodes is None else int(nodes * share),
        }
