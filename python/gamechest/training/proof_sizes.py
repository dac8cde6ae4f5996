"""Trains the weights that guess how large a proof is, on endings of the engine's own games."""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamechest._core import training
from gamechest.core.files import write_bytes
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.resources import checked_resources
from gamechest.solvers.solver import Solver
from gamechest.tables.native import game_with_tables, open_engine, watching
from gamechest.training.weights import with_header

_PIECES = range(9, 13)
_RANDOM_PLIES = 3
_MOST_PLIES = 110


def endings(game: Game, games: int, rng: random.Random) -> Iterator[Position]:
    """Each game's first position with no capture due, for each number of pieces."""
    solver = Solver(table_pieces=0, threads=1, progress=False)
    for _ in range(games):
        position, wanted = game.start(), set(_PIECES)
        for ply in range(_MOST_PLIES):
            if position.is_over or (pieces := len(position.pieces)) < _PIECES[0]:
                break
            moves = position.moves()
            if pieces in wanted and len(position.play(moves[0]).pieces) == pieces:
                wanted.remove(pieces)
                yield position
            if ply < _RANDOM_PLIES:
                position = position.play(rng.choice(moves))
            else:
                position = position.play(solver.play(position, node_limit=rng.randrange(500, 1500)))


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="python -m gamechest.training.proof_sizes",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("game")
    add("folder", type=Path, help="where to write GAME.sizes")
    add("--games", type=int, default=800, help="to take the endings from")
    add("--nodes", type=int, default=300_000, help="for each attempt at a proof")
    add("--seed", type=int, default=0)
    add("--memory", default="4 GB")
    add("--cache", help="the folder of the tables, which should hold the balanced eight-piece ones")
    args = parser.parse_args(argv)
    try:
        game, rng = game_with_tables(args.game), random.Random(args.seed)
        resources = checked_resources(args.cache, 1, args.memory, None, None)
        args.folder.mkdir(parents=True, exist_ok=True)
        positions = list(dict.fromkeys(endings(game, args.games, rng)))
        rng.shuffle(positions)
        engine = open_engine(game, resources)
        with watching(engine, resources) as progress:
            weights = training.learn_proof_sizes(engine, positions, args.nodes, progress)
        name, _ = training.network_of(engine)
        path = args.folder / f"{name}.sizes"
        write_bytes(path, with_header(name, *training.PROOF_SIZES_SHAPE, weights))
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    print(f"The weights, from {len(positions):,} endings, are {path}")


if __name__ == "__main__":
    main()
