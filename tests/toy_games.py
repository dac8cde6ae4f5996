"""Small games, written as a user would write them."""

from fractions import Fraction
from typing import NamedTuple

import gamechest as gc


class Nim(gc.Rules):
    """Take one to three. Whoever takes the last wins."""

    id = "toy-nim"
    title = "Nim"
    player_counts = range(2, 5)

    def __init__(self, heap=10, first=0):
        self.heap, self.first = heap, first

    def start(self):
        return (self.heap, self.first)

    def turn(self, state):
        return state[1] if state[0] else None

    def moves(self, state):
        return range(1, min(state[0], 3) + 1)

    def after(self, state, move):
        return (state[0] - move, (state[1] + 1) % self.players)

    def winners(self, state):
        return [(state[1] - 1) % self.players]


class PigState(NamedTuple):
    banked: tuple
    pot: int
    seat: int
    rolling: bool


class Pig(gc.Rules):
    """Roll for as long as you dare: a 1 loses the turn's points."""

    id = "toy-pig"
    title = "Pig"

    def __init__(self, target=10):
        self.target = target

    def start(self):
        return PigState((0, 0), 0, 0, True)

    def turn(self, state):
        if max(state.banked) >= self.target:
            return None
        return gc.CHANCE if state.rolling else state.seat

    def moves(self, state):
        return ["roll", "hold"]

    def chances(self, state):
        return [(face, Fraction(1, 6)) for face in range(1, 7)]

    def after(self, state, move):
        if move == "roll":
            return state._replace(rolling=True)
        if move not in (1, "hold"):
            return state._replace(pot=state.pot + move, rolling=False)
        banked = list(state.banked)
        banked[state.seat] += state.pot if move == "hold" else 0
        return PigState(tuple(banked), 0, 1 - state.seat, True)

    def winners(self, state):
        return [seat for seat in (0, 1) if state.banked[seat] >= self.target]

    def scores(self, state):
        return state.banked
