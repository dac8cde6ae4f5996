"""Pieces that advance along numbered spaces, with moves written `12 to 17`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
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


def placings_between(lowest: Sequence[int], goal: int) -> int:
    """In how many ways like pieces can stand, each between its place in `lowest` and the goal."""
    spaces = range(min(lowest, default=goal), goal + 1)
    at_most = [1] * len(spaces)
    for low in sorted(lowest):
        pairs = zip(spaces, at_most, strict=True)
        at_most = list(accumulate(ways * (space >= low) for space, ways in pairs))
    return at_most[-1]
