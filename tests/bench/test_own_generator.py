import json
import shlex
import sys

import pytest

import gamechest as gc
from cli_runner import json_output, run

GENERATORS = """
import gamechest as gc

def walker(moves=lambda at: at.moves(), play=lambda at, move: at.play(move)):
    def count(at, depth):
        return sum(count(play(at, move), depth - 1) for move in moves(at)) if depth else 1
    return lambda text, depth: count(gc.load("checkers").position(text), depth)

def forward_only(at):
    return [move for move in at.moves() if (move.end > move.start) == (at.turn == 0)]

right = walker()
no_double_jumps = walker(lambda at: [move for move in at.moves() if len(move.captured) < 2])
kings_go_forward = walker(forward_only)
wrong_play = walker(play=lambda at, move: at.play(at.moves()[0]))
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr("gamechest.bench.guard.ROUNDS_TO_SAVE", 5)
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "my_generators.py").write_text(GENERATORS)
    yield lambda name: ("--generator", f"{tmp_path / 'my_generators.py'}:{name}")
    sys.modules.pop("my_generators", None)


def difference(*words):
    result = run("bench", *words, "--json")
    assert result.status == 1
    found = json.loads(result.out)["difference"]
    position = gc.load("checkers").position(found["root"])
    for move in found["path"]:
        position = position.play(move)
    assert str(position) == found["position"]
    return position, found


def test_a_right_generator_is_timed_beside_ours_and_guarded(mine, tmp_path):
    report = json_output("bench", *mine("right"), "--depth", 4)
    assert [row["leaves"] for row in report["workloads"]] == [1469, 1469]
    baseline = tmp_path / "baseline.json"
    json_output("bench", "save", baseline, *mine("right"), "--depth", 4)
    assert json_output("bench", "check", baseline, *mine("right"), "--slower-by", 900)["passed"]
    assert "not a baseline for checkers perft(10)" in run("bench", "check", baseline).err


def test_it_descends_to_the_position_where_a_move_is_missing(mine):
    position, found = difference(*mine("no_double_jumps"), "--depth", 6)
    doubles = [move for move in position.moves() if len(move.captured) > 1]
    assert (found["depth"], found["ours"] - found["theirs"]) == (1, len(doubles))


def test_a_fault_that_the_start_does_not_reach_is_found(mine):
    position, found = difference(*mine("kings_go_forward"), "--depth", 3)
    assert gc.Piece(position.turn, king=True) in position.pieces.values()
    assert found["depth"] == 1


def test_a_move_that_is_made_wrongly_is_told_from_one_that_is_missing(mine):
    assert difference(*mine("wrong_play"), "--depth", 4)[1]["depth"] == 2
    assert "make or list one wrongly" in run("bench", *mine("wrong_play"), "--depth", 4).out


def python(code):
    return "--command", shlex.join([sys.executable, "-S", "-c", code])


def test_a_command_is_given_the_position_and_depth():
    command = python("import sys; print('leaves:', 7 if sys.argv[2] == '1' else '1,000')")
    _, found = difference(*command, "--depth", 2)
    assert (found["depth"], found["ours"], found["theirs"]) == (2, 49, 1000)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (python("exit('no such board')"), "status 1"),
        (python("print('done')"), "not with 'done'"),
        ((*python("import time; time.sleep(60)"), "--patience", 0.2), "within 0.2 s"),
        (("--command", "no-such-perft"), "no-such-perft: "),
        (("--generator", "json:nothing"), "no function named 'nothing'"),
        (("--generator", "json:loads"), "TypeError"),
        (("--depth", 3), "gamechest perft"),
        (("save",), "name the baseline's file"),
    ],
)
def test_a_mistake_is_named(words, cause):
    result = run("bench", *words)
    assert result.status == 2
    assert cause in result.err
