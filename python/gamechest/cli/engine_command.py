"""`gamechest engine`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

HELP = "Speak the Hub protocol on standard input and output."

_SETTINGS = ("variant", "threads", "memory", "cache", "table_pieces")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hub", nargs="?", choices=["hub"], help="ignored: some clients add it")
    add("-g", "--game", dest="variant", metavar="ID", help="default: checkers")
    add("--threads", metavar="N", help="default: 1")
    add("--memory", metavar="SIZE", help="such as 4GB (default: 1GB)")
    add("--cache", metavar="FOLDER", help="where endgame tables are kept")
    add("--table-pieces", metavar="N", help="the most pieces to read built tables for (default: 8)")


def run(args: argparse.Namespace) -> int:
    from gamechest.matches.hub_engine import LONGEST_LINE, HubEngine

    given = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    HubEngine(sys.stdout, given).serve(_lines(LONGEST_LINE))
    return 0


def _lines(longest: int) -> Iterator[str]:
    """The rest of a line that is too long is passed over."""
    while sys.stdin and (line := sys.stdin.readline(longest)):
        yield line
        while len(line) == longest and not line.endswith("\n"):
            line = sys.stdin.readline(longest)
