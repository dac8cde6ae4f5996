"""FENs and moves as people write them, and what is refused."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamechest as gc

checkers = gc.load("checkers")
FIRST_POSITION = "W:WK19,K23:B12,K28"


@pytest.mark.parametrize(
    "text",
    [
        "w:wk19,k23:b12,k28",
        " W : W K19, K23 : B 12, K28 \r\n",
        '"W:WK19,K23:B12,K28"',
        "'W:WK19,K23:B12,K28'",
        "W:WK19,K23:B12,K28.",
        "W:WK23,K19:BK28,12",
        "W:B12,K28:WK19,K23",
        "R:RK19,K23:B12,K28",
        '[FEN "W:WK19,K23:B12,K28."]',
        "\ufeffW:WK19,K23:B12,K28",
        "\u201cW:WK19,\u00a0K23:B12,K28\u201d",
    ],
)
def test_a_fen_as_people_type_it(text):
    assert str(checkers.position(text)) == FIRST_POSITION


def test_ranges():
    assert checkers.position("B:W21-32:B1-12") == checkers.start()
    assert str(checkers.position("B:WK21-23:B1")) == "B:WK21,K22,K23:B1"


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("checkers", "W:W33:B1", "33"),
        ("checkers", "W:W0:B1", "0"),
        ("checkers", "W:W99999999999999999999:B1", "9999"),
        ("checkers", "W:W18:B18", "18 .*twice"),
        ("checkers", "W:W18,18:B1", "18 .*twice"),
        ("checkers", "W:W20-32:B1", "at most 12 pieces, but White has 13"),
        ("checkers", "W:W2:B20", r"\b2\b"),
        ("checkers", "W:W20:B30", "30"),
        ("checkers", "W:W21,W22:B1", "W22"),
        ("checkers", "W::.", "expected W or B"),
        ("checkers", "", "side to move"),
        ("checkers", "W:W21:B" + "1," * 100_000, "at most 1000 characters"),
        ("corner-checkers", "B:W20:B29", "29"),
        ("fox-and-geese", "W:W29,30:B1-4", "fox"),
        ("fox-and-geese", "W:W29:B1-5", "geese"),
        ("hoppity-scoot", "B:WK20,24,27,28,31,32:B1,2,5,6,9,13", "king"),
        ("shifting-pyramids", "B:W18:B1", "10|ten"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_fen_names_its_cause(game, text, cause):
    with pytest.raises(gc.InvalidPositionError, match=cause):
        gc.load(game).position(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('WBRKwk:,.-x "[]0123456789\0\u00e9', max_size=20) | st.text(max_size=8))
def test_any_text_is_read_or_refused(text):
    try:
        position = checkers.position(f"W:W{text}:B1")
    except gc.InvalidPositionError:
        position = checkers.start()
    assert checkers.position(str(position)) == position
    try:
        move = position.parse_move(text)
    except (gc.InvalidMoveError, gc.IllegalMoveError, gc.AmbiguousMoveError):
        return
    assert move in position.moves()


def test_a_short_jump_that_fits_two_moves_lists_them():
    position = checkers.position("B:W6,7,14,15:B2")
    with pytest.raises(gc.AmbiguousMoveError, match=r"2x9x18.*2x11x18"):
        position.play("2x18")
    assert str(position.play("2x9x18")) == "W:W7,15:B18"
    assert str(position.play("2x11x18")) == "W:W6,14:B18"


def test_a_full_spelling_always_means_its_own_move():
    assert str(checkers.position("B:W6,14,15,22,23:BK10").play("10x1")) == "W:W14,15,22,23:BK1"


def test_both_ways_round_a_ring_are_one_move():
    position = checkers.position("B:W6,7,14,15:BK2")
    assert len(position.moves()) == 1
    for spelling in ("2x9x18x11x2", "2x11x18x9x2", "2x2"):
        assert str(position.play(spelling)) == "W:W:BK2"


@pytest.mark.parametrize(
    ("text", "move", "error", "cause"),
    [
        ("W:W27:B15,23", "27x18", gc.IllegalMoveError, "11"),
        ("W:W27:B15,23", "27-24", gc.IllegalMoveError, "compulsory"),
        ("B:W21-32:B1-12", "22-18", gc.IllegalMoveError, "22"),
        ("B:W21-32:B1-12", "e4", gc.InvalidMoveError, "e4"),
        ("B:W15:B", "1-5", gc.IllegalMoveError, "over"),
    ],
)
def test_a_refused_move_says_why(text, move, error, cause):
    with pytest.raises(error, match=cause):
        checkers.position(text).play(move)


def test_a_move_object_is_checked_too():
    move = checkers.start().parse_move("11-15")
    with pytest.raises(gc.IllegalMoveError):
        checkers.start().play(move).play(move)


def test_a_move_has_its_squares():
    (move,) = checkers.position("W:W27:B15,23").moves()
    assert (str(move), move.start, move.end) == ("27x18x11", 27, 11)
    assert (tuple(move.path), sorted(move.captured)) == ((27, 18, 11), [15, 23])
    assert pickle.loads(pickle.dumps(move)) == move


def test_the_type_of_a_move_on_the_dark_squares_is_public():
    assert isinstance(gc.load("fox-and-geese").start().moves()[0], gc.DraughtsMove)
    assert not isinstance(gc.load("goban").start().moves()[0], gc.DraughtsMove)


@pytest.mark.parametrize(
    ("game_id", "move", "reason"),
    [
        ("help-yourself", "2x9", "the jump that takes the most is compulsory: 2x11x18"),
        ("help-yourself", "4-8", ": a jump is compulsory: 2x11x18"),
        ("checkers", "4x18", ": a jump is compulsory: 2x9 or 2x11x18"),
    ],
)
def test_a_refusal_names_the_duty_that_stands_in_the_way(game_id, move, reason):
    with pytest.raises(gc.IllegalMoveError, match=reason):
        gc.load(game_id).position("B:W6,7,15:B2,4").play(move)
