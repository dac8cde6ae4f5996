"""Levels. No move is pinned, since the networks may change."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from registry_fixture import own_registry  # noqa: F401
from toy_games import Nim, Pig

BOARD_GAMES = [gc.load(info.id) for info in gc.games() if info.kind == "board"]
BOARD_GAMES += [gc.load("goban", players=3), gc.load("goban", after_placing="step")]
FIRST_POSITION = "W:WK19,K23:B12,K28"


@pytest.fixture(scope="module")
def solver():
    return gc.Solver(threads=1)


def choice_in(game, plies):
    """A position from random play in which a seat has a choice, or `None`."""
    match, rng, found = gc.Match(game, seed=1), random.Random(1), None
    while not match.is_over and (len(match.history) < plies or not found):
        if len(match.history) > 200:
            break
        if match.position.turn == gc.CHANCE:
            match.roll()
        else:
            found = match.position if len(match.position.moves()) > 1 else found
            match.play(rng.choice(match.position.moves()))
    return found


def score(solver, game, level, other, games):
    points = 0
    for number in range(games):
        match, seat = gc.Match(game, max_plies=200), number % 2
        while not match.is_over:
            mover = level if match.position.turn == seat else other
            match.play(solver.play(match, level=mover, seed=number))
        points += 0.5 if not match.winners else seat in match.winners
    return points / games


@pytest.mark.parametrize("game", BOARD_GAMES, ids=repr)
def test_a_seed_gives_one_move_whatever_came_before(game, solver, tmp_path):
    position, levels = choice_in(game, 5), range(1, 11)
    new = gc.Solver(cache=tmp_path, threads=2, memory="1 MB")
    first = [new.play(position, level=level, seed=7) for level in levels]
    solver.solve(position, node_limit=3000)
    solver.play(position, node_limit=3000)
    again = [solver.play(position, level=level, seed=7) for level in reversed(levels)]
    assert first == again[::-1]
    assert set(first) <= set(position.moves())
    assert list(tmp_path.iterdir()) == []


def test_tables_change_no_move_and_save_no_beginner(solver, tmp_path):
    assert solver.solve(FIRST_POSITION).distance == 61
    bare = gc.Solver(cache=tmp_path, table_pieces=0)
    rows = gc.tables.find("checkers", (2, 0, 2, 0), "only-move", plies=(31, 99), limit=20)
    kept = 0
    for position in gc.unpack(rows):
        for level in (6, 1):
            move = solver.play(position, level=level, seed=1)
            assert move == bare.play(position, level=level, seed=1)
        kept += move == solver.solve(position).best_move
    assert kept < 20


def test_threads_get_the_same_moves(solver):
    def move(seed):
        return solver.play(gc.load("checkers").start(), level=7, seed=seed)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(move, range(24))) == list(map(move, range(24)))


@pytest.mark.parametrize("game", BOARD_GAMES, ids=repr)
def test_seeds_give_variety(game, solver):
    def opening(seed):
        match = gc.Match(game)
        for _ in range(5):
            match.play(solver.play(match, level=5, seed=seed))
        return match.position

    assert len({opening(seed) for seed in range(6)}) > 1


def test_without_a_seed_it_varies(solver):
    assert len({solver.play(gc.load("checkers").start(), level=1) for _ in range(40)}) > 1


@pytest.mark.parametrize(
    ("game", "level", "other", "games"),
    [
        ("checkers", 6, 1, 6),
        ("help-yourself", 6, 1, 6),
        ("hoppity-scoot", 6, 1, 6),
        ("fox-and-geese", 10, 1, 6),
        ("goban", 5, 1, 10),
    ],
)
def test_a_much_higher_level_wins(solver, game, level, other, games):
    assert score(solver, game, level, other, games) >= 0.75


def test_a_beginner_falls_for_a_fork_but_not_for_less(solver):
    game = gc.load("tic-tac-toe")

    def replies(text, level):
        return {solver.play(game.position(text), level=level, seed=seed) for seed in range(30)}

    assert replies("XX./OO./...", 1) == {"c3"}
    assert len(replies("XX./O../...", 1)) > 1
    assert replies("XX./O../...", 4) == {"c3"}
    assert replies("X../.O./..X", 4) & {"a1", "c3"}
    assert replies("X../.O./..X", 10) == {"a2", "b1", "b3", "c2"}


@pytest.mark.parametrize("level", [4, 10])
def test_with_three_players_it_stops_the_next_one(solver, level):
    match = gc.Match(gc.load("goban", players=3))
    for move in ["a1", "h8", "h1", "a2", "f8", "f1", "a3", "d7", "d2", "a4", "h5"]:
        match.play(move)
    assert {solver.play(match, level=level, seed=seed) for seed in range(5)} == {"a5"}


def test_a_level_that_looks_two_plies_ahead_gives_no_king_away(solver):
    """10-14 and 10-15 lose it for nothing."""
    moves = {str(solver.play("B:WK18,32:BK10,1", level=2, seed=seed)) for seed in range(40)}
    assert len(moves) > 1
    assert not moves & {"10-14", "10-15"}


@pytest.mark.parametrize("limit", [{"time_limit": 0}, {"node_limit": 0}, {"depth": 1}])
@pytest.mark.parametrize("game", BOARD_GAMES, ids=repr)
def test_the_least_limit_still_gives_a_move(solver, game, limit):
    for level in (1, 6, 10):
        assert solver.play(game.start(), level=level, **limit) in game.start().moves()


@pytest.mark.parametrize("game_id", [info.id for info in gc.games() if info.kind != "board"])
def test_a_choice_in_a_game_of_luck(game_id, solver):
    if (position := choice_in(gc.load(game_id), 0)) is not None:
        for level, limit in ((1, None), (4, None), (10, 0)):
            move = solver.play(position, level=level, seed=2, node_limit=limit)
            assert move in position.moves()
            assert move == gc.Solver().play(position, level=level, seed=2, node_limit=limit)


def test_a_users_own_games(solver):
    nim = gc.load(gc.register(Nim).id, heap=14)
    assert {solver.play(nim.start(), level=10, seed=seed) for seed in range(4)} == {2}
    assert len({solver.play(nim.start(), level=1, seed=seed) for seed in range(20)}) > 1
    position = choice_in(gc.load(gc.register(Pig).id), 0)
    assert solver.play(position, level=5, seed=1) in position.moves()


@pytest.mark.parametrize("level", [0, 11, 2.5, "3", True])
def test_a_bad_level(solver, level):
    with pytest.raises(ValueError, match="level must be a whole number from 1 to 10"):
        solver.play(FIRST_POSITION, level=level)


def test_the_terminal_plays_the_same_game_for_a_seed():
    def game(seed):
        words = ("--seats", "c,c", "--level", 2, "--max-plies", 10, "--seed", seed)
        return output("play", "checkers", *words).partition("\n")[2]

    assert game(1) == game(1) != game(2)
    assert run("play", "checkers", "--level", 11).status == 2


def test_levels_meet_in_a_match():
    words = ("-g", "fox-and-geese", "--pairs", 3, "--random-plies", 0)
    report = json_output("match", "level=10", "gamechest", "--level", 1, *words)
    assert (report["wins"], report["repeated_pairs"]) == (6, 0)
    status, _, error = run("match", "level=0", "level=1")
    assert (status, "from 1 to 10" in error) == (2, True)
