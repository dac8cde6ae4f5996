"""`gamechest show`."""

from __future__ import annotations

import argparse

from gamechest.cli.common import add_json_option, add_position_arguments, load_position, print_json
from gamechest.cli.descriptions import describe_moves, describe_position
from gamechest.core.files import replacing
from gamechest.core.position import CHANCE


def configure(parser: argparse.ArgumentParser) -> None:
    add_position_arguments(parser)
    parser.add_argument("--svg", metavar="FILE", help="also write its picture to this file")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    position = load_position(args)
    if args.svg is not None:
        with replacing(args.svg) as file:
            print(position.svg(), file=file)
    if args.json:
        print_json(
            {
                "game": position.game.id,
                "position": str(position),
                "turn": "chance" if position.turn == CHANCE else position.turn,
                "moves": [str(move) for move in position.moves()],
                "chances": {str(move): float(chance) for move, chance in position.chances()},
                "is_over": position.is_over,
                "winners": position.winners,
                "scores": [float(score) for score in position.scores],
            }
        )
        return 0
    print(describe_position(position))
    if not position.is_over:
        print(describe_moves(position))
    return 0
