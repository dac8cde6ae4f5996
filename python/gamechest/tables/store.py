"""One game's endgame tables, as a solver uses them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gamechest.core.errors import TableError
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.progress import Progress
from gamechest.core.resources import Resources
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.tables.building import Builder
from gamechest.tables.costs import seconds_to_build
from gamechest.tables.native import Run, open_tables, pass_on_warnings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_OUTCOMES = (Outcome.DRAW, Outcome.WIN, Outcome.LOSS)  # By 0, 1 and -1.
_PROVEN = Status.PROVEN
_LONGEST_OPEN_LINE = 40


class TableStore:
    """Answers from the tables that are built, and builds those that are asked for."""

    def __init__(self, game: Game, resources: Resources) -> None:
        self.native = open_tables(game.id, resources)
        self.max_pieces = resources.table_pieces
        self._game = game
        self._resources = resources
        self._builder = Builder(game.id, self.native, resources)
        self._pieces_built = 1
        self._reserved = 0

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        """The outcome and distance, if the tables that are built hold them."""
        found = self.native.probe(position)
        if found is None:
            pass_on_warnings(self.native)
            return None
        return _OUTCOMES[found[0]], found[1]

    def recall(self, position: Position) -> Solution | None:
        """The whole solution, if the game is over or the tables that are built hold it."""
        found = self.native.best_moves(position)
        if found is None:
            return None
        outcome, distance, moves = found
        if not moves:
            return Solution(position, _PROVEN, "the game is over", _OUTCOMES[outcome], 0)
        line = partial(self._line, position, moves[0], outcome, distance)
        return Solution(
            position, _PROVEN, "endgame tables", _OUTCOMES[outcome], distance, moves, line
        )

    def analyse(self, position: Position) -> list[tuple[Move, Solution]] | None:
        """Every move, best first, if the tables that are built hold them all."""
        ranked = self.native.ranked_moves(position)
        if ranked is None:
            return None
        return [
            (
                move,
                Solution(
                    position,
                    _PROVEN,
                    "endgame tables",
                    _OUTCOMES[outcome],
                    distance,
                    (move,),
                    partial(self._line, position, move, outcome, distance),
                ),
            )
            for move, outcome, distance in ranked
        ]

    def _line(
        self, position: Position, move: Move, outcome: int, distance: int | None
    ) -> Iterator[Move]:
        """Best play to the end or, where there need be none, until it repeats or has gone far."""
        seen = {position}
        while True:
            yield move
            position = position.play(move)
            if position.is_over or position in seen:
                return
            if distance is None and len(seen) >= _LONGEST_OPEN_LINE * (3 if outcome else 1):
                return
            seen.add(position)
            if (found := self.native.best_moves(position)) is None:
                self.build_for(position, Limits())
                found = self.native.best_moves(position)
                assert found is not None
            move = found[2][0]

    def build_for(self, position: Position, limits: Limits) -> bool:
        """Build what a position can reach. Returns whether the time sufficed."""
        if position.is_over:
            return True
        if not self._build([self.native.slice_of(position)], len(position.pieces), limits):
            return False
        if self.native.best_moves(position) is None:
            # Files that were sound when they were checked have changed since.
            self.native.forget_checks()
            if not self._build([self.native.slice_of(position)], len(position.pieces), limits):
                return False
            if self.native.best_moves(position) is None:
                raise TableError(f"the tables in {self._builder.folder} can't be read back")
        return True

    def build_up_to(self, pieces: int, limits: Limits) -> bool:
        """Build every table of up to that many pieces. Returns whether the time sufficed."""
        pieces = min(pieces, self.max_pieces)
        if pieces > self._pieces_built and self._build(pieces, pieces, limits):
            self._pieces_built = pieces
        return pieces <= self._pieces_built

    def _build(self, wanted: int | Sequence[int], pieces: int, limits: Limits) -> bool:
        try:
            return self._builder.build(wanted, pieces, limits, must_save=False)
        except TableError:
            # If a file went missing under the build, a new plan includes it.
            self.native.forget_checks()
            return self._builder.build(wanted, pieces, limits, must_save=False)

    def seconds_needed(self, position: Position, limits: Limits = Limits()) -> float:  # noqa: B008
        """Roughly how long `build_for` would take."""
        if position.is_over:
            return 0.0
        plan = self._builder.plan([self.native.slice_of(position)], limits.seconds_left())
        return float("inf") if plan is None else plan.cost.seconds

    def seconds_needed_up_to(self, pieces: int) -> float:
        """Roughly how long `build_up_to` would take."""
        pieces = min(pieces, self.max_pieces)
        entries = self.native.entries_without_file(pieces) if pieces > self._pieces_built else 0
        return seconds_to_build(entries, self._resources.threads)

    def look_up_packed(
        self, rows: NDArray[np.uint32], build: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The outcomes and distances of packed positions, as `solve_many` gives them."""
        import numpy as np

        outcomes = np.full(len(rows), -128, np.int8)
        plies = np.full(len(rows), -1, np.int16)

        def look_up(distances: bool) -> list[int]:
            with Progress(f"reading {self._game.id} tables", self._resources.progress) as progress:
                run = Run(self._resources.threads, None, progress)
                missing = self.native.look_up_packed(distances, rows, outcomes, plies, run)
            pass_on_warnings(self.native)
            return missing

        for _ in range(2):
            if (missing := look_up(distances=True)) and build:
                self._build(missing, self.max_pieces, Limits())
                missing = look_up(distances=True)
            if not (missing and build):
                break
            self.native.forget_checks()
        if missing:
            look_up(distances=False)
        return outcomes, plies

    def reserve_memory(self, size: int) -> None:
        """Leave this many bytes of the solver's memory to its search."""
        if size != self._reserved:
            self.native.reserve(size - self._reserved)
            self._reserved = size

    def release_memory(self) -> None:
        """Drop the tables that are in memory. Their files stay."""
        self.native.release_memory()
