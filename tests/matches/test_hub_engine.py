"""`gamechest engine`, under pydraughts' client and line by line."""

import shlex
import subprocess
import sys
import threading
import time

import pytest

import gamechest as gc
from cli_runner import json_output, output

COMMAND = [sys.executable, "-m", "gamechest", "engine", "--memory", "32MB"]
START = "B" + "b" * 12 + "e" * 8 + "w" * 12
OPENING_MOVES = {str(move) for move in gc.load("checkers").start().moves()}


@pytest.fixture(scope="module")
def draughts():
    return pytest.importorskip("draughts")


@pytest.fixture(scope="module")
def client(draughts, tmp_path_factory):
    from draughts.engine import HubEngine

    # The client resolves links, which would take Python out of its virtual environment.
    script = tmp_path_factory.mktemp("engine") / "engine"
    script.write_text(f"#!/bin/sh\nexec {shlex.join(COMMAND)}\n")
    script.chmod(0o755)
    engine = HubEngine([str(script), "hub"])
    engine.init()
    yield engine
    engine.quit()
    engine.p.communicate(timeout=60)
    assert engine.p.returncode == 0


def test_the_client_plays_a_game_on_its_own_board(client, draughts):
    from draughts.engine import Limit

    assert (client.id["name"], "english" in client.variants) == ("gamechest", True)
    board, position = draughts.Board("english"), gc.load("checkers").start()
    for _ in range(30):
        move = client.play(board, Limit(nodes=500), False).move
        board.push(move)
        position = position.play(move.pdn_move)
    assert position == position.game.position(board.fen)
    assert len(position.pieces) < 24


def test_a_turned_position_is_read_as_the_client_means_it(client, draughts):
    from draughts.engine import Limit

    client.setoption("view", "turned")
    board = draughts.Board("english", "W:W18,K30:B14,7,K1")
    assert client.play(board, Limit(depth=3), False).move.pdn_move == "18x9"
    client.setoption("view", "auto")


@pytest.mark.parametrize(
    "level",
    [
        {"depth": 5},
        {"nodes": 3000},
        {"movetime": 0.05},
        {"my_time": 1},
        {"my_time": 0.2, "inc": 0.05},
        {"my_time": 0.3, "moves_left": 5},
    ],
    ids=str,
)
def test_each_kind_of_level(client, level):
    move, _ = client.go(START, **level)
    assert move in OPENING_MOVES
    assert client.info["pv"].strip('"').split()[0] == move
    if "depth" in level:
        assert client.info["depth"] == 5
    if "nodes" in level:
        assert 0 < client.info["nodes"] <= 3000


def test_a_table_win_is_scored_by_its_distance(client):
    gc.tables.build("checkers", 4)
    first_position = "W" + "e" * 11 + "b" + "e" * 6 + "WeeeWeeeeBeeee"
    move, reply = client.go(first_position, depth=3)
    best = gc.solve("W:WK19,K23:B12,K28")
    assert move in map(str, best.best_moves)
    assert reply is not None
    assert client.info["score"] == {"win": 31}


@pytest.mark.parametrize(("ending", "seconds"), [("stop", 600), ("ponderhit", 0.05)])
def test_pondering_goes_on_until_the_client_ends_it(client, ending, seconds):
    moves = []
    pondering = threading.Thread(
        target=lambda: moves.append(client.go(START, "11-15", movetime=seconds, ponder=True)[0])
    )
    pondering.start()
    time.sleep(0.3)
    assert pondering.is_alive()
    getattr(client, ending)()
    pondering.join(60)
    assert gc.load("checkers").start().play("11-15").play(moves[0]).turn == 0
    client.ping()


def test_ping_and_stop_reach_an_endless_search_and_so_does_the_end_of_input():
    with subprocess.Popen(
        COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:

        def lines_until(awaited, sent):
            print(sent, file=engine.stdin, flush=True)
            lines = [engine.stdout.readline()]
            while lines[-1] and not lines[-1].startswith(awaited):
                lines.append(engine.stdout.readline())
            return lines

        assert "depth=1 " in lines_until("info depth=4", "level infinite\ngo analyze")[0]
        assert lines_until(("pong", "done"), "ping")[-1] == "pong\n"
        assert "during a search" in lines_until("error", "new-game")[-1]
        assert lines_until("done", "stop")[-1].split()[1].removeprefix("move=") in OPENING_MOVES
        lines_until("info", "go think")
        engine.communicate(timeout=60)
    assert engine.returncode == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "no command 'dance'"),
        ("pos", "pos= is missing"),
        ("pos pos=B" + "b" * 50, "32 of"),
        ("pos pos=B" + "b" * 31 + "w", "crown|12"),
        (f'pos pos={START} moves="11-15 11-15"', "11-15 is not legal"),
        (f'pos pos={START} moves="11-15', "NAME=VALUE"),
        ("level depth=deep", "depth must be a number"),
        ("level move-time=nan", "move-time must be a number"),
        ("go", "one of think"),
        ("set-param name=threads value=0", "threads must be"),
        ("set-param name=variant value=goban", "32 dark squares"),
        ("set-param name=book value=true", "no parameter 'book'"),
        pytest.param("x" * 3_000_000, "at most", id="long"),
    ],
)
def test_a_bad_line_gets_one_error_and_the_engine_goes_on(line, cause):
    error, pong = output("engine", typed=f"{line}\n\nping\r\n").splitlines()
    assert error.startswith("error message=")
    assert any(each in error for each in cause.split("|"))
    assert pong == "pong"


def test_no_move_is_given_for_a_refused_or_finished_position():
    typed = f"pos pos=B\ngo think\npos pos=W{'b' + 'e' * 31}\ngo think\n"
    assert [line.split()[0] for line in output("engine", typed=typed).splitlines()] == ["error"] * 3


def test_over_the_protocol_it_plays_the_same_games_as_in_the_process():
    words = ("-g", "hoppity-scoot", "-o", "full_goal=true", "--pairs", 1, "--node-limit", 300)
    found = json_output("match", shlex.join(COMMAND), "memory=32MB", *words, "--max-plies", 80)
    assert (found["pairs"], found["forfeits"]) == ([0, 0, 1, 0, 0], [])
    assert found["engines"][0]["moves"] == found["engines"][1]["moves"]
