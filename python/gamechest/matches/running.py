"""Playing many games, several at once."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import islice
from multiprocessing.synchronize import Event

from gamechest.matches.openings import Opening
from gamechest.matches.referee import Played, Terms, play_game

_called_off: Event
"""In a worker, set once the match wants no more games."""


def play_games(
    terms: Terms, fixtures: Iterator[tuple[int, Opening]], workers: int
) -> Generator[Played, None, None]:
    """Each numbered game as it ends. Closing the generator calls off those under way.

    A process plays one game at a time, so its CPU time is that of the engine that is to move.
    """
    if workers == 1:
        yield from filter(None, (play_game(terms, *fixture) for fixture in fixtures))
        return
    context = multiprocessing.get_context("spawn")
    called_off = context.Event()
    pool = ProcessPoolExecutor(workers, context, _start_worker, (called_off,))
    try:
        under_way: set[Future[Played | None]] = set()
        while True:
            for fixture in islice(fixtures, workers - len(under_way)):
                under_way.add(pool.submit(_play_in_worker, terms, *fixture))
            if not under_way:
                return
            ended, under_way = wait(under_way, return_when=FIRST_COMPLETED)
            yield from filter(None, (future.result() for future in ended))
    finally:
        called_off.set()
        pool.shutdown(cancel_futures=True)


def _start_worker(called_off: Event) -> None:
    global _called_off
    _called_off = called_off
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent calls the games off.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play_in_worker(terms: Terms, number: int, opening: Opening) -> Played | None:
    return play_game(terms, number, opening, _called_off.is_set)
