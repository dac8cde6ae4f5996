"""However tables are built, their files are the same, and are those of their format version."""

import struct
import zlib

import pytest

import gamechest as gc
from gamechest._core import tables
from gamechest._core.engine import Engine
from gamechest.tables.native import settings_of
from reference import rows
from table_files import DIRECTORY_START, digest, files_in

# If one of these changes, stored tables no longer read: add a format version and a migration.
VERSION_1 = {
    ("checkers", True): "938da39da5522354",
    ("help-yourself", True): "34d6282164f0410b",
    ("corner-checkers", True): "81a22ffcc1ab6356",
}
VERSION_3 = {
    "checkers": "a832114f0a03645b",
    "help-yourself": "11326770d90ca0da",
    "corner-checkers": "34baf94c5bf04bf0",
}
FILES_UP_TO = {"checkers": [322, 1315, 5401], "corner-checkers": [278, 1142, 4082]}


@pytest.mark.parametrize(("game", "distances"), VERSION_1)
def test_the_bytes_are_those_of_version_1(game, distances, instruction_set, tmp_path):
    gc.tables.build(game, 4, cache=tmp_path, distances=distances)
    assert digest(tmp_path) == VERSION_1[game, distances]


@pytest.mark.parametrize("game", VERSION_3)
def test_the_bytes_of_outcomes_are_those_of_version_3(game, instruction_set, tmp_path):
    gc.tables.build(game, 4, cache=tmp_path, distances=False)
    assert digest(tmp_path) == VERSION_3[game]


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 5}, {"memory": "3 MB"}])
def test_threads_and_memory_change_no_outcome_file(options, tmp_path):
    gc.tables.build("checkers", 4, cache=tmp_path, distances=False, **options)
    assert digest(tmp_path) == VERSION_3["checkers"]


def test_five_piece_outcomes_have_the_same_bytes_too(tmp_path):
    """Only these have subslices of several strips and pages."""
    gc.tables.build("checkers", 5, cache=tmp_path, distances=False, memory="30 MB")
    assert digest(tmp_path) == "da511c95fec9467b"


@pytest.mark.parametrize("distances", [True, False])
@pytest.mark.parametrize("game", VERSION_3)
def test_the_disk_is_estimated_for_each_game_and_kind(game, distances, tmp_path):
    options = {"cache": tmp_path, "distances": distances}
    estimate = gc.tables.estimate(game, 4, **options).disk
    gc.tables.build(game, 4, **options)
    size = sum(path.stat().st_size for path in files_in(tmp_path))
    assert estimate == pytest.approx(size, rel=0.01)


def test_the_disk_for_six_pieces_is_estimated_as_it_was_measured(tmp_path):
    assert gc.tables.estimate("checkers", 6, cache=tmp_path).disk == pytest.approx(324e6, rel=0.01)


@pytest.mark.parametrize("game", FILES_UP_TO)
def test_larger_tables_are_cut_as_in_version_1(game, tmp_path):
    counts = [gc.tables.estimate(game, pieces, cache=tmp_path).files for pieces in (5, 6, 7)]
    assert counts == FILES_UP_TO[game]


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 5}, {"memory": "4 MB"}])
def test_threads_and_memory_change_nothing(options, tmp_path):
    gc.tables.build("checkers", 4, cache=tmp_path, **options)
    assert digest(tmp_path) == VERSION_1["checkers", True]


def test_building_in_stages_changes_nothing(tmp_path):
    gc.tables.build("checkers", 3, cache=tmp_path)
    gc.Solver(cache=tmp_path).solve("W:WK19,K23:B12,K28")
    gc.tables.build("checkers", 4, cache=tmp_path)
    assert digest(tmp_path) == VERSION_1["checkers", True]


@pytest.mark.parametrize("game_id", ["checkers", "help-yourself", "corner-checkers"])
def test_two_byte_scores_change_nothing(game_id, instruction_set, tmp_path):
    def opened():
        settings = settings_of(gc.Solver(cache=tmp_path, threads=2).resources)
        settings.most_narrow_moves = 8
        return Engine(gc.load(game_id).start(), settings)

    native = opened()
    tables.build(native, tables.Metric.DTW, (4, False), None)
    assert digest(tmp_path) == VERSION_1[game_id, True]
    tables.verify(opened(), tables.Metric.DTW, (3, False), 0, 0, None)

    game, fresh, narrow = gc.load(game_id), opened(), gc.Solver(cache=tmp_path)
    signs = {"win": 1, "draw": 0, "loss": -1}
    for row in rows("endgames", game_id):
        position = game.position(row["position"])
        if len(position.pieces) <= 4 and not position.is_over:
            expected = signs[row["outcome"]], narrow.probe(position)[1]
            assert native.probe(position) == fresh.probe(position) == expected


def test_the_header_is_as_documented(tmp_path):
    gc.tables.build("checkers", 2, cache=tmp_path)
    (path,) = files_in(tmp_path)
    assert path == tmp_path / "checkers" / "distances-v1" / "2-pieces" / "1.0-1.0.gct"
    data = path.read_bytes()
    header = struct.unpack_from("<8sI24sIIIII", data)
    game = b"checkers".ljust(24, b"\0")
    assert header == (b"GCTABLE\n", 1, game, 1, 1, 1 << 24, 1 << 24, 6)
    end = DIRECTORY_START + 24
    assert struct.unpack_from("<I", data, end) == (zlib.crc32(data[:end]),)
    body = data[end + 4 :]
    for outcomes, distances, checksum in struct.iter_unpack("<III", data[DIRECTORY_START:end]):
        assert zlib.crc32(body[: outcomes + distances]) == checksum
        body = body[outcomes + distances :]
    assert body == b""
