"""Threads, forks, cancellation and damaged files, all on one solver. See stress.py."""

import subprocess
import sys
from pathlib import Path

import pytest

from platforms import ON_WINDOWS
from table_files import UNDER_ASAN

STRESS = Path(__file__).with_name("stress.py")
FORKS = not (UNDER_ASAN or ON_WINDOWS)


@pytest.mark.parametrize(
    ("seed", "steps"),
    [(1, 60), *(pytest.param(seed, 600, marks=pytest.mark.slow) for seed in range(2, 6))],
)
def test_every_answer_is_right_under_stress(seed, steps, tmp_path):
    command = [sys.executable, STRESS, tmp_path, str(seed), str(steps), *["no-forks"] * (not FORKS)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60 + 2 * steps)
    assert (run.returncode, run.stderr) == (0, "")
    counts = dict(line.split() for line in run.stdout.splitlines())
    for event in ("answers", "cancelled", "damaged", "warnings", *["forks"] * FORKS):
        assert int(counts.get(event, 0)) > 0, event
