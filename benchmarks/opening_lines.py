"""How far back toward a game's start the long prover gets, along lines of level play.

    python benchmarks/opening_lines.py help-yourself --store help.sqlite

Each line gets the search of `gamechest prove --line`, in the start's store. For each number of
pieces it prints the nodes that a line took until it was proven wherever it has no more than those.
A store remembers its lines, so to go on with one, pass another `--seed`.
"""

import argparse
import math
import random
import time
from statistics import median_high

import gamechest as gc
from gamechest.proofs.long.graph import OUTCOMES
from gamechest.proofs.long.lanes import open_lanes
from gamechest.proofs.long.search import Budgets, TopSearch
from gamechest.proofs.long.store import Store

LAST_PIECES = 8
MOST_LEAD, MOST_SLIP = 0.5, 0.1
NODES_FOR_A_MOVE = 100_000


def level_moves(match, solver):
    """The moves that do not put a side behind, or further behind. Empty once a side leads."""
    *_, ranking = solver.analysis(match, lines=4, node_limit=NODES_FOR_A_MOVE)
    if (best := ranking[0][1].evaluation) is None or abs(best) > MOST_LEAD:
        return []
    least = min(best, 0) - MOST_SLIP
    return [move for move, each in ranking if each.outcome is None and each.evaluation >= least]


def level_line(game, rng):
    """The positions after each move of a game that is still level with a few pieces left."""
    solver = gc.Solver(table_pieces=0, threads=1, memory="100 MB")
    while True:
        match, line = gc.Match(game), []
        while not match.is_over and (moves := level_moves(match, solver)):
            if len(match.position.pieces) <= LAST_PIECES:
                return line
            # Left to itself, the engine would shuffle in Corner Checkers with most of its men on.
            forward = [move for move in moves if game.makes_progress(match.position, move)]
            match.play(rng.choice(forward or moves))
            line.append(match.position)


def prove_backward(line, store, lanes, seconds):
    """The earliest ply that is proven, its node, and the nodes by the most pieces proven."""
    search, began = TopSearch(store, Budgets(), line), store.spent.nodes
    deadline, costs, earliest = time.monotonic() + seconds, {}, None
    for ply, node in reversed(list(enumerate(search.line))):
        lanes.run(search.next_task, lambda at=node: search.is_finished() or at.is_settled, deadline)
        if not node.is_settled:
            break
        earliest = ply, node
        before = len(search.line[ply - 1].position.pieces) if ply else 0
        for pieces in range(len(node.position.pieces), before):
            costs[pieces] = store.spent.nodes - began
    return earliest, costs


def describe(earliest, plies):
    if earliest is None:
        return f"none of {plies} plies"
    ply, node = earliest
    outcome = OUTCOMES[node.secured[node.position.side_to_move]]
    return f"from ply {ply} of {plies}, a {outcome} with {len(node.position.pieces)} pieces"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--store", help="by default, nothing is kept")
    parser.add_argument("--lines", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=400, help="for each line")
    parser.add_argument("--memory", default="3 GB")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    game, rng, found = gc.load(args.game), random.Random(args.seed), []
    resources = gc.Solver(threads=1, memory=args.memory).resources

    with Store(args.store, game.start()) as store, open_lanes(game, resources, None) as lanes:
        for _ in range(args.lines):
            line = level_line(game, rng)
            earliest, costs = prove_backward(line, store, lanes, args.seconds)
            found.append(costs)
            print(f"Proven: {describe(earliest, len(line))}.", costs, flush=True)
    for pieces in range(LAST_PIECES, max(max(costs, default=0) for costs in found) + 1):
        nodes = sorted(costs.get(pieces, math.inf) for costs in found)
        print(f"{pieces} pieces: median {median_high(nodes):.2g} of", *(f"{n:.2g}" for n in nodes))


if __name__ == "__main__":
    main()
