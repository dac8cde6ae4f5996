"""Solving x = P x + b for a chain that is sure to end, with a bound on the error."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import bicgstab, splu

from gamechest.core.meter import Meter
from gamechest.solvers.odds.shares import Floats, Ints, Mask

ROUNDING = 1e-15
"""What one step's sums and probabilities may lose, with values between 0 and 1."""

_LARGEST_FACTORED = 1500
_LARGEST_FACTORED_AT_NEED = 30_000
_ROUNDS, _ITERATIONS = 6, 3000
_SETTLED, _CLOSE = 2e-15, 1e-9
_CLOSE_FOR_STEPS = 0.01
"""The expected steps only scale the error's bound, so a rough figure will do."""


class Solved(NamedTuple):
    """A column is within its `residuals` entry times `steps` of the truth."""

    values: Floats
    residuals: Floats
    steps: float
    """No node expects more steps than this before it leaves the chain."""


def can_leave(sources: Ints, targets: Ints, count: int) -> Mask:
    """Which of `count` nodes have a way out, by these edges. A negative target is outside."""
    heads = np.where(targets < 0, count, targets)
    backward = csr_array((np.ones(len(heads)), (heads, sources)), (count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[breadth_first_order(backward, count, return_predecessors=False)] = True
    return reached[:count]


def solve_chain(step: Any, gains: Floats, largest_cycle: int, meter: Meter) -> Solved:
    """`step` is the sparse matrix P, and `gains` has a column for each b."""
    system = eye_array(len(gains), format="csr") - step
    wanted = np.column_stack([gains, np.ones(len(gains))])
    values = None
    if largest_cycle > _LARGEST_FACTORED:
        values = _iterated(system, wanted, meter)
        left = abs(wanted - system @ values).max(axis=0)
        is_close = left[:-1].max() <= _CLOSE and left[-1] <= _CLOSE_FOR_STEPS
        if not is_close and len(gains) <= _LARGEST_FACTORED_AT_NEED:
            values = None
    if values is None:
        try:
            values = splu(system.tocsc()).solve(wanted)
        except RuntimeError:  # The way out is less likely than rounding can tell from never.
            values = np.zeros_like(wanted)
    residuals = abs(wanted - system @ values).max(axis=0) + ROUNDING
    # (I - P) t >= c everywhere shows that t / c bounds the expected steps.
    steps = values[:, -1].max() / (1 - residuals[-1]) if residuals[-1] < 1 else math.inf
    return Solved(values[:, :-1], residuals[:-1], float(steps))


def _iterated(system: Any, wanted: Floats, meter: Meter) -> Floats:
    """BiCGSTAB, started again on what it has left over until only rounding is."""
    values = np.zeros_like(wanted)
    for column, goal in enumerate(wanted.T):
        found = np.zeros(len(goal))
        only_steps = column == wanted.shape[1] - 1
        for _ in range(_ROUNDS):
            left = goal - system @ found
            size = abs(left).max()
            if size <= (_CLOSE_FOR_STEPS if only_steps else _SETTLED * max(1, abs(found).max())):
                break
            # Plain sweeps first spread the residual out, where BiCGSTAB would break down on it.
            for _ in range(8):
                found += left
                left = goal - system @ found
            meter.tick()
            size = abs(left).max() or 1
            correction, _ = bicgstab(
                system,
                left / size,
                rtol=1e-4 if only_steps else 1e-8,
                maxiter=_ITERATIONS,
                callback=lambda _: meter.tick(),
            )
            if abs(left - system @ correction * size).max() < size:
                found += correction * size
        values[:, column] = found
    return values
