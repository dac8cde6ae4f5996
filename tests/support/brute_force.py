"""Exact values by listing every position that can be reached. It uses only the rules of a game."""

import numpy as np

OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


def for_mover(position, winners):
    return 0 if not winners else 1 if position.side_to_move in winners else -1


def solve_all(root):
    """`(outcome, distance)` by position. The distance is None unless an end can be forced."""
    positions, number, parents, children = [root], {root: 0}, [], []
    for parent, position in enumerate(positions):
        for move in position.moves():
            after = position.play(move)
            if number.setdefault(after, len(positions)) == len(positions):
                positions.append(after)
            parents.append(parent)
            children.append(number[after])
    playing, first_child = np.unique(parents, return_index=True)
    children = np.array(children)

    def backed_up(values):
        values = values.copy()
        values[playing] = np.maximum.reduceat(-values[children], first_child)
        return values

    final = np.array([for_mover(p, p.winners) for p in positions])
    endless = np.array([for_mover(p, p.game.stall_winners(p)) for p in positions])
    pieces = np.array([len(p.pieces) for p in positions])

    # Endless play keeps one set of pieces in the end, so fewer pieces are settled first.
    values = np.where(final != 0, final, endless)
    for layer in np.unique(pieces):
        while (changed := (pieces == layer) & ((newer := backed_up(values)) != values)).any():
            values[changed] = newer[changed]

    forced, distance, plies = final, np.where(final != 0, 0, -1), 0
    while (changed := (newer := backed_up(forced)) != forced).any():
        forced, plies = newer, plies + 1
        distance[changed] = plies
    return {
        position: (OUTCOMES[value], None if plies < 0 else plies)
        for position, value, plies in zip(positions, values, distance.tolist(), strict=True)
    }


def forces_win(position, seat, plies):
    """Whether a seat can force a win within that many plies, by plain minimax."""
    if position.is_over or plies == 0:
        return seat in position.winners
    enough = any if position.turn == seat else all
    return enough(forces_win(position.play(move), seat, plies - 1) for move in position.moves())


def end_of(position, line):
    for move in line:
        position = position.play(move)
    return position
