"""`gamechest analyse`."""

from __future__ import annotations

import argparse

from gamechest.cli import common
from gamechest.cli.descriptions import describe_position
from gamechest.cli.terminal import columns
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.solution import Solution
from gamechest.render.text import counted, seat_name

HELP = "Value every legal move, best first."

_PLIES_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_position_arguments(parser)
    common.add_json_option(parser)
    common.add_solver_options(parser)


def run(args: argparse.Namespace) -> int:
    position = common.load_position(args)
    ranking = common.make_solver(args).analyse(position, **common.limits(args))
    if args.json:
        common.print_json([{"move": str(move)} | each.to_dict() for move, each in ranking])
        return 0
    print(describe_position(position))
    if ranking:
        print(f"\n{ranking_table(position, ranking)}")
    return 0


def ranking_table(position: Position, ranking: list[tuple[Move, Solution]]) -> str:
    """A row for each move. After a chance outcome, the chances shown are the first seat's."""
    is_chance = position.turn == CHANCE
    seat = 0 if is_chance else position.turn or 0
    heading = ["Outcome" if is_chance else "Move", f"For {seat_name(position.game, seat)}"]
    rows = [[*heading, "Status", "Then"]]
    for move, solution in ranking:
        sequel = [str(each) for each in solution.line[1:]]
        shown = sequel[:_PLIES_SHOWN] + ["..."] * (len(sequel) > _PLIES_SHOWN)
        rows.append([str(move), _value(solution, seat), str(solution.status), " ".join(shown)])
    if not any(row[-1] for row in rows[1:]):
        rows = [row[:-1] for row in rows]
    return columns(rows)


def _value(solution: Solution, seat: int) -> str:
    if solution.outcome is not None:
        plies = solution.distance
        return str(solution.outcome) + (f" in {counted(plies, 'ply', 'plies')}" if plies else "")
    values = []
    if solution.win_chances is not None and len(solution.win_chances) > 1:
        values.append(f"{solution.win_chances[seat]:.2%}")
    if solution.expected_scores is not None:
        values.append(f"score {solution.expected_scores[seat]:.2f}")
    if not values and solution.evaluation is not None:
        values.append(f"{solution.evaluation:+.2f}")
    return ", ".join(values) or "?"
