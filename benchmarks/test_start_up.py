"""What a new process pays, imports included."""

import subprocess
import sys
from statistics import median

import pytest

FIRST_SOLVE = "import gamechest as gc; gc.solve(gc.load({!r}).start())"


@pytest.mark.parametrize(
    ("name", "program", "most_ms"),
    [
        ("import gamechest", "import gamechest", 50),
        ("import, load and solve tic-tac-toe", FIRST_SOLVE.format("tic-tac-toe"), None),
        ("import, load and solve Fox and Geese", FIRST_SOLVE.format("fox-and-geese"), None),
    ],
    ids=["import", "tic-tac-toe", "fox-and-geese"],
)
def test_in_a_new_process(benchmark, figure, name, program, most_ms):
    timed = f"from time import perf_counter as now; began = now(); {program}; print(now() - began)"
    seconds = []

    def run():
        seconds.append(float(subprocess.check_output([sys.executable, "-c", timed])))

    benchmark.pedantic(run, rounds=9, warmup_rounds=1)
    figure(name, median(seconds) * 1e3, "ms", at_most=most_ms)
