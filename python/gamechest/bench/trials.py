"""Positions on which a generator with a wrong rule gives a wrong count."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import pairwise

from gamechest.builtin.board.draughts import DraughtsGame, DraughtsPosition
from gamechest.core.errors import InvalidPositionError
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.solvers.counting import perft

_RARE_RULES = (
    ("W:W11:B6,7", "B:W26,27:B22"),  # A man is crowned in mid-jump.
    ("B:W20,27:B23", "W:W10:B6,13"),  # A new king must stop.
    ("B:W6,7,14,15:BK2", "W:WK31:B18,19,26,27"),  # A ring of captures.
    ("B:W6,7,14,15:B2", "W:W31:B18,19,26,27"),  # Two routes lead to one square.
)
# Kings here have up to 42 moves, which is more than many a generator's array holds.
_ROOMY = (6, 7, 8, 14, 15, 16, 22, 23, 24, 5, 13, 21)
_RANDOM_GAMES = 20
_LONGEST_RANDOM_GAME = 150
_PLACEMENTS = 3000
# Later plies show whether a move was made rightly, so count as deep as this many leaves allow.
_MOST_LEAVES = 400
_DEEPEST = 6
# One piece can jump all nine of either set.
_PREY = ({6, 7, 8, 14, 15, 16, 22, 23, 24}, {9, 10, 11, 17, 18, 19, 25, 26, 27})


def trials(start: Position) -> Iterator[tuple[Position, int]]:
    """Positions of the same game, each with a depth to count to. They are the same on every run."""
    game, generator = start.game, random.Random(0)
    if game.family == "checkers":
        for texts in _RARE_RULES:
            yield from ((game.position(text), depth) for text in texts for depth in (1, 2, 3))
        kings = ",".join(f"K{square}" for square in _ROOMY[: len(game.start().pieces) // 2])
        yield game.position(f"B:WK32:B{kings}"), 1
    positions = []
    for _ in range(_RANDOM_GAMES):
        line = [start]
        while len(line) < _LONGEST_RANDOM_GAME and not line[-1].is_over:
            line.append(line[-1].play(generator.choice(line[-1].moves())))
        positions += [generator.choice(line[:-1] or line), line[-2:][0]]
    if isinstance(game, DraughtsGame):
        positions += _telling_placements(game, generator)
    for position in positions:
        depth = 2
        while depth < _DEEPEST and 0 < perft(position, depth + 1) <= _MOST_LEAVES:
            depth += 1
        yield position, depth


def _telling_placements(game: Game, generator: random.Random) -> Iterator[Position]:
    """Of many random placements, a few that between them show every trait that any shows."""
    traits = {}
    for _ in range(_PLACEMENTS):
        with suppress(InvalidPositionError):
            position = game.position(_placement(game, generator))
            traits[position] = set(_traits(position))
    seen: set[Hashable] = set()
    for position in sorted(traits, key=lambda each: -len(traits[each])):
        if not traits[position] <= seen:
            seen |= traits[position]
            yield position


def _placement(game: Game, generator: random.Random) -> str:
    """Pieces drawn toward where rare things happen: the path of a long jump, or a race's goal."""
    start, mover = game.start().pieces, generator.randrange(2)
    homes = [{square for square in start if start[square].seat == seat} for seat in range(2)]
    free, sides = list(range(1, 33)), ["", ""]
    for seat in (1 - mover, mover):
        count, share_of_kings, lure = len(homes[seat]), 0.0, homes[1 - seat]
        if game.family == "checkers":
            count, share_of_kings = generator.randint(1, count), generator.random()
            lure = set() if seat == mover else generator.choice(_PREY)
        pull = generator.random()
        free.sort(key=lambda square: generator.random() - pull * (square in lure))
        names = (f"{'K' * (generator.random() < share_of_kings)}{each}" for each in free[:count])
        sides[seat], free = ",".join(names), free[count:]
    return f"{'BW'[mover]}:W{sides[1]}:B{sides[0]}"


def _traits(position: Position) -> Iterator[Hashable]:
    """What a generator may get wrong here, for each kind of piece that moves."""
    assert isinstance(position, DraughtsPosition)
    pieces, moves = position.pieces, position.moves()
    routes = Counter((move.start, move.end) for move in moves)
    for move in moves:
        piece, path, after = pieces[move.start], move.path, position.play(move)
        if after.is_over:
            yield piece, "ends the game", move.end, after.winners
            continue  # With no reply, the count can't show whether the rest was right.
        for hop, squares in enumerate(pairwise(path)):
            yield piece, squares, hop > 0
        has_twin, has_loop = routes[move.start, move.end] > 1, len(set(path)) < len(path)
        takes_king = any(pieces[square].king for square in move.captured)
        yield piece, len(move.captured), has_twin, has_loop, takes_king, len(moves) > 1
