"""`gamechest rules`."""

from __future__ import annotations

import argparse

from gamechest.cli.common import add_game_name, add_json_option, named_game, print_json
from gamechest.cli.games_command import info_fields, player_counts
from gamechest.cli.terminal import filled
from gamechest.core.checks import quoted
from gamechest.core.registry import load


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_name(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    game = load(named_game(args))
    info = game.info
    if args.json:
        print_json(info_fields(info) | {"options": dict(game.options)})
        return 0
    print(f"{info.title} ({info.id}): {info.kind}, players: {player_counts(info)}")
    for paragraph in info.rules.split("\n\n"):
        print(f"\n{filled(paragraph.split())}")
    if info.assumptions:
        print("\nAssumptions")
        for assumption in info.assumptions:
            print(filled(assumption.split(), "- "))
    options = (f"{name}={quoted(value)}" for name, value in game.options.items())
    print(f"\n{filled(options, 'Options: ', gap='  ')}")
    return 0
