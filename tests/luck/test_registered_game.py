"""The odds solver on a game that is not in the box, against plain value iteration."""

import math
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


class Gamble(gc.Rules):
    """Each in turn may wait, or stake the game on a coin that they win with their `odds`."""

    id, title = "gamble", "Gamble"

    def __init__(self, odds=(0.3, 0.3)):
        self.odds = odds

    def start(self):
        return 0, "choose"

    def turn(self, state):
        return {"choose": state[0], "toss": gc.CHANCE, "won": None}[state[1]]

    def moves(self, state):
        return ["wait", "stake"]

    def chances(self, state):
        return [(state[0], self.odds[state[0]]), (1 - state[0], 1 - self.odds[state[0]])]

    def after(self, state, move):
        if move == "wait":
            return 1 - state[0], "choose"
        return (state[0], "toss") if move == "stake" else (move, "won")

    def winners(self, state):
        return [state[0]]


@pytest.mark.parametrize(
    ("odds", "chance", "move", "length"),
    [
        ((0.3, 0.3), 0.5, "wait", math.inf),
        ((0.6, 0.2), 0.6, "stake", 2),
        ((0.3, 0.6), 0.4, "wait", 3),
    ],
)
def test_endless_play_is_a_draw_that_only_the_side_behind_settles_for(odds, chance, move, length):
    start = gc.load(gc.register(Gamble).id, odds=odds).start()
    solution, course = gc.solve(start), gc.statistics(start)
    assert (solution.win_chances[0], solution.best_move) == (pytest.approx(chance), move)
    assert (course.expected_length, course.ties) == (pytest.approx(length), length == math.inf)


class LongShot(Gamble):
    """Seat 0 wins one of its tosses in 100,000, and seat 1 three."""

    id = "long-shot"

    def start(self):
        return 0, "toss"

    def chances(self, state):
        return [("hit", hit := (1e-5, 3e-5)[state[0]]), ("miss", 1 - hit)]

    def after(self, state, move):
        return (state[0], "won") if move == "hit" else (1 - state[0], "toss")


def test_a_chain_too_slow_to_iterate_is_solved_all_the_same():
    solution = gc.solve(gc.load(gc.register(LongShot).id).start())
    exact = 1e-5 / (1 - (1 - 1e-5) * (1 - 3e-5))
    assert abs(solution.win_chances[0] - exact) <= solution.error < 1e-9
