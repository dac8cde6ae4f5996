"""Reading text files however they were saved."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from typing import IO, Any

_CHUNK = 1 << 18
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_NOT_TEXT = {
    b"\x1f\x8b": "compressed with gzip",
    b"\xfd7zXZ": "compressed with xz",
    b"PK\x03\x04": "a zip archive",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"{\\rtf": "rich text",
}
_SNIFFED = 256
_LINE_ENDS = ("\r\n", "\r", "\x85", "\u2028", "\u2029")
# A byte-order mark where files were joined, the end mark of DOS, and padding.
_IGNORED = ("\ufeff", "\x1a", "\0")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error("gamechest-1252", _as_windows_1252)


def text_chunks(file: IO[Any]) -> Iterator[str]:
    """A binary or text file in pieces, with every line end as a line feed.

    Bytes are UTF-8 or UTF-16, with or without a mark. Those that can't be UTF-8 are taken
    as Windows-1252, so a file that was joined from both reads too.
    """
    held = ""
    for chunk in _decoded(file):
        text = held + chunk
        text, held = (text[:-1], "\r") if text.endswith("\r") else (text, "")
        for line_end in _LINE_ENDS:
            text = text.replace(line_end, "\n")
        for ignored in _IGNORED:
            text = text.replace(ignored, "")
        yield text
    if held:
        yield "\n"


def _decoded(file: IO[Any]) -> Iterator[str]:
    chunk = file.read(_CHUNK)
    if isinstance(chunk, str):
        while chunk:
            yield chunk
            chunk = file.read(_CHUNK)
        return
    while len(chunk) < _SNIFFED and (more := file.read(_CHUNK)):
        chunk += more
    for magic, kind in _NOT_TEXT.items():
        if chunk.startswith(magic):
            raise ValueError(f"{getattr(file, 'name', 'the file')} is {kind}, not plain text")
    encoding = _encoding(chunk[:_SNIFFED])
    errors = "gamechest-1252" if encoding == "utf-8" else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    while chunk:
        yield decoder.decode(chunk)
        chunk = file.read(_CHUNK)
    yield decoder.decode(b"", final=True)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, wide text shows itself by the zero bytes of its ASCII letters. Those of
    # UTF-32 fall on both sides, and are dropped like any others.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) // 8 and min(even, odd) <= len(start) // 16:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
