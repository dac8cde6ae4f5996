"""The attributes of the GameType tag, and results, as PDN 3.0 defines them."""

import itertools

import pytest

import gamechest as gc
from pdn_invariants import check_pdn, read_text, written

CHECKERS = gc.load("checkers")


def one(game_type, text):
    text = f'[GameType "{game_type}"]\n{text}'
    check_pdn(text.encode())
    (record,) = read_text(text)
    return record


def drawn_board(letter, corner, inverted):
    """The squares' names as the starter sees them, from the bottom row up and left to right."""
    rows = range(7, -1, -1) if corner >= 2 else range(8)
    files = range(7, -1, -1) if corner % 2 else range(8)
    names, numbers = {}, itertools.count(1)
    for rank, y in enumerate(rows, 1):
        for file, x in zip("abcdefgh", files, strict=True):
            if (x + y) % 2 == inverted:
                names[x, y] = f"{file}{rank}" if letter == "A" else str(next(numbers))
    return names


@pytest.mark.parametrize(
    ("starter", "letter", "corner", "inverted"),
    list(itertools.product("BW", "AN", range(4), (0, 1))),
)
def test_every_notation(starter, letter, corner, inverted):
    names = drawn_board(letter, corner, inverted)
    # The Single Corner opening, by its distances from the starter's single corner.
    plies = [((2, 2), (3, 3)), ((5, 5), (4, 4)), ((3, 3), (5, 5))]
    first, reply, jump = ([names[7 - x if inverted else x, y] for x, y in ply] for ply in plies)
    moves = f"1. {'-'.join(first)} {'-'.join(reply)} 2. {'x'.join(jump)}"
    record = one(f"21,{starter},8,8,{letter}{corner},{inverted}", f"{moves} 1-0")
    expected = {"B": "11-15 22-18 15x22", "W": "22-18 11-15 18x11"}[starter]
    assert (" ".join(map(str, record.moves)), record.errors) == (expected, [])
    assert record.winners == (record.start.turn,) == ("BW".index(starter),)
    assert moves in written(record)


def test_a_fen_is_in_the_notation_too():
    record = one("21,W,8,8,A0,0", '[FEN "W:Wc3,e3:Bd6,f6"] c3-d4 (/FEN "B:Wa1:BKh8"/ h8-g7)')
    assert (str(record.start), record.errors) == ("W:W22,23:B10,11", [])
    assert str(record.variations[1][0].start) == "B:W29:BK4"
    assert '[FEN "W:Wc3,e3:Bd6,f6"]' in written(record)
    assert one("21,B,8,8,N2,0", '[FEN "B:W1-12:B21-32"]').start == CHECKERS.start()


def test_an_error_shows_the_move_as_it_was_written():
    record = one("21,B,8,8,N2,0", "22-18 11-15 18-14 12-16")
    assert "ply 3 (18-14)" in record.errors[0].cause


@pytest.mark.parametrize("game_type", ["21,W,8,8,A0,0", "21,B,8,8,A0,0", "21,B,8,8,N2,0"])
def test_the_usual_numbers_under_another_notation(game_type):
    """Release 0.1.0 wrote such files."""
    record = one(game_type, "1. 11-15 22-18 *")
    assert (list(map(str, record.moves)), record.errors) == (["11-15", "22-18"], [])


def test_algebraic_squares_with_black_on_rank_8():
    record = one("21", '[FEN "B:Wc3,e3:Bd6,f6"] d6-c5 c3-d4')
    assert (str(record.start), record.errors) == ("B:W22,23:B10,11", [])
    assert "1. 10-14 22-18" in written(record)
    assert "ply 3" in one("21", "d6-c5 g3-h4 c3-d4").errors[0].cause


@pytest.mark.parametrize("game_type", ["21,X,8,8,N1,0", "21,B,8,8,N4,0", "21,B,8,8,N1,2"])
def test_attributes_that_the_standard_does_not_have(game_type):
    assert "not of the form 21,B,8,8,N1,0" in one(game_type, "11-15").errors[0].cause


def test_a_loss_for_both_is_no_draw():
    record = one("21", "11-15 0-0")
    assert (record.result, record.winners, record.errors) == ("0-0", None, [])
