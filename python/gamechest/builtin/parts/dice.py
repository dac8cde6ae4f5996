"""Dice, and the merging of equally likely results into chance outcomes."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

Chances = tuple[tuple[Any, Fraction], ...]

_TWO_DICE = re.compile(r"[\s(\[]*([1-6])(?:\s*(?:[-+,x&/]|and)\s*|\s+)([1-6])[\s)\]]*", re.I)


def chances_of(results: Iterable[Any]) -> Chances:
    """The different ones among equally likely results, in order, each with its probability."""
    counts = Counter(results)
    total = sum(counts.values())
    return tuple((result, Fraction(counts[result], total)) for result in sorted(counts))


def merged(chances: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """The total chance of each result, where one may come about in several ways."""
    totals: dict[Any, Any] = {}
    for result, chance in chances:
        totals[result] = totals.get(result, 0) + chance
    return totals


def ways_of(chances: Chances) -> list[int]:
    """The reverse of `chances_of`: for each equally likely result, the place of its outcome."""
    ways = math.lcm(*(chance.denominator for _, chance in chances))
    return [at for at, (_, chance) in enumerate(chances) for _ in range(int(chance * ways))]


class Roll(NamedTuple):
    """Two dice, written `2-5`."""

    low: int
    high: int

    @property
    def total(self) -> int:
        return self.low + self.high

    @property
    def is_pair(self) -> bool:
        return self.low == self.high

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"


def read_roll(text: str) -> Roll | None:
    """The two dice in a text such as `5-2`, `5,2` or `5 2`."""
    match = _TWO_DICE.fullmatch(text[:40])
    return Roll(*sorted(map(int, match.groups()))) if match else None


_FACES = range(1, 7)
_THROWS = [Roll(min(one, other), max(one, other)) for one in _FACES for other in _FACES]

DIE = chances_of(_FACES)
TWO_DICE = chances_of(_THROWS)
DICE_TOTAL = chances_of(roll.total for roll in _THROWS)
