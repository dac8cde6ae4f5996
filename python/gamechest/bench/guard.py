"""Measuring workloads, and comparing them with a saved baseline.

A workload's cost is its time over that of its yardstick, which runs straight after it, so a
machine that is busy or slow as a whole changes nothing.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import gamechest
from gamechest import _core
from gamechest.bench.workloads import Workload, seconds_of
from gamechest.core.machine import processor_name

_FORMAT = 1
_LARGEST_BASELINE = 1 << 20
ROUNDS_TO_SHOW = 5
ROUNDS_TO_SAVE = 31
# After so many rounds, a workload passes if it is this far under its limit. Only one that has
# passed at no stage fails, so a check is short when all is well, and sure when it is not.
_STAGES = ((3, 0.08), (9, 0.04), (21, 0.0), (41, 0.0))


class Timing(NamedTuple):
    """Medians over the rounds."""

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
        "version": gamechest.__version__,
        "instruction_set": _core.instruction_set(),
        "processor": processor_name(),
    }


class _Rounds:
    def __init__(self, workloads: Mapping[str, Workload]) -> None:
        self._workloads = workloads
        self._timings: dict[str, list[Timing]] = {name: [] for name in workloads}

    def up_to(self, rounds: int, names: list[str]) -> dict[str, Timing]:
        """The workloads take turns, so that a burst of noise spoils few rounds of any one."""
        while due := [name for name in names if len(self._timings[name]) < rounds]:
            for name in due:
                seconds = seconds_of(self._workloads[name].run)
                cost = seconds / seconds_of(self._workloads[name].yardstick)
                self._timings[name].append(Timing(seconds, cost))
        return {
            name: Timing(*map(median, zip(*self._timings[name], strict=True))) for name in names
        }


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
