"""How a call's limits are shared between exact work and an estimate, and how often checked."""

from __future__ import annotations

import time

from gamechest.core.limits import Limits
from gamechest.core.meter import Meter
from gamechest.core.progress import Progress

DEFAULT_EXACT_SECONDS = 300.0
_EXACT_SHARE = 0.6
LONGEST_STRIDE = 256
_SECONDS_BETWEEN_LOOKS = 0.004


def exact_meter(
    limits: Limits, memory: float, progress: Progress | None, share: float = _EXACT_SHARE
) -> Meter:
    """For exact work: a share of the limits, and with no deadline `DEFAULT_EXACT_SECONDS`.

    With no deadline and `limits.prove`, it is not timed.
    """
    deadline: float | None
    if (left := limits.seconds_left()) is not None:
        deadline = time.monotonic() + share * left
    else:
        deadline = None if limits.prove else time.monotonic() + DEFAULT_EXACT_SECONDS
    nodes = None if limits.nodes is None else int(share * limits.nodes)
    return Meter(Limits(deadline=deadline, nodes=nodes), memory, progress)


def sampling_meter(limits: Limits, memory: float, progress: Progress) -> Meter:
    """For an estimate: what is left of the limits, or with none the default time of a search."""
    seconds = limits.search_seconds()
    deadline = None if seconds is None else time.monotonic() + seconds
    return Meter(limits._replace(deadline=deadline), memory, progress)


class Pace:
    """A loop looks when its count of steps has no bit of `mask`, and then calls `adjust`.

    Costly rules are thus checked at every step, and cheap ones at every `LONGEST_STRIDE`th.
    """

    def __init__(self) -> None:
        self.mask = 0
        self._last_look = time.monotonic()

    def adjust(self) -> int:
        """The new mask."""
        before, self._last_look = self._last_look, time.monotonic()
        if self._last_look - before < _SECONDS_BETWEEN_LOOKS:
            self.mask = (2 * self.mask + 1) % LONGEST_STRIDE
        else:
            self.mask //= 4
        return self.mask
