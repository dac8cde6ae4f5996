"""What `prove` and `verify` print and write about a proof."""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from typing import Any, TextIO

from gamechest.cli import common
from gamechest.cli.descriptions import describe_board, labelled
from gamechest.core.files import replacing, same_file
from gamechest.proofs.proof import Proof
from gamechest.solvers.solver import Solver


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """`--pdn`, `--html` and `--json`."""
    parser.add_argument("--pdn", metavar="FILE", help="also write its variations, for checkers")
    parser.add_argument("--html", metavar="FILE", help="also write a page to try any defence on")
    common.add_json_option(parser)


class Readings:
    """The files of `--pdn` and `--html`. They are opened first, so a bad name costs no work."""

    def __init__(self, args: argparse.Namespace, proof_path: str, files: ExitStack) -> None:
        names = [name for name in (proof_path, args.pdn, args.html) if name is not None]
        for at, name in enumerate(names):
            if any(same_file(name, other) for other in names[:at]):
                raise ValueError(
                    f"{name} is named twice: the proof, --pdn and --html need a file each"
                )

        def opened(name: str | None) -> TextIO | None:
            return None if name is None else files.enter_context(replacing(name))

        self._pdn, self._html = opened(args.pdn), opened(args.html)

    def write(self, proof: Proof, solver: Solver) -> None:
        if self._pdn:
            self._pdn.write(proof.pdn())
        if self._html:
            self._html.write(proof.html(solver=solver))


def claim_text(proof: Proof) -> str:
    """Such as "White wins"."""
    first, *others = proof._claims()
    return "neither side loses" if others else str(first)


def report(args: argparse.Namespace, proof: Proof, headline: str, **more: Any) -> None:
    """Print a proof's facts. Each of `more` is another, for JSON and for a line of its own."""
    position = proof.position
    fields = {
        "game": position.game.id,
        "position": str(position),
        "outcome": str(proof.outcome),
        "tables": proof.tables,
        "entries": len(proof),
    }
    tables = f"up to {proof.tables} pieces" if proof.tables else "none: every line is played out"
    facts = {"position": position, "entries": len(proof), "tables": tables, **more}
    if "checked" in more:
        facts["checked"] = f"{more['checked']:,} positions"
    if not len(proof) and not position.is_over:
        facts["entries"] = "none: the tables hold the root (a smaller --tables gives a strategy)"
    lines = [
        labelled(name.title(), [f"{value:,}" if isinstance(value, int) else str(value)])
        for name, value in facts.items()
        if value is not None and not isinstance(value, bool)
    ]
    text = "\n".join([describe_board(position), "", headline, "", *lines])
    common.report(args, fields | more, text)
