"""`verify` refuses outcomes that hold one another up round a cycle.

The file of one piece against one is written here, from the format's description.
"""

import struct
import zlib

import pytest

import gamechest as gc

NAME = "checkers/outcomes-v2/2-pieces/1.0-1.0.gct"
SYMBOLS = {"win": 0, "draw": 1, "loss": 2}


def bit_of(square):
    row = (square - 1) // 4
    column = (square - 1) % 4 * 2 + 1 - row % 2
    return ((row + column - 1) // 2 + 7 * ((row - column + 1) // 2) + 9) % 32


def half(parity):
    """The kings by their bits, and then the men, the most advanced first."""
    squares = sorted((each for each in range(1, 33) if bit_of(each) % 2 == parity), key=bit_of)
    men = sorted((each for each in squares if each < 29), key=lambda each: -((each - 1) // 4))
    return [("K", each) for each in squares] + [("", each) for each in men]


def has_capture(fen):
    return any("x" in str(move) for move in gc.load("checkers").position(fen).moves())


def symbols_of_tile(parity, outcome_of):
    for rank, turned in half(parity):
        sides = [
            f"W{rank}{33 - turned}:B{kind}{square}"
            for kind, square in half(parity)
            if square != 33 - turned
        ]
        stored = [each for each in sides if not has_capture(f"B:{each}")]
        yield 1  # The row is written out: the quiet positions, and then the threatened ones.
        for each in sorted(stored, key=lambda each: has_capture(f"W:{each}")):
            yield SYMBOLS[outcome_of(f"B:{each}")]


def page_of(symbols):
    """An empty model gives all three symbols the same odds in every context."""
    low, width, size = 0, 2**56, 7
    for symbol in symbols:
        starts = [0, (width >> 15) * 10922, (width >> 15) * 21845, width]
        low, width = low + starts[symbol], starts[symbol + 1] - starts[symbol]
        if width < 2**24:
            low, width, size = low << 32, width << 32, size + 4
    return bytes([(size + 3) % 128 + 128, (size + 3) >> 7]) + low.to_bytes(size, "big")


def write_table(cache, outcome_of):
    even, odd = (page_of(symbols_of_tile(parity, outcome_of)) for parity in (0, 1))
    pages = [b"", even, b"", odd]
    header = struct.pack("<8sI24s5I", b"GCTABLE\n", 2, b"checkers", 1, 0, 1 << 24, 1 << 24, 0)
    header += b"".join(struct.pack("<3I", len(page), 0, zlib.crc32(page)) for page in pages)
    (cache / NAME).parent.mkdir(parents=True)
    (cache / NAME).write_bytes(header + struct.pack("<I", zlib.crc32(header)) + b"".join(pages))


def test_the_true_outcomes_pass(tmp_path):
    write_table(tmp_path, lambda fen: gc.solve(fen).outcome)
    gc.tables.verify("checkers", 2, cache=tmp_path, distances=False)


@pytest.mark.parametrize("false", ["win", "loss"])
def test_draws_that_are_all_called_something_else_are_found(false, tmp_path):
    """Each false win then has a move to a false loss, all of whose moves lead to wins."""
    write_table(tmp_path, lambda fen: gc.solve(fen).outcome.replace("draw", false))
    options = {"cache": tmp_path, "distances": False}
    gc.tables.verify("checkers", 2, sample=20_000, **options)  # They agree with their successors.
    with pytest.raises(gc.TableError, match=r"1\.0-1\.0\.gct, the value of B:W.* rests on a cycle"):
        gc.tables.verify("checkers", 2, **options)
