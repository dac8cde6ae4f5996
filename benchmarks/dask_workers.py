"""One proof on one Dask worker and then on two. The machine must be quiet.

python benchmarks/dask_workers.py [FEN] --cache FOLDER

The default position, ply 24 of 9-14 21-17, needs the balanced eight-piece outcomes.
"""

import argparse
import time

from distributed import LocalCluster

import gamechest as gc

PLY_24 = "B:W18,19,22,23,25,27,28,30,31:B1,3,6,9,11,12,13,14,15,21"


def timed(workers, args):
    """The seconds until the outcome is settled and until the proof is made, and the proof."""
    settled = []

    def note(label, done, total):
        if label != "proving" and total and not settled:
            settled.append(time.perf_counter())

    solver = gc.Solver(args.cache, 1, args.memory, args.table_pieces, note, build=False)
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, cluster.get_client() as client:
        began = time.perf_counter()
        proof = gc.prove(args.position, solver=solver, client=client, time_limit=args.time_limit)
        ended = time.perf_counter()
    return min(settled, default=ended) - began, ended - began, proof


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("position", nargs="?", default=PLY_24)
    parser.add_argument("--cache")
    parser.add_argument("--memory", default="3 GB", help="for each worker")
    parser.add_argument("--table-pieces", type=int)
    parser.add_argument("--time-limit", type=float, help="for each proof")
    args = parser.parse_args()
    seconds = []
    for workers in (1, 2):
        search, whole, proof = timed(workers, args)
        seconds.append((search, whole))
        print(
            f"{workers} worker(s): settled in {search:.1f} s and {proof.nodes:,} nodes; "
            f"{len(proof):,} entries in {whole:.1f} s",
            flush=True,
        )
    search, whole = (one / two for one, two in zip(*seconds, strict=True))
    print(f"Two against one: {search:.2f} for the search, {whole:.2f} in all (target 1.7)")


if __name__ == "__main__":
    main()
