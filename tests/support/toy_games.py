"""Small games, written as a user would write them."""

import gamechest as gc
from designers_games import PlainPig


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


class Pig(PlainPig):
    """With scores, and won only by points that are banked."""

    id = "toy-pig"

    def __init__(self, target=10):
        self.target = target

    def turn(self, state):
        if max(state.banked) >= self.target:
            return None
        return gc.CHANCE if state.rolling else state.seat

    def winners(self, state):
        return [seat for seat in (0, 1) if state.banked[seat] >= self.target]

    def scores(self, state):
        return state.banked
