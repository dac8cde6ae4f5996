"""`Proof`."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

from gamechest._core.certificates import Strategy
from gamechest.core.arguments import as_position
from gamechest.core.files import FilePath, replacing
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome
from gamechest.proofs.claims import Claim, claims_of
from gamechest.proofs.header import Header, check_game, checked_tables
from gamechest.proofs.proof_file import read_open_proof, read_proof, write_proof
from gamechest.solvers.solver import Solver, solver_or_shared


class Proof:
    """A strategy that meets every reply, down to the end of the game or to the tables.

    `prove` makes one and `load` reads one. Only `verify` says whether it holds. Threads may share
    one. To make your own, give `entries` a move for each position. An illegal one raises as
    `Position.play` does.

    Attributes:
        position: The root.
        outcome: What is claimed, for the side to move there.
        tables: A position of at most this many pieces is left to the endgame tables.
        nodes: The positions that `prove` searched. `None` if the proof came from elsewhere.
    """

    nodes: int | None = None

    def __init__(
        self,
        position: Position | str,
        outcome: Outcome | str,
        tables: int,
        entries: Mapping[Position, Move | str] | Mapping[str, Move | str] | Strategy,
    ) -> None:
        self.position = as_position(position)
        check_game(game := self.position.game)
        self.outcome = Outcome(outcome)
        self.tables = checked_tables(game, tables)
        if isinstance(entries, Strategy):
            self._strategy = entries
        else:
            self._strategy = Strategy(game.start())
            for given, move in entries.items():
                self._strategy.add(at := self._own(given), at.action(move))

    def __len__(self) -> int:
        return len(self._strategy)

    def __bool__(self) -> bool:
        """A proof whose root is in the tables has no entries, and is still a proof."""
        return True

    def move(self, position: Position | str) -> Move | None:
        """The move that the strategy plays there, or `None` if it has no entry.

        Text is read as a position of the proof's game. A position of another raises `ValueError`.
        """
        action = self._strategy.action(at := self._own(position))
        return None if action is None else at.move(action)

    def save(self, path: FilePath) -> None:
        """Write the proof's file. Another that has its name is kept, as `PATH.~1~`."""
        with replacing(path) as file:
            write_proof(file.buffer, self._header(), self._strategy)

    @classmethod
    def load(cls, path: FilePath) -> Proof:
        """Read a proof's file, without verifying it.

        Raises `InvalidProofError` if it is damaged, is past a limit or has an illegal move, and
        `OSError` if it can't be opened.
        """
        header, strategy = read_proof(path)
        return cls(*header, strategy)

    def pdn(self) -> str:
        """A proof of checkers as PDN: one record for a win or a loss, and two for a draw.

        The main line is the longest defence. Each other defence is a variation, which goes on until
        it transposes, reaches the tables or ends the game. The remotest are left out if a record
        would pass a million characters, and a comment says so. Raises `ValueError` for other games.
        """
        from gamechest.proofs.variations import variations_text

        return variations_text(self._strategy, self._claims())

    def html(self, *, solver: Solver | None = None) -> str:
        """One self-contained page on which the reader tries any defence, and gets the answer.

        It holds the 100,000 positions nearest the root, and the longest line. Where a line is left
        to the tables, those in the solver's cache answer for 20,000 more. None is built.
        """
        from gamechest.gui.defence_page import proof_page

        return proof_page(self, solver_or_shared(solver))

    def __repr__(self) -> str:
        return (
            f"<Proof of a {self.outcome} at {self.position}: {len(self):,} "
            f"{'entry' if len(self) == 1 else 'entries'}, tables={self.tables}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        write_proof(file := io.BytesIO(), self._header(), self._strategy)
        return restore_proof, (file.getvalue(),)

    def _own(self, position: Position | str) -> Position:
        """The position in the proof's own game, with its options."""
        game = self.position.game
        at = game.position(position) if isinstance(position, str) else as_position(position)
        if at.game.id != game.id:
            raise ValueError(f"this is a proof of {game.id}, not of {at.game.id}")
        return at if at.game == game else game.position(str(at))

    def _header(self) -> Header:
        return Header(self.position, self.outcome, self.tables)

    def _claims(self) -> list[Claim]:
        return claims_of(self.position, self.outcome, self.tables)


def restore_proof(data: bytes) -> Proof:
    """Unpickle a proof. Stored pickles name this function, so it can't move."""
    header, strategy = read_open_proof(io.BytesIO(data))
    return Proof(*header, strategy)
