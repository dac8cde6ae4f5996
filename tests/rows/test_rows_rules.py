import random
from collections import Counter
from functools import cache
from itertools import product

import pytest

import gamechest as gc
from rows_model import Model

GAMES = [
    ("tic-tac-toe", {}),
    ("tic-tac-toe", {"first": 1}),
    ("tic-tac-toe", {"rows": 1, "columns": 1, "in_a_row": 1}),
    ("tic-tac-toe", {"rows": 8, "columns": 1}),
    ("tic-tac-toe", {"rows": 2, "columns": 8}),
    ("tic-tac-toe", {"rows": 5, "columns": 4, "in_a_row": 4}),
    ("tic-tac-toe", {"rows": 8, "columns": 8, "in_a_row": 8}),
    ("goban", {}),
    ("goban", {"after_placing": "step", "players": 3, "first": 2}),
    ("goban", {"after_placing": "draw", "players": 4}),
    ("goban", {"after_placing": "step", "players": 3, "markers": 21}),
    ("goban", {"players": 4, "markers": 16}),
    ("goban", {"markers": 20}),
]
EMPTY = "/........"


def goban(top, seat="", **options):
    rows = [row.ljust(8, ".") for row in top.split("/")]
    return gc.load("goban", **options).position(f"{'/'.join(rows)}{EMPTY * (8 - len(rows))} {seat}")


@pytest.mark.parametrize(("name", "options"), GAMES, ids=str)
def test_conformance(name, options):
    assert gc.check_game(gc.load(name, **options), playouts=1) is None


@pytest.mark.parametrize(("name", "options"), GAMES, ids=str)
def test_random_games_follow_the_plain_model(name, options):
    game, rng = gc.load(name, **options), random.Random(1)
    model = Model(game)
    for _ in range(4):
        position, state = game.start(), (frozenset(), model.first)
        for _ in range(90):
            successors = model.successors(state)
            assert sorted(position.moves()) == sorted(successors)
            assert model.state_of(position) == state
            assert position.winners == model.winners(state)
            assert game.position(str(position)) == position
            assert gc.perft(position, 1) == len(successors)
            if not successors:
                break
            move = rng.choice(position.moves())
            position, state = position.play(move), successors[move]


@cache
def endings(position):
    if position.is_over:
        return Counter([position.winners])
    return sum((endings(position.play(move)) for move in position.moves()), Counter())


def test_the_published_counts_of_three_by_three():
    endings.cache_clear()
    results = endings(gc.load("tic-tac-toe").start())
    assert results == {(0,): 131_184, (1,): 77_904, (): 46_080}
    assert results.total() == 255_168
    assert endings.cache_info().currsize == 5478


def test_exactly_the_reachable_texts_are_read():
    game, accepted = gc.load("tic-tac-toe"), 0
    for rows in product(map("".join, product(".XO", repeat=3)), repeat=3):
        try:
            accepted += str(game.position("/".join(rows))) == "/".join(rows)
        except gc.InvalidPositionError:
            continue
    assert accepted == 5478


@pytest.mark.parametrize("threads", [1, 2])
def test_perft_of_three_by_three(threads):
    game = gc.load("tic-tac-toe")
    counts = [gc.perft(game.start(), depth, threads=threads) for depth in range(11)]
    assert counts == [1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]


@pytest.mark.parametrize(("rule", "depth"), [("lift", 2), ("step", 3), ("draw", 3)])
def test_perft_of_goban_follows_the_model(rule, depth):
    position = goban("XXXX.OO/OO..X", after_placing=rule)
    model = Model(position.game)
    expected = model.perft(model.state_of(position), depth)
    assert gc.perft(position, depth, threads=2) == expected


@pytest.mark.parametrize(
    "text",
    [
        "x.o/.x./...",
        " X.O / .X. / ...\n",
        '"X.O/.X./..."',
        "X . O\r\n. X .\r\n. . .",
        "X.O/.X./... 1",
        "X.O/.X./... o",
        "\ufeffX.O/.X./...",
    ],
)
def test_text_is_read_as_people_type_it(text):
    assert str(gc.load("tic-tac-toe").position(text)) == "X.O/.X./..."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "3 rows"),
        ("X../...", "3 rows"),
        ("X../..../...", "row 2 has 4 squares"),
        ("X../.Y./...", "b2 holds 'Y'"),
        ("XXX/OOO/...", "X and O both have 3 in a row"),
        ("XX./.../...", "X has 2, O has 0"),
        ("O../.../...", "X goes first"),
        ("XXX/OO./O..", "play went on"),
        ("X../.../... 0", "O's turn"),
        ("X../.../... 2", "seat to move is one of"),
    ],
)
def test_impossible_positions_say_why(text, reason):
    with pytest.raises(gc.InvalidPositionError, match=reason):
        gc.load("tic-tac-toe").position(text)


def test_two_separate_rows_cannot_come_from_one_move():
    with pytest.raises(gc.InvalidPositionError, match="no single move"):
        gc.load("tic-tac-toe", rows=4, columns=4).position("XXX./OO.O/XXX./OO..")


def test_goban_text_has_a_seat_only_where_the_rows_do_not_tell():
    assert str(goban("XXXX.X/OOOO")).endswith("........")
    assert str(goban("XXXX.X/OOOO.O", "O")).endswith(". 1")
    assert goban("XXXXX/OOOO.O").side_to_move == 1
    with pytest.raises(gc.InvalidPositionError, match="add the seat"):
        goban("XXXX.X/OOOO.O")
    with pytest.raises(gc.InvalidPositionError, match="X has 6 markers"):
        goban("XXXX.XX/OOOO.O", 0)


def test_a_hemmed_in_player_passes():
    position = goban("XXXO/XXOO/OOYY/YYY", 0, after_placing="step", players=3)
    assert position.moves() == ("pass",)
    assert position.action("pass") == position.game.num_actions - 1
    assert position.play("pass").turn == 1
    with pytest.raises(gc.IllegalMoveError, match="passes only when"):
        position.play("pass").play("pass")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("a1", "one must move"),
        ("a7-a6", "X has no marker on a7"),
        ("a8-a7", "a7 is taken by O"),
        ("a8-a1", "eight squares around"),
        ("a8-a9", "a1 to h8"),
    ],
)
def test_illegal_moves_say_why(move, reason):
    with pytest.raises(gc.IllegalMoveError, match=reason):
        goban("XXXX.X/OOOO.O", 0, after_placing="step").play(move)


def test_moves_are_read_as_people_type_them():
    position = goban("XXXX.X/OOOO.O", 0)
    assert {position.play(text).winners for text in ("F8-E8", "f8e8", " f8 e8")} == {(0,)}
    with pytest.raises(gc.InvalidMoveError):
        position.play("middle")


@pytest.mark.parametrize(
    ("name", "options", "allowed"),
    [
        ("tic-tac-toe", {"rows": 9}, "rows must be a whole number from 1 to 8"),
        ("tic-tac-toe", {"columns": "3"}, "columns must be"),
        ("tic-tac-toe", {"in_a_row": 4}, "in_a_row on a board of 3 by 3"),
        ("tic-tac-toe", {"players": 3}, "must be 2"),
        ("goban", {"markers": 17, "players": 4}, "from 5 to 16"),
        ("goban", {"after_placing": "fly"}, "'lift', 'step', 'draw'"),
    ],
)
def test_bad_options_say_what_is_allowed(name, options, allowed):
    with pytest.raises(ValueError, match=allowed):
        gc.load(name, **options)


def test_squares_actions_and_pictures():
    position = gc.load("tic-tac-toe").start().play("a1").play("c2")
    assert str(position) == ".../..O/X.."
    assert position.pieces == {"a1": gc.Piece(0), "c2": gc.Piece(1)}
    assert [position.action(move) for move in ("b1", "a2", "c3")] == [1, 3, 8]
    assert position.diagram() == "3  . . .\n2  . . O\n1  X . .\n   a b c\nX to move"
    assert position.observation().tolist() == [
        [[0, 0, 0], [0, 0, 0], [1, 0, 0]],
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 0], [0, 0, 0]],
    ]
    assert 'data-square="c2"' in position.svg(last_move="c2")
