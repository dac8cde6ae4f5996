"""Weigh the rulebook's advice on the first moves of checkers.

    python examples/weigh_the_openings.py

The book says that 21-17 loses a man after 9-14 and after 10-14, that 11-15 is the strongest first
move, and that 9-13 is the weakest.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import Any

import gamechest as gc

START = gc.load("checkers").start()
PLIES_TO_REGAIN = 8


def black_lead(position: gc.Position) -> int:
    return sum(1 if piece.seat == 0 else -1 for piece in position.pieces.values())


def keeps_a_man(position: gc.Position, plies: int) -> bool:
    """Whether Black can be a man ahead after so many plies and any jumps still due."""
    moves = position.moves()
    if not moves or (plies <= 0 and not moves[0].captured):
        return black_lead(position) >= 1
    results = (keeps_a_man(position.play(move), plies - 1) for move in moves)
    return any(results) if position.turn == 0 else all(results)


def judge_the_reply(first_move: str, nodes: int) -> Iterator[str]:
    position = START.play(first_move).play("21-17")
    solution = gc.solve(position, node_limit=nodes)
    lost = keeps_a_man(position, PLIES_TO_REGAIN)
    yield f"After {first_move}, 21-17 {'loses a man' if lost else 'loses no man'}."
    yield f"  Every defence was tried for {PLIES_TO_REGAIN} plies."
    yield f"  Best play is {text_of(solution.line[:6])}: {worth(solution)} for Black."


def rank_first_moves(nodes: int) -> Iterator[str]:
    ranking = gc.analyse(START, node_limit=nodes * len(START.moves()))
    yield "The first moves, best first:"
    for place, (move, solution) in enumerate(ranking, 1):
        yield f"  {place}. {move!s:<6} {worth(solution)}  {text_of(solution.line[1:6])}"
    places = {str(move): place for place, (move, _) in enumerate(ranking, 1)}
    yield f"The book's strongest, 11-15, is number {places['11-15']}."
    yield f"The book's weakest, 9-13, is number {places['9-13']}."


def worth(solution: gc.Solution) -> str:
    if solution.outcome is not None:
        return f"a proven {solution.outcome}"
    return f"{solution.evaluation:+.2f} men (estimated)"


def text_of(moves: tuple[Any, ...]) -> str:
    return " ".join(map(str, moves))


def main() -> None:
    parser = argparse.ArgumentParser(description="Weigh the rulebook's advice on the openings.")
    parser.add_argument("--nodes", type=int, default=20_000_000, help="for each move searched")
    nodes = parser.parse_args().nodes
    if nodes < 1000:
        parser.error("--nodes must be 1000 or more")
    for first_move in ("9-14", "10-14"):
        print(*judge_the_reply(first_move, nodes), sep="\n")
    print(*rank_first_moves(nodes), sep="\n")


if __name__ == "__main__":
    main()
