"""`--games`, which picks records from a file by their numbers."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gamechest.core.checks import quoted
from gamechest.render.text import counted

Item = TypeVar("Item")

_RANGE = re.compile(r"([0-9]{1,12})(?:(-)([0-9]{1,12})?)?")
_TO_THE_END = sys.maxsize


class Selection:
    """Numbers from 1, such as `3,7-9` or `100-`. With no text, it is all of them."""

    def __init__(self, text: str | None) -> None:
        self._is_all = text is None
        words = re.sub(r"\s*[-\u2013]\s*", "-", "1-" if text is None else text).replace(",", " ")
        self._ranges = [_range(word) for word in words.split() or [""]]

    def pick(self, records: Iterable[Item]) -> Iterator[tuple[int, Item]]:
        """The chosen records with their numbers, reading no further than the last of them."""
        last, number = max(each[-1] for each in self._ranges), 0
        for number, record in enumerate(records, 1):
            if any(number in each for each in self._ranges):
                yield number, record
            if number == last:
                return
        named = max(each[0 if each.stop == _TO_THE_END else -1] for each in self._ranges)
        if named > number and not self._is_all:
            raise ValueError(f"--games names {named}, but the file has {counted(number, 'record')}")


def _range(word: str) -> range:
    if match := _RANGE.fullmatch(word):
        first, dash, last = match.groups()
        numbers = range(int(first), _TO_THE_END if dash and not last else int(last or first) + 1)
        if numbers and numbers[0] > 0:
            return numbers
    raise ValueError(f"--games takes numbers from 1, such as 3,7-9, not {quoted(word)}")
