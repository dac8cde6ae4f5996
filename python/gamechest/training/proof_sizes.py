"""Trains the network that guesses how large a proof is, on endings of the engine's own games."""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

import numpy as np

from gamechest._core import training
from gamechest.core.checks import whole_number
from gamechest.core.files import write_bytes
from gamechest.core.resources import checked_resources
from gamechest.tables.native import game_with_tables
from gamechest.training import weights
from gamechest.training.command import run_command
from gamechest.training.fitting import fit, save_samples
from gamechest.training.proof_lessons import Teacher, attempts_in_game, players

_GENERATIONS_KEPT = 8
_PASSES = 3
_RATE = 0.003
# The result is the mean of this share of the generations, the last, whose errors partly cancel.
_AVERAGED = 0.2


class Run:
    """The training, kept in a folder with a subfolder for each generation."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._game, self._args = game_with_tables(args.game), args
        self.resources = checked_resources(args.cache, args.threads, args.memory, None, None)
        self._teacher = Teacher(self._game, self.resources)
        self._id = f"{self._teacher.network_id}-proofs"
        self._folder: Path = args.folder / f"{self._game.id}-proofs"
        if not self.has(0):
            self._save(0, self._first_weights())

    def has(self, generation: int) -> bool:
        """Whether that generation is finished."""
        return self._path(generation, "weights.npz").exists()

    def make(self, generation: int, pool: Pool) -> int:
        """Play in `pool`, prove the endings and fit. Gives the number of new samples."""
        args, before = self._args, self._path(generation - 1, "weights.npz")
        seeds = [f"{args.seed} {generation} {game}" for game in range(args.games)]
        games = pool.map(partial(attempts_in_game, self._game, args.nodes), seeds)
        lessons = self._teacher.lessons(before.parent, [each for game in games for each in game])
        save_samples(self._path(generation, "samples.npy"), lessons)
        *kept, stale = (
            self._path(generation - age, "samples.npy") for age in range(_GENERATIONS_KEPT + 1)
        )
        stale.unlink(missing_ok=True)
        fitted = fit(
            weights.load(before),
            [np.load(path, mmap_mode="r") for path in kept if path.exists()],
            self.resources,
            steps=_PASSES * len(lessons) // args.batch + 1,
            batch=args.batch,
            rate=_RATE / generation**0.25,
            seed=args.seed + generation,
            target=training.Target.SIZE,
        )
        self._save(generation, fitted)
        return len(lessons)

    def finish(self, generation: int) -> Path:
        """Write the result of a run that ends with this generation, and give its path."""
        last = [
            weights.merged(weights.load(self._path(generation - age, "weights.npz")))
            for age in range(int(_AVERAGED * generation) + 1)
        ]
        mean = {name: np.mean([each[name] for each in last], 0) for name in weights.LAYERS}
        path = self._folder.with_name(f"{self._id}.nnue")
        write_bytes(path, weights.file_bytes(self._id, mean))
        return path

    def _first_weights(self) -> dict[str, weights.Layers]:
        start, inputs = self._args.start, self._teacher.inputs
        if start is None:
            shape = weights.Shape(inputs)
            return weights.initial_weights(shape, training.PROOF_PHASES, self._args.seed)
        training.check_network(self._teacher.engine, bytes(start), self._id)
        return weights.weights_in_file((start / f"{self._id}.nnue").read_bytes(), inputs)

    def _path(self, generation: int, name: str) -> Path:
        return self._folder / f"{generation:03}" / name

    def _save(self, generation: int, fitted: dict[str, weights.Layers]) -> None:
        state = self._path(generation, "weights.npz")
        weights.save(state.with_name(f"{self._id}.nnue"), state, fitted)


def _train(args: argparse.Namespace) -> None:
    for name, least in ("generations", 1), ("games", 1), ("nodes", 1), ("batch", 8), ("seed", 0):
        whole_number(f"--{name}", vars(args)[name], least, 2**31 - 1)
    run = Run(args)
    with players(min(run.resources.threads, args.games)) as pool:
        for generation in range(1, args.generations + 1):
            if not run.has(generation):
                began, sizes = time.monotonic(), run.make(generation, pool)
                seconds = time.monotonic() - began
                print(f"generation {generation}: {sizes:,} sizes in {seconds:.0f} s", flush=True)
    print(f"The network is {run.finish(args.generations)}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m gamechest.training.proof_sizes",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("game")
    add("folder", type=Path, help="holds the run and its result; give it again to go on")
    add("--start", type=Path, help="a folder with a network to go on from")
    add("--generations", type=int, default=30, help="rounds of proving and fitting")
    add("--games", type=int, default=60, help="to take each round's endings from")
    add("--nodes", type=int, default=25_000, help="for most attempts; a few get up to 64 times it")
    add("--batch", type=int, default=1024, help="sizes in each step; a thread takes about 1000")
    add("--seed", type=int, default=0)
    add("--threads", type=int, help="by default one for each core")
    add("--memory", help="by default a quarter of the machine's")
    add("--cache", help="the folder of the tables, which should hold the balanced eight-piece ones")
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command."""
    run_command(_train, _parser().parse_args(argv))


if __name__ == "__main__":
    main()
