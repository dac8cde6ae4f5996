"""An index of version 1, made by adding indexed.pdn to a new one, goes on working."""

import io
import lzma
from pathlib import Path

import pytest

import gamechest as gc

RELEASED = Path(__file__).parent / "released"
START = gc.load("checkers").start()


@pytest.fixture
def index(tmp_path):
    path = tmp_path / "index.db"
    path.write_bytes(lzma.decompress((RELEASED / "index_v1.db.xz").read_bytes()))
    return gc.pdn.Index(path)


def table(index, at):
    return [(str(move), *counts) for move, *counts in index.moves(at)]


def test_it_answers(index):
    records = list(gc.pdn.read(RELEASED / "indexed.pdn"))
    assert index.games() == records
    assert table(index, START) == [("9-13", 50, 0, 40, 10), ("11-15", 1, 1, 0, 0)]
    assert table(index, "W:W32:B4") == [("32-28", 1, 0, 0, 0)]
    assert index.games(player="Jose Munoz") == index.games(player="O'Grady") == records[:1]
    assert index.games(material=(0, 2, 1, 1), player="soren") == records[1:2]


def test_it_knows_its_games_and_takes_more(index):
    assert index.add(RELEASED / "indexed.pdn") == (0, [])
    assert index.add(io.StringIO("1. 9-13 1-0")) == (1, [])
    assert table(index, START)[0] == ("9-13", 51, 1, 40, 10)
