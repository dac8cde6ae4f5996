"""`solver.analysis` and `gamechest analyse --live`."""

import json
import random
import threading

import pytest

import gamechest as gc
from brute_force import end_of, solve_all
from cli_runner import output
from seeded_positions import random_positions

START = "B:W21-32:B1-12"
SHOT = "B:W21,22,28:B1,4,6,11,12,K30"


def bare(**options):
    return gc.Solver(table_pieces=0, **options)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_depth_gives_the_best_lines_in_order(threads):
    steps = list(bare(threads=threads).analysis(START, lines=3, depth=12))
    assert [{solution.depth for _, solution in step} for step in steps] == [
        {n} for n in range(1, 13)
    ]
    for step in steps:
        evaluations = [solution.evaluation for _, solution in step]
        assert len({move for move, _ in step}) == 3
        assert evaluations == sorted(evaluations, reverse=True)
        for move, solution in step:
            assert (solution.status, solution.best_move, solution.line[0]) == (
                "estimated",
                move,
                move,
            )
            assert not end_of(solution.position, solution.line).is_over
    assert len(steps[-1][0][1].line) >= 6


def test_only_the_moves_asked_for_are_searched():
    *_, last = bare().analysis(START, lines=5, moves=["9-13", "12-16", "9-13"], depth=6)
    assert {str(move) for move, _ in last} == {"9-13", "12-16"}


def test_a_node_limit_is_kept_and_gives_one_answer():
    def steps(threads):
        found = bare(threads=threads).analysis(START, lines=2, node_limit=80_000)
        return [[solution.to_dict() for _, solution in step] for step in found]

    assert steps(1) == steps(3)
    assert 20_000 < steps(1)[-1][0]["nodes"] <= 80_000


def test_it_ends_when_the_line_is_proven():
    *_, ((_, solution),) = bare().analysis(SHOT, node_limit=20_000_000)
    assert (solution.status, solution.outcome, solution.depth) == ("proven", "win", None)


def test_a_position_in_the_tables_gets_one_exact_answer():
    gc.tables.build("checkers", 4)
    (step,) = gc.Solver().analysis("W:WK19,K23:B12,K28", lines=2)
    expected = gc.analyse("W:WK19,K23:B12,K28")[:2]
    assert [each.to_dict() for _, each in step] == [each.to_dict() for _, each in expected]


def test_the_solver_is_free_between_steps():
    solver, answers = bare(), []
    for _ in solver.analysis(START, time_limit=600):
        other = threading.Thread(target=lambda: answers.append(solver.solve(SHOT, time_limit=60)))
        other.start()
        other.join()
        break
    assert answers[0].distance == 13


@pytest.mark.parametrize("game", ["checkers", "help-yourself", "corner-checkers"])
def test_a_match_changes_nothing_that_is_called_proven(game):
    # One solver throughout, so a proof that leant on a match's repetitions would show later.
    rng, solver, proven = random.Random(1), bare(), 0
    truth = solve_all(gc.load(game).position("B:WK10,11:BK23"))
    for start in rng.sample(list(truth), 25):
        match = gc.Match(start, max_plies=14)
        while not match.is_over:
            for step in solver.analysis(match, lines=2, node_limit=3000):
                for move, solution in step:
                    outcome, plies = truth[match.position.play(move)]
                    assert solution.outcome in (None, gc.Outcome(outcome).opposite), match
                    assert solution.distance is None or solution.distance == plies + 1
                    proven += solution.outcome is not None
            # Going back where possible fills the match with repetitions.
            moves = match.position.moves()
            undoing = [
                each for each in moves for last in match.history[-2:-1] if each.end == last.start
            ]
            match.play(rng.choice(undoing or moves))
    assert proven > 50


def test_pruning_never_contradicts_the_larger_tables():
    gc.tables.build("checkers", 5)
    exact, searching, proven = gc.Solver(), gc.Solver(table_pieces=4), 0
    for position in random_positions(200, pieces=5, seed=7):
        for step in searching.analysis(position, lines=3, node_limit=20_000):
            for move, solution in step:
                assert solution.outcome in (None, exact.probe(position.play(move))[0].opposite)
                proven += solution.outcome is not None
    assert proven > 200


@pytest.mark.parametrize("game", ["fox-and-geese", "tic-tac-toe", "hoppity-scoot"])
def test_the_other_games_can_be_analysed(game):
    position = gc.load(game).start()
    *_, last = bare().analysis(position, lines=2, depth=4)
    assert len(last) == min(2, len(position.moves()))


def test_nothing_to_search_gives_no_steps():
    assert list(bare().analysis("B:W15:B")) == []
    assert list(bare().analysis(START, moves=[])) == []
    assert list(bare().analysis(START, node_limit=0)) == []


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"lines": 0}, ValueError, "lines"),
        ({"moves": ["9-18"]}, gc.IllegalMoveError, "9-18"),
        ({"moves": "9-13"}, TypeError, "a list of moves"),
    ],
)
def test_bad_input_is_named_before_the_loop(arguments, error, words):
    with pytest.raises(error, match=words):
        bare().analysis(START, **arguments)


def test_the_command_shows_each_depth():
    rows = output("analyse", START, "--live", "--depth", 4, "--lines", 2).splitlines()[-9:]
    assert rows[0].split() == ["Depth", "Time", "Nodes", "Nodes/s", "For", "Black", "Line"]
    assert [row[:5].strip() for row in rows[1:]] == ["1", "", "2", "", "3", "", "4", ""]
    steps = output("analyse", START, "--live", "--depth", 3, "--json").splitlines()
    assert [json.loads(step)["lines"][0]["depth"] for step in steps] == [1, 2, 3]
