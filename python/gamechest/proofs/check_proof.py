"""Check a proof of American checkers: python check_proof.py FILE

This file stands alone, and has its own rules. It imports gamechest only to read endgame tables, so
a proof with `tables 0` needs nothing but Python. It exits with 0 if the proof holds, 1 if it does
not, and 2 if it can't tell.

A proof is gzip over a header, an empty line, and entries: a position, a tab and the move to play.
A win or a loss claims that one side wins, and a draw that each side does not lose. To check a
claim, walk from the root. The claiming side plays its entries, and the other every legal move.
Every line must come to a finished game or to a position of at most `tables` pieces, and its value
must meet the claim. Only in a draw may a line come back to a position instead.
"""

from __future__ import annotations

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from importlib import import_module

LONGEST_LINE = 256
MOST_LINES = 100_000_006
MOST_BYTES = 2_000_000_000
MOST_RATIO = 100  # Of the text's size to the file's.
SLACK = 1 << 18

LOSS, DRAW, WIN = -1, 0, 1
VALUES = {"loss": LOSS, "draw": DRAW, "win": WIN}


class FalseProofError(Exception):
    """The file can be read, but does not prove what it claims."""


# The rules. A position is 33 letters: "b" or "w" for the side to move, and then the squares 1 to
# 32, with "b" or "w" for a man, a capital for a king, and "." for nothing. Black starts on 1 to 12.
#
#     .  1  .  2  .  3  .  4
#     5  .  6  .  7  .  8  .
#               ...
#    29  . 30  . 31  . 32  .

OTHER = {"b": "w", "w": "b"}
ROW_STEPS = {"b": [1], "w": [-1], "B": [1, -1], "W": [1, -1]}
CROWNING = {"b": range(29, 33), "w": range(1, 5)}
PLACE = {n + 1: (n // 4, 2 * (n % 4) + 1 - n // 4 % 2) for n in range(32)}
SQUARE = {place: square for square, place in PLACE.items()}


def diagonals(square: int, piece: str) -> Iterator[tuple[int, int | None]]:
    """Each neighbour that a piece may go toward, with the square beyond it."""
    row, column = PLACE[square]
    for down in ROW_STEPS[piece]:
        for right in (-1, 1):
            if near := SQUARE.get((row + down, column + right)):
                yield near, SQUARE.get((row + 2 * down, column + 2 * right))


def put(position: str, square: int, letter: str) -> str:
    return position[:square] + letter + position[square + 1 :]


def landed(position: str, square: int, piece: str) -> str:
    """The position once the lifted piece is put down, and the turn has passed."""
    if square in CROWNING[position[0]]:
        piece = piece.upper()
    return put(put(position, square, piece), 0, OTHER[position[0]])


def jumps(position: str, route: list[int], piece: str) -> Iterator[tuple[str, str]]:
    """Every way to finish a jump that has come so far. A man is crowned only when he stops."""
    goes_on = False
    for near, far in diagonals(route[-1], piece):
        if far and position[near].lower() == OTHER[position[0]] and position[far] == ".":
            goes_on = True
            yield from jumps(put(position, near, "."), [*route, far], piece)
    if not goes_on and len(route) > 1:
        yield "x".join(map(str, route)), landed(position, route[-1], piece)


def legal_moves(position: str) -> dict[str, str]:
    """Each move's full spelling, and the position after it. A side that can jump must."""
    if OTHER[position[0]] not in position[1:].lower():
        return {}
    steps: dict[str, str] = {}
    captures: dict[str, str] = {}
    for square in PLACE:
        if (piece := position[square]).lower() == position[0]:
            lifted = put(position, square, ".")
            captures.update(jumps(lifted, [square], piece))
            for near, _ in diagonals(square, piece):
                if position[near] == ".":
                    steps[f"{square}-{near}"] = landed(lifted, near, piece)
    return captures or steps


def final_value(position: str) -> int:
    """A side with no move loses, unless it is the only one that has pieces."""
    return LOSS if OTHER[position[0]] in position[1:].lower() else WIN


def pieces(position: str) -> int:
    return 32 - position.count(".")


# The notation.


def read_position(text: str) -> str:
    if not (match := re.fullmatch(r"([BW]):W([K0-9,]*):B([K0-9,]*)", text)):
        raise ValueError(f"{text!r} is not a position such as B:W18,K23:B14")
    position = match[1].lower() + "." * 32
    for side, words in (("w", match[2]), ("b", match[3])):
        for word in filter(None, words.split(",")):
            square, is_king = int(word.removeprefix("K")), word.startswith("K")
            is_free = square in PLACE and position[square] == "."
            if not is_free or (square in CROWNING[side] and not is_king):
                raise ValueError(f"{text!r} can't have a piece {word}")
            position = put(position, square, side.upper() if is_king else side)
    return position


def fen(position: str) -> str:
    def side(letter: str) -> str:
        squares = (square for square in PLACE if position[square].lower() == letter)
        return ",".join("K" * position[square].isupper() + str(square) for square in squares)

    return f"{position[0].upper()}:W{side('w')}:B{side('b')}"


# The file.


class LimitedFile(io.FileIO):
    """Refuses a file that is huge, or that goes on with no text in it."""

    packed = unpacked = 0

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.packed += len(data)
        if self.packed > min(MOST_BYTES, self.unpacked + SLACK):
            raise ValueError("the file is past the limit of 2 GB, or is mostly padding")
        return data


def lines_of(path: str) -> Iterator[str]:
    with LimitedFile(path) as file, gzip.open(file, "rt", encoding="utf-8-sig") as text:
        for _ in range(MOST_LINES):
            if not (line := text.readline(LONGEST_LINE + 1)):
                return
            file.unpacked += len(line)
            if len(line.removesuffix("\n")) > LONGEST_LINE:
                raise ValueError(f"a line is longer than the limit of {LONGEST_LINE} characters")
            if file.unpacked > MOST_RATIO * file.packed + SLACK:
                raise ValueError(f"the text is past the limit of {MOST_RATIO} times the file")
            yield line.strip()
    raise ValueError(f"the file is past the limit of {MOST_LINES:,} lines")


def read_proof(path: str) -> tuple[str, int, int, dict[str, str]]:
    """The root, its value, `tables`, and the position that each entry's move leads to."""
    lines = lines_of(path)

    def field(pattern: str) -> str:
        if not (match := re.fullmatch(pattern, line := next(lines, ""))):
            raise ValueError(f"expected a line of the form {pattern!r}, not {line!r}")
        return match[1]

    field(r"gamechest-proof (1)")
    field(r"game checkers( first=[01]|)")
    root = read_position(field(r"position (.*)"))
    value = VALUES[field(r"outcome (win|loss|draw)")]
    tables = int(field(r"tables ([0-8])"))
    field(r"()")

    entries = {}
    for line in filter(None, lines):
        text, tab, move = line.partition("\t")
        if not (tab and re.fullmatch(r"[0-9]+([-x][0-9]+)+", move)):
            raise ValueError(f"expected a position, a tab and a move, not {line!r}")
        if (position := read_position(text)) in entries:
            raise ValueError(f"{text} has two entries")
        if (after := legal_moves(position).get(move)) is None:
            raise FalseProofError(position, f"{move!r} is not a legal move, spelled in full")
        entries[position] = after
    return root, value, tables, entries


# The tables.


class Tables:
    """Those of gamechest, which builds any of up to six pieces that its cache lacks."""

    def __init__(self) -> None:
        self.library = import_module("gamechest")
        self.solver = self.library.Solver()

    def meets(self, position: str, holder: str, least: int) -> bool:
        if not (moves := legal_moves(position)):
            return is_enough(final_value(position), position, holder, least)
        found = self.solver.probe(fen(position))
        if found is None and "x" in next(iter(moves)):  # Smaller tables will do.
            results = (self.meets(after, holder, least) for after in moves.values())
            return any(results) if position[0] == holder else all(results)
        if found is None and pieces(position) <= 6:
            self.library.tables.build("checkers", pieces(position), distances=False)
            found = self.solver.probe(fen(position))
        if found is None:
            raise ValueError(f"no table holds {fen(position)}: `gamechest verify` builds them")
        return is_enough(VALUES[found[0]], position, holder, least)


# The walk.


def is_enough(value: int, position: str, holder: str, least: int) -> bool:
    """Whether a value for the side to move gives the holder what it claims."""
    return (value if position[0] == holder else -value) >= least


def check_claim(root: str, holder: str, least: int, tables: int, entries: dict[str, str]) -> None:
    """Raise `FalseProofError` unless the entries get the holder at least `least` from the root."""
    endgames = Tables() if tables else None
    shortfall = "is no win" if least == WIN else "is a loss"

    def next_positions(position: str) -> list[str]:
        if position in entries and position[0] == holder and pieces(position) > tables:
            return [entries[position]]
        if not (moves := legal_moves(position)):
            if not is_enough(final_value(position), position, holder, least):
                raise FalseProofError(position, f"the game is over, and it {shortfall}")
            return []
        if endgames and pieces(position) <= tables:
            if not endgames.meets(position, holder, least):
                raise FalseProofError(position, f"the tables say that it {shortfall}")
            return []
        if position[0] == holder:
            raise FalseProofError(position, "no move is given")
        return list(moves.values())

    # Depth first. `line` runs from the root to the present position, with what each has left.
    line = {root: next_positions(root)}
    finished = set()
    while line:
        position, waiting = next(reversed(line.items()))
        if not waiting:
            finished.add(line.popitem()[0])
        elif (position := waiting.pop()) in line:
            if least == WIN:
                raise FalseProofError(position, "play can come back here for ever, which is no win")
        elif position not in finished:
            line[position] = next_positions(position)


def check(path: str) -> str:
    """Say what the file proves, or raise `FalseProofError` with the position and the reason."""
    root, value, tables, entries = read_proof(path)
    mover, other = root[0], OTHER[root[0]]
    claims = {WIN: [(mover, WIN)], LOSS: [(other, WIN)], DRAW: [(mover, DRAW), (other, DRAW)]}
    for holder, least in claims[value]:
        check_claim(root, holder, least, tables, entries)
    outcome = {number: name for name, number in VALUES.items()}[value]
    return f"The proof holds: {fen(root)} is a {outcome} for the side to move."


def main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: python check_proof.py FILE", file=sys.stderr)
        return 2
    try:
        print(check(arguments[0]))
    except FalseProofError as error:
        print(f"The proof fails at {fen(error.args[0])}: {error.args[1]}.")
        return 1
    except (ValueError, OSError, EOFError, zlib.error, ImportError, MemoryError) as error:
        print(f"The proof can't be checked: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
