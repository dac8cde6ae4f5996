"""`gamechest solve`."""

from __future__ import annotations

import argparse
import time
from contextlib import nullcontext

from gamechest.cli import common
from gamechest.cli.descriptions import describe_solution, proof_advice
from gamechest.core.files import replacing
from gamechest.core.limits import DEFAULT_SEARCH_SECONDS


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_position_arguments(parser)
    parser.add_argument(
        "--html", metavar="FILE", help="also write a page with the line and every defence"
    )
    parser.add_argument(
        "--puzzle", action="store_true", help="with --html: hide the answer until asked"
    )
    common.add_json_option(parser)
    common.add_solver_options(parser)
    common.add_proof_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.puzzle and args.html is None:
        raise ValueError("--puzzle goes with --html FILE")
    position = common.load_position(args)
    # The file is opened first, so that a bad name costs no work.
    with nullcontext() if args.html is None else replacing(args.html) as page_file:
        solver, began = common.make_solver(args), time.monotonic()
        solution = solver.solve(position, prove=args.prove, **common.limits(args))
        if page_file:
            from gamechest.cli.solution_page import solution_page

            spent = time.monotonic() - began
            seconds = max(DEFAULT_SEARCH_SECONDS, spent)
            if args.time_limit is not None:
                seconds = max(args.time_limit - spent, 0)
            page_file.write(solution_page(solution, solver, args.puzzle, seconds))
    if args.json:
        common.print_json(solution.to_dict())
    else:
        print(describe_solution(solution) + proof_advice([solution], args.prove))
    return 0
