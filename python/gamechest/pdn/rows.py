"""Bare FENs in the rows of a CSV file, where a comma may end a square or a column."""

from __future__ import annotations

import csv
import re
from itertools import takewhile

from gamechest.core.checks import quoted
from gamechest.pdn.prose import FEN

_HEADER = re.compile(
    r'[a-z_]+(?:,[a-z_]+)+$|(?i:(?:[^,]*,)*"?(?:fen|position|board)"?(?:,[^,]*)*$)'
)
_ANY_HEADER = re.compile(r"[^\W\d][\w ]{0,40}(?:,[^\W\d][\w ]{0,40})+")
_NO_SQUARE = re.compile(r", ?(?:0|3[3-9]|[4-9]\d|\d{3,})(?:,[^:]*)?\Z")
_MORE_COLUMNS = re.compile(r",(?! [^\W\d]|\s*\Z)|(?<=\d\.)\d+(?:,|\s*\Z)")
_LAST_MAN = re.compile(r", ?(?:[0-2]?\d|3[0-2])(?:-\d+)?\Z")
_DOUBT = " ?"
"""Ends a FEN that may hold other columns. No game takes it, even once it is written back."""


def columns_under(heading: str) -> int:
    """How many columns a header parts with commas. 0 if it is no header."""
    return heading.count(",") + 1 if _HEADER.match(re.sub("[;\t]", ",", heading[:200])) else 0


def shows_columns(heading: str, text: str) -> bool:
    """Whether some line of the list of FENs that begins here has a column beside its FEN."""
    fens = list(takewhile(bool, map(FEN.search, text.splitlines())))
    return bool(fens and _ANY_HEADER.fullmatch(heading[:200])) or any(
        fen.string[: fen.start()].endswith(",")
        or _MORE_COLUMNS.match(fen.string, fen.end())
        or _NO_SQUARE.search(fen.string.rstrip())
        for fen in filter(None, fens)
    )


def cell(fen: str, row: str, columns: int, is_table: bool) -> tuple[int, str]:
    """The length and the text of the unquoted FEN that begins a row.

    `columns` counts that one and those after it, or is 0 if no header tells.
    """
    if columns > 1:
        fen = ",".join(next(csv.reader([row]))[: 1 - columns]) or fen
    elif _MORE_COLUMNS.match(row, len(fen)) or (
        not (columns or row.startswith((";", "\t"), len(fen)))
        and _LAST_MAN.search(fen)
        and (is_table or _ends_out_of_order(fen))
    ):
        return len(row), row.rstrip() + _DOUBT
    return len(fen), fen


def doubt_about(fen: str) -> str | None:
    """Why `cell` gave a FEN that can't be read, if it did."""
    if not fen.endswith(_DOUBT):
        return None
    return (
        f"in {quoted(fen.removesuffix(_DOUBT))}, it is not certain where the FEN ends and the "
        "next column begins: put it in quotes, or give a header such as fen,value"
    )


def _ends_out_of_order(fen: str) -> bool:
    """Whether each side's men ascend, but for the last number."""
    *_, first, second = ([*map(int, re.findall(r"(?<![Kk\d])\d+", s))] for s in fen.split(":"))
    men = second[:-1]
    return len(men) > 1 and [first, men] == [sorted(first), sorted(men)] and second[-1] <= men[-1]
