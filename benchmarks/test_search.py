"""The search: its speed, its punctuality, its shots, its reach without tables, and its memory."""

import time

import pytest

import gamechest as gc
import reference
from measuring import in_new_process, once
from seeded_positions import random_positions

FIFTH_POSITION = "B:W19,20,21,22,23:B6,11,12,13,14"
MIDDLE_GAME = "B:W14,19,21,23,24,25,27,28,30,32:B1,2,3,5,6,7,8,12,15,16"


@pytest.mark.parametrize(
    ("name", "position"), [("start", gc.load("checkers").start()), ("middle game", MIDDLE_GAME)]
)
def test_nodes_a_second(benchmark, figure, name, position):
    def search():
        return gc.Solver(threads=1).solve(position, node_limit=5_000_000).nodes

    rate = benchmark.pedantic(search, rounds=3) / benchmark.stats["median"] / 1e6
    figure(f"checkers search, one core, {name}", rate, "million nodes/s")


def test_play_keeps_to_its_time(benchmark, figure):
    solver, match = gc.Solver(threads=1), gc.Match("checkers", max_plies=60)

    def seconds_for_a_move():
        began = time.perf_counter()
        match.play(solver.play(match, time_limit=0.1))
        return time.perf_counter() - began

    seconds = once(
        benchmark, lambda: [seconds_for_a_move() for _ in iter(lambda: match.is_over, True)]
    )
    figure(
        f"play(time_limit=0.1), the slowest of {len(seconds)} moves",
        max(seconds),
        "s",
        at_most=0.12,
    )


def test_shots(benchmark, figure):
    def seconds_for(row):
        began = time.perf_counter()
        position = gc.load(row["game"]).position(row["position"])
        solution = gc.Solver(table_pieces=0).solve(position, time_limit=10)
        assert (solution.outcome, solution.distance) == (row["outcome"], int(row["distance"]))
        return time.perf_counter() - began

    seconds = once(benchmark, lambda: [seconds_for(row) for row in reference.rows("shots")])
    figure(f"the slowest of {len(seconds)} shots, with no tables", max(seconds), "s", at_most=2)


@pytest.mark.slow
def test_five_pieces_with_four_piece_tables(benchmark, figure):
    gc.tables.build("checkers", 5)
    positions, solver = random_positions(2000, pieces=5), gc.Solver(table_pieces=4)
    found = once(benchmark, lambda: [solver.solve(p, node_limit=200_000) for p in positions])
    pairs = [(gc.solve(each.position).outcome, each.outcome) for each in found]
    assert all(outcome in (None, truth) for truth, outcome in pairs)
    for name, truths in [("all", "win loss draw"), ("decided", "win loss"), ("drawn", "draw")]:
        proven = [outcome is not None for truth, outcome in pairs if truth in truths.split()]
        share = 100 * sum(proven) / len(proven)
        figure(f"five pieces, 200,000 nodes: {name} ({len(proven)})", share, "% proven")


@pytest.mark.slow
@pytest.mark.parametrize("megabytes", [200, 1000])
def test_memory_of_a_long_search(benchmark, figure, benchmark_cache, megabytes):
    gc.tables.build("checkers", 5)
    call = f"gc.Solver(memory='{megabytes} MB').solve({FIFTH_POSITION!r}, time_limit=40)"
    _, idle = in_new_process("gc.Solver()", benchmark_cache)
    _, peak = once(benchmark, in_new_process, call, benchmark_cache)
    figure(f"a search of 40 s with memory={megabytes} MB", peak - idle, "MB", at_most=megabytes)
