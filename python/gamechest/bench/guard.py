"""Measuring workloads, and comparing them with a saved baseline.

Other work on the machine only ever adds time, and adds more to some code than to other code. So
what counts is the least time that each part of a workload has taken. Its cost is the sum of those
over the least time of its yardstick, so a machine that is slower as a whole changes nothing.

Interpreted work is the exception. It is slowed so much that its least time depends on luck, but
always as much as its yardstick, so its cost is the median of the rounds' ratios.
"""

from __future__ import annotations

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from gamechest._core import instruction_set
from gamechest.bench.workloads import Work, Workload, seconds_of
from gamechest.core.machine import processor_name
from gamechest.core.version import VERSION

_FORMAT = 1
_LARGEST_BASELINE = 1 << 20
ROUNDS_TO_SHOW = 5
# As many as the longest check, or that would meet quiet moments that the baseline had missed.
ROUNDS_TO_SAVE = 100
# After so many rounds, a workload passes if it is this far under its limit. Only one that has
# passed at no stage fails, so a check is short when all is well, and sure when it is not.
_STAGES = ((9, 0.06), (30, 0.0), (100, 0.0))


class Timing(NamedTuple):
    """A workload at its best."""

    seconds: float
    cost: float


class Baseline(NamedTuple):
    """What `save` wrote. Early files don't name the processor."""

    costs: dict[str, float]
    instruction_set: str
    processor: str | None
    depth: int | None
    """Of the perft by which a user's generator was timed."""


def environment() -> dict[str, str]:
    """What a timing depends on."""
    return {
        "version": VERSION,
        "instruction_set": instruction_set(),
        "processor": processor_name(),
    }


class _Rounds:
    def __init__(self, workloads: Mapping[str, Workload]) -> None:
        self._workloads = workloads
        self._rounds = 0
        self._times: dict[Work, list[float]] = defaultdict(list)
        self._ratios: dict[str, list[float]] = defaultdict(list)

    def up_to(self, rounds: int, names: list[str]) -> dict[str, Timing]:
        """The workloads take turns, so that a burst of noise spoils few rounds of any one."""
        for _ in range(self._rounds, rounds):
            self._play_round(names)
        self._rounds = rounds
        return {name: self._timing(name) for name in names}

    def _timing(self, name: str) -> Timing:
        workload = self._workloads[name]
        seconds = sum(self._least(part) for part in workload.parts)
        if workload.is_interpreted:
            return Timing(seconds, median(self._ratios[name]))
        return Timing(seconds, seconds / self._least(workload.yardstick))

    def _play_round(self, names: list[str]) -> None:
        """A yardstick gets as much time as its parts, in between them, to meet the same noise."""
        owed: dict[Work, float] = defaultdict(float)
        for name in names:
            parts, yardstick, _ = self._workloads[name]
            spent, beside = 0.0, []
            for part in parts:
                spent += (seconds := self._time(part))
                owed[yardstick] += seconds
                if owed[yardstick] > 0:
                    beside.append(self._time(yardstick))
                    owed[yardstick] -= beside[-1]
            if beside:
                self._ratios[name].append(spent / fmean(beside))

    def _time(self, work: Work) -> float:
        self._times[work].append(seconds := seconds_of(work))
        return seconds

    def _least(self, work: Work) -> float:
        """The very least few are left out, since a CPU clock now and then misses some work."""
        times = sorted(self._times[work])
        return times[min(1 + len(times) // 15, 3)]


def measure(workloads: Mapping[str, Workload], rounds: int) -> dict[str, Timing]:
    """Time each workload so many times."""
    return _Rounds(workloads).up_to(rounds, list(workloads))


def measure_against(
    workloads: Mapping[str, Workload], limits: Mapping[str, float]
) -> dict[str, Timing]:
    """Time each workload until it is clear whether its cost is within its limit."""
    rounds, doubtful = _Rounds(workloads), list(workloads)
    timings: dict[str, Timing] = {}
    for count, margin in _STAGES:
        timings |= rounds.up_to(count, doubtful)
        doubtful = [name for name in doubtful if timings[name].cost > limits[name] * (1 - margin)]
    return timings


def baseline_text(timings: Mapping[str, Timing], depth: int | None) -> str:
    """What `read_baseline` reads."""
    fields: dict[str, Any] = {"format": _FORMAT, **environment()}
    if depth is not None:
        fields["depth"] = depth
    fields["costs"] = {name: timing.cost for name, timing in timings.items()}
    return json.dumps(fields, indent=2) + "\n"


def read_baseline(path: Path) -> Baseline:
    """Raises `ValueError` for any other file."""
    with path.open("rb") as file:
        text = file.read(_LARGEST_BASELINE)
    try:
        fields = json.loads(text)
        version, depth = fields["format"], fields.get("depth")
        baseline = Baseline(
            {name: float(cost) for name, cost in fields["costs"].items()},
            str(fields["instruction_set"]),
            fields.get("processor"),
            None if depth is None else int(depth),
        )
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ValueError(f"{path} is not a baseline: make one with `save`") from None
    if version != _FORMAT or not all(0 < each < math.inf for each in baseline.costs.values()):
        raise ValueError(f"{path} is not a baseline of format {_FORMAT}: make one with `save`")
    return baseline
