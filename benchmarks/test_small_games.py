"""Solving tic-tac-toe, goban and Fox and Geese from cold, and the lone crossings."""

import pytest

import gamechest as gc
from gamechest.crossing import shortest_crossing


def solved_from_cold(benchmark, position, rounds, **limits):
    """Each round has a new solver, which knows nothing."""
    return benchmark.pedantic(
        lambda: gc.Solver(threads=1).solve(position, **limits), rounds=rounds, warmup_rounds=1
    )


@pytest.mark.parametrize(
    ("side", "in_a_row", "outcome", "most_ms", "rounds"),
    [
        (3, 3, "draw", 1, 200),
        (4, 3, "win", 1000, 20),
        (4, 4, "draw", 1000, 20),
        (5, 4, "draw", 60_000, 3),
    ],
)
def test_tic_tac_toe(benchmark, figure, side, in_a_row, outcome, most_ms, rounds):
    start = gc.load("tic-tac-toe", rows=side, columns=side, in_a_row=in_a_row).start()
    assert solved_from_cold(benchmark, start, rounds, time_limit=120).outcome == outcome
    name = f"tic-tac-toe {side}x{side}, {in_a_row} in a row, from cold"
    figure(name, benchmark.stats["median"] * 1e3, "ms", at_most=most_ms)


@pytest.mark.parametrize(
    ("game", "options", "most_seconds"),
    [
        ("tic-tac-toe", {"rows": 7, "columns": 7, "in_a_row": 5}, 1),
        ("tic-tac-toe", {"rows": 6, "columns": 8, "in_a_row": 5}, 10),
        ("tic-tac-toe", {"rows": 7, "columns": 8, "in_a_row": 5}, 10),
        ("tic-tac-toe", {"rows": 4, "columns": 8, "in_a_row": 4}, 10),
        ("goban", {}, 10),
        pytest.param("goban", {"after_placing": "step"}, 120, marks=pytest.mark.slow),
        pytest.param(
            "tic-tac-toe", {"rows": 8, "columns": 8, "in_a_row": 5}, 3600, marks=pytest.mark.slow
        ),
    ],
    ids=["7x7", "6x8", "7x8", "4x8", "goban-lift", "goban-step", "8x8"],
)
def test_large_draw(benchmark, figure, request, game, options, most_seconds):
    start = gc.load(game, **options).start()
    solution = benchmark.pedantic(lambda: gc.Solver(threads=1).solve(start, prove=True), rounds=1)
    assert solution.outcome == "draw"
    name = f"the draw of {request.node.callspec.id}, from cold"
    figure(name, benchmark.stats["median"], "s", at_most=most_seconds)


def test_goban_search(benchmark, figure):
    start = gc.load("goban", after_placing="step", markers=6).start()  # It has no defence.
    nodes = solved_from_cold(benchmark, start, 3, node_limit=10**6).nodes
    figure("goban search, one core", nodes / benchmark.stats["median"] / 1e6, "million nodes/s")


def test_goban_perft(benchmark, figure):
    leaves = benchmark.pedantic(gc.perft, (gc.load("goban").start(), 5), rounds=3)
    figure("goban perft(5), one core", leaves / benchmark.stats["median"] / 1e6, "million leaves/s")


def test_fox_and_geese(benchmark, figure):
    assert solved_from_cold(benchmark, gc.load("fox-and-geese").start(), 20).distance == 44
    figure(
        "Fox and Geese, every position, from cold",
        benchmark.stats["median"] * 1e3,
        "ms",
        at_most=50,
    )


@pytest.mark.parametrize(("name", "fewest"), [("hoppity-scoot", 15), ("shifting-pyramids", 17)])
def test_crossing(benchmark, figure, name, fewest):
    assert len(benchmark.pedantic(shortest_crossing, (name,), rounds=1)) == fewest
    figure(f"shortest crossing of {name}", benchmark.stats["median"], "s", at_most=60)
