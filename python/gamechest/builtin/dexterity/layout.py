"""Reading the board of a dropping game. Sizes are inches, from the field's centre, y upward."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from gamechest.builtin.parts.entries import Entry

LARGEST = 100
MOST_SHAPES = 200
_SMALLEST = 0.01

Reader = Callable[[Entry], Any]


def size(entry: Entry) -> float:
    """A length."""
    return entry.real(_SMALLEST, LARGEST)


def place(entry: Entry) -> float:
    """A coordinate."""
    return entry.real(-LARGEST, LARGEST)


def points(entry: Entry) -> int:
    """What a shape is worth."""
    return entry.number(1, 100)


def word(choices: Sequence[str]) -> Reader:
    """Reads one of some words."""
    return lambda entry: entry.word(choices)


def record(entry: Entry, **readers: Reader) -> dict[str, Any]:
    """A table with just these entries."""
    entries = entry.table(readers)
    return {name: read(entries[name]) for name, read in readers.items()}


def shapes(**readers: Reader) -> Reader:
    """Reads a list of tables with just these entries."""
    return lambda entry: [record(each, **readers) for each in entry.items(1, MOST_SHAPES)]


def _field(entry: Entry) -> dict[str, float]:
    if "diamond" in entry.table([], ["width", "height", "diamond"]):
        return record(entry, diamond=size)
    return record(entry, width=size, height=size)


def read_layout(entry: Entry, **readers: Reader) -> dict[str, Any]:
    """The marker's diameter, the field, and a game's own entries."""
    return record(entry, marker=size, field=_field, **readers)


def named(board: Mapping[str, Any], key: str) -> Iterator[tuple[str, complex, dict[str, Any]]]:
    """Each shape in a list, with its entry's name and its centre."""
    for at, shape in enumerate(board[key]):
        yield f"board.{key}[{at}]", complex(shape["x"], shape["y"]), shape


def staggered(
    rows: Sequence[str], across: float, down: float
) -> Iterator[tuple[str, float, float]]:
    """The letters of a sketch, with their places. Two characters make one step across."""
    middle = (max(map(len, rows)) - 1) / 2
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            if letter != " ":
                x, y = (column - middle) * across / 2, ((len(rows) - 1) / 2 - row) * down
                yield letter, round(x, 3), round(y, 3)
