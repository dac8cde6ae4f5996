"""Games of luck with published values, written as plain `Rules` as a designer would."""

from fractions import Fraction
from typing import NamedTuple

import gamechest as gc


class PigState(NamedTuple):
    banked: tuple = (0, 0)
    pot: int = 0
    seat: int = 0
    rolling: bool = True


class PlainPig(gc.Rules):
    """The Pig of docs/adding-a-game.md. To 100, the first player has 0.530592725."""

    id, title = "plain-pig", "Pig"

    def __init__(self, target=20):
        self.target = target

    def start(self):
        return PigState()

    def turn(self, state):
        if state.banked[state.seat] + state.pot >= self.target:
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
        return PigState(tuple(banked), seat=1 - state.seat)

    def winners(self, state):
        return [state.seat]


class Ur(gc.Rules):
    """The Royal Game of Ur by Finkel's rules. With two pieces the first player has 0.51857291."""

    id, title = "plain-ur", "The Royal Game of Ur"
    throws = tuple((count, ways / 16) for count, ways in enumerate((1, 4, 6, 4, 1)))

    def __init__(self, pieces=2):
        self.pieces = pieces

    def start(self):
        return ((0,) * self.pieces,) * 2, 0, 0

    def turn(self, state):
        men, seat, throw = state
        if men[0][0] == 15 or men[1][0] == 15:
            return None
        return seat if throw else gc.CHANCE

    def chances(self, state):
        return self.throws

    def moves(self, state):
        men, seat, throw = state
        own, theirs = men[seat], men[1 - seat]
        return [
            start
            for start in dict.fromkeys(own)
            if (end := start + throw) == 15
            or (end < 15 and end not in own and not (end == 8 and end in theirs))
        ]

    def after(self, state, move):
        men, seat, throw = state
        if not throw:
            rolled = men, seat, move
            return rolled if move and self.moves(rolled) else (men, 1 - seat, 0)
        end, own, theirs = move + throw, list(men[seat]), men[1 - seat]
        own[own.index(move)] = end
        if 5 <= end <= 12 and end in theirs:
            theirs = tuple(sorted(0 if at == end else at for at in theirs))
        own = tuple(sorted(own))
        return (theirs, own) if seat else (own, theirs), seat if end in (4, 8, 14) else 1 - seat, 0

    def winners(self, state):
        return [seat for seat, own in enumerate(state[0]) if own[0] == 15]


def loaded(rules, **options):
    return gc.load(gc.register(rules).id, **options)
