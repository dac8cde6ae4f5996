"""A record as it is written, before any move is judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gamechest.pdn.record import RecordError
from gamechest.pdn.scanner import (
    Token,
)


class Group(NamedTuple):
    """What stands in one pair of parentheses."""

    items: list[Token | Group]
    line: int
    gap: str
    kind: str = "group"


@dataclass(slots=True)
class Draft:
    """A record as it is written."""

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    tag_lines: dict[str, int] = field(default_factory=dict)
    items: list[Token | Group] = field(default_factory=list)
    ending: Token | None = None
    errors: list[RecordError] = field(default_factory=list)
    text_before: str = ""
    text_after: str = ""


Items = Sequence[Token | Group]


def move_texts(items: Items) -> list[str]:
    """The moves of one line, without those of its variations."""
    return [text for item in items if isinstance(item, Token) for text in item.moves]
