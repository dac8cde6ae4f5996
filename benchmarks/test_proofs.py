"""Certificates: how fast one is read and verified."""

import time

import pytest

import gamechest as gc
from gamechest.proofs.verifier import walk
from measuring import once

ROOTS = {
    "checkers": gc.load("checkers").position("W:WK11,21,22:BK3,K23"),
    "tic-tac-toe": gc.load("tic-tac-toe", rows=4, columns=4, in_a_row=4).start(),
}


@pytest.mark.parametrize("name", ROOTS)
def test_verification(benchmark, figure, name, tmp_path):
    solver = gc.Solver(threads=1)
    gc.prove(ROOTS[name], solver=solver, tables=0).save(path := tmp_path / "a.proof")

    def timed():
        began = time.process_time()
        proof = gc.Proof.load(path)
        loaded = time.process_time()
        positions = walk(proof, solver).positions
        return len(proof), positions, loaded - began, time.process_time() - loaded

    entries, positions, reading, walking = once(benchmark, timed)
    figure(f"{name}: a proof's size", entries, "entries")
    figure(f"{name}: its file", path.stat().st_size / entries, "bytes an entry")
    figure(f"{name}: verify, from memory", positions / walking, "positions/s", at_least=500_000)
    for count, unit in ((positions, "positions/s"), (entries, "entries/s")):
        figure(
            f"{name}: verify, from the file", count / (reading + walking), unit, at_least=500_000
        )
