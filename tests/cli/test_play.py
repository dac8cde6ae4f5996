import json
import os
import signal
import subprocess
import sys
import time

import pytest

import gamechest as gc
from cli_runner import output, run
from platforms import posix_only


def plies(text):
    return [line for line in text.splitlines() if line.split()[1:2] in (["plays"], ["gets"])]


@pytest.mark.parametrize("game", [info.id for info in gc.games() if info.kind != "picture"])
def test_every_game_can_be_played(game):
    words = ["--seats", "computer,random", "--max-plies", 12, "--node-limit", 300]
    shown = output("play", game, *words, "--seed", 1)
    assert len(plies(shown)) >= 3


def test_the_computer_wins_a_won_game():
    shown = output("play", "checkers", "--position", "W:WK19,K23:B12,K28", "--seats", "c,c")
    assert len(plies(shown)) == 61
    assert "White has won" in shown


def test_a_typing_mistake_lists_the_moves_and_asks_again():
    shown = output("play", "checkers", "--seats", "h,h", typed="11-51\n\n11-15\n")
    assert shown.count("9-13, 9-14, 10-14, 10-15, 11-15, 11-16, 12-16") == 2
    assert plies(shown) == ["Black plays 11-15"]
    assert "Left at W:W21" in shown


def test_a_hint_and_an_undo():
    typed = "hint\nb2\nundo\nundo\nquit\n"
    shown = output("play", "tic-tac-toe", "--position", "X.O/.../...", typed=typed)
    assert "X wins in 5 plies" in shown
    assert "Took back b2, " in shown
    assert "There is nothing to undo." in shown
    assert "Left at X.O/.../..." in shown


def test_real_dice_are_typed_in():
    shown = output("play", "rodeo", "--real-dice", typed="7\n6\n")
    assert "Left at seat=1 spaces=10,0" in shown


def test_a_resumed_game_meets_the_same_rolls(tmp_path):
    words, saved = ("play", "piggy-back", "--seed", 9), tmp_path / "game.json"
    whole = output(*words, "--seats", "r,r")
    first = output(*words, "--seats", "r,h", "--save", saved)
    rest = output("play", "--resume", saved, "--seats", "r,r")
    assert len(plies(first)) >= 3
    assert plies(first) + plies(rest) == plies(whole)


def test_a_saved_game_holds_its_board(tmp_path):
    board, saved = tmp_path / "board.toml", tmp_path / "game.json"
    board.write_text("length = 9\n[white]\n2 = 8\n")
    output("play", "rodeo", "-o", f"board={board}", "--real-dice", typed=f"2\nsave {saved}\n")
    board.unlink()
    assert "Blue has won" in output("play", "--resume", saved, typed="2\n6\n1\n")


SAVED = {
    **{"gamechest": 1, "game": "checkers", "options": {}, "seats": ["human", "human"], "seed": 1},
    **{"real_dice": False, "max_plies": None, "start": "W:W9:B6", "moves": ["9x2"]},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_game_saved_in_format_1_resumes(tmp_path, encoding):
    (tmp_path / "game.json").write_text(json.dumps(SAVED, indent=1), encoding, newline="\r\n")
    assert "White has won" in output("play", "--resume", tmp_path / "game.json")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gamechest": 2}, "format 2 is unknown"),
        ({"moves": ["9-5"]}, "move 1"),
        ({"seats": ["human"]}, "2 seats"),
        ({"options": 3}, '"options" must be'),
    ],
)
def test_a_bad_saved_game_names_its_cause(tmp_path, change, cause):
    (tmp_path / "game.json").write_text(json.dumps(SAVED | change))
    status, _, err = run("play", "--resume", tmp_path / "game.json")
    assert status == 2
    assert cause in err


def test_saving_never_overwrites_another_file(tmp_path):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Aunt")
    assert "not saved" in output("play", "checkers", typed=f"save {letter}\n")
    assert run("play", "checkers", "--save", letter).status == 2
    assert letter.read_text() == "Dear Aunt"


@pytest.fixture
def other_game(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(SAVED))
    return tmp_path / "game.json"


def moves_in(path):
    return json.loads(path.read_text())["moves"]


@pytest.mark.parametrize(("answer", "after"), [("no\n", "W"), ("", "W"), ("22-18\n", "B")])
def test_save_keeps_another_game_unless_told_to_replace_it(other_game, answer, after):
    typed = f"11-15\nsave {other_game}\n{answer}"
    shown = output("play", "checkers", "--seats", "h,h", typed=typed)
    beside = other_game.with_name("game-2.json")
    assert "holds another game. Replace it?" in shown
    assert f"Saved in {beside}" in shown
    assert (moves_in(other_game), moves_in(beside)) == (["9x2"], ["11-15"])
    assert f"Left at {after}:" in shown


def test_save_replaces_another_game_after_a_yes(other_game):
    output("play", "checkers", "--seats", "h,h", typed=f"11-15\nsave {other_game}\nyes\n")
    assert moves_in(other_game) == ["11-15"]


def test_save_asks_nothing_about_this_games_own_file(tmp_path):
    saved, words = tmp_path / "game.json", ("play", "checkers", "--seats", "h,h")
    shown = output(*words, typed=f"11-15\nsave {saved}\nundo\n9-13\nsave {saved}\n")
    shown += output(*words, typed=f"9-13\n22-18\nsave {saved}\n")
    shown += output("play", "--resume", saved, typed="undo\n21-17\nsave\n")
    assert "Replace it?" not in shown
    assert moves_in(saved) == ["9-13", "21-17"]


@posix_only("pseudo-terminals")
@pytest.mark.parametrize("leave", ["ctrl-c", "ctrl-d"])
def test_leaving_a_real_terminal(leave):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "gamechest", "play", "checkers"]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            shown = b""
            while b"Black> " not in shown:
                shown += os.read(screen, 4096)
            # Python's input() misses a signal that comes between its prompt and its read.
            time.sleep(0.5)
            if leave == "ctrl-c":
                process.send_signal(signal.SIGINT)
            else:
                os.write(screen, b"\x04")
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert b"Left at B:W21" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_redo_brings_back_a_move_and_its_answer():
    typed = "b2\nundo\nredo\nredo\n"
    shown = output("play", "tic-tac-toe", "--position", "X.O/.../...", typed=typed)
    assert "Brought back b2, c1" in shown
    assert "There is nothing to redo." in shown


def test_a_resignation_is_saved(tmp_path):
    saved = tmp_path / "game.json"
    assert "White has won: black resigned." in output(
        "play", "checkers", "--save", saved, typed="resign\n"
    )
    assert gc.Match.from_json(saved.read_text()).resigned == 0
    assert "black resigned" in output("play", "--resume", saved)
    shown = output("play", "checkers", "--seats", "h,h", typed=f"11-15\nsave {saved}\nno\n")
    assert "holds another game" in shown


@pytest.mark.parametrize(
    ("position", "seats", "typed", "is_drawn"),
    [
        (".../.X./O..", "h,c", "draw\n", True),
        ("X.O/.../...", "h,c", "draw\n", True),
        ("X.O/.../X..", "c,h", "draw\n", False),
        (".../.../...", "h,h", "draw\nyes\n", True),
        (".../.../...", "h,h", "draw\nno\n", False),
    ],
)
def test_a_draw_needs_the_opponent_to_agree(position, seats, typed, is_drawn):
    shown = output("play", "tic-tac-toe", "--position", position, "--seats", seats, typed=typed)
    assert ("A draw: the draw was agreed." in shown) == is_drawn
    assert ("would rather play on" in shown) != is_drawn


def test_the_terminal_goes_on_with_an_apps_match(tmp_path):
    (match := gc.Match("checkers")).play("11-15")
    (saved := tmp_path / "game.json").write_text(match.to_json())
    shown = output("play", "--resume", saved, "--level", 2, typed="23-19\nsave\n")
    assert "(black: computer, white: human), level 2" in shown
    assert len(gc.Match.from_json(saved.read_text()).history) == 3
    assert "level 2" in output("play", "--resume", saved)
