"""A store of version 1 goes on. It had tiny budgets, and has half of its strategies."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import gamechest as gc

RELEASED = Path(__file__).parent / "released"


def test_it_is_finished_with_no_new_search(tmp_path):
    path = tmp_path / "work.sqlite"
    path.write_bytes(lzma.decompress((RELEASED / "store_v1.sqlite.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database:
        [(nodes,)] = database.execute("SELECT nodes FROM proof")
    proof = gc.prove(gc.load("tic-tac-toe").start(), store=path)
    assert gc.verify(proof).outcome == "draw"
    assert proof.nodes == nodes > 0
