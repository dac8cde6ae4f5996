"""Every defence against a strategy, with the answer to each, as far as a limit allows."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol, runtime_checkable

from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome
from gamechest.gui.scene import Json
from gamechest.render.text import counted, seat_name
from gamechest.solvers.solver import Solver

LONGEST_LINE = 400
LONGEST_DRAWN_LINE = 40


@runtime_checkable
class Strategy(Protocol):
    """What the board needs of a `Proof`."""

    @property
    def position(self) -> Position: ...

    @property
    def outcome(self) -> Outcome: ...

    @property
    def tables(self) -> int: ...

    def move(self, position: Position) -> Move | None: ...


def claimants(strategy: Strategy) -> list[int]:
    """The seats whose moves it gives: the winner, or in a draw both, the second to move first."""
    mover = strategy.position.side_to_move or 0
    seats = {Outcome.WIN: [mover], Outcome.LOSS: [1 - mover]}
    return seats.get(strategy.outcome, [1 - mover, mover])


def claim_text(strategy: Strategy) -> str:
    """A title."""
    if strategy.outcome is Outcome.DRAW:
        return "Proof of a draw"
    return f"Proof of a win for {seat_name(strategy.position.game, claimants(strategy)[0])}"


def claim_facts(strategy: Strategy) -> list[str]:
    """What goes under the title."""
    return [
        f"{strategy.position.game.info.title}: {strategy.position}",
        "Try any defence. This shows the proof as it is written, and gamechest verify checks it.",
    ]


class Branch(NamedTuple):
    """A move, and where it leads."""

    move: Move
    position: Position


class Defences:
    """The positions that a defender can reach when `seat` plays by a strategy.

    Where the strategy leaves a position to the tables, those that the cache already holds answer:
    with any move that holds a draw, and with the quickest win if they have distances.

    Attributes:
        branches: For each position that was opened, the answer or every defence, longest first.
    """

    def __init__(self, strategy: Strategy, seat: int, solver: Solver) -> None:
        self.strategy, self.seat, self._solver = strategy, seat, solver
        self.is_win = strategy.outcome is not Outcome.DRAW
        self.branches: dict[Position, list[Branch]] = {}
        self._lengths: dict[Position, int] = {}
        self._unbounded: set[Position] = set()
        self._preferred: Mapping[Position, Move] = {}

    def explore(
        self, root: Position, most: int, most_in_tables: int, line: Iterable[Move] = ()
    ) -> list[Move]:
        """Open the positions nearest to `root`, and return the main line, which is opened whole.

        `line` is best play by distance tables, and is kept among moves that are as good.
        """
        preferred, position = {}, root
        for move in line:
            preferred[position], position = move, position.play(move)
        self._preferred = preferred
        own, tabled = deque([root]), deque[Position]()
        for queue, room in ((own, most), (tabled, most_in_tables)):
            limit = len(self.branches) + room
            while queue and len(self.branches) < limit:
                if (position := queue.popleft()) in self.branches:
                    continue
                if queue is own and self.is_in_tables(position):
                    tabled.append(position)
                else:
                    queue.extend(branch.position for branch in self._open(position))
        self._measure(root)
        return self._main_line(root)

    def is_in_tables(self, position: Position) -> bool:
        return self.strategy.tables > 0 and len(position.pieces) <= self.strategy.tables

    def answer(self, position: Position) -> Move | None:
        """The move of `seat`, if the strategy or the tables have one that is sure to do."""
        if not self.is_in_tables(position):
            return self.strategy.move(position)
        options = []
        for order, move in enumerate(position.moves()):
            if (plies := self._plies_by_tables(after := position.play(move))) is not None:
                is_other = move != self._preferred.get(position)
                options.append((plies, is_other, after not in self.branches, order, move))
        if not options:
            return None
        plies, *_, move = min(options)
        # A win that is no nearer could go round for ever.
        return None if self.is_win and self._plies_by_tables(position) != plies + 1 else move

    def value(self, after: Position) -> Json:
        """What the strategy promises against the defence that leads here."""
        if not self.is_win:
            return {"value": "does not win", "tone": "draw"}
        if after in self._unbounded or after not in self._lengths:
            return {"value": "loses", "tone": "loss"}
        plies = counted(self._lengths[after] + 1, "ply", "plies")
        return {"value": f"loses within {plies}", "tone": "loss"}

    def is_refuted_by_tables(self, position: Position) -> bool:
        """Whether the cache holds the position, with a value that falls short of the claim."""
        found = self._solver.probe(position)
        return found is not None and not self._is_met(position, found[0])

    def _plies_by_tables(self, position: Position) -> int | None:
        """How soon `seat` wins; 0 if it need only not lose. `None` if that is not known."""
        if position.is_over:
            is_enough = self.seat in position.winners or not (self.is_win or position.winners)
            return 0 if is_enough else None
        if (found := self._solver.probe(position)) is None or not self._is_met(position, found[0]):
            return None
        return found[1] if self.is_win else 0

    def _is_met(self, position: Position, outcome: Outcome) -> bool:
        own = outcome if position.turn == self.seat else outcome.opposite
        return own is Outcome.WIN or (own is Outcome.DRAW and not self.is_win)

    def _open(self, position: Position) -> list[Branch]:
        moves: Iterable[Move] = position.moves()
        if self.is_in_tables(position) and self._plies_by_tables(position) is None:
            moves = []
        elif position.turn == self.seat:
            moves = [] if (answer := self.answer(position)) is None else [answer]
        self.branches[position] = [Branch(move, position.play(move)) for move in moves]
        return self.branches[position]

    def _measure(self, root: Position) -> None:
        """Find the longest line from each position, and sort the defences by it."""
        stack, on_path = [root], set()
        while stack:
            if (position := stack[-1]) in self._lengths:
                stack.pop()
            elif position not in on_path:
                on_path.add(position)
                onward = (each.position for each in self.branches.get(position, ()))
                stack.extend(each for each in onward if each not in on_path)
            else:
                self._settle(position)

    def _settle(self, position: Position) -> None:
        lengths, branches = self._lengths, self.branches.get(position, [])
        preferred = self._preferred.get(position)
        branches.sort(key=lambda each: (-lengths.get(each.position, -1), each.move != preferred))
        is_known = self.is_win and (position.is_over or self.is_in_tables(position))
        if is_known and (plies := self._plies_by_tables(position)) is not None:
            lengths[position] = plies
            return
        if not branches or any(
            each.position in self._unbounded or each.position not in lengths for each in branches
        ):
            self._unbounded.add(position)
        lengths[position] = 1 + lengths.get(branches[0].position, 0) if branches else 0

    def _main_line(self, position: Position) -> list[Move]:
        line: list[Move] = []
        seen = set()
        while position not in seen and len(line) < self.longest_line:
            seen.add(position)
            if position not in self.branches:
                self._open(position)
                self._lengths.pop(position, None)
                self._unbounded.discard(position)
                self._measure(position)
            if not self.branches[position]:
                break
            move, position = self.branches[position][0]
            line.append(move)
        return line

    @property
    def longest_line(self) -> int:
        return LONGEST_LINE if self.is_win else LONGEST_DRAWN_LINE
