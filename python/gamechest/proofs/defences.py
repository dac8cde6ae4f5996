"""The defences that a proof meets, and its answers to them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamechest.core.position import Move, Position
from gamechest.proofs.proof import Proof

if TYPE_CHECKING:
    from gamechest.solvers.solver import Solver


class Defences:
    """The moves of the side that a proof is against, in order of how long they hold out."""

    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._plies: dict[Position, int] = {}

    def at(self, position: Position) -> list[tuple[Move, int]]:
        """Each legal move, longest first, with the plies from here to where the proof stops.

        In a draw, a line also stops where it meets one that got there sooner.
        """
        lengths = [(move, 1 + self._after(position.play(move))) for move in position.moves()]
        return sorted(lengths, key=lambda pair: -pair[1])

    def _after(self, position: Position) -> int:
        if position not in self._plies:
            self._plies[position] = 0
            if not self._proof._is_leaf(position) and (move := self._proof.move(position)):
                then = position.play(move)
                rest = [] if self._proof._is_leaf(then) else self.at(then)
                self._plies[position] = 1 + (rest[0][1] if rest else 0)
        return self._plies[position]


def answer(proof: Proof, position: Position, solver: Solver | None = None) -> Move | None:
    """The proof's move, or the solver's where the proof has left the position to the tables.

    `None` if the game is over, or the proof has nothing to say about the position.
    """
    from gamechest.solvers.solver import solver_or_shared

    if position.is_over or not proof._is_leaf(position):
        return proof.move(position)
    return solver_or_shared(solver).solve(position, prove=True).best_move
