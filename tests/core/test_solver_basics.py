import json
import pickle

import pytest

import gamechest as gc
from gamechest.core.machine import default_memory

START = gc.load("fox-and-geese").start()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threads", 0),
        ("threads", 1.5),
        ("memory", 1000),
        ("memory", "plenty"),
        ("memory", float("nan")),
        ("table_pieces", 9),
        ("table_pieces", "6"),
        ("cache", 7),
        ("cache", "a\0b"),
        ("progress", "yes"),
        ("build", "no"),
    ],
)
def test_a_bad_argument_of_a_solver_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        gc.Solver(**{name: value})


@pytest.mark.parametrize(
    ("memory", "size"),
    [(None, default_memory()), (2e6, 2 * 10**6), ("1.5 GB", 15 * 10**8), ("2MiB", 2**21)],
)
def test_memory_is_bytes_or_text(memory, size):
    assert gc.Solver(memory=memory).resources.memory == size


@pytest.mark.parametrize("call", [gc.solve, gc.analyse])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("time_limit", -1),
        ("time_limit", float("nan")),
        ("time_limit", "1"),
        ("time_limit", True),
        ("node_limit", -1),
        ("node_limit", 0.5),
    ],
)
def test_a_bad_limit_is_named(call, name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        call(START, **{name: value})


def test_limits_may_be_huge():
    assert gc.Solver().solve(START, time_limit=float("inf"), node_limit=10**30).distance == 44


def test_a_game_in_place_of_a_position_gets_a_hint():
    with pytest.raises(TypeError, match=r"call its start\(\)"):
        gc.solve(START.game)


def test_the_shared_solver_follows_the_cache_variable(monkeypatch, tmp_path):
    from gamechest.solvers.solver import shared_solver

    monkeypatch.setenv("GAMECHEST_CACHE", str(tmp_path))
    assert shared_solver().resources.cache == tmp_path


def test_statuses_and_outcomes_are_their_words():
    assert (gc.Status.PROVEN, f"{gc.Outcome.WIN}") == ("proven", "win")
    assert [outcome.opposite for outcome in gc.Outcome] == ["loss", "win", "draw"]


@pytest.mark.parametrize(
    ("outcome", "chances"), [("win", (0, 1)), ("loss", (1, 0)), ("draw", (0.5, 0.5))]
)
def test_an_outcome_gives_the_win_chances_by_seat(outcome, chances):
    solution = gc.Solution(START, gc.Status.PROVEN, "given", gc.Outcome(outcome))
    assert (solution.win_chances, solution.error) == (chances, 0)


def test_an_unknown_solution_claims_nothing():
    fields = gc.Solution(START, gc.Status.UNKNOWN, "out of time").to_dict()
    widest = [fields.pop(name) for name in ("at_least", "at_most", "best_moves_complete")]
    assert widest == ["loss", "win", False]
    assert {name for name, value in fields.items() if value not in (None, [])} == {
        "game",
        "position",
        "status",
        "method",
    }


def test_a_line_is_worked_out_once_and_only_when_read():
    calls = []

    def line():
        calls.append("called")
        return iter(START.moves())

    solution = gc.Solution(START, gc.Status.ESTIMATED, "given", line=line)
    assert ("estimated" in repr(solution), calls) == (True, [])
    assert solution.line == solution.line == START.moves()
    assert calls == ["called"]


def test_a_solution_survives_pickle_and_json():
    solution = gc.solve(START)
    fields = pickle.loads(pickle.dumps(solution)).to_dict()
    assert json.loads(json.dumps(fields)) == solution.to_dict()
    assert (fields["outcome"], fields["best_move"], len(fields["line"])) == ("loss", "29-25", 44)


@pytest.mark.parametrize("huge", [10**400, 10**5000, float("inf")], ids=["e400", "e5000", "inf"])
def test_a_huge_time_limit_is_no_limit_and_a_huge_negative_one_is_refused(huge):
    start = gc.load("tic-tac-toe").start()
    assert gc.solve(start, time_limit=huge).outcome == "draw"
    with pytest.raises(ValueError, match="time_limit must be 0 or more"):
        gc.solve(start, time_limit=-huge)
