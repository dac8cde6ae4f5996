"""What an answer claims short of its outcome, and `prove=True`."""

import pickle
import random
import time
from collections import Counter

import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from gamechest.core.limits import Limits
from gamechest.render.text import verdict
from gamechest.solvers.odds.metering import exact_meter
from registry_fixture import own_registry  # noqa: F401
from seeded_positions import random_positions
from toy_games import Nim

ORDER = {"loss": -1, "draw": 0, "win": 1}
START = gc.load("checkers").start()


def merit(outcome, distance):
    return ORDER[outcome], -ORDER[outcome] * (distance or 0)


def check_claims(solution, moves):
    """`moves` has each legal move's true outcome and distance."""
    best = max(merit(*value) for value in moves.values())
    assert ORDER[solution.at_least] <= best[0] <= ORDER[solution.at_most], solution.position
    if solution.best_moves:
        assert ORDER[moves[solution.best_move][0]] >= ORDER[solution.at_least], solution.position
    if solution.best_moves_complete:
        truly_best = {move for move, value in moves.items() if merit(*value) == best}
        assert truly_best <= set(solution.best_moves), solution.position


@pytest.fixture(scope="module")
def endings():
    tables = gc.Solver(table_pieces=4)
    positions = [each for each in random_positions(400, pieces=4) if len(each.moves()) > 1]
    return {
        position: {move: (each.outcome, each.distance) for move, each in tables.analyse(position)}
        for position in positions
    }


def test_a_search_claims_nothing_that_the_tables_deny(endings):
    seen, rng = Counter(), random.Random(1)
    for position, moves in endings.items():
        solver = gc.Solver(table_pieces=3, memory="8 MB")
        solution = solver.solve(position, node_limit=rng.choice([100, 1000, 10_000]))
        check_claims(solution, moves)
        seen[solution.at_least, solution.at_most] += 1
        seen[solution.best_moves_complete] += solution.status == "proven"
    assert len(+seen) == 8, seen


def test_each_moves_bounds_are_for_the_side_that_makes_it(endings):
    seen, solver = Counter(), gc.Solver(table_pieces=3)
    for position, moves in endings.items():
        rankings = [solver.analyse(position, node_limit=2000)]
        rankings += solver.analysis(position, lines=2, depth=4)
        for move, each in (pair for ranking in rankings for pair in ranking):
            assert ORDER[each.at_least] <= ORDER[moves[move][0]] <= ORDER[each.at_most], position
            rivals = [merit(*value) for other, value in moves.items() if other != move]
            assert not each.best_moves_complete or max(rivals) < merit(*moves[move]), position
            seen[each.at_least, each.at_most] += 1
    assert len(seen) == 6, seen


def test_distance_tables_know_all_the_best_moves(endings):
    tables = gc.Solver(table_pieces=4)
    for position, moves in endings.items():
        solution = tables.solve(position)
        assert solution.best_moves_complete
        assert solution.at_least == solution.at_most == solution.outcome
        check_claims(solution, moves)
        marks = [each.best_moves_complete for _, each in tables.analyse(position)]
        assert marks == [len(solution.best_moves) == 1] + [False] * (len(moves) - 1)


def test_tic_tac_toe_knows_all_its_best_moves():
    truth = {}

    def value_of_moving_to(position):
        if position.is_over:
            return gc.Outcome("win" if position.winners else "draw"), 1
        if position not in truth:
            truth[position] = {m: value_of_moving_to(position.play(m)) for m in position.moves()}
        outcome, plies = max(truth[position].values(), key=lambda value: merit(*value))
        return outcome.opposite, plies + 1

    value_of_moving_to(gc.load("tic-tac-toe").start())
    for position in random.Random(1).sample(list(truth), 200):
        solution = gc.solve(position)
        check_claims(solution, truth[position])
        assert solution.best_moves_complete, position


def test_nothing_proven_gives_the_widest_bounds_and_chance_gives_none():
    opening = gc.solve(START, node_limit=1000).to_dict()
    claims = [opening[name] for name in ("at_least", "at_most", "best_moves_complete")]
    assert claims == ["loss", "win", False]
    odds = gc.solve(gc.load("rodeo").start(), prove=True)
    assert (odds.status, odds.at_least, odds.at_most) == ("converged", None, None)


@pytest.mark.parametrize(("name", "words"), [("at_least", "lose"), ("at_most", "win")])
def test_a_bound_is_told_and_pickled(name, words):
    solution = gc.Solution(START, gc.Status.ESTIMATED, "", evaluation=0, **{name: gc.Outcome.DRAW})
    solution = pickle.loads(pickle.dumps(solution))
    assert verdict(solution).startswith(f"Black cannot {words}; the rest is not proven")
    assert f"cannot {words}" in solution._repr_html_()
    assert f"{name}='draw'" in repr(solution)


def test_a_pickle_from_before_the_bounds_gets_them_from_its_outcome():
    state = gc.solve("W:WK19,K23:B12,K28").__getstate__()[1]
    older = gc.Solution.__new__(gc.Solution)
    older.__setstate__((None, {k: v for k, v in state.items() if not k.startswith(("_at", "_be"))}))
    assert (older.at_least, older.at_most, older.best_moves_complete) == ("win", "win", False)


def test_prove_has_no_default_time_limit_but_keeps_those_given():
    def deadline_shown(**arguments):
        totals = []

        def stop(label, done, total):
            totals.append(total)
            raise InterruptedError

        with pytest.raises(InterruptedError):
            gc.Solver(table_pieces=0, threads=1, progress=stop).solve(START, **arguments)
        return bool(totals[0])

    assert deadline_shown()
    assert not deadline_shown(prove=True)
    assert exact_meter(Limits(prove=True), 1, None).limits.deadline is None
    assert exact_meter(Limits(), 1, None).limits.deadline > time.monotonic()
    assert gc.solve(START, prove=True, time_limit=0.05).status != "proven"
    assert gc.analyse(START, prove=True, node_limit=1000)[0][1].status == "estimated"


class NimTooLargeToList(Nim):
    id = "large-nim"

    def state_count(self, state):
        return 10**15


def test_a_game_in_python_is_proven_with_no_default_time_limit(monkeypatch):
    monkeypatch.setattr("gamechest.core.limits.DEFAULT_SEARCH_SECONDS", 0)
    monkeypatch.setattr("gamechest.solvers.odds.metering.DEFAULT_EXACT_SECONDS", 0)
    gc.register(Nim)
    gc.register(NimTooLargeToList)
    for name in ("toy-nim", "large-nim"):
        start, solver = gc.load(name, players=2).start(), gc.Solver()
        assert solver.solve(start).status != "proven"
        solution = solver.solve(start, prove=True)
        assert (solution.at_least, solution.best_moves) == ("win", (2,))
        assert solution.best_moves_complete
        ranking = solver.analyse(start, prove=True)
        assert [each.at_most for _, each in ranking] == ["win", "loss", "loss"]


def test_by_default_larger_tables_are_read_but_not_built(tmp_path):
    solver = gc.Solver(tmp_path)
    assert (solver.resources.table_pieces, solver.resources.most_table_pieces) == (6, 8)
    assert gc.Solver(table_pieces=6).resources.most_table_pieces == 6
    assert solver.solve_many(["W:W19,23,26,32:B10,12,14"])[0].tolist() == [-128]
    assert not list(tmp_path.rglob("*.gct"))


def test_the_disk_is_a_size():
    assert gc.Solver().resources.disk == 10**10
    assert gc.Solver(disk="2 GB").resources.disk == 2 * 10**9
    assert "disk must be 1 MB or more" in run("solve", "--disk", "lots").err


@pytest.mark.parametrize("command", ["solve", "analyse"])
def test_an_estimate_says_how_to_get_a_proof(command):
    assert "add --prove" in output(command, "--node-limit", 1000)
    assert "--prove" not in output(command, "--node-limit", 1000, "--prove")
    assert "--prove" not in output(command, "W:WK19,K23:B12,K28")
    assert "--prove" not in output(command, "pachisi", "--node-limit", 3000)


def test_the_command_proves():
    words = ("solve", "W:WK10,7:BK32", "--table-pieces", 0, "--prove", "--disk", "1GB")
    assert json_output(*words)["status"] == "proven"
