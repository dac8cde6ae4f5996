"""The options of `gamechest prove` for a proof that is kept in a store or run on a cluster."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from gamechest.cli import common
from gamechest.cli.cluster import connected
from gamechest.cli.terminal import columns
from gamechest.core.files import same_file
from gamechest.core.limits import limits_from_now
from gamechest.core.position import Position
from gamechest.proofs.header import check_game, checked_tables
from gamechest.proofs.long.prover import LongProver
from gamechest.proofs.long.sampling import estimate_from
from gamechest.proofs.long.standing import Standing, amount, duration

if TYPE_CHECKING:
    from gamechest.proofs.proof import Proof
    from gamechest.solvers.solver import Solver

_SECONDS_TO_ESTIMATE = 60


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("long proofs")
    group.add_argument("--store", metavar="FILE", help="keep the work here, and go on from it")
    group.add_argument("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")
    group.add_argument(
        "--line", metavar="MOVES", help="settle this line's positions first, from its end backward"
    )
    group.add_argument(
        "--estimate",
        action="store_true",
        help="prove nothing, but say what is open and sample what it should cost "
        f"(default time limit: {_SECONDS_TO_ESTIMATE})",
    )


def is_wanted(args: argparse.Namespace) -> bool:
    return any(each is not None for each in (args.store, args.scheduler, args.line))


def prove(args: argparse.Namespace, position: Position, solver: Solver) -> Proof:
    limits = limits_from_now(args.time_limit, None, prove=True)
    check_game(position.game)
    tables = None if args.tables is None else checked_tables(position.game, args.tables)
    with _prover(args, position, solver) as prover:
        return prover.prove(limits, tables)


def estimate(args: argparse.Namespace, position: Position, solver: Solver) -> None:
    seconds = _SECONDS_TO_ESTIMATE if args.time_limit is None else args.time_limit
    with _prover(args, position, solver) as prover:
        root, *line = prover.estimate(limits_from_now(seconds, None))
    text = f"Proven so far: {root.proven()}." + (f" {root.remainder()}" if root.open else "")
    fields = root.to_dict()
    if line:
        moves = ["", *common.split_moves(args.line)]
        rows = [_row(ply, *pair) for ply, pair in enumerate(zip(moves, [root, *line], strict=True))]
        head = ["ply", "after", "proven", "open", "estimated nodes", "90% interval", "one core"]
        text += f"\n\n{columns([head, *rows], right=[0, 3])}"
        fields["line"] = [each.to_dict() for each in line]
    common.report(args, fields, text)


def _row(ply: int, move: str, standing: Standing) -> list[str]:
    cells = [str(ply), move, "-" if standing.knows_nothing else standing.proven()]
    cells.append(f"{standing.open:,}")
    if (cost := estimate_from(standing.probes)) is None:
        return [*cells, "-", "-", "-"]
    seconds = standing.seconds_for(cost.nodes)
    interval = f"{amount(cost.low)} to {amount(cost.high)}"
    return [*cells, amount(cost.nodes), interval, "-" if seconds is None else duration(seconds)]


@contextmanager
def _prover(args: argparse.Namespace, root: Position, solver: Solver) -> Iterator[LongProver]:
    for name in (args.output, args.pdn, args.html):
        if None not in (name, args.store) and same_file(name, args.store):
            raise ValueError(f"{name} is named twice: the store needs a file of its own")
    line = [root]
    for move in common.split_moves(args.line or ""):
        line.append(line[-1].play(move))
    with (
        nullcontext() if args.scheduler is None else connected(args.scheduler) as client,
        LongProver(root, solver, args.store, client, line[1:]) as prover,
    ):
        yield prover
