"""The openings that the games of a match start from."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from gamechest.core.checks import listed, quoted
from gamechest.core.game import Game
from gamechest.core.position import Position

Opening = tuple[str, ...]

DECKS = ("standard", "mail", "barred")
_TRIES_FOR_A_NEW_ONE = 50


def ballots(deck: str = "standard") -> list[tuple[str, ...]]:
    """The three-move openings of checkers, each as three moves' text.

    The decks are `"standard"` (144), `"mail"` (12 more) and `"barred"` (18), in the order of the
    American Checker Federation's numbers.
    """
    if deck not in DECKS:
        raise ValueError(f"there is no deck {quoted(deck)} (the decks: {listed(DECKS)})")
    with Path(__file__).with_name("ballots.csv").open(encoding="utf-8", newline="") as file:
        return [tuple(row["moves"].split()) for row in csv.DictReader(file) if row["deck"] == deck]


def openings(
    game: Game, deck: Sequence[Opening], random_plies: int, seed: int
) -> Iterator[Opening]:
    """The deck, shuffled and dealt again without end, with random plies after each opening.

    Random plies lead to a position that was not used before, while such a one can be found.
    """
    generator = random.Random(seed)
    used: set[Position] = set()
    while True:
        for stem in generator.sample(deck, len(deck)):
            start = game.start()
            for move in stem:
                start = start.play(move)
            tail: Opening | None = None
            for _ in range(_TRIES_FOR_A_NEW_ONE):
                moves, end = _random_line(start, random_plies, generator)
                if not end.is_over:
                    tail = moves
                    if not random_plies or end not in used:
                        used.add(end)
                        break
            if tail is None:
                raise ValueError(f"{game.id} is over within {random_plies} random plies: use fewer")
            yield stem + tail


def _random_line(
    position: Position, plies: int, generator: random.Random
) -> tuple[Opening, Position]:
    moves: list[str] = []
    while len(moves) < plies and not position.is_over:
        move = generator.choice(position.moves())
        moves.append(str(move))
        position = position.play(move)
    return tuple(moves), position
