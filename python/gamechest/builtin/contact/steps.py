"""The notation of a move from one numbered space to another: `12 to 17`."""

from __future__ import annotations

import re
from typing import NamedTuple

_SPELLING = re.compile(r"\s*([0-9]{1,4})\s*(?:to|-+>?|>|\s)\s*([0-9]{1,4})\s*", re.I)


class Advance(NamedTuple):
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.start} to {self.end}"


def read_advance(text: str) -> Advance | None:
    """The move in a text such as `12-17` or `12 17`."""
    match = _SPELLING.fullmatch(text[:40])
    return Advance(int(match[1]), int(match[2])) if match else None
