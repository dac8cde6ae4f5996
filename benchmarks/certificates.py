"""Make and verify a certificate for each checkers position in a file, and print what each took.

    python benchmarks/certificates.py docs/results.md --keep proofs/
    python benchmarks/certificates.py benchmarks/real_endings.csv --pieces 7 10 --if-solved 10

It exits with 1 if a position is left without one.
"""

import argparse
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import gamechest as gc

FEN = re.compile(r"[BW]:W[K0-9,]+:B[K0-9,]*[0-9]")


def timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


def certify(position, path, args, cache):
    """Whether it has a certificate, or `None` if `solve` can't prove it either."""

    def solver():
        return gc.Solver(cache, args.threads, progress=False, build=not args.no_build)

    if args.if_solved:
        is_solved = solver().solve(position, time_limit=args.if_solved).outcome is not None
        if args.cold:
            shutil.rmtree(cache, ignore_errors=True)
        if not is_solved:
            return None
    try:
        proof, making = timed(
            lambda: gc.prove(position, solver=solver(), time_limit=args.time_limit)
        )
    except TimeoutError as error:
        print(f"{position}  {error}", flush=True)
        return False
    proof.save(path)
    _, checking = timed(lambda: gc.verify(path, solver=solver()))
    print(
        f"{position!s:56}{proof.outcome!s:5} tables {proof.tables} {len(proof):>9,} entries "
        f"{proof.nodes:>12,} nodes  CPU {making:.1f} s + {checking:.1f} s",
        flush=True,
    )
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="any text with FENs in it")
    parser.add_argument("--pieces", type=int, nargs=2, default=(0, 24), metavar=("LEAST", "MOST"))
    parser.add_argument("--if-solved", type=float, metavar="S", help="only what solve proves in S")
    parser.add_argument("--time-limit", type=float, metavar="S", help="for each certificate")
    parser.add_argument("--cold", action="store_true", help="an empty cache for every call")
    parser.add_argument("--no-build", action="store_true")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the files")
    args = parser.parse_args()

    positions = map(gc.load("checkers").position, dict.fromkeys(FEN.findall(args.file.read_text())))
    results = []
    for position in positions:
        if args.pieces[0] <= len(position.pieces) <= args.pieces[1]:
            with tempfile.TemporaryDirectory() as scratch:
                (folder := args.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
                path = folder / f"{re.sub('[:,]', '_', str(position))}.proof"
                results.append(certify(position, path, args, f"{scratch}/c" if args.cold else None))
    tried = len(results) - results.count(None)
    print(f"{results.count(True)} of {tried} certified, and {results.count(None)} not solved")
    return int(False in results)


if __name__ == "__main__":
    sys.exit(main())
