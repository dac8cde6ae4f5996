"""Trains a game's evaluation from nothing, on its own games and its own endgame tables."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from gamechest import tables
from gamechest._core.tables import game_ids
from gamechest.core.capabilities import Packable, capability
from gamechest.core.checks import whole_number
from gamechest.core.registry import load
from gamechest.core.resources import checked_resources
from gamechest.training.command import run_command


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m gamechest.training",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("game")
    add("folder", type=Path, help="holds the run; give it again to go on")
    add("--generations", type=int, default=30, help="rounds of self-play and fitting")
    add("--samples", type=int, default=1_000_000, help="positions from each round's games")
    add("--nodes", type=int, default=1000, help="search for each move")
    add("--passes", type=float, default=6, help="fitting in each round, for each new position")
    add("--final-passes", type=float, default=6, help="over all kept positions, at the end")
    add("--batch", type=int, default=8192, help="positions in each step")
    add("--rate", type=float, default=0.002, help="Adam's highest learning rate")
    add("--table-pieces", type=int, default=6, help="the endgame tables to build and learn from")
    add("--seed", type=int, default=0, help="the same seed gives the same games")
    add("--threads", type=int, help="for self-play; by default one for each core")
    add("--memory", help="for the tables; by default a quarter of the machine's")
    add("--cache", help="the folder of the tables")
    return parser


def _train(args: argparse.Namespace) -> None:
    from gamechest.training.generations import Recipe, Run

    game = load(args.game)
    if not capability(game, Packable):
        raise ValueError(f"{game.id} has no learned evaluation")
    for name, least in (
        ("generations", 1),
        ("samples", 8),
        ("nodes", 1),
        ("batch", 8),
        ("seed", 0),
    ):
        whole_number(f"--{name}", vars(args)[name], least, 2**31 - 1)
    resources = checked_resources(args.cache, args.threads, args.memory, args.table_pieces, None)
    recipe = Recipe(**{name: vars(args)[name] for name in Recipe._fields})
    run = Run(game, args.folder, recipe, resources)
    if game.id in game_ids() and args.table_pieces >= 2:
        tables.build(
            game, args.table_pieces, threads=args.threads, cache=args.cache, memory=args.memory
        )
    for done in run.train(args.generations):
        print(
            f"generation {done.generation}: {done.samples:,} positions in "
            f"{done.playing_seconds:.0f} s; loss {done.loss_before:.5f} to {done.loss_after:.5f} "
            f"in {done.fitting_seconds:.0f} s",
            flush=True,
        )
    print(f"The network is {run.finish(args.generations, args.final_passes)}")


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command."""
    run_command(_train, _parser().parse_args(argv))


if __name__ == "__main__":
    main()
