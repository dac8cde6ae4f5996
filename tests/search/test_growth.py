"""What plain `solve` builds, and what `build=False` doesn't."""

import pickle

import pytest

import gamechest as gc
from cli_runner import json_output
from table_files import building_nothing_unasked, digest, files_in

FIRST_POSITION = "W:WK19,K23:B12,K28"
SECOND_POSITION = "B:WK8,12,13:BK1,3,6"
FIVE_PIECES = "B:W17,26:B13,K14,K15"


def kinds_in(cache):
    return {path.parents[1].name.partition("-")[0] for path in files_in(cache)}


@pytest.mark.parametrize("game", ["checkers", "help-yourself", "corner-checkers"])
def test_a_search_builds_the_tables_that_it_leans_on_and_the_next_one_finds_them(game, tmp_path):
    position = gc.load(game).position("B:WK1,K5:BK28,K32")
    solution = building_nothing_unasked(tmp_path).solve(position, time_limit=120)
    assert solution.outcome == gc.solve(position).outcome
    assert kinds_in(tmp_path) == {"outcomes"}
    assert gc.Solver(tmp_path, build=False).solve(position, node_limit=10**5).status == "proven"


def test_an_opening_leans_on_no_tables(tmp_path):
    gc.Solver(tmp_path).solve(gc.load("checkers").start(), time_limit=0.3)
    assert files_in(tmp_path) == []


def test_six_pieces_get_their_outcome_first_and_their_distance_when_it_is_read(tmp_path):
    solution = gc.Solver(tmp_path, threads=1).solve(SECOND_POSITION)
    assert (solution.status, solution.outcome) == ("proven", "win")
    assert "distance" not in repr(solution)
    assert kinds_in(tmp_path) == {"outcomes"}
    copy = pickle.loads(pickle.dumps(solution))
    assert kinds_in(tmp_path) == {"outcomes", "distances"}
    exact = gc.Solver(tmp_path).solve(SECOND_POSITION)
    assert exact.method == "endgame tables"
    assert (
        solution.to_dict() | {"nodes": None} == copy.to_dict() | {"nodes": None} == exact.to_dict()
    )


def test_a_solver_that_may_not_build_reads_the_cache_and_never_writes(tmp_path):
    cache = tmp_path / "cache"
    reader = gc.Solver(cache, build=False)
    reader.solve(FIRST_POSITION, time_limit=0.2, prove=True)
    assert not cache.exists()
    gc.tables.build("checkers", 4, cache=cache)
    before = digest(cache), sorted(cache.rglob("*"))
    assert len(reader.solve(FIRST_POSITION).line) == 61
    assert reader.solve(FIVE_PIECES).outcome == reader.analyse(FIVE_PIECES)[0][1].outcome == "win"
    assert reader.solve(FIVE_PIECES, node_limit=10**8).outcome == "win"
    assert reader.solve_many([FIRST_POSITION, FIVE_PIECES])[0].tolist() == [1, -128]
    assert json_output("solve", FIVE_PIECES, "--no-build", "--cache", cache)["outcome"] == "win"
    with pytest.raises(gc.TableError):
        gc.tables.find("checkers", (0, 3, 0, 2), "longest", solver=reader)
    assert (digest(cache), sorted(cache.rglob("*"))) == before
