import re
from html import unescape

import pytest

import gamechest as gc


def parts(sheet):
    """The questions, and the answers, as plain text."""

    def texts(name):
        found = re.findall(f"<{name}>(.*?)</{name}>", sheet)
        return [" ".join(unescape(re.sub("<.*?>", " ", each)).split()) for each in found]

    return texts("figcaption"), texts("li")


def test_mined_rows_become_questions_whose_lines_win():
    rows = gc.tables.find("checkers", (2, 0, 2, 0), "only-move", plies=(9, 9), limit=7)
    sheet = gc.puzzle_sheet(rows)
    questions, answers = parts(sheet)
    assert questions == [f"{number}. Black to play and win" for number in range(1, 8)]
    for position, answer in zip(gc.unpack(rows), answers, strict=True):
        assert answer.startswith("Black wins in 9 plies. No other first move wins.")
        for move in re.findall(r"\d+(?:[-x]\d+)+", answer):
            position = position.play(move)
        assert position.winners == (0,)
    before = sheet.partition('<section id="answers">')[0]
    assert (before.count("<svg"), "plies" in before, "arrow" in before) == (7, False, False)


def test_each_outcome_has_its_question_and_its_other_right_moves():
    sheet = gc.puzzle_sheet(["X.O/.../...", "X../.../...", "X.O/.../X.."], "tic-tac-toe")
    questions, (win, draw, loss) = parts(sheet)
    assert questions == [
        "1. X to play and win",
        "2. O to play and draw",
        "3. O to play, and X to win",
    ]
    found = re.match(r"X wins in 5 plies\. Also winning: (..), (..)\. 1\. (..)", win)
    assert sorted(found.groups()) == ["a1", "a2", "c1"]
    assert draw.startswith("A draw with best play. No other first move draws. 1. b2")
    assert loss.startswith("X wins in 4 plies. 1. a2")


def test_an_unproven_position_gets_no_answer():
    sheet = gc.puzzle_sheet(
        [gc.load("checkers").start()], time_limit=0.02, solver=gc.Solver(build=False, threads=1)
    )
    assert parts(sheet) == (["1. Black to play"], ["No answer was proven within the limits."])


def test_a_title_stays_text_in_any_encoding():
    sheet = gc.puzzle_sheet(["B:W18:B14"], title="<b>Caf\u00e9</b> & \u0428")
    assert (sheet.isascii(), "<b>Caf" in sheet) == (True, False)
    assert unescape(re.search("<h1>(.*?)</h1>", sheet)[1]) == "<b>Caf\u00e9</b> & \u0428"


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        ([], "1 to 1,000 positions"),
        (["B:W18:B14"] * 1001, "1 to 1,000 positions"),
        (["B:W18:B14", "B:W18:B"], "index 1 is no puzzle, since the game is over"),
        (["B:W18:B18"], "18"),
        ([gc.load("rodeo").start()], "a roll comes next"),
    ],
)
def test_what_is_no_puzzle_is_refused(positions, cause):
    with pytest.raises(ValueError, match=cause):
        gc.puzzle_sheet(positions)
