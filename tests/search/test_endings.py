"""The search together with the tables."""

import random

import pytest

import gamechest as gc
from brute_force import end_of
from seeded_positions import random_positions, random_rows

SECOND_POSITION = "B:WK8,12,13:BK1,3,6"


@pytest.mark.parametrize("count", [100, pytest.param(2000, marks=pytest.mark.slow)])
def test_four_piece_tables_and_search_never_contradict_five_piece_tables(count):
    gc.tables.build("checkers", 5)
    exact, searching = gc.Solver(), gc.Solver(table_pieces=4)
    proven = 0
    for position in random_positions(count, pieces=5):
        truth, found = exact.solve(position), searching.solve(position, node_limit=200_000)
        assert found.outcome in (None, truth.outcome), position
        assert found.distance in (None, truth.distance), position
        if found.outcome is not None and not position.is_over:
            assert exact.solve(position.play(found.best_move)).outcome == truth.outcome.opposite
        proven += found.outcome is not None
    assert proven > count / 2


def test_second_position_is_won():
    solution = gc.solve(SECOND_POSITION)
    assert (solution.outcome, len(solution.line)) == ("win", solution.distance)
    assert end_of(solution.position, solution.line).winners == (0,)


@pytest.mark.parametrize("seed", range(3))
def test_an_unproven_move_still_beats_random_play(seed):
    rng, solver, match = random.Random(seed), gc.Solver(table_pieces=0), gc.Match("checkers")
    while not match.is_over:
        position = match.position
        if position.turn == seed % 2:
            match.play(solver.solve(position, node_limit=20_000).best_move)
        else:
            match.play(rng.choice(position.moves()))
    assert match.winners == (seed % 2,)


@pytest.mark.parametrize("distances", [True, False])
@pytest.mark.parametrize("game", ["checkers", "help-yourself"])
def test_the_search_reads_the_same_outcomes_from_files_as_probe_does(tmp_path, game, distances):
    gc.tables.build(game, 4, cache=tmp_path, distances=distances)
    searcher, prober = (gc.Solver(cache=tmp_path, table_pieces=4) for _ in range(2))
    worth = {"loss": -1, "draw": 0, "win": 1}
    positions = gc.unpack(random_rows(3000, pieces=5), game)
    captures = [each for each in positions if each.moves() and each.moves()[0].captured]
    assert len(captures) > 300
    for position in captures:
        best = max(-worth[prober.probe(position.play(move))[0]] for move in position.moves())
        assert worth[searcher.solve(position, node_limit=100).outcome] == best, position
