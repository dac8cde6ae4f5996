"""Annotate a seeded sample of master games with estimates, and report how often marks are made.

    python benchmarks/annotation.py games.pdn --decisive 20 --drawn 20 --cache TABLES

A decisive game should have a mistake by its loser, and a drawn one seldom any. Each game gets a
new solver. With the same seed, `--skip` gives a sample that shares no game with a smaller one.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import mean

import gamechest as gc


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", type=Path, help="a PDN file of games with results")
    parser.add_argument("--decisive", type=int, metavar="N", help="how many (default: all)")
    parser.add_argument("--drawn", type=int, metavar="N", help="how many (default: all)")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--node-limit", type=int, help="for each position")
    parser.add_argument("--cache", help="the folder of the tables")
    parser.add_argument("--threads", type=int)
    return parser.parse_args()


def sample(args):
    """The decisive games and the drawn ones, each with its number in the file."""
    games = [each for each in enumerate(gc.pdn.read(args.games), 1) if not each[1].errors]
    random.Random(args.seed).shuffle(games)
    decisive = [each for each in games if each[1].winners]
    drawn = [each for each in games if each[1].winners == ()]
    return decisive[args.skip :][: args.decisive], drawn[args.skip :][: args.drawn]


def counted_mistakes(marked):
    """Those of the loser, or in a draw those of both sides."""
    return [each for each in marked.mistakes if each.before.position.turn not in marked.winners]


def main():
    args = parse_arguments()
    decisive, drawn = sample(args)
    wall, cpu, hits = [], [], {}
    for number, record in decisive + drawn:
        solver = gc.Solver(args.cache, args.threads, progress=False)
        began = time.perf_counter(), time.process_time()
        marked = gc.pdn.annotate(record, solver=solver, node_limit=args.node_limit)
        wall.append(time.perf_counter() - began[0])
        cpu.append(time.process_time() - began[1])
        hits[number] = bool(counted_mistakes(marked))
        marks = " ".join(f"{each.ply}{'?' if each.proven else '?!'}" for each in marked.mistakes)
        print(f"{number:>5} {record.result:<8} {cpu[-1]:5.1f} s  {marks}", flush=True)
    print()
    for games, what in (
        (decisive, "Decisive games with a mistake by the loser (target: 80% or more)"),
        (drawn, "Drawn games with any mark (target: at most 20%)"),
    ):
        if games:
            count = sum(hits[number] for number, _ in games)
            print(f"{what}: {count} of {len(games)}, {count / len(games):.0%}")
    if wall:
        print(f"Seconds a game (target: 30): mean {mean(wall):.1f}, longest {max(wall):.1f}")
        print(f"CPU seconds a game: mean {mean(cpu):.1f}, longest {max(cpu):.1f}")


if __name__ == "__main__":
    main()
