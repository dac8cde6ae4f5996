"""The guard's verdicts, on a clock that the test sets."""

import json
from itertools import chain, cycle, repeat

import pytest

import gamechest as gc
from cli_runner import json_output, run
from gamechest.bench.guard import measure
from gamechest.bench.workloads import Workload, python_yardstick


@pytest.fixture
def guard(monkeypatch, tmp_path):
    def run_guard(*arguments, workload=1.0, yardstick=1.0, at_first=(), others=()):
        times = chain(at_first, repeat(workload))
        timed = {"work": Workload([lambda: next(times)], lambda: yardstick, lambda: 5_000_000)}
        timed |= dict.fromkeys(others, Workload([lambda: 9.0], lambda: yardstick, lambda: 1))
        monkeypatch.setattr("gamechest.bench.workloads.our_workloads", lambda: timed)
        monkeypatch.setattr("gamechest.bench.guard.seconds_of", lambda work: work())
        return run("bench", *arguments, tmp_path / "baseline.json")

    assert run_guard("save").status == 0
    return run_guard


def test_it_fails_only_past_the_percentage(guard):
    assert guard("--slower-by", 20, "check", workload=1.19).status == 0
    slower = guard("--slower-by", 20, "check", workload=1.21)
    assert slower.status == 1
    assert "+21.0%  SLOWER by more than 20%" in slower.out


def test_neither_a_slow_machine_nor_a_burst_of_noise_trips_it(guard):
    assert guard("check", workload=3, yardstick=3).status == 0
    assert guard("check", at_first=[2.0] * 80).status == 0


def test_a_new_workload_is_shown_and_the_others_are_still_guarded(guard):
    added = guard("check", others=["newer"])
    assert (added.status, "new: not in the baseline" in added.out) == (0, True)
    report = json.loads(guard("--json", "check", workload=2, others=["newer"]).out)
    verdicts = [(row["change"], row["passed"]) for row in report["workloads"]]
    assert (report["passed"], verdicts) == (False, [(1, False), (None, True)])


def test_a_workload_that_has_gone_is_named(guard):
    guard("save", others=["older"])
    assert "no longer timed: older" in guard("check").out
    assert json.loads(guard("--json", "check").out)["gone"] == ["older"]


def test_interpreted_work_is_judged_by_its_typical_round(monkeypatch):
    # The yardstick meets a quiet moment in one round of three, and the workload never does.
    yardstick = cycle([1.0, 2.0, 2.0])
    monkeypatch.setattr(
        "gamechest.bench.guard.seconds_of",
        lambda work: next(yardstick) if work is python_yardstick else 6.0,
    )
    assert measure({"work": Workload([list], python_yardstick, int)}, 30)["work"].cost == 3


def test_reports_for_programs(guard):
    report = json.loads(guard("--json", "check", workload=2).out)
    assert (report["version"], report["passed"]) == (gc.__version__, False)
    assert report["workloads"][0]["change"] == 1
    assert report["workloads"][0]["leaves_per_second"] == 2_500_000
    assert "| work | 1000.0 | 5 | +0.0% | ok |" in guard("--markdown", "check").out
    counted = json_output("perft", 1)
    for name in ("version", "instruction_set", "processor"):
        assert counted[name] == report[name] != ""


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"costs": {}}, "not a baseline for work"),
        ({"costs": []}, "not a baseline"),
        ({"costs": {"work": 0}}, "not a baseline"),
        ({"format": 2}, "format 1"),
        ({"instruction_set": "neon"}, "saved on the neon path"),
        ({"processor": "Z80"}, "saved on another processor, Z80"),
    ],
)
def test_a_baseline_that_does_not_fit_is_refused(guard, tmp_path, change, cause):
    path = tmp_path / "baseline.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    result = guard("check")
    assert result.status == 2
    assert cause in result.err
