"""`prove` gives proofs that hold, in every game, by a walk that shares nothing with it."""

import pickle
import random

import pytest

import gamechest as gc
from proof_files import entries_of, holds

FIRST_POSITION = "W:WK19,K23:B12,K28"


def checked(proof, outcome):
    assert proof.outcome == outcome
    assert holds(proof)
    assert gc.verify(proof) is proof
    return proof


def random_ending(game, pieces, rng):
    while True:
        squares = [rng.choice(["", "", "K"]) + str(at) for at in rng.sample(range(1, 33), pieces)]
        cut = rng.randrange(1, pieces)
        try:
            sides = ",".join(squares[:cut]), ",".join(squares[cut:])
            return game.position("{}:W{}:B{}".format(rng.choice("BW"), *sides))
        except gc.InvalidPositionError:
            continue


def test_the_smallest_proof():
    proof = checked(gc.prove("B:W18:B14"), "win")
    assert (len(proof), proof.tables, str(proof.move("B:W18:B14"))) == (1, 0, "14x23")
    assert proof.move("W:W18:B14") is None
    assert repr(proof) == "<Proof of a win at B:W18:B14: 1 entry, tables=0>"


@pytest.mark.parametrize("tables", [0, 2, 3])
def test_a_long_win_goes_down_to_the_tables_that_are_asked_for(tables):
    proof = checked(gc.prove(FIRST_POSITION, tables=tables), "win")
    assert proof.tables == tables
    assert 30 < len(proof) < 2000


def test_by_default_the_root_is_not_left_to_the_tables():
    assert checked(gc.prove(FIRST_POSITION), "win").tables == 3
    empty = checked(gc.prove(FIRST_POSITION, tables=4), "win")
    assert (len(empty), bool(empty)) == (0, True)


@pytest.mark.parametrize("name", ["checkers", "help-yourself", "corner-checkers"])
def test_random_endings_agree_with_the_tables(name):
    game, rng, outcomes = gc.load(name), random.Random(name), set()
    for pieces, tables in [(2, 0)] * 12 + [(3, 2)] * 8 + [(3, 0)] * 3:
        position = random_ending(game, pieces, rng)
        outcome = gc.solve(position).outcome
        checked(gc.prove(position, tables=tables), outcome)
        outcomes.add(outcome)
    assert len(outcomes) == 3


@pytest.mark.parametrize("name", ["checkers", "help-yourself", "corner-checkers"])
def test_outcome_tables_alone_lead_through_a_win(name, tmp_path):
    gc.tables.build(name, 3, distances=False, cache=tmp_path)
    solver, rng = gc.Solver(tmp_path, build=False), random.Random(1)
    for _ in range(8):
        position = random_ending(gc.load(name), 3, rng)
        if (outcome := gc.solve(position).outcome) != "draw":
            checked(gc.prove(position, solver=solver, tables=0), outcome)


def test_with_no_tables_at_all(tmp_path):
    solver = gc.Solver(tmp_path, build=False)
    checked(gc.prove("B:WK1:BK32", solver=solver), "draw")
    checked(gc.prove("W:WK14,K15:BK1", solver=solver, tables=0), "win")
    assert not list(tmp_path.iterdir())


def test_a_solver_gets_a_proof_that_its_own_tables_can_verify():
    solver = gc.Solver(table_pieces=2)
    proof = gc.verify(gc.prove("W:WK10,K14,K32:BK1", solver=solver), solver=solver)
    assert proof.tables <= 2 < len(proof)


def test_the_side_ahead_in_corner_checkers_wins_by_going_round():
    position = gc.load("corner-checkers").position("W:WK29,K30:BK4")
    proof = checked(gc.prove(position, tables=0), "win")
    match = gc.Match(position, max_plies=200)
    while not match.is_over:
        match.play(proof.move(match.position) or match.position.moves()[0])
    assert match.winners == (1,)


def test_a_side_behind_in_corner_checkers_must_catch_up_to_draw():
    game, rng, found = gc.load("corner-checkers"), random.Random(3), 0
    while found < 12:
        position = random_ending(game, 3, rng)
        if gc.solve(position).outcome == "draw":
            checked(gc.prove(position, tables=2 * (found % 2)), "draw")
            found += 1


@pytest.mark.parametrize(
    ("name", "options", "text", "outcome"),
    [
        ("fox-and-geese", {}, None, "loss"),
        ("fox-and-geese", {}, "W:W15:B9,12,17,28", "win"),
        ("tic-tac-toe", {}, None, "draw"),
        ("tic-tac-toe", {"first": 1}, "O../.../.X.", "win"),
        ("tic-tac-toe", {"rows": 3, "columns": 4}, None, "win"),
        ("tic-tac-toe", {"rows": 2, "columns": 5, "in_a_row": 3}, None, "draw"),
        ("tic-tac-toe", {}, "XXX/OO./...", "loss"),
        ("tic-tac-toe", {}, "XOX/XOO/OXX", "draw"),
        ("goban", {}, "O......O/......../......../..XXX.../" + "......../" * 3 + "O.......", "win"),
        (
            "goban",
            {"after_placing": "step"},
            "O.O.O.O./......../......X./.XXXX.../" + "......../" * 3 + "O....... 0",
            "win",
        ),
        ("hoppity-scoot", {}, "B:W3,4,7,8,11,12:B19,20,27,28,31,32", "win"),
        ("hoppity-scoot", {"full_goal": True}, "W:W3,4,7,8,11,12:B16,20,27,28,31,32", "loss"),
        (
            "shifting-pyramids",
            {},
            "B:W5,6,7,8,9,10,11,12,13,16:B14,22,23,25,26,27,29,30,31,32",
            "win",
        ),
    ],
)
def test_the_other_games(name, options, text, outcome, tmp_path):
    game = gc.load(name, **options)
    position = game.start() if text is None else game.position(text)
    proof = checked(gc.prove(position), outcome)
    proof.save(tmp_path / "a.proof")
    again = gc.verify(tmp_path / "a.proof")
    assert (again.position, again.position.game, len(again)) == (position, game, len(proof))
    for at, move in entries_of(proof, tmp_path).items():
        assert (str(game.position(at)), str(again.move(at))) == (at, move)


def test_a_proof_goes_on_where_its_search_had_no_table(tmp_path):
    """So it verifies with the tables that were at hand, although it says that it may use more."""
    solver = gc.Solver(tmp_path, build=False)
    position = "W:W21,22,25,26,29,30,31:B1,14"
    proof = gc.prove(position, solver=solver, tables=8)
    entries = entries_of(proof, tmp_path)
    assert {len(gc.load("checkers").position(at).pieces) for at in entries} >= {8, 9}
    gc.verify(proof, solver=solver)
    assert not list(tmp_path.iterdir())

    # Without those entries it is still true, and only the tables can say so.
    moves = {proof.position.game.position(at): move for at, move in entries.items()}
    bare = {at: move for at, move in moves.items() if len(at.pieces) > 8}
    with pytest.raises(gc.TableError, match=r"tables of [78] pieces"):
        gc.verify(gc.Proof(position, proof.outcome, 8, bare), solver=solver)


def test_a_match_stands_for_its_position():
    match = gc.Match("tic-tac-toe")
    for move in ("b2", "b1"):
        match.play(move)
    assert checked(gc.prove(match), "win").position == match.position


def test_a_proof_can_be_pickled(tmp_path):
    proof = gc.prove(gc.load("tic-tac-toe").start())
    again = pickle.loads(pickle.dumps(proof))
    assert entries_of(again, tmp_path) == entries_of(proof, tmp_path)


def test_running_out_of_time_says_what_is_proven():
    with pytest.raises(TimeoutError, match="nothing is proven yet"):
        gc.prove(gc.load("checkers").start(), time_limit=0)
    with pytest.raises(TimeoutError, match=r"a proven draw .* not written out"):
        gc.prove(gc.load("tic-tac-toe", rows=4, columns=4, in_a_row=4).start(), time_limit=0)


def test_a_proof_too_large_for_the_memory_is_refused():
    start = gc.load("tic-tac-toe", rows=5, columns=5, in_a_row=5).start()
    with pytest.raises(ValueError, match=r"a proven draw .* passed 16,666 entries"):
        gc.prove(start, solver=gc.Solver(memory="2 MB"))


@pytest.mark.parametrize(
    ("at", "options", "cause"),
    [
        (gc.load("snake-dice").start(), {}, "not for snake-dice"),
        (gc.load("goban", players=3).start(), {}, "not for goban for 3"),
        (gc.load("tic-tac-toe").start(), {"tables": 2}, "tables must be 0"),
        (FIRST_POSITION, {"tables": 9}, "tables"),
        (FIRST_POSITION, {"time_limit": -1}, "time_limit"),
    ],
)
def test_what_has_no_proof_is_refused(at, options, cause):
    with pytest.raises(ValueError, match=cause):
        gc.prove(at, **options)


def test_a_position_of_another_game_has_no_move():
    with pytest.raises(ValueError, match="a proof of checkers, not of tic-tac-toe"):
        gc.prove("B:W18:B14").move(gc.load("tic-tac-toe").start())
