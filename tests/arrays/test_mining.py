"""`sample`, `find` and `best_actions`, against every placement and the reference counts."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import gamechest as gc
import reference

GAMES = ("checkers", "help-yourself", "corner-checkers")
PARTS = ("men", "kings", "opponent_men", "opponent_kings")


@pytest.fixture(scope="module")
def solver():
    return gc.Solver(threads=2)


def every_placement(game, material):
    prefixes = [
        side for side, n in zip(("B", "BK", "W", "WK"), material, strict=True) for _ in range(n)
    ]
    crowning = (
        {"B": {29}, "W": {4}}
        if game == "corner-checkers"
        else {"B": {29, 30, 31, 32}, "W": {1, 2, 3, 4}}
    )
    rows = set()
    for squares in permutations(range(1, 33), len(prefixes)):
        pieces = list(zip(prefixes, squares, strict=True))
        if not any(square in crowning.get(kind, ()) for kind, square in pieces):
            rows.add(
                (*(sum(1 << s - 1 for kind, s in pieces if mark in kind) for mark in "BWK"), 0)
            )
    return np.array(sorted(rows), np.uint32)


@pytest.mark.parametrize(
    ("game", "material"), [("checkers", (2, 0, 1, 0)), ("corner-checkers", (1, 1, 1, 0))]
)
def test_samples_are_uniform_over_every_placement(game, material):
    placements = every_placement(game, material)
    rows = gc.tables.sample(game, material, 25 * len(placements), seed=3)
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    assert np.array_equal(distinct, placements)
    assert chisquare(counts).pvalue > 1e-3
    assert np.array_equal(gc.tables.sample(game, material, 9, seed=3), rows[:9])
    assert len(gc.unpack(gc.tables.sample("checkers", (12, 0, 12, 0), 50))) == 50


@pytest.mark.parametrize("most", [4, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", GAMES[:2])
def test_the_longest_wins_are_those_of_the_reference(game, most, solver):
    for row in reference.rows("tables", game):
        material = [int(row[part]) for part in PARTS]
        if sum(material) <= most:
            found = gc.tables.find(game, material, "longest", limit=3, solver=solver)
            assert len(found) == min(3, int(row["wins"]))
            assert solver.solve_many(found, game)[1].max(initial=0) == int(row["longest"] or 0)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("material", [(1, 0, 0, 1), (2, 0, 1, 0), (0, 1, 2, 0)])
def test_each_kind_is_exactly_what_its_definition_gives(game, material, solver):
    rows = every_placement(game, material)
    passed = rows + np.uint32([0, 0, 0, 1])
    (outcomes, plies), (others, _) = (solver.solve_many(each, game) for each in (rows, passed))
    children, parents, _ = gc.children(rows, game)
    moves = np.bincount(parents, minlength=len(rows))
    replies = np.bincount(gc.children(passed, game)[1], minlength=len(rows))
    wins = np.bincount(parents, solver.solve_many(children, game)[0] < 0, len(rows))
    kinds = {
        "longest": outcomes == 1,
        "zugzwang": (outcomes + others < 0) & (moves > 0) & (replies > 0),
        "only-move": (wins == 1) & (moves > 1),
    }
    for kind, chosen in kinds.items():
        found = gc.tables.find(game, material, kind, limit=10**9, solver=solver)
        assert np.array_equal(np.unique(found, axis=0), rows[chosen])
        if game != "corner-checkers":  # It has no distances.
            assert solver.solve_many(found, game)[1].tolist() == sorted(plies[chosen], reverse=True)
        assert np.array_equal(gc.tables.find(game, material, kind, limit=7), found[:7])


@pytest.mark.parametrize("game", GAMES)
def test_best_actions_are_the_best_moves_of_solve(game, solver):
    rows = np.vstack(
        [gc.tables.sample(game, each, 300, seed=1) for each in ((1, 1, 1, 1), (0, 1, 1, 1))]
    )
    rows = np.vstack([rows, gc.flip(rows, game)])
    mask = gc.best_actions(np.vstack([rows, gc.load(game).start().bitboards]), game, solver=solver)
    assert not mask[-1].any()
    for position, best in zip(gc.unpack(rows, game), mask, strict=False):
        assert {position.move(n) for n in np.flatnonzero(best)} == set(
            solver.solve(position).best_moves
        )


def test_best_actions_in_a_game_with_one_table():
    start = gc.load("fox-and-geese").start()
    positions = [start, *(start.play(move) for move in start.moves())]
    for position, best in zip(
        positions, gc.best_actions(gc.pack(positions), start.game), strict=True
    ):
        assert {position.move(n) for n in np.flatnonzero(best)} == set(
            gc.solve(position).best_moves
        )


def test_a_solver_lends_its_cache_and_its_limit(tmp_path):
    solver = gc.Solver(cache=tmp_path, table_pieces=2)
    rows = gc.pack(["B:W32:B1", "B:W32:B1,2"])
    assert gc.best_actions(rows, solver=solver).any(axis=1).tolist() == [True, False]
    assert gc.solve_many(rows, solver=solver)[0][1] == -128
    assert list(tmp_path.rglob("*.gct"))
    with pytest.raises(gc.TableError, match="has not been built"):
        gc.tables.find("checkers", (2, 0, 1, 0), "longest", solver=solver)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("goban", (1, 0, 1, 0), "longest"), "no endgame tables"),
        (("checkers", (1, 0, 1), "longest"), "opponent_kings"),
        (("checkers", (1, 0, 0, 0), "longest"), "from 1 to 12 pieces"),
        (("checkers", (2, -1, 1, 0), "longest"), "kings must be"),
        (("checkers", (5, 0, 4, 0), "longest"), "at most 8 pieces"),
        (("checkers", (1, 0, 1, 0), "shortest"), "longest, zugzwang, only-move"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        gc.tables.find(*arguments)


@pytest.mark.parametrize("game", GAMES[:2])
@pytest.mark.parametrize("kind", ["longest", "zugzwang", "only-move"])
def test_a_range_of_plies_keeps_just_those_lengths(game, kind, solver):
    def find(**options):
        return gc.tables.find(game, (2, 0, 1, 1), kind, solver=solver, **options)

    every = find(limit=10**9)
    plies = solver.solve_many(every, game)[1]
    lengths = np.unique(plies[plies >= 0]).tolist()
    for least, most in [lengths[1:4:2], lengths[:1] * 2, (0, 10**30), (9000, 9000)]:
        wanted = every[(plies >= least) & (plies <= min(most, 9000))]
        assert np.array_equal(find(plies=(least, most), limit=10**9), wanted)
        assert np.array_equal(find(plies=(least, most), limit=5), wanted[:5])


@pytest.mark.parametrize("plies", [7, (7,), (9, 5), (-1, 5), (1, 2.5), range(5, 7)])
def test_a_bad_range_of_plies(plies):
    with pytest.raises(ValueError, match="plies"):
        gc.tables.find("checkers", (1, 0, 1, 0), "longest", plies=plies)


def test_corner_checkers_has_no_plies_to_ask_for():
    with pytest.raises(ValueError, match="no length"):
        gc.tables.find("corner-checkers", (1, 0, 1, 0), "longest", plies=(1, 5))
