"""`gamechest games`."""

from __future__ import annotations

import argparse
from typing import Any

from gamechest.cli.common import add_json_option, report
from gamechest.cli.own_rules import game_id
from gamechest.cli.terminal import columns
from gamechest.core.game import GameInfo
from gamechest.core.registry import games, load


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = ("board", "luck", "dexterity", "picture")
    parser.add_argument("--kind", choices=kinds, help="list only one kind")
    parser.add_argument("-g", "--game", metavar="ID", help="list only this id or MODULE:CLASS")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    every = games() if args.game is None else [load(game_id(args.game)).info]
    chosen = [info for info in every if args.kind in (None, info.kind)]
    rows = [(info.id, info.title, info.kind, player_counts(info)) for info in chosen]
    table = columns([("id", "title", "kind", "players"), *rows])
    report(args, [info_fields(info) for info in chosen], table)
    return 0


def info_fields(info: GameInfo) -> dict[str, Any]:
    """An entry of the catalogue as JSON values."""
    return info._asdict() | {"players": list(info.players)}


def player_counts(info: GameInfo) -> str:
    """`2`, or `2-4`."""
    counts = info.players or [0]
    return str(counts[0]) if len(counts) == 1 else f"{counts[0]}-{counts[-1]}"
