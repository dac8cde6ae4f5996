"""`probe`, `solve_many`, the arguments of `gc.tables` and its command."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gamechest as gc
from gamechest.cli import main
from reference import rows
from table_files import files_in

FIRST_POSITION = "W:WK19,K23:B12,K28"
SIGNS = {"win": 1, "draw": 0, "loss": -1}


def small_endgames(game_id):
    game = gc.load(game_id)
    found = [
        row for row in rows("endgames", game_id) if len(game.position(row["position"]).pieces) <= 4
    ]
    random.Random(5).shuffle(found)
    return found


def assert_answers(answers, found):
    outcomes, distances = answers
    assert (outcomes.dtype, distances.dtype) == (np.int8, np.int16)
    assert outcomes.tolist() == [SIGNS[row["outcome"]] for row in found]
    assert distances.tolist() == [int(row["distance"] or -1) for row in found]


def test_solve_builds_only_what_the_position_can_reach(tmp_path):
    solver = gc.Solver(cache=tmp_path)
    solver.solve("B:WK1,K2:BK31,K32")
    assert [path.name for path in files_in(tmp_path) if "4-pieces" in str(path)] == ["2.0-2.0.gct"]
    solver.solve(FIRST_POSITION)
    assert len(files_in(tmp_path)) < gc.tables.estimate("checkers", 4, cache=tmp_path).files


def test_probe_never_builds_but_sees_what_others_have_built(tmp_path):
    solver = gc.Solver(cache=tmp_path)
    assert solver.probe(FIRST_POSITION) is None
    assert solver.probe("B:W18:B14") is None
    assert list(tmp_path.iterdir()) == []
    gc.tables.build("checkers", 4, cache=tmp_path)
    assert solver.probe(FIRST_POSITION) == ("win", 61)
    assert solver.probe(gc.load("checkers").start()) is None
    assert gc.Solver(cache=tmp_path, table_pieces=3).probe(FIRST_POSITION) is None


@pytest.mark.parametrize(
    ("game", "text", "outcome"),
    [
        ("checkers", "B:W15:B", "loss"),
        ("checkers", "W:W15:B", "win"),
        ("checkers", "W:W21:B14,17", "loss"),
        ("help-yourself", "B:W15:B", "win"),
        ("help-yourself", "W:W21:B14,17", "win"),
    ],
)
def test_finished_positions_need_no_table(game, text, outcome, tmp_path):
    solver, position = gc.Solver(cache=tmp_path), gc.load(game).position(text)
    solution = solver.solve(position)
    assert (solution.outcome, solution.distance, solution.line) == (outcome, 0, ())
    assert solver.probe(position) == (outcome, 0)
    assert [array.tolist() for array in solver.solve_many([position])] == [[SIGNS[outcome]], [0]]
    assert files_in(tmp_path) == []


@pytest.mark.parametrize("game", ["checkers", "help-yourself"])
def test_solve_many_takes_text_positions_and_arrays(game, tmp_path):
    found = small_endgames(game)
    texts = [row["position"] for row in found]
    positions = [gc.load(game).position(text) for text in texts]
    solver = gc.Solver(cache=tmp_path)
    assert_answers(solver.solve_many(texts, game), found)
    assert_answers(solver.solve_many(iter(positions)), found)
    packed = gc.pack(positions)
    assert_answers(solver.solve_many(packed.astype(np.int64), game), found)
    # From the files: a few rows read single pages, and many make whole subslices worth decoding.
    assert_answers(gc.Solver(cache=tmp_path).solve_many(packed[:9], game, build=False), found[:9])
    many = np.tile(packed, (200, 1))[::-1]
    assert_answers(
        gc.Solver(cache=tmp_path).solve_many(many, game, build=False), (found * 200)[::-1]
    )
    assert_answers(gc.Solver(cache=tmp_path, memory="2 MB").solve_many(packed, game), found)


def test_solve_many_marks_what_it_cannot_prove(tmp_path):
    positions = [FIRST_POSITION, gc.load("checkers").start()]
    solver = gc.Solver(cache=tmp_path)
    assert [a.tolist() for a in solver.solve_many(positions, build=False)] == [[-128] * 2, [-1] * 2]
    assert files_in(tmp_path) == []
    assert [a.tolist() for a in solver.solve_many(positions)] == [[1, -128], [61, -1]]
    assert [a.shape for a in solver.solve_many([])] == [(0,), (0,)]


def test_solve_many_of_other_games():
    assert [a.tolist() for a in gc.solve_many([gc.load("fox-and-geese").start()])] == [[-1], [44]]
    assert [a.tolist() for a in gc.solve_many([gc.load("hoppity-scoot").start()])] == [[-128], [-1]]


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        (FIRST_POSITION, TypeError, "many positions"),
        ([FIRST_POSITION, 7], TypeError, "position 1"),
        ([FIRST_POSITION, "W:W33:B1"], gc.InvalidPositionError, "position 1.*33"),
        (np.zeros((2, 3), np.uint32), ValueError, "shape"),
        (np.zeros((2, 4)), ValueError, "whole numbers"),
        (np.full((1, 4), -1), ValueError, "0 to 4294967295"),
        (np.array([[1, 1, 0, 0]], np.uint32), gc.InvalidPositionError, "row 0"),
        (np.array([[1, 1 << 20, 0, 2]], np.uint32), gc.InvalidPositionError, "row 0"),
    ],
)
def test_solve_many_names_bad_input(given, error, cause):
    with pytest.raises(error, match=cause):
        gc.solve_many(given)


def test_threads_share_one_solver(tmp_path):
    solver, found = gc.Solver(cache=tmp_path, memory="8 MB"), small_endgames("checkers")[:200]

    def solved(row):
        solution = solver.solve(row["position"])
        return solution.outcome, str(len(solution.line) if solution.outcome != "draw" else "")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solved, found)) == [(r["outcome"], r["distance"]) for r in found]


def test_a_solution_pickles_with_its_line():
    assert len(pickle.loads(pickle.dumps(gc.solve(FIRST_POSITION))).line) == 61


@pytest.mark.filterwarnings("ignore::gamechest.TableWarning")
@pytest.mark.parametrize(
    ("text", "method"),
    [("B:W19,K23:B17,K18,24", "proof search"), ("B:W19:BK1,K2", "endgame tables")],
)
def test_a_line_is_whole_though_its_tables_have_gone(text, method, tmp_path):
    gc.tables.build("checkers", 4, cache=tmp_path)
    solution = gc.Solver(tmp_path, 1, table_pieces=4).solve(text, node_limit=20_000)
    for path in files_in(tmp_path):
        path.write_bytes(b"")
    assert (solution.method, len(solution.line)) == (method, solution.distance)


def test_a_seven_piece_build_says_what_it_needs_first(tmp_path):
    class EnoughError(Exception):
        pass

    def listen(label, done, total):
        raise EnoughError(label)

    solver = gc.Solver(cache=tmp_path, table_pieces=8, progress=listen)
    with pytest.raises(EnoughError, match=r"about \d+ s, \d+ MB of disk"):
        solver.solve("B:W30,K31,K32:BK20,21,K22,K23")


@pytest.mark.parametrize(
    ("game", "pieces", "options", "cause"),
    [
        ("checkers", 9, {}, "from 2 to 8"),
        ("checkers", "4", {}, "whole number"),
        ("goban", 4, {}, "no endgame tables"),
        ("checkers", 3, {"threads": 0}, "threads"),
        ("checkers", 3, {"memory": "lots"}, "memory"),
        ("checkers", 3, {"executor": 2}, "Executor"),
    ],
)
def test_bad_arguments(game, pieces, options, cause):
    with pytest.raises(ValueError, match=cause):
        gc.tables.build(game, pieces, **options)


def test_the_command(tmp_path, capsys):
    def run(*words):
        status = main(["tables", *words, "--cache", str(tmp_path)])
        return status, *capsys.readouterr()

    assert run("verify", "3")[0] == 2
    assert json.loads(run("estimate", "3", "--json")[1])["files"] == 7
    assert run("build", "Help Yourself", "3")[0] == 0
    assert "are sound" in run("verify", "--game", "help-yourself", "--pieces", "3")[1]
    assert json.loads(run("summary", "2", "--json")[1])[0]["wins"] == 230
    assert run("summary", "2")[1].splitlines()[1].split() == [
        "0",
        "1",
        "0",
        "1",
        "230",
        "654",
        "108",
        "11",
    ]
    status, output, errors = run("build")
    assert (status, output, errors.count("\n")) == (2, "", 1)
