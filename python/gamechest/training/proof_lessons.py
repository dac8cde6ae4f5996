"""Samples of how large proofs are, from attempts at the endings of the engine's own games."""

from __future__ import annotations

import multiprocessing
import random
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.resources import MOST_TABLE_PIECES, Resources
from gamechest.solvers.solver import Solver
from gamechest.tables.native import open_engine, watching
from gamechest.training.fitting import sample_type, samples_of

_PIECES = range(7, 17)
_RANDOM_PLIES = 3
_MISTAKE_CHANCE = 0.012
_MOST_PLIES = 110
# An attempt's share of nodes, and how often it gets that. Small ones see many endings for their
# time, and large ones the positions deep in a proof.
_SCALES = {1: 125, 4: 25, 16: 5, 64: 1}
# A new cache has no more than these, and only then are seven and eight pieces much guessed at.
_SMALL_TABLES = (6, 7)
_SMALL_TABLES_CHANCE = {7: 1, 8: 1, 9: 0.4, 10: 0.2}
# The most doublings that a lesson adds to the rough guess, in the phases of holding and of winning.
# A lost claim's size grows without end, and a network that learns that shuns sound moves like it.
_MOST_DOUBLINGS = np.repeat(np.array([5, 12], np.float32), training.PROOF_PHASES // 2)


class Attempt(NamedTuple):
    """A try at proving an ending, with so many nodes for each side."""

    position: Position
    nodes: int
    table_pieces: int


def attempts_in_game(game: Game, nodes: int, seed: str) -> list[Attempt]:
    """One for a game's first position with no capture due, at each number of pieces."""
    rng, solver = random.Random(seed), Solver(table_pieces=0, threads=1, progress=False)
    position, wanted, attempts = game.start(), set(_PIECES), []
    for ply in range(_MOST_PLIES):
        if position.is_over or (pieces := len(position.pieces)) < _PIECES[0]:
            break
        moves = position.moves()
        if pieces in wanted and len(position.play(moves[0]).pieces) == pieces:
            wanted.remove(pieces)
            scale = rng.choices(list(_SCALES), list(_SCALES.values()))[0]
            has_small_tables = rng.random() < _SMALL_TABLES_CHANCE.get(pieces, 0)
            table_pieces = rng.choice(_SMALL_TABLES) if has_small_tables else MOST_TABLE_PIECES
            attempts.append(Attempt(position, scale * nodes, table_pieces))
        if ply < _RANDOM_PLIES or rng.random() < _MISTAKE_CHANCE:
            position = position.play(rng.choice(moves))
        else:
            position = position.play(solver.play(position, node_limit=rng.randrange(300, 1000)))
    return attempts


def players(processes: int) -> Pool:
    """Processes to play the games, which are too much Python for threads to share."""
    context = multiprocessing.get_context("spawn")
    return context.Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN))


class Teacher:
    """Makes a game's lessons. They are the same on any number of threads."""

    def __init__(self, game: Game, resources: Resources) -> None:
        self._resources = resources._replace(progress=False)
        self._engines = {
            pieces: open_engine(game, resources._replace(most_table_pieces=pieces))
            for pieces in (*_SMALL_TABLES, MOST_TABLE_PIECES)
        }
        self.engine = self._engines[MOST_TABLE_PIECES]
        self.network_id, _, self.inputs = training.network_of(self.engine)

    def lessons(self, networks: Path, attempts: list[Attempt]) -> NDArray[Any]:
        """The samples, sorted by phase, of searches that guess with the network in `networks`."""
        # The largest go first, so that no thread is left with one at the end.
        attempts = sorted(attempts, key=lambda attempt: -attempt.nodes)
        with ThreadPoolExecutor(self._resources.threads) as pool:
            made = b"".join(pool.map(partial(self._lessons_of, networks), attempts))
        samples = samples_of(made, self.inputs)
        samples["value"] = np.minimum(samples["value"], _MOST_DOUBLINGS[samples["phase"]])
        return samples

    def _lessons_of(self, networks: Path, attempt: Attempt) -> bytes:
        engine = self._engines[attempt.table_pieces]
        with watching(engine, self._resources) as progress:
            order = ([attempt.position], attempt.nodes, bytes(networks))
            made = training.proof_lessons(engine, *order, progress)
        if attempt.table_pieces == MOST_TABLE_PIECES:
            return made
        # The odd phases, which are past any table, give the size with all of them at hand.
        samples = np.frombuffer(made, sample_type(self.inputs))
        return samples.compress(samples["phase"] % 2 == 0).tobytes()
