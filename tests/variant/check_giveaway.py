"""Tests of a build to which follow_the_docs.py has added plain giveaway. .ci/sanitize runs them."""

import pickle
import random

import pytest

import gamechest as gc
from brute_force import solve_all
from gamechest.matches import hub_text
from plain_model import PlainGame, fen

ID = "giveaway-checkers"
FORK = "B:W6,7,15:B2"  # Black may take one piece or two.


def moves_in(game_id, text):
    return [str(move) for move in gc.load(game_id).position(text).moves()]


def test_it_is_in_the_catalogue():
    assert ID in [info.id for info in gc.games()]
    start = gc.load(ID).start()
    assert pickle.loads(pickle.dumps(start)) == start != gc.load("checkers").start()
    assert start.game.quiet_ply_limit == 80
    assert ID in hub_text.VARIANTS


def test_a_batch_plays_it(instruction_set):
    start = gc.load(ID).position("B:W6:B2")
    batch = gc.Batch(ID, 1)
    batch.reset(positions=gc.pack([start]))
    rewards, done = batch.step([start.action("2x9")])
    assert (rewards.tolist(), done.tolist()) == ([[-1, 1]], [True])


def test_any_jump_may_be_chosen_and_the_stuck_side_wins():
    assert moves_in(ID, FORK) == moves_in("checkers", FORK) == ["2x9", "2x11x18"]
    assert moves_in("help-yourself", FORK) == ["2x11x18"]
    assert gc.load(ID).position("B:W6:B2").play("2x9").winners == (1,)
    with pytest.raises(gc.IllegalMoveError, match="the jump must go on to 18"):
        gc.load(ID).position(FORK).play("2x11")


def test_perft_is_that_of_checkers(instruction_set):
    assert gc.perft(gc.load(ID).start(), 8) == 845_931
    model, rng = PlainGame("checkers"), random.Random(1)
    for _ in range(100):
        text = fen(model.random_state(rng))
        counts = [gc.perft(gc.load(game).position(text), 4) for game in (ID, "checkers")]
        assert counts[0] == counts[1], text


def test_the_tables_agree_with_brute_force(tmp_path):
    gc.tables.build(ID, 3, cache=tmp_path)
    gc.tables.verify(ID, 3, cache=tmp_path)
    expected, solver = solve_all(gc.load(ID).position("B:W5,6:B26")), gc.Solver(cache=tmp_path)
    assert {outcome for outcome, _ in expected.values()} >= {"win", "loss"}
    assert {position: solver.probe(position) for position in expected} == expected


def test_the_search_agrees_with_the_tables(tmp_path):
    game = gc.load(ID)
    searching, reading = gc.Solver(tmp_path, table_pieces=0), gc.Solver(tmp_path)
    for text in ("B:W18:B10", "B:W18,19:B10", FORK):
        found = searching.solve(game.position(text), node_limit=200_000)
        known = reading.solve(game.position(text))
        assert found.method != known.method == "endgame tables"
        assert (found.status, found.outcome) == ("proven", known.outcome)
