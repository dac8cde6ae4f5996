"""Solve a list of checkers problems, and report the share that is proven.

    python benchmarks/book_problems.py problems.csv --pieces 7 8 --seconds 10

The CSV has a column `position` (a FEN) and a column `book` (win, loss or draw for the side to
move). Each problem gets a new solver, with whatever tables the cache holds.
"""

import argparse
import csv
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import gamechest as gc


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("problems", type=Path)
    parser.add_argument("--pieces", type=int, nargs=2, default=(1, 24), metavar=("LEAST", "MOST"))
    parser.add_argument("--book", nargs="+", choices=("win", "loss", "draw"), help="only these")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--nodes", type=int, help="limit the nodes instead, for a repeatable run")
    parser.add_argument("--cache", help="the folder of the tables")
    parser.add_argument(
        "--cold", action="store_true", help="give each problem an empty cache and no limit"
    )
    parser.add_argument("--threads", type=int)
    return parser.parse_args()


def problems(args):
    with args.problems.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            try:
                position = gc.load("checkers").position(row["position"])
            except gc.InvalidPositionError as error:
                print(f"{row['position']} is left out: {error}", file=sys.stderr)
                continue
            wanted = args.book is None or row["book"] in args.book
            if wanted and args.pieces[0] <= len(position.pieces) <= args.pieces[1]:
                yield position, row["book"]


def solve(position, args):
    if args.cold:
        with tempfile.TemporaryDirectory() as cache:
            return gc.Solver(cache, args.threads, progress=False).solve(position)
    limit = {"node_limit": args.nodes} if args.nodes else {"time_limit": args.seconds}
    return gc.Solver(args.cache, args.threads, progress=False).solve(position, **limit)


def main():
    args = parse_arguments()
    tried, proven, overturned, times = Counter(), Counter(), [], []
    for position, book in problems(args):
        began = time.perf_counter()
        solution = solve(position, args)
        times.append(seconds := time.perf_counter() - began)
        group = len(position.pieces), book == "draw"
        tried[group] += 1
        proven[group] += solution.outcome is not None
        if solution.outcome not in (None, book):
            overturned.append(f"{position}: the book says {book}, and it is a {solution.outcome}")
        found = solution.outcome or f"({solution.evaluation})"
        work = f"{seconds:6.2f} s {solution.nodes or 0:>12,} nodes"
        print(f"{position!s:<52} {book:<5} {found:<8} {work}", flush=True)

    def share(*groups):
        done, total = (sum(counts[group] for group in groups) for counts in (proven, tried))
        return f"{done}/{total} ({done / total:.0%})" if total else "-"

    print(f"\n{'pieces':>6} {'wins and losses':>16} {'draws':>16}")
    for pieces in sorted({pieces for pieces, _ in tried}):
        print(f"{pieces:>6} {share((pieces, False)):>16} {share((pieces, True)):>16}")
    print(f"{'7 or 8':>6} {share((7, False), (8, False)):>16} {share((7, True), (8, True)):>16}")
    if times:
        print(f"\nmedian {median(times):.2f} s, longest {max(times):.2f} s")
    print(f"\n{len(overturned)} overturned", *overturned, sep="\n")


if __name__ == "__main__":
    main()
