"""How far back toward a game's start the long prover gets, along lines of level play.

    python benchmarks/opening_lines.py help-yourself --store help.sqlite

Each line gets the search of `gamechest prove --line`, in the start's store. It prints the earliest
position of each that is proven. A store remembers its lines, so to go on, pass another `--seed`.
"""

import argparse
import random
import time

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
    """Works on a line for so long, and says how far it came."""
    search = TopSearch(store, Budgets(), line)
    lanes.run(search.next_task, search.is_finished, time.monotonic() + seconds)
    ply = max((at + 1 for at, node in enumerate(search.line) if not node.is_settled), default=0)
    if ply > len(line):
        return f"none of {len(line)} plies"
    position = search.line[ply].position
    outcome = OUTCOMES[search.line[ply].secured[position.side_to_move]]
    return f"from ply {ply} of {len(line)}, a {outcome} with {len(position.pieces)} pieces"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--store", help="by default, nothing is kept")
    parser.add_argument("--lines", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=300, help="for each line")
    parser.add_argument("--memory", default="3 GB")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    game, rng = gc.load(args.game), random.Random(args.seed)
    resources = gc.Solver(threads=1, memory=args.memory).resources

    with Store(args.store, game.start()) as store, open_lanes(game, resources, None) as lanes:
        for _ in range(args.lines):
            began = store.spent.nodes
            reach = prove_backward(level_line(game, rng), store, lanes, args.seconds)
            print(f"Proven in {store.spent.nodes - began:.2g} nodes: {reach}", flush=True)


if __name__ == "__main__":
    main()
