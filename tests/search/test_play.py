"""`solver.play`: keeping the value, seeing the match, and building nothing."""

import random

import pytest

import gamechest as gc
from brute_force import forces_win
from registry_fixture import own_registry  # noqa: F401
from seeded_positions import random_positions
from toy_games import Nim

MIDDLE_GAME = "W:W17,19,21,23,24,26,27,30,31:B1,2,5,6,7,10,12,14,15"
FIRST_POSITION = "W:WK19,K23:B12,K28"
BOARD_GAMES = [info.id for info in gc.games() if info.kind == "board"]


def bare(**options):
    return gc.Solver(table_pieces=0, **options)


def match_after(text, moves, game="checkers"):
    match = gc.Match(gc.load(game).position(text))
    for move in moves.split():
        match.play(move)
    return match


def played_out(match, *players):
    while not match.is_over:
        match.play(players[match.position.turn](match))
    return match.winners


@pytest.mark.parametrize("game", BOARD_GAMES)
def test_it_beats_random_play_at_every_board_game(game):
    rng, solver, seat = random.Random(1), bare(), 0
    players = [
        lambda match: solver.play(match, node_limit=3000),
        lambda match: rng.choice(match.position.moves()),
    ]
    # The hopping games are a proven draw by these rules, so this is won only by racing.
    results = [played_out(gc.Match(game, max_plies=1000), *players) for _ in range(3)]
    assert results.count((seat,)) >= 2
    assert (1 - seat,) not in results


def test_it_is_perfect_at_tic_tac_toe():
    rng, solver = random.Random(2), bare()
    for _ in range(30):
        position = gc.load("tic-tac-toe").start().play(rng.choice(["a1", "b1", "b2"]))
        position = position.play(rng.choice(position.moves()))
        while not position.is_over:
            after = position.play(solver.play(position, node_limit=10**6))
            for seat in (0, 1):
                assert forces_win(after, seat, 9) == forces_win(position, seat, 9), position
            position = position.play(rng.choice(position.moves()))


def test_a_node_limit_gives_one_answer_on_any_number_of_threads():
    def game(threads):
        solver, match = bare(threads=threads), gc.Match("checkers", max_plies=12)
        played_out(match, *[lambda match: solver.play(match, node_limit=50_000)] * 2)
        return match.history

    assert game(1) == game(3)


@pytest.mark.parametrize("limit", [{"node_limit": 0}, {"time_limit": 0}, {"depth": 1}])
def test_the_least_limit_still_gives_a_move_that_was_searched(limit):
    for position in random_positions(60, pieces=8):
        if not position.is_over:
            assert bare().play(position, **limit) == bare().play(position, depth=1)


@pytest.mark.parametrize("limit", [{"node_limit": 0}, {"time_limit": 0}])
def test_the_least_limit_still_gives_a_searched_move_in_a_game_written_in_python(limit):
    gc.register(Nim)
    start = gc.load("toy-nim", players=2).start()
    assert bare().play(start, **limit) == gc.solve(start).best_move != start.moves()[0]


def test_the_only_move_takes_no_search(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(tmp_path))
    assert str(bare().play("W:W11:B6,7", time_limit=600)) == "11x2"


def test_it_builds_no_tables(tmp_path):
    gc.Solver(cache=tmp_path).play(FIRST_POSITION, node_limit=100_000)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("distances", [True, False])
def test_it_keeps_the_value_that_the_tables_give(tmp_path, distances):
    gc.tables.build("checkers", 4, cache=tmp_path, distances=distances)
    solver = gc.Solver(cache=tmp_path)
    for position in random_positions(300, pieces=4):
        if not position.is_over:
            outcome, plies = solver.probe(position)
            reply, left = solver.probe(position.play(solver.play(position, node_limit=300)))
            assert reply == outcome.opposite, position
            assert plies is None or left == plies - 1, position


def test_among_drawing_moves_it_keeps_its_pieces():
    gc.tables.build("checkers", 4)
    solver, chances = gc.Solver(), 0
    for position in random_positions(600, pieces=4):
        if position.is_over or solver.probe(position)[0] != "draw" or position.moves()[0].captured:
            continue
        if sum(piece.seat == position.turn for piece in position.pieces.values()) != 2:
            continue
        gives_away = [
            move
            for move in solver.solve(position).best_moves
            if (after := position.play(move)).moves()[0].captured
            and not any(each.captured for each in after.play(after.moves()[0]).moves())
        ]
        if 0 < len(gives_away) < len(solver.solve(position).best_moves):
            chances += 1
            assert solver.play(position, node_limit=5000) not in gives_away, position
    assert chances > 0


@pytest.mark.parametrize("pieces", [0, 4])
def test_the_side_behind_takes_a_draw_by_repetition(pieces):
    gc.tables.build("checkers", 4)
    match = match_after("B:WK1:BK22,K23,K24", "24-28 1-5 28-24 5-1 24-28 1-6 28-24")
    assert len(match.position.moves()) == 4
    assert gc.solve(match.position).outcome == "loss"
    match.play(gc.Solver(table_pieces=pieces).play(match, node_limit=200_000))
    assert match.stall == "the position has occurred three times"


@pytest.mark.parametrize("pieces", [0, 4])
def test_the_side_ahead_avoids_a_third_repetition(pieces):
    gc.tables.build("checkers", 4)
    solver, start = gc.Solver(table_pieces=pieces), gc.load("checkers").position("B:WK1:BK22,K23")
    best = solver.play(start, node_limit=500_000)
    there_and_back = f"{best} 1-5 {best.end}-{best.start} 5-1"
    # The match starts after the move, so only that position has occurred twice.
    moves = f"{there_and_back} {there_and_back}".split()
    match = match_after(str(start.play(best)), " ".join(moves[1:]))
    assert match.position == start
    assert solver.play(match, node_limit=500_000) != best


@pytest.mark.parametrize("text", ["B:WK1,K5:BK22,K23,K24", "B:WK1:BK29,K32"])
def test_the_side_ahead_wins_without_tables_against_best_defence(text):
    gc.tables.build("checkers", 5)
    winner, defender = bare(), gc.Solver()
    players = [
        lambda match: winner.play(match, node_limit=100_000),
        lambda match: defender.play(match, node_limit=1000),
    ]
    assert played_out(match_after(text, ""), *players) == (0,)


def test_a_stall_that_wins_is_taken_in_corner_checkers():
    match = match_after("W:WK1:BK22,K32", "1-5 22-18 5-1 18-22 1-5 22-18 5-1", "corner-checkers")
    match.play(bare().play(match, node_limit=1000))
    assert (match.stall, match.winners) == ("the position has occurred three times", (0,))


def test_a_game_of_luck_gets_its_best_move():
    match = gc.Match(gc.load("cover-up", players=1), seed=1)
    with pytest.raises(gc.IllegalMoveError, match="a roll comes next"):
        bare().play(match)
    while match.position.turn == gc.CHANCE or len(match.position.moves()) == 1:
        match.roll() if match.position.turn == gc.CHANCE else match.play(match.position.moves()[0])
    assert bare().play(match, time_limit=60) in gc.solve(match.position).best_moves


@pytest.mark.parametrize(
    ("at", "limits", "error", "words"),
    [
        ("B:W15:B", {}, gc.IllegalMoveError, "the game is over"),
        (MIDDLE_GAME, {"depth": 0}, ValueError, "depth"),
        (MIDDLE_GAME, {"depth": 2.5}, ValueError, "depth"),
        (MIDDLE_GAME, {"time_limit": -1}, ValueError, "time_limit"),
        (7, {}, TypeError, "expected a Position"),
    ],
)
def test_bad_input_is_named(at, limits, error, words):
    with pytest.raises(error, match=words):
        bare().play(at, **limits)
