"""`gamechest verify`."""

from __future__ import annotations

import argparse
from contextlib import ExitStack

from gamechest.cli import common
from gamechest.cli.descriptions import describe_board
from gamechest.cli.proof_reports import Readings, add_report_options, claim_text, report
from gamechest.core.errors import InvalidProofError
from gamechest.proofs.proof import Proof
from gamechest.proofs.verifier import walk

DOES_NOT_HOLD = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a proof, as `gamechest prove` writes it")
    add_report_options(parser)
    common.add_resource_options(parser.add_argument_group("solver"))
    parser.epilog = "It exits with 0 if the proof holds, 1 if it doesn't, and 2 if it can't tell."


def run(args: argparse.Namespace) -> int:
    solver = common.make_solver(args)
    try:
        with ExitStack() as files:
            readings = Readings(args, args.file, files)
            proof = Proof.load(args.file)
            walked = walk(proof, solver)
            readings.write(proof, solver)
    except InvalidProofError as error:
        if error.position is None:
            raise
        why = str(error)
        fields = {"holds": False, "fails_at": str(error.position), "why": why}
        text = f"{describe_board(error.position)}\n\n{why[0].upper()}{why[1:]}."
        common.report(args, fields, text)
        return DOES_NOT_HOLD
    headline = f"The proof holds: {claim_text(proof)}."
    report(args, proof, headline, holds=True, checked=walked.positions)
    return 0
