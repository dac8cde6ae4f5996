"""A slow, plain model of tic-tac-toe and goban, which shares nothing with the library."""

from functools import cache
from itertools import product


class Model:
    """A state is `(board, seat)`, and a board a frozenset of `((column, row), seat)`."""

    def __init__(self, game):
        options = {"rows": 8, "columns": 8, "in_a_row": 5, "markers": 64, "after_placing": "draw"}
        options.update(game.options)
        self.players, self.markers = game.players, options["markers"]
        self.after_placing, self.first = options["after_placing"], options["first"]
        self.squares = list(product(range(options["columns"]), range(options["rows"])))
        lines = (
            frozenset((x + dx * at, y + dy * at) for at in range(options["in_a_row"]))
            for (x, y), (dx, dy) in product(self.squares, [(1, 0), (0, 1), (1, 1), (1, -1)])
        )
        self.lines = [line for line in lines if line <= set(self.squares)]
        self.value, self.lines_held = cache(self.value), cache(self.lines_held)

    def state_of(self, position):
        pieces = position.pieces.items()
        board = {((ord(name[0]) - 97, int(name[1]) - 1), piece.seat) for name, piece in pieces}
        return frozenset(board), position.side_to_move

    def winners(self, state):
        seats = range(self.players)
        return tuple(seat for seat in seats if self.lines_held(owned(state, seat)))

    def lines_held(self, own):
        return [line for line in self.lines if line <= own]

    def successors(self, state):
        """The state after each move, by its notation."""
        board, seat = state
        following = (seat + 1) % self.players
        own = [at for at, owner in board if owner == seat]
        taken = {at for at, _ in board}
        empty = [at for at in self.squares if at not in taken]
        if self.winners(state) or not empty:
            return {}
        if len(own) < self.markers:
            return {name(to): (board | {(to, seat)}, following) for to in empty}
        if self.after_placing == "draw":
            return {}
        reach = 1 if self.after_placing == "step" else 8
        moves = {
            f"{name(at)}-{name(to)}": (board - {(at, seat)} | {(to, seat)}, following)
            for at, to in product(own, empty)
            if max(abs(at[0] - to[0]), abs(at[1] - to[1])) <= reach
        }
        return moves or {"pass": (board, following)}

    def perft(self, state, depth):
        if depth == 0:
            return 1
        return sum(self.perft(each, depth - 1) for each in self.successors(state).values())

    def value(self, state):
        """`(outcome, distance)` by plain minimax, for two players in a game that must end."""
        values = list(self.move_values(state).values())
        if not values:
            return ("loss", 0) if self.winners(state) else ("draw", None)
        return max(values, key=merit)

    def can_win_at_once(self, state, seat):
        board, _ = state
        own = owned(state, seat)
        gaps = {at for line in self.lines if len(line - own) == 1 for at in line - own}
        endings = tuple(map(name, gaps - {at for at, _ in board}))
        moves = self.successors((board, seat)) if endings else {}
        return any(self.winners(to) for move, to in moves.items() if move.endswith(endings))

    def wins_within(self, state, plies):
        """Whether the side to move can force a row in that many plies, an odd number."""
        if self.can_win_at_once(state, state[1]):
            return True
        return plies > 1 and any(
            self.loses_within(to, plies - 1) for to in self.successors(state).values()
        )

    def loses_within(self, state, plies):
        opponent = owned(state, 1 - state[1])
        if all(len(line - opponent) > plies // 2 for line in self.lines):
            return False
        replies = self.successors(state).values()
        return bool(replies) and all(
            not self.winners(to) and self.wins_within(to, plies - 1) for to in replies
        )

    def move_values(self, state):
        return {move: backed_up(*self.value(to)) for move, to in self.successors(state).items()}


def owned(state, seat):
    return frozenset(at for at, owner in state[0] if owner == seat)


@cache
def name(square):
    return f"{chr(97 + square[0])}{square[1] + 1}"


def backed_up(outcome, distance):
    if outcome == "draw":
        return outcome, None
    return ("win" if outcome == "loss" else "loss"), distance + 1


def merit(value):
    outcome, distance = value
    return {"win": 1, "draw": 0, "loss": -1}[outcome] * (1000 - (distance or 0))
