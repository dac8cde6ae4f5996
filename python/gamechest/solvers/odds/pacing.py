"""How often a tight loop looks at the clock."""

from __future__ import annotations

import time

LONGEST_STRIDE = 256
_SECONDS_BETWEEN_LOOKS = 0.004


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
