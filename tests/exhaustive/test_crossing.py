import pytest

import gamechest as gc
from gamechest.crossing import shortest_crossing

DIAGONALS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def cell(number):
    row, at = divmod(number - 1, 4)
    return row, 2 * at + 1 - row % 2


def targets(men, start):
    """Where one man may go, with none of the library's code."""
    free = set(map(cell, range(1, 33))) - men
    landings = [start]
    for row, column in landings:
        for down, right in DIAGONALS:
            beyond = (row + 2 * down, column + 2 * right)
            if (row + down, column + right) in men and beyond in free - set(landings):
                landings.append(beyond)
    steps = [(start[0] + down, start[1] + right) for down, right in DIAGONALS]
    return free & {*landings, *steps}


@pytest.mark.parametrize(("name", "fewest"), [("hoppity-scoot", 15), ("shifting-pyramids", 17)])
def test_the_crossing_is_legal_and_as_short_as_is_known(name, fewest):
    pieces = gc.load(name).start().pieces
    men, goal = ({cell(at) for at in pieces if pieces[at].seat == seat} for seat in (0, 1))
    moves = shortest_crossing(name)
    for move in moves:
        start, end = cell(move.start), cell(move.end)
        assert start in men
        assert end in targets(men, start)
        assert str(move) == f"{move.start}-{move.end}"
        men = men - {start} | {end}
    assert men == goal
    assert len(moves) == fewest


def test_other_games_are_refused():
    with pytest.raises(ValueError, match="not checkers"):
        shortest_crossing("checkers")
