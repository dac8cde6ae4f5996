"""`gamechest perft`."""

from __future__ import annotations

import argparse
import time

from gamechest.cli.common import add_json_option, add_position_arguments, load_position, print_json
from gamechest.cli.terminal import columns
from gamechest.solvers.counting import divide, perft


def configure(parser: argparse.ArgumentParser) -> None:
    add_position_arguments(parser)
    parser.add_argument("depth", type=int, metavar="DEPTH", help="the length, in plies")
    parser.add_argument("--divide", action="store_true", help="count each first move apart")
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    position = load_position(args)
    began = time.perf_counter()
    parts = {}
    if args.divide and args.depth > 0:
        counts = dict(divide(position, args.depth, threads=args.threads))
        parts = {str(move): count for move, count in counts.items()}
        leaves = sum(parts.values())
    else:
        leaves = perft(position, args.depth, threads=args.threads)
    seconds = time.perf_counter() - began
    if args.json:
        from gamechest.bench.guard import environment

        fields = {"game": position.game.id, "position": str(position), "depth": args.depth}
        divided = {"divide": parts} if args.divide else {}
        print_json(fields | {"leaves": leaves, "seconds": seconds} | divided | environment())
        return 0
    if parts:
        print(columns([(move, str(count)) for move, count in parts.items()], right=[1]))
    rate = f", {leaves / seconds / 1e6:,.1f} million leaves/s" if seconds >= 0.01 else ""
    print(f"perft({args.depth}) = {leaves}  ({seconds:.3f} s{rate})")
    return 0
