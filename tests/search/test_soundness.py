"""The search, with no tables, against brute force and the reference answers."""

import random
from collections import Counter
from functools import cache

import pytest

import gamechest as gc
from brute_force import end_of, solve_all
from reference import rows

OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}
SMALL_GAMES = [
    ("checkers", "B:WK10,7:BK32"),
    ("help-yourself", "B:WK10,7:BK32"),
    ("corner-checkers", "B:WK10,11:BK23"),
]


@cache
def truth_from(game, text):
    return solve_all(gc.load(game).position(text))


def check(solution, truth):
    """Every promise of a proven solution."""
    position = solution.position
    outcome, distance = truth[position]
    assert solution.outcome == outcome, position
    assert solution.distance in (None, distance), position
    for move in solution.best_moves:
        reply, reply_distance = truth[position.play(move)]
        assert OPPOSITE[reply] == outcome, (position, move)
        if solution.distance is not None:
            assert reply_distance == distance - 1, (position, move)
    assert solution.line[:1] == solution.best_moves[:1]
    end = end_of(position, solution.line)
    assert truth[end][0] == (OPPOSITE[outcome] if len(solution.line) % 2 else outcome), position
    if solution.distance is not None:
        assert (len(solution.line), end.is_over) == (distance, True), position


@pytest.mark.parametrize(("game", "text"), SMALL_GAMES)
@pytest.mark.parametrize("memory", ["1 MB", "1 GB"])
def test_proofs_hold_whatever_was_searched_before(game, text, memory):
    # One solver meets each cycle from many sides, so a proof that leant on a path would show.
    truth = truth_from(game, text)
    solver = gc.Solver(table_pieces=0, memory=memory)
    rng = random.Random(1)
    proven = Counter()
    for outcome in OPPOSITE:
        alike = [position for position, value in truth.items() if value[0] == outcome]
        for position in rng.sample(alike, min(40, len(alike))):
            solution = solver.solve(position, node_limit=rng.choice([300, 10_000, 300_000]))
            if solution.status == "proven":
                check(solution, truth)
                proven[outcome] += 1
            else:
                assert (solution.outcome, solution.distance) == (None, None)
    assert all(proven[outcome] >= 10 for outcome, _ in set(truth.values())), proven


@pytest.mark.parametrize(("game", "text"), SMALL_GAMES)
def test_proofs_hold_with_many_threads(game, text):
    truth = truth_from(game, text)
    solver = gc.Solver(table_pieces=0, threads=4)
    hardest = sorted(truth, key=lambda position: -(truth[position][1] or 0))[:300:100]
    for position in hardest + random.Random(2).sample(list(truth), 8):
        check(solver.solve(position, time_limit=60), truth)
        solver = gc.Solver(table_pieces=0, threads=4)


@pytest.mark.parametrize(("game", "text"), SMALL_GAMES)
def test_analyse_values_every_move_and_puts_the_best_first(game, text):
    truth = truth_from(game, text)
    solver = gc.Solver(table_pieces=0)
    for position in random.Random(3).sample(list(truth), 8):
        valued = solver.analyse(position, node_limit=50_000_000)
        assert {move for move, _ in valued} == set(position.moves())
        for move, solution in valued:
            outcome, distance = truth[position.play(move)]
            assert solution.outcome == OPPOSITE[outcome]
            assert solution.distance is None or solution.distance == distance + 1
            assert solution.line[0] == solution.best_move == move
        if valued:
            check(valued[0][1], truth)


def test_endless_play_is_a_win_for_the_side_ahead_in_corner_checkers():
    truth = truth_from(*SMALL_GAMES[2])
    endless = [position for position, value in truth.items() if value == ("win", None)]
    solver = gc.Solver(table_pieces=0)
    for position in random.Random(4).sample(endless, 10):
        solution = solver.solve(position, node_limit=3_000_000)
        assert (solution.outcome, solution.distance) == ("win", None)


@pytest.mark.parametrize("row", rows("shots"), ids=lambda row: f"{row['game']} {row['position']}")
def test_shots_are_proven_with_their_distance(row):
    position = gc.load(row["game"]).position(row["position"])
    solution = gc.Solver(table_pieces=0).solve(position, node_limit=5_000_000)
    assert (solution.outcome, solution.distance) == (row["outcome"], int(row["distance"]))
    assert len(solution.line) == solution.distance
    winners = end_of(position, solution.line).winners
    assert winners == (position.turn if row["outcome"] == "win" else 1 - position.turn,)


@pytest.mark.parametrize("game", ["checkers", "help-yourself", "corner-checkers"])
@pytest.mark.parametrize("step", [12, pytest.param(1, marks=pytest.mark.slow)])
def test_the_reference_endgames_are_never_contradicted(game, step):
    solver = gc.Solver(table_pieces=0)
    sample = rows("endgames", game)[::step]
    proven = 0
    for row in sample:
        solution = solver.solve(gc.load(game).position(row["position"]), node_limit=100_000)
        assert solution.outcome in (None, row["outcome"]), row
        if row["distance"]:
            assert solution.distance in (None, int(row["distance"])), row
        proven += solution.status == "proven"
    assert proven > len(sample) / 3
