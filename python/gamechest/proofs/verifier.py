"""`verify`."""

from __future__ import annotations

import os
from typing import NamedTuple

from gamechest.core.checks import quoted
from gamechest.core.files import FilePath
from gamechest.proofs.proof import Proof
from gamechest.proofs.proof_file import refusal
from gamechest.solvers.solver import Solver, solver_or_shared
from gamechest.tables.native import watching


class Walked(NamedTuple):
    """The positions that were looked at, and the most pieces of any that the tables answered."""

    positions: int
    pieces: int


def verify(proof_or_path: Proof | FilePath, *, solver: Solver | None = None) -> Proof:
    """Check a proof by the rules and the endgame tables alone, and return it.

    The tables that it rests on are built if the solver's cache lacks them: any of up to six
    pieces, and larger ones if they take under two minutes or `table_pieces` asks for them.

    Raises:
        InvalidProofError: It does not hold, or its file is damaged or past a limit.
        TableError: It rests on tables that may not be built, so there is no verdict.
        OSError: The file can't be opened.
    """
    solver = solver_or_shared(solver)
    if not isinstance(proof_or_path, (Proof, str, os.PathLike)):
        raise TypeError(f"verify takes a Proof or a file's path, not {quoted(proof_or_path)}")
    proof = proof_or_path if isinstance(proof_or_path, Proof) else Proof.load(proof_or_path)
    walk(proof, solver)
    return proof


def walk(proof: Proof, solver: Solver, *, trusts_missing_tables: bool = False) -> Walked:
    """Check each of a proof's claims, and raise as `verify` does."""
    positions = pieces = 0
    with (
        solver._core_at_work(proof.position.game) as core,
        watching(core, solver.resources) as progress,
    ):
        for claim in proof._claims():
            fault, seen, most = proof._strategy.verify(claim, core, trusts_missing_tables, progress)
            if fault:
                raise refusal(proof._header(), *fault, str(claim))
            positions, pieces = positions + seen, max(pieces, most)
    return Walked(positions, pieces)
