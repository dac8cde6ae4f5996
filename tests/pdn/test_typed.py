"""Records and positions as people type them. None is dropped or misread without a word."""

import json
from pathlib import Path

import pytest

import gamechest as gc
from pdn_invariants import check_pdn, read_text

CHECKERS = gc.load("checkers")
CASES = json.loads((Path(__file__).parents[1] / "data" / "typed_inputs.json").read_text())
ENDING = "W:W24,30:B3,10"
TAG = '[Event "Club"]\n'
FOUR = "10-14 24-20 6-10 22-18"


def games(text):
    """Each record's moves. None has an error, and all survive being written."""
    check_pdn(text.encode())
    records = read_text(text)
    assert [record.errors for record in records] == [[]] * len(records)
    return [" ".join(map(str, record.moves)) for record in records]


def causes(text):
    check_pdn(text.encode())
    return " ".join(error.cause for record in read_text(text) for error in record.errors)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases_from_other_peoples_files(case):
    if case["kind"] == "fen":
        assert str(CHECKERS.position(case["input"])) == case["expected"]
    elif case["name"] == "odd-separator-dropped":
        assert "'10 14' is not a move: put - or x" in causes(case["input"])
    else:
        records = read_text(case["input"])
        assert case["expected"] == {
            "records": len(records),
            "final_positions": [str(record.positions()[-1]) for record in records],
            "errors": any(record.errors for record in records),
        }


@pytest.mark.parametrize(
    "text",
    [
        "White to play. Black men on 3 and 10, king on 22; White men on 24, 30 and a king on 7.",
        "Black: 3 10 22K\nWhite: 24 30 7(K)\nWhite's move",
        "Problem 12. White (to move): men 24, 30; kings 7. Black: kings 22, men 3, 10",
        "Red - 3, 10, king 22. White - 24, 30, king 7. White to play, Red draws",
        "Black 3, 10, K22; Red 24, 30, K7; Red moves and wins in 5",
        "B: 3, 10, K22 W: 24, 30, K7 To move: W",
        "Black: c1, e3, Kf6. White: b6, f8, Kd2. White to play",
        "W:Wb6,f8,Kd2:Bc1,e3,Kf6",
        '[FEN "w: W B6, F8, KD2: B C1, E3, KF6."]',
    ],
)
def test_a_position_in_words_or_algebraic_squares(text):
    assert str(CHECKERS.position(text)) == "W:WK7,24,30:B3,10,K22"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Black: 3, 10. White: 24, 30", "which side is to play"),
        ("Black: 3, 10. White to play", "two sides"),
        ("Black: 2 kings on 3, 10. White: 24. White to play", "count or a square"),
        ("Black: king 3, 10. White: 24. White to play", "10 could be a man or a king"),
        ("Black: 3, 10 kings. White: 24. White to play", "no square after"),
        ("Black: 3, queen 10. White: 24. White to play", "'queen'"),
        ("Black: 3. White: 24. White to play. Black to play", "both sides"),
        ("Black: 3. White: 33. White to play", "no square 33"),
        ("W:We4:Bg1", "e4 is a light square"),
        ("W:W21,B2:B1", "B2"),
    ],
)
def test_words_that_leave_a_doubt_are_refused(text, cause):
    with pytest.raises(gc.InvalidPositionError, match=cause):
        CHECKERS.position(text)


@pytest.mark.parametrize("before", ["", TAG, f"{TAG}\n", f'[FEN "{ENDING}"]\n', "An ending\n\n"])
@pytest.mark.parametrize(
    "position",
    [
        f"{ENDING}\n",
        f"FEN: {ENDING}. ",
        f'Position 3 "{ENDING.lower()}"\n\n',
        f"{ENDING} White to play and win\n",
        "W:Wb6,f8:Bc1,e3\n",
        "Black:\t3,\u00a010. White:\t24, 30. White\u00a0to play\n",
        "Black: 3, 10\nWhite: 24, 30\n\nWhite to play and win\n\n",
        "Black men on 3, 10. White men on 24, 30.\n",
    ],
)
def test_a_position_with_no_tag(before, position):
    text = f"{before}{position}1... 24-19 2. 10-14\n"
    assert games(text) == ["24-19 10-14"]
    assert str(read_text(text)[0].start) == ENDING


def test_moves_on_the_line_of_a_position_in_words():
    assert games("Black: 3, 10; White: 24, 30; White to play. 24-19 10-14") == ["24-19 10-14"]


def test_each_bare_position_begins_a_record():
    text = f"{ENDING}\n24-19\nB:W24:B3\n\nB:W32:B4\n4-8\nFinal position: W:W32:B8"
    assert games(text) == ["24-19", "", "4-8"]


@pytest.mark.parametrize("before", ["", TAG, f"{TAG}\n"])
@pytest.mark.parametrize(
    "movetext",
    [
        f"Solution: {FOUR}",
        f"Solution:\n{FOUR}",
        f"Game 12 - {FOUR} and so on",
        f"The game went {FOUR} before he slipped.",
        "Answer: 1 10-14 24-20 2 6-10 22-18",
        "1 10-14 24-20\n2 6-10 22-18",
        "1) 10-14 24-20 2) 6-10 22-18",
        "1: 10-14 24-20 2: 6-10 22-18",
        "*10-14 24-20 *6-10 22-18",
        "1. 10-14 24-20 2. *6-10 22-18",
        "1. 10-14 24-20 * 2. 6-10 22-18",
        "10-14; 24-20; 6-10; 22-18;",
        f"{FOUR} ; next comes 11-15 as a rule",
        f"{FOUR} ; 11-15 is usual here",
        f"{FOUR} // 11-15",
        f"{FOUR}\n; 11-15",
        f"Solution {FOUR}",
        f"{FOUR} # then 11-15",
        f"{FOUR} -- or 11-15",
        f"{FOUR} [then 11-15 or so]",
        "10-14 24-20 /* not 11-15 */ 6-10 <nor 11-15 here> 22-18",
        "10-14 24-20 ;not 11-15\n6-10 22-18",
    ],
)
def test_moves_among_labels_numbers_stars_and_remarks(before, movetext):
    assert games(f"{before}{movetext}\n") == [FOUR]


def test_a_star_before_a_move_marks_it_as_forced():
    for star in ("*", "* "):
        (record,) = read_text(f"{TAG}10-14 24-20 {star}6-10 22-18 1-0")
        assert (len(record.moves), record.result, *record.annotations) == (4, "1-0", 3)


def test_a_number_that_does_not_count_on_is_kept():
    assert read_text("1 10-14 24-20 7 6-10")[0].comments == {2: ["7"]}


@pytest.mark.parametrize("before", ["", TAG, f"{TAG}\nMoves: ", "1. "])
@pytest.mark.parametrize("join", [" ", "/", ".", "_", " to ", "->", ">", "\u2192", "=", ",", ""])
def test_an_odd_separator_is_an_error(before, join):
    assert "is not a move" in causes(f"{before}10{join}14 24{join}20 6{join}10\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. 10-14 24-20\n\nThen came 6-10 22-18\n", "could be played here"),
        ("1. 10-14 24-20 ; then 6-10 22-18\n", "could be played here"),
        ("1. 10-14 24-20 and next comes 6-10 as a rule\n", "follows words"),
        ("10-14/24-20/6-10", "could be played here"),
        ("1,10-14,24-20\n2,6-10,22-18", "could be played here"),
        (f'[FEN "{ENDING}"]\n\nWhite wins by 24-19', "could be played here"),
        ("| 1 | 10-14 | 24-20 |", "looks like a game"),
        (f"Black 9-13\nWhite 22-18\nBlack 6-9\n\n{TAG}{FOUR}", "looks like a game"),
        ('[Position "B:W24,30:B3,10"] 10-14', "put it in a FEN tag"),
        ("{B:W24,30:B3,10} 10-14", "put it in a FEN tag"),
        ("9-13 24-20\n11-15 22-18 15x22\n", "new game or more of the last"),
        ('[FEN "W:W23:B14,K32"] 23-18 14x23 1/2-1/2', "on the board Black has won"),
        ('[FEN "B:W15:B"] 1-0', "on the board White has won"),
        ('[Result "1-0"]\n[Result "0-1"]\n11-15', "two Result tags"),
        ('[Result "0-0"]\n11-15 1/2-1/2', "Result tag"),
        (f'[FEN "{ENDING}"]\nW:W24:B3\n24-19', "not that of the FEN tag"),
        ("B:W24,33:B3\n1. 10-14", "no square 33"),
    ],
)
def test_what_is_in_doubt_is_an_error(text, cause):
    assert cause in causes(text)


@pytest.mark.parametrize("between", ["\n", "\n\n", " drawn\n"])
def test_one_game_to_a_line(between):
    lines = [FOUR, FOUR, "11-15 23-19 8-11", "9-13 22-18"]
    assert games(between.join(lines)) == lines
    assert games("".join(f"Game {n}: {line}\n" for n, line in enumerate(lines))) == lines


def test_one_move_pair_to_a_line_is_one_game():
    assert games("11-15 23-19\n9-14 22-17\n") == ["11-15 23-19 9-14 22-17"]


@pytest.mark.parametrize(
    "text",
    [
        "Black 3, White 2",
        "Date: 12-25",
        "Time: 10:30 to 11:15",
        "1 2 3 4 5 6",
        "Ballot: 10-14 24-20 6-10",
    ],
)
def test_numbers_between_games_are_not_moves(text):
    (record,) = read_text(f"{text}\n\n{TAG}{FOUR} *")
    assert (record.text_before, record.errors) == (text, [])


def test_a_second_event_tag():
    problem = f'[Event "a"]\n[FEN "{ENDING}"]\n[Event "b"]\n'
    assert games(f"{problem}24-19") == ["24-19"]
    assert games(f"{problem}11-15") == ["", "11-15"]
    assert games('[Event "a"]\n[Site "x"]\n[Event "b"]\n[Site "y"]\n11-15') == ["", "11-15"]
    assert read_text(f"{problem}24-19")[0].comments == {0: ['[Event "b"]']}
