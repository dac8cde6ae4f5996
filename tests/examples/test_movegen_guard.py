"""The guard's verdicts, on a clock that the test sets."""

import json
import sys

import pytest

import movegen_guard


@pytest.fixture
def guard(monkeypatch, tmp_path):
    def run(*arguments, workload=1.0, yardstick=1.0):
        yardsticks = movegen_guard.fixed_native_work, movegen_guard.fixed_python_work
        monkeypatch.setattr(movegen_guard, "PERFT_DEPTHS", {"checkers": 2})
        monkeypatch.setattr(movegen_guard, "walk", lambda position, depth: None)
        monkeypatch.setattr(
            movegen_guard, "cpu_seconds", lambda call: yardstick if call in yardsticks else workload
        )
        monkeypatch.setattr(sys, "argv", ["guard", *arguments, str(tmp_path / "baseline.json")])
        return movegen_guard.main()

    return run


def test_it_fails_only_past_the_percentage(guard, capsys):
    assert guard("save") == 0
    assert guard("--slower-by", "20", "check", workload=1.19) == 0
    assert guard("--slower-by", "20", "check", workload=1.21) == 1
    assert "+21.0%  SLOWER by more than 20%" in capsys.readouterr().out


def test_a_slow_machine_does_not_trip_it(guard):
    guard("save")
    assert guard("check", workload=3, yardstick=3) == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"costs": {}}, "not a baseline"),
        ({"format": 2}, "format 1"),
        ({"instruction_set": "neon"}, "saved on the neon path"),
    ],
)
def test_a_baseline_that_does_not_fit_is_refused(guard, tmp_path, capsys, change, cause):
    guard("save")
    path = tmp_path / "baseline.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert guard("check") == 2
    assert cause in capsys.readouterr().err
