"""`prove=True`, closed sets, and the lines of proven wins."""

import numpy as np
import pytest

import gamechest as gc
from gamechest.core import progress
from table_files import building_nothing_unasked, files_in

SIX_PIECES = "B:W12,13,K32:B3,6,K14"
FIRST_POSITION = "W:WK19,K23:B12,K28"
KINGS = "B:WK1,K5:BK28,K32"


def building_on_demand(cache, **options):
    """A solver, and a list of what it announces."""
    said = []

    def listen(label, done, total):
        if not total:
            said.append(label)

    return building_nothing_unasked(cache, progress=listen, **options), said


def test_it_builds_what_it_needs_and_says_so_first(tmp_path):
    solver, said = building_on_demand(tmp_path)
    assert solver.solve(FIRST_POSITION, node_limit=10_000).status == "estimated"
    assert files_in(tmp_path) == []
    solution = solver.solve("B:W19,K23,K27:B1,K10", prove=True)
    assert solution.outcome == gc.solve("B:W19,K23,K27:B1,K10").outcome
    ranking = solver.analyse(FIRST_POSITION, prove=True)
    assert {move: each.outcome for move, each in ranking} == {
        move: each.outcome for move, each in gc.analyse(FIRST_POSITION)
    }
    assert any(text.startswith("building outcome tables") and "of disk" in text for text in said)
    assert {path.parents[1].name for path in files_in(tmp_path)} == {"outcomes-v3"}


@pytest.mark.parametrize(
    ("options", "cause"), [({"disk": "1 MB"}, "past disk=1 MB"), ({"memory": "1 MB"}, "of memory")]
)
def test_it_stays_within_disk_and_memory(options, cause, tmp_path):
    solver, said = building_on_demand(tmp_path, **options)
    folder = tmp_path / "help-yourself" / "distances-v1" / "2-pieces"
    folder.mkdir(parents=True)
    (folder / "1.0-1.0.gct").write_bytes(bytes(990_000))
    for seconds in (1, 4, 16, 64):  # Only a slow machine needs more than the first.
        solver.solve("B:WK1,K2,K3,K4:BK29,K30,K31,K32", prove=True, time_limit=seconds)
        if any(cause in text for text in said):
            break
    else:
        pytest.fail(f"it never said why it stopped building: {said}")
    if "disk" in options:
        assert sum(path.stat().st_size for path in files_in(tmp_path)) <= 1_000_000


def test_work_with_no_end_in_sight_shows_how_long_it_has_taken(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.Progress("searching", True) as report:
        report(1000, 0)
    assert "searching for 00:00" in capsys.readouterr().err


def test_a_number_of_table_pieces_caps_what_is_built(tmp_path):
    gc.Solver(cache=tmp_path, table_pieces=3).solve(SIX_PIECES, prove=True, time_limit=0.5)
    assert {path.parent.name for path in files_in(tmp_path)} <= {"2-pieces", "3-pieces"}


def test_it_keeps_its_tables_when_stopped(tmp_path):
    def stop(label, done, total):
        if files_in(tmp_path):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        gc.Solver(cache=tmp_path, progress=stop).solve(
            "B:WK1,K2,K3,K4:BK29,K30,K31,K32", prove=True
        )
    assert files_in(tmp_path)


@pytest.mark.parametrize("memory", ["1 MB", "1 GB"])
@pytest.mark.parametrize("game", ["checkers", "help-yourself", "corner-checkers"])
def test_bounds_from_closed_sets_hold_even_when_memory_runs_out(game, memory):
    materials = [(2, 0, 2, 0), (1, 1, 2, 0), (0, 2, 1, 1), (1, 0, 1, 2)]
    rows = np.vstack([gc.tables.sample(game, each, 8, seed=2) for each in materials])
    gc.tables.build(game, 2)
    solver, order, bounded = gc.Solver(table_pieces=2, memory=memory), ["loss", "draw", "win"], 0
    for position in gc.unpack(rows, game):
        found, exact = solver.solve(position, node_limit=150_000), gc.solve(position).outcome
        assert order.index(found.at_least) <= order.index(exact) <= order.index(found.at_most)
        if found.at_least == "draw":
            assert gc.solve(position.play(found.best_move)).outcome != "win"
        bounded += (found.at_least, found.at_most) != ("loss", "win")
    assert bounded >= len(rows) // 4


def test_a_draw_by_going_round_is_proven_without_its_own_tables():
    gc.tables.build("checkers", 3)
    assert gc.Solver(table_pieces=3).solve(KINGS, node_limit=50_000_000).outcome == "draw"


def test_a_proven_win_has_a_line_to_the_end():
    gc.tables.build("checkers", 4)
    solver, lined = gc.Solver(table_pieces=4), 0
    for position in gc.unpack(gc.tables.sample("checkers", (3, 0, 3, 0), 60, seed=4)):
        solution = solver.solve(position, node_limit=100_000)
        if solution.outcome == "win" and solution.distance is None:
            lined += 1
            for move in solution.line:
                position = position.play(move)
            assert position.winners == (0,), solution.position
    assert lined >= 3


@pytest.mark.parametrize("game", ["checkers", "help-yourself", "corner-checkers"])
def test_proofs_that_threads_share_agree_with_the_tables(game):
    gc.tables.build(game, 4)
    solver, order = gc.Solver(table_pieces=2, threads=4), ["loss", "draw", "win"]
    rows = np.vstack(
        [gc.tables.sample(game, each, 3, seed=6) for each in [(2, 0, 1, 1), (1, 1, 2, 0)]]
    )
    for position in gc.unpack(rows, game):
        found, exact = solver.solve(position, time_limit=0.15), gc.solve(position).outcome
        assert order.index(found.at_least) <= order.index(exact) <= order.index(found.at_most)
