"""`gamechest tables status` and `gamechest tables clear`."""

from __future__ import annotations

import argparse
from pathlib import Path

from gamechest.cli.common import add_json_option, report
from gamechest.cli.terminal import columns
from gamechest.core.resources import cache_folder
from gamechest.render.text import counted
from gamechest.tables import inventory
from gamechest.tables.inventory import Clearance, Holding

ACTIONS = {
    "status": "list the tables that the cache holds",
    "clear": "remove the tables that `status` lists, and nothing else",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="*", metavar="[GAME] [PIECES]", help="such as checkers 7 (default: all)"
    )
    parser.add_argument("-g", "--game", metavar="ID", help="only this game")
    parser.add_argument("--pieces", type=int, metavar="N", help="only those of exactly N pieces")
    parser.add_argument("--kind", choices=("distances", "outcomes"), help="only this kind")
    parser.add_argument("--cache", metavar="FOLDER", help="where the tables are kept")
    add_json_option(parser)


def games_and_numbers(args: argparse.Namespace) -> tuple[list[str], list[int]]:
    """The games and the numbers of pieces that an action of `tables` is given, either way."""
    numbers = [int(word) for word in args.what if word.lstrip("-").isdecimal()]
    games = [word for word in args.what if not word.lstrip("-").isdecimal()]
    numbers += [] if args.pieces is None else [args.pieces]
    games += [] if args.game is None else [args.game]
    return games, numbers


def run(args: argparse.Namespace) -> int:
    games, numbers = games_and_numbers(args)
    if len(games) > 1 or len(numbers) > 1:
        raise ValueError(f"give at most a game and a number: tables {args.action} checkers 7")
    scope = inventory.Scope(next(iter(games), None), next(iter(numbers), None), args.kind)
    cache = cache_folder(args.cache)
    if args.action == "status":
        held = inventory.holdings(cache, scope)
        size = sum(each.size for each in held)
        facts = {"size": size, "tables": [each._asdict() for each in held]}
        text = (
            _status_text(held, cache) if held else f"{cache} holds no{' such' * any(scope)} tables."
        )
    else:
        cleared = inventory.clear(cache, scope)
        facts, text = cleared._asdict(), _cleared_text(cleared, cache)
    report(args, {"cache": str(cache)} | facts, text)
    return 0


def _status_text(held: list[Holding], cache: Path) -> str:
    rows = [["Game", "Kind", "Pieces", "Slices", "Size"]]
    for game, kind, pieces, slices, in_all, size in held:
        share = f"all {slices:,}" if slices == in_all else f"{slices:,} of {in_all:,}"
        rows.append([game, kind, str(pieces), share, _size_text(size)])
    total = _size_text(sum(each.size for each in held))
    return f"{columns(rows, right=(2, 3, 4))}\n\n{total} in {cache}"


def _cleared_text(cleared: Clearance, cache: Path) -> str:
    text = f"Removed {counted(cleared.files, 'file')}, {_size_text(cleared.size)}, from {cache}."
    if cleared.linked:
        text += f"\nLeft {counted(cleared.linked, 'table')} behind links, which are not followed."
    return text


def _size_text(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return counted(size, "byte")
