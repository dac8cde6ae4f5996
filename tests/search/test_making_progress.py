"""A proven win gets on with it, even for a caller who keeps nothing from move to move."""

import pickle
from bisect import bisect_left

import pytest

import gamechest as gc

CHOOSERS = {
    "solve": lambda solver, position: solver.solve(position, node_limit=300_000).best_move,
    "analyse": lambda solver, position: solver.analyse(position, node_limit=300_000)[0][0],
    "play": lambda solver, position: solver.play(position, node_limit=300_000),
}
# Following the first proof that a search finds goes round in circles from these.
ENDINGS = ["B:WK1,K30:BK6,16,K22", "B:WK5,K30:BK10,16,K22"]


def stubborn_reply(position, seen):
    """A move that repeats a position if there is one, and else the longest defence."""
    moves = [move for move, _ in gc.analyse(position)]
    return next((move for move in moves if position.play(move) in seen), moves[0])


@pytest.mark.parametrize("call", CHOOSERS)
@pytest.mark.parametrize("text", ENDINGS)
def test_a_new_solver_for_each_move_never_repeats_a_position(text, call):
    gc.tables.build("checkers", 4)
    position, seen = gc.load("checkers").position(text), set()
    while len(position.pieces) > 4:
        assert position not in seen
        seen.add(position)
        position = position.play(CHOOSERS[call](gc.Solver(table_pieces=4), position))
        assert gc.solve(position).outcome == "loss"
        position = position.play(stubborn_reply(position, seen))


def test_a_move_that_the_limit_left_no_room_for_is_found_when_it_is_read():
    gc.tables.build("checkers", 4)

    def least_proof(text):
        def within(nodes):
            return gc.Solver(table_pieces=4).solve(text, node_limit=nodes)

        return within(bisect_left(range(300_000), True, 1, key=lambda n: bool(within(n).outcome)))

    found = map(least_proof, ENDINGS)
    barely = next(each for each in found if each.outcome and "best_move" not in repr(each))
    assert barely.best_move == barely.line[0]
    assert gc.solve(barely.position.play(barely.best_move)).outcome == "loss"
    assert "best_move" in repr(barely)
    assert pickle.loads(pickle.dumps(barely)).to_dict() == barely.to_dict()
