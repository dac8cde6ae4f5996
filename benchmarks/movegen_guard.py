"""Fail when move generation has become slower.

    python benchmarks/movegen_guard.py save baseline.json
    python benchmarks/movegen_guard.py check baseline.json --slower-by 15

Each workload is timed in turns with a fixed one that doesn't use gamechest, and only their ratio
is kept, so a machine that is busy or slow as a whole changes nothing.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import gamechest as gc
from gamechest import _core

FORMAT = 1
ROUNDS = 21
PERFT_DEPTHS = {
    "checkers": 10,
    "help-yourself": 10,
    "corner-checkers": 9,
    "fox-and-geese": 11,
    "hoppity-scoot": 7,
    "shifting-pyramids": 6,
    "goban": 4,
}
FIXED_BYTES = bytes(random.Random(0).choices(b"abcdefgh", k=200_000))


class Workload(NamedTuple):
    run: Callable[[], object]
    yardstick: Callable[[], object]


def fixed_native_work() -> None:
    zlib.compress(FIXED_BYTES)


def fixed_python_work() -> None:
    for number in range(100_000):
        for _ in divmod(number, 7):
            pass


def walk(position: gc.Position, depth: int) -> None:
    for move in position.moves():
        after = position.play(move)
        if depth > 1:
            walk(after, depth - 1)


def workloads() -> dict[str, Workload]:
    def perft(game: str, depth: int) -> Workload:
        return Workload(lambda: gc.perft(gc.load(game).start(), depth), fixed_native_work)

    found = {f"{game} perft({depth})": perft(game, depth) for game, depth in PERFT_DEPTHS.items()}
    from_python = Workload(lambda: walk(gc.load("checkers").start(), 7), fixed_python_work)
    return found | {"moves() and play()": from_python}


def cpu_seconds(function: Callable[[], object]) -> float:
    began = time.process_time()
    function()
    return time.process_time() - began


def cost(workload: Workload) -> float:
    """The workload's time, in units of its yardstick's."""
    workload.run()
    return median(
        cpu_seconds(workload.run) / cpu_seconds(workload.yardstick) for _ in range(ROUNDS)
    )


def save(path: Path) -> None:
    costs = {name: cost(workload) for name, workload in workloads().items()}
    baseline = {"format": FORMAT, "instruction_set": _core.instruction_set(), "costs": costs}
    path.write_text(json.dumps(baseline, indent=2) + "\n")
    print(f"Saved {len(costs)} workloads in {path}")


def saved_costs(path: Path) -> dict[str, float]:
    try:
        baseline = json.loads(path.read_bytes())
        version, instruction_set = baseline["format"], baseline["instruction_set"]
        costs = {name: float(baseline["costs"][name]) for name in workloads()}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path} is not a baseline: make one with `save`") from None
    if version != FORMAT or not all(0 < each < math.inf for each in costs.values()):
        raise ValueError(f"{path} is not a baseline of format {FORMAT}: make one with `save`")
    if instruction_set != _core.instruction_set():
        raise ValueError(
            f"{path} was saved on the {instruction_set} path, and this is "
            f"{_core.instruction_set()}: set GAMECHEST_ISA to the same for both"
        )
    return costs


def check(path: Path, slower_by: float) -> bool:
    before, all_pass = saved_costs(path), True
    for name, workload in workloads().items():
        now = cost(workload)
        limit = before[name] * (1 + slower_by / 100)
        # A real slowdown shows twice, and a burst of noise seldom does.
        if now > limit:
            now = min(now, cost(workload))
        all_pass &= now <= limit
        verdict = "ok" if now <= limit else f"SLOWER by more than {slower_by:g}%"
        print(f"{name:<30} {now / before[name] - 1:+7.1%}  {verdict}", flush=True)
    return all_pass


def main() -> int:
    parser = argparse.ArgumentParser(description="Fail when move generation has become slower.")
    parser.add_argument("action", choices=("save", "check"))
    parser.add_argument("baseline", type=Path, help="a JSON file")
    parser.add_argument("--slower-by", type=float, default=15, metavar="PERCENT")
    args = parser.parse_args()
    if not 0 <= args.slower_by < math.inf:
        parser.error("--slower-by must be a percentage of 0 or more")
    try:
        if args.action == "check":
            return 0 if check(args.baseline, args.slower_by) else 1
        save(args.baseline)
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
