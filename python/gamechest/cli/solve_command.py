"""`gamechest solve`."""

from __future__ import annotations

import argparse

from gamechest.cli import common
from gamechest.cli.descriptions import describe_solution

HELP = "Say who wins a position, how fast and by what line, or each seat's chances."


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_position_arguments(parser)
    common.add_json_option(parser)
    common.add_solver_options(parser)


def run(args: argparse.Namespace) -> int:
    position = common.load_position(args)
    solution = common.make_solver(args).solve(position, **common.limits(args))
    if args.json:
        common.print_json(solution.to_dict())
    else:
        print(describe_solution(solution))
    return 0
