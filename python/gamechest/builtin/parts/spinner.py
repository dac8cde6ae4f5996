"""The spinner: a cross of four points over a card of three circles."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from gamechest.builtin.parts.dice import Chances, chances_of
from gamechest.builtin.parts.entries import Entry, read_entry

COLOURS = ("red", "blue", "yellow", "green")
DIRECTIONS = ("FRONT", "LEFT", "BACK", "RIGHT")
LARGEST_NUMBER = 20
MOST_SECTORS = 360
SPINNER_ASSUMPTION = (
    "The spinner card is a reconstruction with 20 equally likely sectors; spinner= replaces it."
)

Card = Sequence[Mapping[str, Any]]


class Sector(NamedTuple):
    """What lies under one point, from the largest circle to the smallest."""

    largest_colour: str
    largest_number: int
    direction: str
    second_number: int
    smallest_colour: str
    smallest_number: int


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
        self.sectors = tuple(Sector(**sector) for sector in card or _built_in_card())
        count = len(self.sectors)
        self.spins = tuple(
            Spin(*(self.sectors[(at + point * count // 4) % count] for point in range(4)))
            for at in range(count)
        )

    def chances(self, read: Callable[[Spin], Any]) -> Chances:
        """What a game reads from a spin, with its probabilities."""
        return chances_of(map(read, self.spins))

    def second_circle(self) -> Chances:
        """The number under point 1 on the second circle."""
        return self.chances(lambda spin: spin.one.second_number)


def read_card(value: Any, encoding: str | None = None) -> list[dict[str, Any]]:
    """The sectors of a card: a list of them, a table with the entry `sectors`, or a file."""
    entry = read_entry("spinner", value, encoding)
    if isinstance(entry.value, Mapping):
        entry = entry.table(["sectors"])["sectors"]
    sectors = entry.items(4, MOST_SECTORS)
    if len(sectors) % 4:
        entry.refuse(f"has {len(sectors)} sectors, but the four points need a multiple of 4")
    return [_read_sector(sector, at) for at, sector in enumerate(sectors)]


def _read_sector(entry: Entry, at: int) -> dict[str, Any]:
    entries = entry.table(Sector._fields, ["sector"])
    if "sector" in entries:
        entries["sector"].number(at, at)
    words = {"largest_colour": COLOURS, "smallest_colour": COLOURS, "direction": DIRECTIONS}
    return {
        name: entries[name].word(words[name])
        if name in words
        else entries[name].number(0, LARGEST_NUMBER)
        for name in Sector._fields
    }


@cache
def _built_in_card() -> Card:
    return read_card(os.path.join(os.path.dirname(__file__), "spinner.toml"), "utf-8")
