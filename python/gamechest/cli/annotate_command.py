"""`gamechest annotate`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gamechest.cli import common
from gamechest.cli.backups import replacing_with_backup
from gamechest.cli.terminal import columns, complain, one_line
from gamechest.core.position import Position
from gamechest.core.solution import Solution
from gamechest.files import same_file
from gamechest.render.text import counted, seat_name

if TYPE_CHECKING:
    from gamechest.annotate.mistakes import Judge, Mistake
    from gamechest.annotate.page import Page
    from gamechest.records.record import Record

HELP = "Mark the moves in a PDN file that threw away a win or a draw."

_USUAL_NODES = 20_000
_NAMING_TAGS = ("Event", "Site", "Date", "Round", "Black", "White", "Result")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a PDN file, which is never changed")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the PDN to write (default: NAME.annotated.pdn)"
    )
    parser.add_argument("--html", metavar="FILE", help="also write a page that replays the games")
    parser.add_argument("--encoding", metavar="NAME", help="of the input, such as cp1251")
    common.add_json_option(parser)
    common.add_solver_options(
        parser,
        f"seconds for each position (default: tables, or a search of {_USUAL_NODES:,} nodes)",
    )


def run(args: argparse.Namespace) -> int:
    from gamechest import pdn
    from gamechest.annotate.page import Page

    records = pdn.read(args.file, encoding=args.encoding)
    output = _checked_output(args)
    judge = _judge(args)
    page = None if args.html is None else Page(Path(args.file).name)
    totals: dict[str, Any] = {"records": 0, "records_with_errors": 0, "moves": 0, "settled": 0}
    totals |= {"mistakes": [], "output": output, "html": args.html}
    # Both files are opened first, so that a bad name costs no work.
    with ExitStack() as files:
        write_pdn = files.enter_context(replacing_with_backup(output))
        write_html = page and files.enter_context(replacing_with_backup(args.html))
        for text in _annotated(args, records, judge, totals, page):
            write_pdn(text)
        if not totals["records"]:
            raise ValueError(f"{args.file} holds no PDN record")
        if page and write_html:
            write_html(page.html())
    if args.json:
        common.print_json(totals)
    else:
        print(_summary(totals))
    return 0


def _checked_output(args: argparse.Namespace) -> str:
    source = Path(args.file)
    if source.is_dir():
        raise ValueError(f"{source} is a folder, not a PDN file")
    output: str = args.output
    if output is None and not source.is_file():
        raise ValueError(f"{source} is not an ordinary file, so name the output with --output")
    if output is None:
        output = str(source.with_name(f"{source.stem}.annotated.pdn"))
    for name in (output, args.html):
        if name == "-":
            raise ValueError("the output is a file, since standard output carries the summary")
        if name is not None and same_file(name, source):
            raise ValueError(f"{name} is the input, which is never overwritten: name another file")
    if args.html is not None and same_file(output, args.html):
        raise ValueError(f"{args.html} can't be both the PDN and the page")
    return output


def _judge(args: argparse.Namespace) -> Judge:
    from gamechest.core.limits import limits_from_now

    limits_from_now(args.time_limit, args.node_limit)
    solver = common.make_solver(args)

    def judge(position: Position, effort: int) -> Solution:
        seconds, nodes = args.time_limit, args.node_limit
        if seconds is None and nodes is None:
            nodes = _USUAL_NODES * effort
        return solver.solve(position, time_limit=seconds, node_limit=nodes)

    return judge


def _annotated(
    args: argparse.Namespace,
    records: Iterator[Record],
    judge: Judge,
    totals: dict[str, Any],
    page: Page | None,
) -> Iterator[str]:
    from gamechest import pdn
    from gamechest.annotate.chapters import record_chapter
    from gamechest.annotate.mistakes import mark_mistakes
    from gamechest.core.progress import Progress
    from gamechest.records.writer import record_text

    source = args.file
    expected = (
        sum(1 for _ in pdn.read(source, encoding=args.encoding)) if os.path.isfile(source) else 0
    )
    with Progress("Annotating") as progress:
        for number, record in enumerate(records, 1):
            for error in record.errors:
                complain(f"{source}, record {number}, {error}")
            record = _writable(record, f"{source}, record {number}")
            review = mark_mistakes(record, judge)
            totals["records"] = number
            totals["records_with_errors"] += bool(record.errors)
            totals["moves"] += review.moves
            totals["settled"] += review.settled
            totals["mistakes"] += [_fields(number, record, each) for each in review.mistakes]
            if page:
                page.add(record_chapter(record, number, len(review.mistakes)))
            progress(number, expected)
            yield record_text(_writable(record, f"{source}, record {number}"))


def _writable(record: Record, name: str) -> Record:
    """A record that is too large to write must not cost the others, so a note takes its place."""
    from gamechest.records.record import Record, RecordError
    from gamechest.records.tags import start_of
    from gamechest.records.writer import record_text

    try:
        record_text(record)
    except ValueError as error:
        complain(f"{name} is left out: {error}")
        note = f"Left out: {error}. It is at line {record.line} of the input."
        tags = {tag: record.tags[tag][:200] for tag in _NAMING_TAGS if tag in record.tags}
        errors = record.errors or [RecordError(record.line or 0, str(error))]
        return Record(tags=tags, notes={0: [note]}, errors=errors, start=start_of({}))
    return record


def _fields(number: int, record: Record, mistake: Mistake) -> dict[str, Any]:
    position = mistake.before.position
    side = seat_name(position.game, position.turn or 0)
    left = mistake.after.outcome
    return {
        "record": number,
        "ply": mistake.ply,
        "side": side.lower(),
        "player": record.tags.get(side),
        "position": str(position),
        "move": str(mistake.move),
        "before": mistake.loss,
        "after": left and str(left.opposite),
        "best_move": str(mistake.before.best_move),
    }


def _summary(totals: dict[str, Any]) -> str:
    mistakes = totals["mistakes"]
    lines = []
    if mistakes:
        rows = [["Record", "Ply", "Side", "Played", "Turned", "Right", "Player"]]
        rows += [
            [
                *(str(each[name]) for name in ("record", "ply", "side", "move")),
                f"{each['before']} to {each['after']}",
                each["best_move"],
                one_line(each["player"] or "")[:24],
            ]
            for each in mistakes
        ]
        lines += [columns(rows, right=(0, 1)), ""]
    wins = sum(each["before"] == "win" for each in mistakes)
    lines.append(
        f"{counted(totals['records'], 'record')}, {counted(totals['moves'], 'move')}: "
        f"{counted(len(mistakes), 'mistake')} ({counted(wins, 'win')} and "
        f"{counted(len(mistakes) - wins, 'draw')} thrown away)."
    )
    if unsettled := totals["moves"] - totals["settled"]:
        lines.append(f"Not proven either way, and so not marked: {counted(unsettled, 'move')}.")
    if totals["records_with_errors"]:
        lines.append(f"Read only in part: {counted(totals['records_with_errors'], 'record')}.")
    written = (one_line(name) for name in (totals["output"], totals["html"]) if name)
    return "\n".join([*lines, f"Wrote {' and '.join(written)}"])
