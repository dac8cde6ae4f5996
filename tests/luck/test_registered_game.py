"""The odds solver on a game that is not in the box, against plain value iteration."""

from itertools import product

import pytest

import gamechest as gc
from registry_fixture import own_registry  # noqa: F401
from toy_games import Pig

TARGET = 12


@pytest.fixture(scope="module")
def worth():
    """`worth(mine, theirs, pot)`: the mover's chance after each choice."""
    rolling = dict.fromkeys(product(range(TARGET), repeat=3), 0.5)

    def choices(mine, theirs, pot):
        if mine + pot >= TARGET:
            return {"hold": 1.0}
        return {"roll": rolling[mine, theirs, pot], "hold": 1 - rolling[theirs, mine + pot, 0]}

    for _ in range(100):
        for mine, theirs, pot in rolling:
            kept = sum(max(choices(mine, theirs, pot + face).values()) for face in range(2, 7))
            rolling[mine, theirs, pot] = (kept + 1 - rolling[theirs, mine, 0]) / 6
    return choices


class PigToTheTarget(Pig):
    """Rolling on past the target is left out, so the states can be listed."""

    def moves(self, state):
        return ["hold"] if state.banked[state.seat] + state.pot >= self.target else ["roll", "hold"]


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        ([2], (0, 0, 2)),
        ([6, "roll", 5], (0, 0, 11)),
        ([6, "roll", 4, "hold", 3], (0, 10, 3)),
        ([4, "hold", 1, 5], (4, 0, 5)),
    ],
)
def test_chances_and_best_move(worth, moves, points):
    position = gc.load(gc.register(PigToTheTarget).id, target=TARGET).start()
    for move in moves:
        position = position.play(move)
    solution, choices = gc.solve(position), worth(*points)
    assert solution.status == "converged"
    assert solution.win_chances[position.turn] == pytest.approx(max(choices.values()), abs=1e-9)
    assert solution.best_move == max(choices, key=choices.get)


def test_a_game_with_endless_states_is_estimated():
    start = gc.load(gc.register(Pig).id, target=TARGET).start()
    solution = gc.Solver(memory="64 MB").solve(start, time_limit=2)
    assert solution.status == "estimated"
    assert sum(solution.win_chances) == pytest.approx(1)
