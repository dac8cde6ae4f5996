"""`gamechest bench`."""

from __future__ import annotations

import argparse
import math
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from gamechest.bench import guard, own_generator, workloads
from gamechest.bench.guard import Baseline
from gamechest.bench.own_generator import Difference, Generator
from gamechest.bench.workloads import Workload, native_yardstick, python_yardstick
from gamechest.cli.common import add_game_options, load_game, print_json
from gamechest.cli.own_rules import own_function
from gamechest.cli.terminal import columns, filled, one_line
from gamechest.core.checks import command_words, listed, whole_number
from gamechest.core.files import replacing
from gamechest.core.position import Position
from gamechest.solvers.counting import perft

_FAILED = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("save", "check"), help="save a baseline, or check against it")
    add("baseline", nargs="?", type=Path, metavar="FILE", help="the baseline, in JSON")
    add("--slower-by", type=float, default=15, metavar="PERCENT", help="check fails past it (15)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print JSON instead of text")
    add("--markdown", action="store_true", help="print a table for a job summary")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--generator", metavar="MODULE:FUNCTION", help="your own perft(position_text, depth)")
    add("--command", help="the same as a program, such as './perft {position} {depth}'")
    add = parser.add_argument_group("for your own generator").add_argument
    add("-g", "--game", metavar="ID", help="default: checkers")
    add("--position", metavar="TEXT", help="count from here (default: the start)")
    add("--depth", type=int, metavar="N", help="default: the least that is worth timing")
    add("--patience", type=float, default=60, metavar="S", help="for one run of a command (60)")
    add_game_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.action and not args.baseline:
        raise ValueError(f"name the baseline's file: gamechest bench {args.action} FILE")
    if not 0 <= args.slower_by < math.inf:
        raise ValueError("--slower-by must be a percentage of 0 or more")
    baseline = guard.read_baseline(args.baseline) if args.action == "check" else None
    report: dict[str, Any] = dict(guard.environment())
    if generator := _own_generator(args):
        game = load_game(args.game or "checkers", args)
        start = game.start() if args.position is None else game.position(args.position)
        depth = baseline.depth if baseline and args.depth is None else args.depth
        if depth is None:
            depth = own_generator.depth_worth_timing(generator, start)
        depth = whole_number("--depth", depth, 1, 100)
        if difference := own_generator.first_difference(generator, start, depth):
            _show_difference(report, difference, args)
            return _FAILED
        timed = _own_workloads(generator, start, depth, args)
    else:
        timed, depth = workloads.our_workloads(), None

    if baseline:
        limits = _limits(baseline, timed, report, args)
        timings = guard.measure_against(timed, limits)
    else:
        # Opened first, so that a name that can't be written costs no time.
        with replacing(args.baseline) if args.action else nullcontext() as file:
            timings = guard.measure(timed, guard.ROUNDS_TO_SAVE if file else guard.ROUNDS_TO_SHOW)
            if file:
                file.write(guard.baseline_text(timings, depth))
    report["workloads"] = rows = []
    for name, (seconds, cost) in timings.items():
        leaves = timed[name].leaves()
        row = {"name": name, "leaves": leaves, "seconds": seconds, "cost": cost}
        row["leaves_per_second"] = leaves / seconds
        if baseline:
            change = cost / baseline.costs[name] - 1 if name in baseline.costs else None
            row |= {"change": change, "passed": cost <= limits[name]}
        rows.append(row)
    if baseline:
        report["gone"] = [name for name in baseline.costs if name not in timed]
    report["passed"] = all(row.get("passed", True) for row in rows)
    _show_timings(report, args)
    return 0 if report["passed"] else _FAILED


def _own_generator(args: argparse.Namespace) -> Generator | None:
    if args.generator is not None:
        return own_generator.from_function(own_function(args.generator))
    if args.command is not None:
        if not 0 < args.patience <= 10**6:
            raise ValueError("--patience must be more than 0 seconds, and at most a million")
        return own_generator.from_command(command_words(args.command), args.patience)
    if args.game or args.position or args.option or args.depth is not None:
        raise ValueError("our workloads are fixed: time another with `gamechest perft`")
    return None


def _own_workloads(
    generator: Generator, start: Position, depth: int, args: argparse.Namespace
) -> dict[str, Workload]:
    """Ours is timed beside theirs, but a baseline guards only theirs."""
    name = f"{start.game.id} perft({depth})" + (f" from {start}" if args.position else "")
    ours, native = partial(perft, start, depth), native_yardstick()
    yardstick = native if args.command else python_yardstick
    timed = {f"your {name}": Workload([partial(generator, start, depth)], yardstick, ours)}
    return timed if args.action else timed | {f"gamechest's {name}": Workload([ours], native, ours)}


def _limits(
    baseline: Baseline, timed: dict[str, Workload], now: dict[str, Any], args: argparse.Namespace
) -> dict[str, float]:
    """A workload that is newer than the baseline has none."""
    path = args.baseline
    if timed.keys().isdisjoint(baseline.costs):
        raise ValueError(f"{path} is not a baseline for {next(iter(timed))}: make one with `save`")
    if baseline.depth is None and baseline.instruction_set != now["instruction_set"]:
        raise ValueError(
            f"{path} was saved on the {baseline.instruction_set} path, and this is "
            f"{now['instruction_set']}: set GAMECHEST_ISA to the same for both"
        )
    if baseline.processor not in (None, now["processor"]):
        raise ValueError(
            f"{path} was saved on another processor, {baseline.processor}, so its times say "
            "nothing here: save a baseline of the old code on this one"
        )
    return {name: baseline.costs.get(name, math.inf) * (1 + args.slower_by / 100) for name in timed}


def _show_timings(report: dict[str, Any], args: argparse.Namespace) -> None:
    if args.json:
        print_json(report)
        return
    table = [["workload", "CPU ms", "million leaves/s"]]
    if args.action == "check":
        table[0] += ["time", "verdict"]
    for row in report["workloads"]:
        cells = [row["name"], f"{row['seconds'] * 1e3:.1f}", _millions(row["leaves_per_second"])]
        if args.action == "check" and row["change"] is None:
            cells += ["", "new: not in the baseline"]
        elif args.action == "check":
            verdict = "ok" if row["passed"] else f"SLOWER by more than {args.slower_by:g}%"
            cells += [f"{row['change']:+.1%}", verdict]
        table.append(cells)
    print("gamechest {version}, {instruction_set} path, {processor}\n".format_map(report))
    if args.markdown:
        table.insert(1, ["---", "--:", "--:", "--:", "---"][: len(table[0])])
        for cells in table:
            print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    else:
        print(columns(table, right=(1, 2, 3)))
    if report.get("gone"):
        print(f"\nIn the baseline, but no longer timed: {one_line(listed(report['gone']))}")
    if args.generator or args.command:
        print("\nYour counts agree with gamechest's.")
    if args.action == "save":
        print(f"\nSaved in {args.baseline}")


def _millions(rate: float) -> str:
    return f"{rate / 1e6:,.0f}" if rate >= 1e8 else f"{rate / 1e6:.3g}"


def _show_difference(report: dict[str, Any], found: Difference, args: argparse.Namespace) -> None:
    position = found.position
    after = {str(move): str(position.play(move)) for move in position.moves()}
    if args.json:
        fields = found._asdict() | {"position": str(position), "root": str(found.root)}
        print_json(report | {"passed": False, "difference": fields | {"moves": after}})
        return
    fence = "```\n" if args.markdown else ""
    print(f"{fence}The counts differ at {position}")
    print(f"perft({found.depth}) is {found.ours}, but yours is {found.theirs}.")
    if found.path:
        print(filled([f"{found.root}:", *found.path], "From "))
    print(f"\n{position.diagram()}\n")
    if found.depth > 1:
        print("Your counts are right after each of these moves, so you make or list one wrongly:")
    else:
        print("The legal moves:" if after else "There is no legal move.")
    print(columns(list(after.items())), fence, sep="\n", end="")
