"""`gamechest prove`."""

from __future__ import annotations

import argparse
import re
from contextlib import ExitStack

from gamechest.cli import common, long_proofs
from gamechest.cli.proof_reports import Readings, add_report_options, claim_text, report
from gamechest.core.files import replacing
from gamechest.core.position import Position
from gamechest.proofs.api import prove
from gamechest.proofs.proof import Proof
from gamechest.proofs.proof_file import write_proof
from gamechest.proofs.variations import check_pdn_holds
from gamechest.solvers.solver import Solver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="the proof's file")
    common.add_position_arguments(parser, option_flags=["--option"])
    parser.add_argument(
        "--tables",
        type=int,
        metavar="N",
        help="leave positions of up to N pieces to the endgame tables; with 0, every line is "
        "played out (default: at most 6, unless the proof needs more)",
    )
    add_report_options(parser)
    long_proofs.add_options(parser)
    group = parser.add_argument_group("solver")
    group.add_argument("--time-limit", type=float, metavar="S", help="seconds (default: no limit)")
    common.add_resource_options(group)
    common.add_disk_option(group)


def run(args: argparse.Namespace) -> int:
    if args.estimate:
        long_proofs.estimate(args, common.load_position(args), common.make_solver(args))
        return 0
    if args.output is None:
        raise ValueError("name the proof's file, with -o FILE")
    if re.fullmatch(r"[a-z_-]+=\w+", args.output):
        raise ValueError(f"here -o names the proof's file: write --option {args.output}")
    position = common.load_position(args)
    if args.pdn is not None:
        check_pdn_holds(position.game)
    solver = common.make_solver(args)
    with ExitStack() as files:
        readings = Readings(args, args.output, files)
        with replacing(args.output) as file:
            making = long_proofs.prove if long_proofs.is_wanted(args) else _prove
            proof = making(args, position, solver)
            write_proof(file.buffer, proof._header(), proof._strategy)
        readings.write(proof, solver)
    report(args, proof, f"Proven: {claim_text(proof)}.", nodes=proof.nodes, file=args.output)
    return 0


def _prove(args: argparse.Namespace, position: Position, solver: Solver) -> Proof:
    return prove(position, solver=solver, time_limit=args.time_limit, tables=args.tables)
