"""`gamechest analyse`."""

from __future__ import annotations

import argparse
import json
import textwrap
import time
from collections.abc import Sequence

from gamechest.cli import common
from gamechest.cli.descriptions import describe_position, proof_advice
from gamechest.cli.terminal import columns, width
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.solution import Solution, Status
from gamechest.render.text import bound_text, counted, seat_name, whose_play

_PLIES_SHOWN = 5
_LIVE_LINES = 3
_LIVE_ROW = "{:>5}  {:>6}  {:>11}  {:>7}  {:>9}  {}"


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_position_arguments(parser)
    parser.add_argument("--live", action="store_true", help="show the best lines as they deepen")
    parser.add_argument("--lines", type=int, metavar="N", help="with --live: how many (default: 3)")
    parser.add_argument("--depth", type=int, metavar="N", help="with --live: stop at N plies")
    common.add_json_option(parser)
    common.add_solver_options(parser)
    common.add_proof_options(parser)


def run(args: argparse.Namespace) -> int:
    position = common.load_position(args)
    if args.live and args.prove:
        raise ValueError("--live tries for no proof, so it does not go with --prove")
    if args.live:
        return _run_live(position, args)
    if args.lines is not None or args.depth is not None:
        raise ValueError("--lines and --depth go with --live")
    ranking = common.make_solver(args).analyse(position, prove=args.prove, **common.limits(args))
    if args.json:
        common.print_json([{"move": str(move)} | each.to_dict() for move, each in ranking])
        return 0
    print(describe_position(position))
    if ranking:
        advice = proof_advice((solution for _, solution in ranking), args.prove)
        print(f"\n{ranking_table(position, ranking)}{advice}")
    return 0


def _run_live(position: Position, args: argparse.Namespace) -> int:
    """A row for each line at each depth, or with `--json` an object on a line for each depth."""
    steps = common.make_solver(args, progress=False).analysis(
        position,
        lines=_LIVE_LINES if args.lines is None else args.lines,
        depth=args.depth,
        **common.limits(args),
    )
    if not args.json:
        print(describe_position(position))
    began, seat, shown = time.monotonic(), max(position.turn or 0, 0), 0
    for shown, ranking in enumerate(steps, 1):
        seconds = time.monotonic() - began
        if args.json:
            lines = [{"move": str(move)} | each.to_dict() for move, each in ranking]
            print(json.dumps({"seconds": seconds, "lines": lines}), flush=True)
            continue
        if shown == 1:
            side = f"For {seat_name(position.game, seat)}"
            print("\n" + _LIVE_ROW.format("Depth", "Time", "Nodes", "Nodes/s", side, "Line"))
        depth = max(solution.depth or 0 for _, solution in ranking)
        nodes = ranking[0][1].nodes
        work = (f"{nodes:,}", f"{nodes / max(seconds, 1e-6) / 1e6:.1f} M") if nodes else ("", "")
        figures: tuple[str, ...] = (str(depth or ""), f"{seconds:.2f}", *work)
        for _, solution in ranking:
            value = f"{_value(solution, seat)} {whose_play(solution)}".rstrip()
            row = _LIVE_ROW.format(*figures, value, "")
            print(row + _fitted(solution.line, width() - len(row)), flush=True)
            figures = ("",) * len(figures)
    if not (shown or args.json or position.is_over):
        print("\nThe limits ran out before any move was searched.")
    return 0


def _fitted(line: Sequence[Move], room: int) -> str:
    return textwrap.shorten(
        " ".join(map(str, line)), max(room - 1, 30), placeholder=" ...", break_on_hyphens=False
    )


def ranking_table(position: Position, ranking: list[tuple[Move, Solution]]) -> str:
    """A row for each move. After a chance outcome, the chances shown are the first seat's."""
    is_chance = position.turn == CHANCE
    seat = 0 if is_chance else position.turn or 0
    heading = ["Outcome" if is_chance else "Move", f"For {seat_name(position.game, seat)}"]
    rows = [[*heading, "Status", "Then"]]
    for move, solution in ranking:
        sequel = [str(each) for each in solution.line[1:]]
        shown = sequel[:_PLIES_SHOWN] + ["..."] * (len(sequel) > _PLIES_SHOWN)
        status = f"{solution.status} {whose_play(solution)}".rstrip()
        rows.append([str(move), _value(solution, seat), status, " ".join(shown)])
    if not any(row[-1] for row in rows[1:]):
        rows = [row[:-1] for row in rows]
    return columns(rows)


def _value(solution: Solution, seat: int) -> str:
    if solution.outcome is not None:
        plies = solution.distance
        return str(solution.outcome) + (f" in {counted(plies, 'ply', 'plies')}" if plies else "")
    values = []
    if solution.win_chances is not None and len(solution.win_chances) > 1:
        interval = f" ±{solution.error:.2%}" if solution.status is Status.ESTIMATED else ""
        values.append(f"{solution.win_chances[seat]:.2%}{interval}")
    if solution.expected_scores is not None:
        values.append(f"score {solution.expected_scores[seat]:.2f}")
    if not values and solution.evaluation is not None:
        values.append(f"{solution.evaluation:+.2f}")
    if bound := bound_text(solution):
        values.append(bound)
    return ", ".join(values) or "?"
