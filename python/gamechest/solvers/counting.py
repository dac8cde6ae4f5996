"""Counting sequences of moves, which tests and times a move generator."""

from __future__ import annotations

from gamechest.core.arguments import as_position
from gamechest.core.capabilities import NativePerft, capability
from gamechest.core.checks import whole_number
from gamechest.core.position import Move, Position

_DEEPEST = 100
_MOST_THREADS = 1024


def perft(position: Position | str, depth: int, *, threads: int = 1) -> int:
    """The number of sequences of `depth` moves, counted without a hash table.

    A bare FEN means checkers. In a game of luck each chance outcome is a move. Only the eight
    built-in board games use more than one thread. Raises `ValueError` for a depth or a number of
    threads out of range, and `TypeError` for what is no position. Any thread may call it.
    """
    depth, threads = _checked_numbers(depth, 0, threads)
    return _count(as_position(position), depth, threads)


def divide(position: Position | str, depth: int, *, threads: int = 1) -> dict[Move, int]:
    """`perft` for each first move, in the order of `moves()`. It raises what `perft` does."""
    depth, threads = _checked_numbers(depth, 1, threads)
    start = as_position(position)
    return {move: _count(start.play(move), depth - 1, threads) for move in start.moves()}


def _checked_numbers(depth: int, shallowest: int, threads: int) -> tuple[int, int]:
    return (
        whole_number("depth", depth, shallowest, _DEEPEST),
        whole_number("threads", threads, 1, _MOST_THREADS),
    )


def _count(position: Position, depth: int, threads: int) -> int:
    if (native := capability(position.game, NativePerft)) is not None:
        return native.count_sequences(position, depth, threads)
    return _count_by_playing(position, depth)


def _count_by_playing(position: Position, depth: int) -> int:
    if depth <= 1:
        return len(position.moves()) if depth else 1
    return sum(_count_by_playing(position.play(move), depth - 1) for move in position.moves())
