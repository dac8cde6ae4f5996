"""Playing many games, several at once."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection

import psutil

from gamechest.matches.openings import Opening
from gamechest.matches.referee import Played, Terms, play_game

_SECONDS_DEAF = 0.2  # On Windows, Ctrl-C doesn't end a wait.


def play_games(
    terms: Terms, fixtures: Iterator[tuple[int, Opening]], workers: int
) -> Generator[Played, None, None]:
    """Each numbered game as it ends. Closing the generator ends those under way at once.

    A process plays one game at a time, so its CPU time is that of the engine that is to move.
    """
    if workers == 1:
        yield from (play_game(terms, *fixture) for fixture in fixtures)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(workers, context, _start, (lifeline,)) as pool, held_end:
        under_way: set[Future[Played]] = set()
        while True:
            for fixture in islice(fixtures, workers - len(under_way)):
                under_way.add(pool.submit(play_game, terms, *fixture))
            if not under_way:
                return
            ended, under_way = wait(under_way, _SECONDS_DEAF, FIRST_COMPLETED)
            yield from (future.result() for future in ended)


def _start(lifeline: Connection) -> None:
    """A worker and its engines end when the parent closes its end of the pipe, or dies."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _end()

    signal.signal(signal.SIGINT, lambda *_: None)  # Engines would inherit SIG_IGN.
    signal.signal(signal.SIGTERM, _end)  # The pool sends it to the rest once one worker has gone.
    threading.Thread(target=watch, daemon=True).start()


def _end(*_: object) -> None:
    for engine in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            engine.kill()
    os._exit(1)
