"""Positions and solutions as the commands print them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gamechest.cli.terminal import columns, filled
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.solution import Solution, Status
from gamechest.render.text import (
    basis,
    numbered_rounds,
    others_text,
    seat_table,
    state_text,
    verdict,
)

if TYPE_CHECKING:
    from gamechest.solvers.simulation import Simulation

_SAYS_WHOSE_TURN = re.compile(r"\w\)? to [a-z]{3}")


def labelled(label: str, pieces: Iterable[str], gap: str = " ") -> str:
    """One fact, lined up with the others."""
    return filled(pieces, f"{label:<10}", gap)


def describe_board(position: Position) -> str:
    """The diagram, and whose turn it is unless the diagram says so."""
    diagram = position.diagram().rstrip()
    if position.turn in (CHANCE, None) or _SAYS_WHOSE_TURN.search(diagram):
        return diagram
    return f"{diagram}\n{state_text(position)}"


def describe_position(position: Position) -> str:
    """The diagram and the text."""
    return f"{describe_board(position)}\n\n{labelled('Position', [str(position)])}"


def describe_moves(position: Position) -> str:
    """The legal moves, or the chance outcomes with their probabilities."""
    if position.turn != CHANCE:
        return list_moves("Moves", position.moves())
    chances = (
        f"{move} ({chance:.1%})" if isinstance(chance, float) else f"{move} ({chance})"
        for move, chance in position.chances()
    )
    return list_moves("Outcomes", chances)


def list_moves(label: str, moves: Iterable[Move], remark: str = "") -> str:
    """Moves with commas between them, since a move's text may have spaces."""
    texts = [str(move) for move in moves]
    return labelled(label, [f"{text}," for text in texts[:-1]] + texts[-1:] + remark.split())


def describe_solution(solution: Solution) -> str:
    """The board, the verdict and the whole line."""
    position = solution.position
    lines = [describe_board(position), "", f"{verdict(solution)}.", ""]
    if table := seat_table(solution):
        lines += [columns(table, right=(1, 2)), ""]
    lines += [labelled("Position", [str(position)]), labelled("Status", basis(solution).split())]
    if solution.best_moves:
        lines.append(list_moves("Best", solution.best_moves, others_text(solution)))
    if len(solution.line) > 1 or (solution.line and solution.distance):
        lines.append(labelled("Line", numbered_rounds(position, solution.line), gap="  "))
    return "\n".join(lines)


def proof_advice(solutions: Iterable[Solution], was_asked: bool) -> str:
    """A closing paragraph on how to get a proof, if an estimate could have been one."""
    games = (each.position.game for each in solutions if each.status is Status.ESTIMATED)
    if was_asked or not any(game.players == 2 and not game.has_chance for game in games):
        return ""
    return "\n\nFor a proof, add --prove: it goes on until it has one, which may take long."


def describe_lengths(simulation: Simulation) -> str:
    """How long the sampled games lasted."""
    import numpy as np

    short, long = np.quantile(simulation.lengths, (0.05, 0.95), method="nearest")
    words = (
        f"{simulation.lengths.mean():,.1f} plies on average; nine in ten of "
        f"{simulation.games:,} sampled games lasted {short:,} to {long:,}"
    )
    return labelled("Length", words.split())
