"""Writing to a terminal, whatever its width and encoding."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

_WIDEST = 100
_LONGEST_COMPLAINT = 1000
_LOOKALIKES = {"±": "+-", "·": ".", "•": "*", "●": "@", "○": "o", "★": "*", "→": ">", "←": "<"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def survive_closed_streams() -> None:
    """Discard what is printed to a stream that was closed, for which Python has only `None`."""
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def survive_any_encoding() -> None:
    """Print a lookalike for what the terminal can't show, and read bad bytes as bad input."""
    codecs.register_error("gamechest-lookalike", _lookalikes)
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        # A pipe or a file would get the system's code page, which loses most names.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                with suppress(io.UnsupportedOperation):
                    stream.reconfigure(encoding="utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gamechest-lookalike")
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):
            sys.stdin.reconfigure(errors="replace")


def _lookalikes(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_lookalike, error.object[error.start : error.end])), error.end


def _lookalike(letter: str) -> str:
    import unicodedata

    name = unicodedata.name(letter, "")
    if name.startswith("BOX DRAWINGS"):
        return "+" if " AND " in name else "-" if "HORIZONTAL" in name else "|"
    if name.endswith(("DASH", "MINUS SIGN")):
        return "-"
    bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _LOOKALIKES.get(letter) or bare or "?"


def one_line(text: str) -> str:
    """Text from a file or an argument, with nothing in it that a terminal would obey."""
    return _CONTROL.sub("?", " ".join(text.split()))


def complain(message: str) -> None:
    """Write one line to standard error."""
    cut = "..." if len(message) > _LONGEST_COMPLAINT else ""
    with suppress(OSError):
        print(f"gamechest: {one_line(message[:_LONGEST_COMPLAINT])}{cut}", file=sys.stderr)


def width() -> int:
    """How many columns a line of text may fill."""
    try:
        return min(os.get_terminal_size().columns or 80, _WIDEST)
    except OSError:
        return 80


def filled(pieces: Iterable[str], label: str = "", gap: str = " ") -> str:
    """The pieces after a label, on as many lines as they need, with none of them split."""
    room = width() - len(label)
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(gap) + len(piece) < room:
            lines[-1] += gap + piece
        else:
            lines.append(piece)
    return label + f"\n{' ' * len(label)}".join(lines)


def columns(rows: Sequence[Sequence[str]], right: Iterable[int] = ()) -> str:
    """A table. The columns numbered in `right` line up on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    flush_right = set(right)
    return "\n".join(
        "  ".join(
            cell.rjust(widths[at]) if at in flush_right else cell.ljust(widths[at])
            for at, cell in enumerate(row)
        ).rstrip()
        for row in rows
    )
