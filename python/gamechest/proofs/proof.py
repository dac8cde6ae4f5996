"""`Proof`."""

from __future__ import annotations

import gzip
from collections.abc import Iterator, Mapping

from gamechest.core.arguments import as_position
from gamechest.core.files import FilePath, write_bytes
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome
from gamechest.proofs.header import Header, check_game, checked_tables, read_header
from gamechest.proofs.strategy import Strategy
from gamechest.solvers.solver import Solver, solver_or_shared


class Proof:
    """A strategy that meets every reply, down to the end of the game or to the tables.

    `prove` makes one and `load` reads one. Only `verify` says whether it holds. Threads may share
    one.

    Attributes:
        position: The root.
        outcome: What is claimed, for the side to move there.
        tables: A position of at most this many pieces is left to the endgame tables.
    """

    def __init__(
        self,
        position: Position | str,
        outcome: Outcome | str,
        tables: int,
        entries: Mapping[Position, Move | str] | Strategy,
    ) -> None:
        self.position = as_position(position)
        check_game(game := self.position.game)
        self.outcome = Outcome(outcome)
        self.tables = checked_tables(game, tables)
        if isinstance(entries, Strategy):
            self._strategy = entries
        else:
            self._strategy = Strategy(game.start())
            for at, move in entries.items():
                self._strategy.add(at, at.action(move))

    def __len__(self) -> int:
        return len(self._strategy)

    def move(self, position: Position | str) -> Move | None:
        """The move that the strategy plays there, or `None` if it has no entry."""
        game = self.position.game
        position = game.position(position) if isinstance(position, str) else as_position(position)
        action = self._strategy.action(position) if position.game.id == game.id else None
        return None if action is None else position.move(action)

    def save(self, path: FilePath) -> None:
        """Write the proof file. Another that has the name is kept, as `PATH.~1~`."""
        header = Header(self.position, self.outcome, self.tables).text().encode()
        write_bytes(path, gzip.compress(header + self._strategy.text(0, len(self)), mtime=0))

    @classmethod
    def load(cls, path: FilePath) -> Proof:
        """Read a proof file, without verifying it."""
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            header = read_header(file)
            strategy = Strategy(header.position.game.start())
            strategy.read(file.read())
        return cls(*header, strategy)

    def html(self, *, solver: Solver | None = None) -> str:
        """One self-contained page on which the reader tries any defence, and gets the answer.

        It holds the 100,000 positions nearest the root, and the longest line. Where a line is left
        to the tables, those in the solver's cache answer for 20,000 more. None is built.
        """
        from gamechest.gui.defence_page import proof_page

        return proof_page(self, solver_or_shared(solver))

    def _claimants(self) -> tuple[int, ...]:
        """The seats whose strategies it holds: the winner, or both in a draw."""
        mover = self.position.side_to_move or 0
        return {Outcome.WIN: (mover,), Outcome.LOSS: (1 - mover,)}.get(self.outcome, (0, 1))

    def _is_leaf(self, position: Position) -> bool:
        """Whether a walk stops here: the game is over, or the position is left to the tables."""
        return position.is_over or 0 < len(position.pieces) <= self.tables

    def _entries(self) -> Iterator[tuple[Position, Move]]:
        for line in self._strategy.text(0, len(self)).decode().splitlines():
            text, move = line.split("\t")
            yield (at := self.position.game.position(text)), at.parse_move(move)
