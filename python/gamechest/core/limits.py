"""What one call may spend."""

from __future__ import annotations

import time
from numbers import Real
from typing import NamedTuple

from gamechest.core.checks import quoted, whole_number

DEFAULT_SEARCH_SECONDS = 10.0
MOST_DEPTH = 120


class Limits(NamedTuple):
    """What one call may spend. `deadline` is on the clock of `time.monotonic`.

    With `prove`, work that could make the answer exact has no default time limit.
    """

    deadline: float | None = None
    nodes: int | None = None
    depth: int | None = None
    prove: bool = False

    def seconds_left(self) -> float | None:
        """The time until the deadline, or `None` if there is no deadline."""
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    def search_seconds(self) -> float | None:
        """How long a search may run. With a node limit alone it is not timed."""
        if self.deadline is None and self.nodes is None:
            return DEFAULT_SEARCH_SECONDS
        return self.seconds_left()


_NO_LIMITS = Limits()


def limits_from_now(
    time_limit: float | None, node_limit: int | None, depth: int | None = None, prove: bool = False
) -> Limits:
    """Check a call's limits and start its clock."""
    if time_limit is None and node_limit is None and depth is None and not prove:
        return _NO_LIMITS
    deadline = None
    if time_limit is not None:
        if isinstance(time_limit, bool) or not isinstance(time_limit, Real) or not time_limit >= 0:
            raise ValueError(f"time_limit must be 0 or more seconds, not {quoted(time_limit)}")
        deadline = time.monotonic() + float(min(time_limit, 10**9))
    nodes = None if node_limit is None else min(whole_number("node_limit", node_limit, 0), 2**62)
    plies = None if depth is None else whole_number("depth", depth, 1, MOST_DEPTH)
    return Limits(deadline, nodes, plies, bool(prove))
