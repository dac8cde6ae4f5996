"""Counting sequences of moves, which tests and times a move generator."""

from __future__ import annotations

from gamechest._core import draughts
from gamechest.core.checks import quoted, whole_number
from gamechest.core.position import Move, Position
from gamechest.core.registry import load

_DEEPEST = 100
_MOST_THREADS = 1024


def perft(position: Position | str, depth: int, *, threads: int = 1) -> int:
    """The number of sequences of `depth` moves, counted without a hash table.

    A bare FEN means checkers. In a game of luck each chance outcome is a move. Only the eight
    built-in board games use more than one thread.
    """
    depth, threads = _checked_numbers(depth, 0, threads)
    return _count(_as_position(position), depth, threads)


def divide(position: Position | str, depth: int, *, threads: int = 1) -> dict[Move, int]:
    """`perft` for each first move, in the order of `moves()`."""
    depth, threads = _checked_numbers(depth, 1, threads)
    start = _as_position(position)
    return {move: _count(start.play(move), depth - 1, threads) for move in start.moves()}


def _as_position(position: Position | str) -> Position:
    if isinstance(position, str):
        return load("checkers").position(position)
    if not isinstance(position, Position):
        raise ValueError(f"expected a position or a checkers FEN, not {quoted(position)}")
    return position


def _checked_numbers(depth: int, shallowest: int, threads: int) -> tuple[int, int]:
    return (
        whole_number("depth", depth, shallowest, _DEEPEST),
        whole_number("threads", threads, 1, _MOST_THREADS),
    )


def _count(position: Position, depth: int, threads: int) -> int:
    if isinstance(position, draughts.NativePosition):
        return draughts.perft(position, depth, threads)
    own_perft = getattr(getattr(position.game, "rules", None), "perft", None)
    if own_perft is not None:
        return int(own_perft(position.state, depth, threads))  # type: ignore[attr-defined]
    return _walk(position, depth)


def _walk(position: Position, depth: int) -> int:
    if depth <= 1:
        return len(position.moves()) if depth else 1
    return sum(_walk(position.play(move), depth - 1) for move in position.moves())
