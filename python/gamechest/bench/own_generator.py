"""Checking a user's move generator against ours, by their perft counts."""

from __future__ import annotations

import operator
import re
import subprocess
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from gamechest.bench.trials import trials
from gamechest.bench.workloads import seconds_of
from gamechest.core.checks import quoted
from gamechest.core.files import blaming
from gamechest.core.position import Position
from gamechest.solvers.counting import perft

Generator = Callable[[Position, int], int]
"""Counts the sequences of so many moves."""

_SECONDS_WORTH_TIMING = 0.05
_DEEPEST = 30
_COUNT = re.compile(r"[0-9][0-9,_]{0,30}")


class Difference(NamedTuple):
    """A position whose counts differ, although those of all its successors agree."""

    position: Position
    depth: int
    ours: int
    theirs: int
    root: Position
    path: tuple[str, ...]
    """The moves from `root`."""


def from_function(function: Callable[[str, int], object]) -> Generator:
    """The function is given a position's text and a depth."""

    def count(position: Position, depth: int) -> int:
        try:
            return operator.index(function(str(position), depth))  # type: ignore[arg-type]
        except (Exception, SystemExit) as error:
            raise ValueError(
                f"your generator gave no count for {position} at depth {depth}: "
                f"{type(error).__name__}: {error}"
            ) from error

    return count


def from_command(words: list[str], patience: float) -> Generator:
    """The position and depth replace `{position}` and `{depth}`, or else follow the words."""
    if not words:
        raise ValueError("the command is empty")
    words = words + [mark for mark in ("{position}", "{depth}") if mark not in " ".join(words)]

    def count(position: Position, depth: int) -> int:
        command = [
            word.replace("{depth}", str(depth)).replace("{position}", str(position))
            for word in words
        ]
        failure = f"your generator gave no count for {position} at depth {depth}"
        try:
            with blaming(command[0]):
                ran = subprocess.run(
                    command, input="", capture_output=True, errors="replace", timeout=patience
                )
        except subprocess.TimeoutExpired:
            raise ValueError(f"{failure} within {patience:g} s") from None
        if ran.returncode:
            said = ran.stderr.strip().rpartition("\n")[2]
            raise ValueError(f"{failure}: it exited with status {ran.returncode}. {said}")
        last = "".join(ran.stdout.split()[-1:])
        if not _COUNT.fullmatch(last):
            raise ValueError(f"{failure}: its output must end with one, not with {quoted(last)}")
        return int(re.sub("[,_]", "", last))

    return count


def depth_worth_timing(generator: Generator, start: Position) -> int:
    """The least at which the counting outweighs whatever it takes to start."""
    overhead = min(seconds_of(lambda: generator(start, 1)) for _ in range(2))
    for depth in range(2, _DEEPEST):
        seconds = seconds_of(lambda: generator(start, depth))  # noqa: B023
        # A generator that is wrong may never slow down, but ours would.
        ours = seconds_of(lambda: perft(start, depth))  # noqa: B023
        if max(seconds, ours) > _SECONDS_WORTH_TIMING + 4 * overhead:
            return depth
    return _DEEPEST


def first_difference(generator: Generator, start: Position, depth: int) -> Difference | None:
    """From the start to `depth`, and then on positions that tell the rules apart."""
    for root, plies in chain(((start, each) for each in range(1, depth + 1)), trials(start)):
        if (theirs := generator(root, plies)) != (ours := perft(root, plies)):
            return _descend(generator, Difference(root, plies, ours, theirs, root, ()))
    return None


def _descend(generator: Generator, found: Difference) -> Difference:
    depth = found.depth - 1
    for move in found.position.moves() if depth else ():
        after = found.position.play(move)
        if (theirs := generator(after, depth)) != (ours := perft(after, depth)):
            path = (*found.path, str(move))
            return _descend(generator, Difference(after, depth, ours, theirs, found.root, path))
    return found
