import pickle
import random
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import gamechest as gc
from reference import rows

GAME = gc.load("fox-and-geese")
CELLS = {n: ((n - 1) // 4, (n - 1) % 4 * 2 + 1 - (n - 1) // 4 % 2) for n in range(1, 33)}
NEIGHBOURS = {
    n: [m for m, (r, c) in CELLS.items() if abs(r - row) == abs(c - column) == 1]
    for n, (row, column) in CELLS.items()
}


@cache
def plain_value(geese, fox, fox_to_move):
    """`(mover wins, plies)` by minimax, with none of the library's code."""
    if fox <= 4:
        return fox_to_move, 0
    if fox_to_move:
        replies = [plain_value(geese, to, False) for to in NEIGHBOURS[fox] if to not in geese]
    else:
        replies = [
            plain_value(geese - {goose} | {to}, fox, True)
            for goose in geese
            for to in NEIGHBOURS[goose]
            if to > goose and to != fox and to not in geese
        ]
    if wins := [plies for opponent_wins, plies in replies if not opponent_wins]:
        return True, min(wins) + 1
    return False, max((plies + 1 for _, plies in replies), default=0)


def placings(lowest_goose):
    for geese in map(frozenset, combinations(range(lowest_goose, 33), 4)):
        yield from ((geese, fox, seat) for fox in CELLS if fox not in geese for seat in (0, 1))


def packed(states):
    words = [(sum(1 << g - 1 for g in geese), 1 << fox - 1, 0, seat) for geese, fox, seat in states]
    return np.array(words, np.uint32)


@pytest.mark.parametrize("lowest_goose", [17, pytest.param(1, marks=pytest.mark.slow)])
def test_every_position_agrees_with_plain_minimax(lowest_goose):
    states = list(placings(lowest_goose))
    outcomes, distances = gc.solve_many(packed(states), GAME)
    expected = [plain_value(geese, fox, seat == 1) for geese, fox, seat in states]
    plain_value.cache_clear()
    assert outcomes.tolist() == [1 if wins else -1 for wins, _ in expected]
    assert distances.tolist() == [plies for _, plies in expected]


def test_the_reference_endings():
    cases = rows("endgames", "fox-and-geese")
    assert len(cases) > 100
    for row in cases:
        position = GAME.position(row["position"])
        solution = gc.solve(position)
        assert solution.status == "proven"
        assert (solution.outcome, solution.distance) == (row["outcome"], int(row["distance"]))
        mover = position.side_to_move
        for move in solution.line:
            position = position.play(move)
        assert len(solution.line) == solution.distance
        assert position.winners == (mover if solution.outcome == "win" else 1 - mover,)


def test_analyse_ranks_every_move_and_agrees_with_solve():
    rng = random.Random(3)
    for _ in range(10):
        position = GAME.start()
        while not position.is_over:
            solution, ranked = gc.solve(position), gc.analyse(position)
            values = [(each.outcome, each.distance) for _, each in ranked]
            merits = [100 - plies if outcome == "win" else plies - 100 for outcome, plies in values]
            assert merits == sorted(merits, reverse=True)
            assert values[0] == (solution.outcome, solution.distance)
            assert (
                tuple(move for move, _ in ranked[: merits.count(merits[0])]) == solution.best_moves
            )
            assert {move for move, _ in ranked} == set(position.moves())
            move, chosen = rng.choice(ranked)
            assert (chosen.line[0], len(chosen.line)) == (move, chosen.distance)
            position = position.play(move)
        assert gc.analyse(position) == []
        assert (gc.solve(position).distance, gc.solve(position).line) == (0, ())


def test_probe_never_builds():
    solver, start = gc.Solver(), GAME.start()
    assert solver.probe(start) is None
    assert len(pickle.loads(pickle.dumps(solver.solve(start))).line) == 44
    assert solver.probe(start) == ("loss", 44)


def test_packed_rows_are_unproven_until_the_table_is_built():
    solver, start = gc.Solver(), packed([({1, 2, 3, 4}, 29, 1)])
    assert [each.tolist() for each in solver.solve_many(start, GAME, False)] == [[-128], [-1]]
    solver.solve(GAME.start())
    assert [each.tolist() for each in solver.solve_many(start, GAME, False)] == [[-1], [44]]


def test_an_impossible_packed_row_is_named():
    with pytest.raises(gc.InvalidPositionError, match=r"row 1: .*four geese"):
        gc.solve_many(packed([({1, 2, 3, 4}, 29, 1), ({1, 2}, 29, 1)]), GAME)
