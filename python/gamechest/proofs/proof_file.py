"""Proof files: gzip over a header and one entry on each line. They may come from anyone."""

from __future__ import annotations

import gzip
import io
import os
import zlib
from typing import BinaryIO, TextIO

from gamechest._core.certificates import Strategy
from gamechest.core.errors import InvalidProofError
from gamechest.core.files import FilePath
from gamechest.proofs.header import LONGEST_LINE, TOO_LONG, Header, read_header

MOST_ENTRIES = 100_000_000
MOST_BYTES = 2_000_000_000
"""Of the file as it is stored."""

MOST_RATIO = 100
"""The text of real entries is up to 30 times the size of its gzip, and never smaller."""

_HEADER_LINES = 6
_CHUNK = 1 << 16
_SLACK = 1 << 18  # More than gzip and one chunk read ahead.
_ENTRIES_IN_A_CHUNK = 1 << 15
_TOO_LARGE = f"it is larger than the limit of {MOST_BYTES // 10**9} GB"


def write_proof(file: BinaryIO, header: Header, strategy: Strategy) -> None:
    """The same proof always gives the same bytes."""
    with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        packed.write(header.text().encode())
        for first in range(0, len(strategy), _ENTRIES_IN_A_CHUNK):
            packed.write(strategy.text(first, _ENTRIES_IN_A_CHUNK))


def read_proof(path: FilePath) -> tuple[Header, Strategy]:
    """Raises `InvalidProofError`, with no position unless an entry's move is illegal."""
    with open(os.fspath(path), "rb") as file:
        try:
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise ValueError(_TOO_LARGE)
            return read_open_proof(file)
        except InvalidProofError:
            raise
        except UnicodeError:
            cause = "its text is not UTF-8"
        except EOFError:
            cause = "it is cut short"
        except (gzip.BadGzipFile, zlib.error) as error:
            cause = f"it is damaged, or is not compressed with gzip ({error})"
        except ValueError as error:
            cause = str(error)
    raise InvalidProofError(f"{os.fsdecode(path)} can't be read as a proof: {cause}")


def read_open_proof(file: BinaryIO) -> tuple[Header, Strategy]:
    """As `read_proof`, but with the errors of gzip, and `ValueError`."""
    meter = _Meter(file)
    with gzip.open(meter, "rt", encoding="utf-8-sig") as text:  # type: ignore[call-overload]
        header = read_header(text)
        return header, _read_entries(text, header, meter)


class _Meter:
    """A file that keeps count, so that neither text nor padding can go on without the other."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._packed = self._unpacked = 0

    def read(self, size: int = io.DEFAULT_BUFFER_SIZE) -> bytes:
        data = self._file.read(size)
        self._packed += len(data)
        if self._packed > MOST_BYTES:
            raise ValueError(_TOO_LARGE)
        if self._packed > self._unpacked + _SLACK:
            raise ValueError("most of its gzip is not text")
        return data

    def note_text(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MOST_RATIO * self._packed + _SLACK:
            raise ValueError(f"it unpacks to more than the limit of {MOST_RATIO} times its size")


def _read_entries(text: TextIO, header: Header, meter: _Meter) -> Strategy:
    game = header.position.game
    strategy, line = Strategy(game.start()), _HEADER_LINES
    while chunk := text.read(_CHUNK):
        chunk += text.readline(LONGEST_LINE + 1)
        meter.note_text(len(chunk))
        if max(map(len, chunk.split("\n"))) > LONGEST_LINE:
            raise ValueError(TOO_LONG)
        lines, fault = strategy.read(chunk)
        line += lines
        if fault and fault[0] is None:
            raise ValueError(f"line {line}: {fault[1]}")
        if fault:
            raise refusal(header, *fault)
        if line > MOST_ENTRIES + _HEADER_LINES:
            raise ValueError(f"it has more than the limit of {MOST_ENTRIES:,} lines")
    return strategy


def refusal(header: Header, where: str | None, why: str, claim: str = "") -> InvalidProofError:
    """The error for a fault that the core has found."""
    try:
        position = header.position.game.position(str(where))
    except ValueError as error:  # An entry for a position that can't occur.
        return InvalidProofError(str(error))
    subject = f"the proof that {claim}" if claim else "the proof"
    return InvalidProofError(f"{subject} fails at {position}: {why}", position)
