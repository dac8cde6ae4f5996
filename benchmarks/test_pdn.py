"""Reading and writing PDN, with every move checked, beside pydraughts."""

import io
import random

import pytest

import gamechest as gc
from measuring import in_new_process, once, side_by_side

GAMES = 500
PLIES = 50  # About the mean of master games.


@pytest.fixture(scope="module")
def records():
    rng, records = random.Random(1), []
    for number in range(GAMES):
        match = gc.Match("checkers", max_plies=PLIES)
        while not match.is_over:
            match.play(rng.choice(match.position.moves()))
        tags = {"Event": f"Round {number}", "Black": "Random", "White": "Random"}
        records.append(gc.pdn.Record.from_match(match, tags))
    return records


def text_of(records):
    gc.pdn.write(records, file := io.StringIO())
    return file.getvalue()


@pytest.mark.parametrize("games", [10_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_read(benchmark, figure, tmp_path, records, games):
    path = tmp_path / "games.pdn"
    path.write_text(text_of(records) * (games // GAMES))
    call = f"assert sum(not record.errors for record in gc.pdn.read({str(path)!r})) == {games}"
    seconds, peak = once(benchmark, in_new_process, call, tmp_path)
    figure(f"pdn.read, {games:,} games", games / seconds, "games/s", at_least=5000)
    figure(f"pdn.read, {games:,} games: memory", peak, "MB")


def test_write(benchmark, figure, records):
    benchmark.pedantic(text_of, (records,), rounds=5)
    figure("pdn.write", GAMES / benchmark.stats["median"], "games/s")


def test_pydraughts(benchmark, figure, records):
    draughts = pytest.importorskip("draughts")
    from draughts.PDN import PDNReader

    texts = [text_of([record]) for record in records[:3]]

    def replay():
        for text in texts:
            board = draughts.Board("english")
            for move in PDNReader(pdn_text=text).games[0].moves:
                board.push(draughts.Move(board, pdn_move=move))

    (seconds,) = once(benchmark, side_by_side, replay, rounds=1)
    figure("pydraughts, reading and replaying", len(texts) / seconds, "games/s")
