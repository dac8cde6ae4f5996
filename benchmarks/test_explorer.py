"""Indexing a collection of games, and asking it questions. Times are CPU time."""

import random
import time
from statistics import median

import pytest

import gamechest as gc
from measuring import once

GAMES = 20_000
PLIES = 50  # About the mean of master games.
START = gc.load("checkers").start()


def random_games(count):
    """Random play soon leaves the known paths, so nearly every position is new to the index."""
    rng = random.Random(1)
    for number in range(count):
        position, moves = START, []
        while len(moves) < PLIES and (legal := position.moves()):
            moves.append(rng.choice(legal))
            position = position.play(moves[-1])
        result = ("1-0", "0-1")[position.winners[0]] if position.is_over else "1/2-1/2"
        tags = {
            "Event": f"Open {number // 100}",
            "Date": f"{1900 + number // 200}.07.{1 + number % 28:02}",
            "Black": f"Name{int(rng.paretovariate(0.3)) % 2000}, A.",
            "White": f"B. Name{rng.randrange(2000)}",
            "Result": result,
        }
        yield gc.pdn.Record(tags=tags, moves=moves)


def cpu_seconds(function):
    began = time.process_time()
    function()
    return time.process_time() - began


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    gc.pdn.write(random_games(GAMES), folder / "games.pdn")
    index = gc.pdn.Index(folder / "games.db")
    seconds = cpu_seconds(lambda: index.add(folder / "games.pdn"))
    assert len(index.games()) == GAMES
    return index, seconds, (folder / "games.db").stat().st_size


def test_indexing(benchmark, figure, built):
    _, seconds, size = once(benchmark, lambda: built)
    figure(f"Index.add, {GAMES:,} games", seconds, "s", at_most=10)
    figure(f"Index.add, {GAMES:,} games: the file", size / 1e6, "MB")


QUESTIONS = {
    "moves at the start": lambda index: index.moves(START),
    "moves after three plies": lambda index: index.moves("W:W21,22,19,24-32:B1-7,9-12,15"),
    "20 games at the start": lambda index: index.games(position=START)[:20],
    "20 games of the busiest player": lambda index: index.games(player="name1")[:20],
    "20 games by material": lambda index: index.games(material=(11, 0, 11, 0))[:20],
    "20 games by all three": lambda index: index.games(
        position=START, player="name1", material=(11, 0, 11, 0)
    )[:20],
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question(benchmark, figure, built, name):
    def ask():
        assert QUESTIONS[name](built[0])

    seconds = once(benchmark, lambda: median(cpu_seconds(ask) for _ in range(15)))
    figure(f"Index: {name}", 1000 * seconds, "ms", at_most=10)


def test_reading_every_record_back(benchmark, figure, built):
    seconds = once(benchmark, cpu_seconds, lambda: sum(1 for _ in built[0].games()))
    figure("Index: whole records", GAMES / seconds, "games/s")
