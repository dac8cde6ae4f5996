"""The base of every engine that answers by the native proof search."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.progress import Progress
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.solvers.engine import Engine

_OUTCOMES = {1: Outcome.WIN, 0: Outcome.DRAW, -1: Outcome.LOSS}
_SCORE_OF_A_PIECE = 100
_FIRST_PASS_SHARE = 0.25


class Request(NamedTuple):
    """What one native search may spend."""

    threads: int
    seconds: float | None
    nodes: int | None
    progress: Callable[[int, int], None]


class Findings(NamedTuple):
    """What one native search found, as in cpp/solve/search/report.hpp."""

    outcome: int | None
    distance: int | None
    score: int | None
    best_moves: list[Move]
    line: list[Move]
    depth: int
    nodes: int


class _Budget:
    """The time and nodes of one call, which its searches share."""

    def __init__(self, limits: Limits, threads: int, progress: Progress) -> None:
        self._began = time.monotonic()
        self._seconds = limits.search_seconds()
        self._nodes = limits.nodes
        # Threads race, and a node limit is given to get the same answer every time.
        self._threads = threads if limits.nodes is None else 1
        self._progress = progress
        self.nodes_spent = 0

    def request(self, share: float = 1.0) -> Request:
        """A share of what is left."""
        seconds = nodes = None
        if self._seconds is not None:
            seconds = max(0.0, self._began + self._seconds - time.monotonic()) * share
        if self._nodes is not None:
            left = self._nodes - self.nodes_spent
            nodes = min(left, int(left * share))
        return Request(self._threads, seconds, nodes, self._report)

    def _report(self, nodes: int, _total: int) -> None:
        if self._seconds is not None:
            self._progress(min(time.monotonic() - self._began, self._seconds), self._seconds)
        elif self._nodes is not None:
            self._progress(self.nodes_spent + nodes, self._nodes)


class SearchEngine(Engine):
    """Turns searches into solutions. A subclass supplies `search`, and `recall` for tables."""

    @abstractmethod
    def search(self, position: Position, request: Request) -> dict[str, Any]:
        """Call the `solve` method of a native search (see cpp/bindings/search.hpp)."""

    def solve(self, position: Position, limits: Limits) -> Solution:
        with self._budget(limits) as budget:
            return self._solution(position, self._find(position, budget, 1.0))

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        after = {move: position.play(move) for move in position.moves()}
        replies = {move: self.recall(child) for move, child in after.items()}
        scores = dict.fromkeys(after, 0)
        with self._budget(limits) as budget:
            # A quick pass settles the easy moves, so that the hard ones share the rest evenly.
            for pass_share in (_FIRST_PASS_SHARE, 1.0):
                unsettled = [
                    move
                    for move, reply in replies.items()
                    if reply is None or reply.outcome is None
                ]
                for done, move in enumerate(unsettled):
                    share = pass_share / (len(unsettled) - done * pass_share)
                    found = self._find(after[move], budget, share)
                    if found.score is not None or replies[move] is None:
                        earlier = replies[move]
                        nodes = found.nodes + (earlier.nodes or 0 if earlier else 0)
                        replies[move] = self._solution(after[move], found._replace(nodes=nodes))
                        scores[move] = found.score or 0
        valued = [
            (move, _before(position, move, reply)) for move, reply in replies.items() if reply
        ]
        return sorted(valued, key=lambda pair: (_merit(pair[1]), -scores[pair[0]]), reverse=True)

    @contextmanager
    def _budget(self, limits: Limits) -> Iterator[_Budget]:
        with Progress("searching", self.resources.progress) as progress:
            yield _Budget(limits, self.resources.threads, progress)

    def _find(self, position: Position, budget: _Budget, share: float) -> Findings:
        found = Findings(**self.search(position, budget.request(share)))
        budget.nodes_spent += found.nodes
        return found

    def _solution(self, position: Position, found: Findings) -> Solution:
        if found.score is None:
            method = "the limit was reached before any move was searched"
            return Solution(position, Status.UNKNOWN, method, nodes=found.nodes)
        if found.outcome is None:
            return Solution(
                position,
                Status.ESTIMATED,
                f"alpha-beta search to depth {max(found.depth, 1)}",
                best_moves=found.best_moves,
                line=found.line,
                evaluation=found.score / _SCORE_OF_A_PIECE,
                nodes=found.nodes,
            )
        return Solution(
            position,
            Status.PROVEN,
            "the game is over" if position.is_over else "proof search",
            _OUTCOMES[found.outcome],
            found.distance,
            found.best_moves,
            lambda: self._completed(position, found.line),
            nodes=found.nodes,
        )

    def _completed(self, position: Position, line: list[Move]) -> list[Move]:
        """A search's line, carried on by the tables if it reaches them."""
        for move in line:
            position = position.play(move)
        rest = None if position.is_over else self.recall(position)
        return line if rest is None else [*line, *rest.line]


def _before(position: Position, move: Move, reply: Solution) -> Solution:
    """The value of a move, from the solution of the position that it leads to."""
    return Solution(
        position,
        reply.status,
        reply.method,
        reply.outcome and reply.outcome.opposite,
        None if reply.distance is None else reply.distance + 1,
        [move],
        lambda: (move, *reply.line),
        evaluation=None if reply.evaluation is None else 0.0 - reply.evaluation,
        nodes=reply.nodes,
    )


def _merit(solution: Solution) -> tuple[int, float]:
    """Quick wins, slow wins, draws and estimates, the unknown, slow losses, quick losses."""
    distance = float("inf") if solution.distance is None else solution.distance
    if solution.outcome is Outcome.WIN:
        return 3, -distance
    if solution.outcome is Outcome.LOSS:
        return 0, distance
    if solution.outcome is Outcome.DRAW:
        return 2, 0.001  # Better than an estimate that is only level.
    return (1, 0.0) if solution.evaluation is None else (2, solution.evaluation)
