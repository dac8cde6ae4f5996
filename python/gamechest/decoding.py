"""Turning the bytes of a user's file into text."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from typing import IO, Any

from gamechest.core.checks import quoted

_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_BLOCK = 1 << 14
_LONGEST_PIECE = 1 << 20
_NOT_TEXT = {
    b"\x1f\x8b": "compressed with gzip",
    b"\xfd7zXZ": "compressed with xz",
    b"PK\x03\x04": "a zip archive",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"{\\rtf": "rich text",
}
_LINE_ENDS = ("\r\n", "\r", "\x85", "\u2028", "\u2029")
# A byte-order mark where files were joined, the end mark of DOS, and padding.
_IGNORED = ("\ufeff", "\x1a", "\0")


def check_encoding(encoding: str | None) -> None:
    """Raise `ValueError` unless this is `None` or the name of a text encoding."""
    try:
        if encoding is not None:
            "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise ValueError(
            f"encoding must name one, such as 'cp1251', not {quoted(encoding)}"
        ) from None


def whole_text(data: bytes, encoding: str | None = None) -> str:
    """The text of a small file, as `text_chunks` gives it."""
    return "".join(text_chunks(io.BytesIO(data), encoding))


def text_chunks(file: IO[Any], encoding: str | None = None) -> Iterator[str]:
    """A binary or text file in pieces, with every line end as a line feed.

    Without `encoding`, bytes are UTF-8, UTF-16, UTF-32 or Windows-1252.
    """
    check_encoding(encoding)
    held = ""
    for chunk in _decoded(file, encoding):
        text = held + chunk
        text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
        for line_end in _LINE_ENDS:
            text = text.replace(line_end, "\n")
        for ignored in _IGNORED:
            text = text.replace(ignored, "")
        yield text
    if held:
        yield "\n"


def _decoded(file: IO[Any], encoding: str | None) -> Iterator[str]:
    name = getattr(file, "name", "the file")
    if isinstance(first := file.read(_BLOCK), str):
        yield from _blocks(file, first)
        return
    while len(first) < max(map(len, _NOT_TEXT)) and (more := file.read(_BLOCK)):
        first += more
    for magic, kind in _NOT_TEXT.items():
        if first.startswith(magic):
            raise ValueError(f"{name} is {kind}, not plain text")
    if encoding is None:
        yield from map(_detected, _pieces(_blocks(file, first)))
        return
    try:
        yield from codecs.iterdecode(_blocks(file, first), encoding)
    except UnicodeError as error:
        raise ValueError(f"{name} is not in the encoding {encoding}: {error}") from None


def _blocks(file: IO[Any], block: Any) -> Iterator[Any]:
    while block:
        yield block
        block = file.read(_BLOCK)


def _pieces(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The bytes, cut only between characters, so that each piece can be decoded by itself.

    A large file's first accent may come late, and one that was joined may change its encoding.
    """
    held = b""
    for block in blocks:
        held += block
        if len(held) >= _BLOCK:
            # In every encoding here, a character ends after four aligned bytes of ASCII.
            ends = range(len(held) // 4 * 4, max(len(held) - len(block), 3), -4)
            end = next((at for at in ends if held[at - 4 : at].isascii()), 0)
            end = end or len(held) * (len(held) >= _LONGEST_PIECE)
            yield from held[:end].split(codecs.BOM_UTF8)
            held = held[end:]
    yield from held.split(codecs.BOM_UTF8)


def _detected(piece: bytes) -> str:
    from charset_normalizer import from_bytes

    is_narrow = b"\0" not in piece
    choices = _NARROW if is_narrow else _NARROW + _WIDE
    fitting = from_bytes(piece, cp_isolation=choices, threshold=99, preemptive_behaviour=False)
    # The best fit comes first, but valid UTF-8 is never taken for something tidier: we write it.
    found = [name for match in fitting for name in match.could_be_from_charset] or ["cp1252"]
    return piece.decode("utf_8" if is_narrow and "utf_8" in found else found[0], "replace")
