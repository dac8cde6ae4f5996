"""The six games on the dark squares, written slowly and plainly, as an oracle for the native core.

It shares no code with the package. A `State` holds sets of square numbers, and a move is its full
spelling:

    model = PlainGame("checkers")
    state = parse("W:W27:B15,23")
    {move: fen(after) for move, after in model.successors(state).items()}
"""

from typing import NamedTuple

BLACK, WHITE = 0, 1
PLACE = {n: ((n - 1) // 4, (n - 1) % 4 * 2 + ((n - 1) // 4 + 1) % 2) for n in range(1, 33)}
NUMBER = {place: n for n, place in PLACE.items()}
DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]

CHECKERS = ("checkers", "help-yourself", "corner-checkers")
HOPPING = ("hoppity-scoot", "shifting-pyramids")
GAMES = (*CHECKERS, "fox-and-geese", *HOPPING)

STARTS = {
    "checkers": (range(1, 13), range(21, 33)),
    "help-yourself": (range(1, 13), range(21, 33)),
    "corner-checkers": ((2, 3, 4, 7, 8, 11, 12, 16, 20), (13, 17, 21, 22, 25, 26, 29, 30, 31)),
    "fox-and-geese": ((1, 2, 3, 4), (29,)),
    "hoppity-scoot": ((1, 2, 5, 6, 9, 13), (20, 24, 27, 28, 31, 32)),
    "shifting-pyramids": (
        (1, 2, 3, 4, 6, 7, 8, 10, 11, 15),
        (18, 22, 23, 25, 26, 27, 29, 30, 31, 32),
    ),
}


class State(NamedTuple):
    sides: tuple[frozenset, frozenset]
    kings: frozenset
    turn: int


def parse(text):
    """Read a FEN in its standard form."""
    turn, white, black = text.split(":")
    lists = [[name for name in side[1:].split(",") if name] for side in (black, white)]
    sides = tuple(frozenset(int(name.lstrip("K")) for name in names) for names in lists)
    kings = frozenset(int(name[1:]) for names in lists for name in names if name[0] == "K")
    return State(sides, kings, "BW".index(turn))


def fen(state):
    black, white = (
        ",".join(f"K{n}" if n in state.kings else str(n) for n in sorted(side))
        for side in state.sides
    )
    return f"{'BW'[state.turn]}:W{white}:B{black}"


def beyond(square, diagonal, distance=1):
    row, column = PLACE[square]
    return NUMBER.get((row + diagonal[0] * distance, column + diagonal[1] * distance))


class PlainGame:
    def __init__(self, game_id, full_goal=False):
        self.id = game_id
        self.full_goal = full_goal

    def start(self):
        first = WHITE if self.id == "fox-and-geese" else BLACK
        return State(tuple(map(frozenset, STARTS[self.id])), frozenset(), first)

    def crowning_squares(self, seat):
        if self.id == "corner-checkers":
            return ({29}, {4})[seat]
        return ({29, 30, 31, 32}, {1, 2, 3, 4})[seat] if self.id in CHECKERS else set()

    def successors(self, state):
        """The state after each legal move, by the move's full spelling."""
        if self._arrived(state) is not None or not all(state.sides):
            return {}
        moves = self._jumps(state) if self.id in CHECKERS else []
        moves = moves or [(path, ()) for path in self._quiet_paths(state)]
        return {
            ("x" if taken else "-").join(map(str, path)): self._after(state, path, taken)
            for path, taken in moves
        }

    def winner(self, state):
        """The seat that has won, or None while there is a move."""
        if self.successors(state):
            return None
        if (arrived := self._arrived(state)) is not None:
            return arrived
        stuck = state.turn if state.sides[1 - state.turn] else 1 - state.turn
        if self.id == "help-yourself":
            return stuck
        ahead = self.stall_winner(state)
        return 1 - stuck if ahead is None else ahead

    def stall_winner(self, state):
        black, white = map(len, state.sides)
        return int(white > black) if self.id == "corner-checkers" and black != white else None

    def perft(self, state, depth):
        if depth == 0:
            return 1
        return sum(self.perft(after, depth - 1) for after in self.successors(state).values())

    def random_state(self, rng, most_pieces=12):
        """Pieces put down anywhere that the game allows."""
        free = rng.sample(range(1, 33), 32)
        sizes = [len(side) for side in STARTS[self.id]]
        if self.id in CHECKERS:
            sizes = [rng.randint(1, min(size, most_pieces)) for size in sizes]
        sides = tuple(frozenset(free.pop() for _ in range(size)) for size in sizes)
        share_of_kings = rng.random() if self.id in CHECKERS else 0
        kings = frozenset(
            square
            for seat, side in enumerate(sides)
            for square in sorted(side)
            if square in self.crowning_squares(seat) or rng.random() < share_of_kings
        )
        return State(sides, kings, rng.randrange(2))

    def _arrived(self, state):
        if self.id == "fox-and-geese":
            return WHITE if min(state.sides[WHITE]) <= 4 else None
        if self.id in HOPPING:
            for seat in (1 - state.turn, state.turn):
                goal, men = set(STARTS[self.id][1 - seat]), state.sides[seat]
                filling = state.sides[BLACK] | state.sides[WHITE] if self.full_goal else men
                if goal <= filling and goal & men:
                    return seat
        return None

    def _diagonals(self, state, square):
        is_fox = self.id == "fox-and-geese" and state.turn == WHITE
        if square in state.kings or self.id in HOPPING or is_fox:
            return DIAGONALS
        if self.id == "corner-checkers":
            return [each for each in DIAGONALS if each != ((-1, 1), (1, -1))[state.turn]]
        return [each for each in DIAGONALS if each[0] == (1, -1)[state.turn]]

    def _quiet_paths(self, state):
        occupied = state.sides[BLACK] | state.sides[WHITE]
        for start in state.sides[state.turn]:
            ends = {beyond(start, diagonal) for diagonal in self._diagonals(state, start)}
            reached = [start]
            for square in reached if self.id in HOPPING else ():
                for diagonal in DIAGONALS:
                    landing = beyond(square, diagonal, 2)
                    is_new = landing and landing not in occupied and landing not in reached
                    if is_new and beyond(square, diagonal) in occupied:
                        reached.append(landing)
            yield from ((start, end) for end in ends | set(reached) if end and end not in occupied)

    def _jumps(self, state):
        routes = [
            route for start in state.sides[state.turn] for route in self._routes(state, [start], [])
        ]
        distinct = {}
        for path, taken in sorted(routes):
            distinct.setdefault((path[0], path[-1], frozenset(taken)), (path, taken))
        most = max((len(taken) for _, taken in routes), default=0)
        least = max(most, 1) if self.id == "help-yourself" else 1
        return [(path, taken) for path, taken in distinct.values() if len(taken) >= least]

    def _routes(self, state, path, taken):
        occupied = (state.sides[BLACK] | state.sides[WHITE]) - {path[0]}
        crowned = path[0] not in state.kings and path[-1] in self.crowning_squares(state.turn)
        routes = []
        for diagonal in () if crowned else self._diagonals(state, path[0]):
            over, landing = beyond(path[-1], diagonal), beyond(path[-1], diagonal, 2)
            is_prey = over in state.sides[1 - state.turn] and over not in taken
            if is_prey and landing and landing not in occupied:
                routes += self._routes(state, [*path, landing], [*taken, over])
        return routes or [(path, taken)]

    def _after(self, state, path, taken):
        start, end = path[0], path[-1]
        sides = [side - set(taken) for side in state.sides]
        sides[state.turn] = sides[state.turn] - {start} | {end}
        kings = state.kings - {start, *taken}
        if start in state.kings or end in self.crowning_squares(state.turn):
            kings |= {end}
        return State(tuple(sides), kings, 1 - state.turn)
