"""The spinner: a cross of four points over a card of three circles."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, cast

from gamechest.builtin.parts.dice import Chances, chances_of
from gamechest.builtin.parts.entries import Entry, read_entry

COLOURS = ("red", "blue", "yellow", "green")
DIRECTIONS = ("FRONT", "LEFT", "BACK", "RIGHT")
LARGEST_NUMBER = 20
MOST_SECTORS = 10_000

Card = Sequence[Mapping[str, Any]]


class Sector(NamedTuple):
    """What lies under one point, from the largest circle to the smallest."""

    largest_colour: str
    largest_number: int
    direction: str
    second_number: int
    smallest_colour: str
    smallest_number: int


class _PartialSector:
    """A sector with only some fields. A game that reads another is refused as it loads."""

    def __init__(self, at: int, fields: Mapping[str, Any]) -> None:
        vars(self).update(fields, _at=at)

    def __getattr__(self, name: str) -> Any:
        if name not in Sector._fields:
            raise AttributeError(name)
        raise ValueError(f"spinner[{self._at}] needs the entry {name}, which this game reads")


def _sector(at: int, fields: Mapping[str, Any]) -> Sector:
    is_whole = len(fields) == len(Sector._fields)
    return Sector(**fields) if is_whole else cast(Sector, _PartialSector(at, fields))


class Spin(NamedTuple):
    """The sectors under points 1 to 4."""

    one: Sector
    two: Sector
    three: Sector
    four: Sector


class Reading(tuple[Any, ...]):
    """An outcome of several parts: `Reading((2, 4))` is `2-4`, `Reading(("red", 2))` `red 2`."""

    __slots__ = ()

    def __str__(self) -> str:
        between = "-" if all(isinstance(part, int) for part in self) else " "
        return between.join(map(str, self))


class Spinner:
    """A spinner over a card that `read_card` has checked, or over the built-in one."""

    def __init__(self, card: Card | None = None) -> None:
        self.sectors = tuple(_sector(*each) for each in enumerate(card or _built_in_card()))
        count = len(self.sectors)
        # The points are a quarter turn apart. Unless that is a whole number of sectors, what the
        # others show depends on the quarter of its sector in which point 1 stops.
        self.spins = tuple(
            Spin(*(self.sectors[(quarter + point * count) // 4 % count] for point in range(4)))
            for quarter in range(0, 4 * count, math.gcd(count, 4))
        )

    def chances(self, read: Callable[[Spin], Any]) -> Chances:
        """What a game reads from a spin, with its probabilities."""
        return chances_of(map(read, self.spins))


def read_card(value: Any, encoding: str | None = None) -> list[dict[str, Any]]:
    """The sectors of a card: a list of them, a table with the entry `sectors`, or a file."""
    entry = read_entry("spinner", value, encoding)
    if isinstance(entry.value, Mapping):
        entry = entry.table(["sectors"])["sectors"]
    sectors = entry.items(1, MOST_SECTORS)
    return [_read_sector(sector, at) for at, sector in enumerate(sectors)]


def _read_sector(entry: Entry, at: int) -> dict[str, Any]:
    entries = entry.table([], [*Sector._fields, "sector"])
    if "sector" in entries:
        entries["sector"].number(at, at)
    words = {"largest_colour": COLOURS, "smallest_colour": COLOURS, "direction": DIRECTIONS}
    return {
        name: entries[name].word(words[name])
        if name in words
        else entries[name].number(0, LARGEST_NUMBER)
        for name in Sector._fields
        if name in entries
    }


@cache
def _built_in_card() -> Card:
    return read_card(os.path.join(os.path.dirname(__file__), "spinner.toml"), "utf-8")
