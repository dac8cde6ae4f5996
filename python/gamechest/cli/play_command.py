"""`gamechest play`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from contextlib import suppress
from importlib import import_module

from gamechest.cli import common
from gamechest.cli.playing import Dialogue
from gamechest.cli.saved_games import (
    HUMAN,
    Sitting,
    new_seed,
    read_seats,
    resume,
    save,
    usual_seats,
)
from gamechest.cli.terminal import one_line
from gamechest.core.checks import whole_number
from gamechest.core.files import same_file
from gamechest.core.limits import limits_from_now
from gamechest.core.match import Match
from gamechest.core.registry import load
from gamechest.solvers.levels import checked_level

_USUAL_SECONDS = 1.0


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser)
    parser.add_argument(
        "--seats",
        metavar="WHO,WHO",
        help="human, computer or random for each seat, or their initials, such as c,h "
        "(default: you start, and the computer plays the rest)",
    )
    parser.add_argument(
        "--level",
        type=int,
        metavar="N",
        help="how well the computer plays, from 1 to 10 (default: at full strength)",
    )
    parser.add_argument(
        "--seed", type=int, help="the same seed gives the same rolls, and at a level the same moves"
    )
    parser.add_argument("--real-dice", action="store_true", help="type in each roll, spin or drop")
    parser.add_argument("--auto-roll", action="store_true", help="roll without waiting for Enter")
    parser.add_argument("--max-plies", type=int, metavar="N", help="stop the game after N plies")
    parser.add_argument("--save", metavar="FILE", help="save the game here after every move")
    parser.add_argument("--resume", metavar="FILE", help="continue a saved game")
    common.add_solver_options(
        parser, f"seconds for a move by the computer or a hint (default: {_USUAL_SECONDS:g})"
    )


def run(args: argparse.Namespace) -> int:
    sitting = _new_sitting(args) if args.resume is None else _resumed_sitting(args)
    sitting.real_dice |= args.real_dice
    if args.seed is not None:
        sitting.seed = whole_number("the seed", args.seed, 0)
    if args.level is not None:
        sitting.level = checked_level(args.level)
    if args.time_limit is None and args.node_limit is None:
        args.time_limit = _USUAL_SECONDS
    limits_from_now(args.time_limit, args.node_limit)
    at_terminal = sys.stdin is not None and sys.stdin.isatty()
    solver = common.make_solver(args, progress=False)
    dialogue = Dialogue(sitting, solver, common.limits(args), at_terminal and not args.auto_roll)
    dialogue.file, dialogue.saves_every_move = args.save or args.resume, args.save is not None
    if args.save is not None:
        _begin_saving(sitting, args.save, args.resume)
    if at_terminal:
        with suppress(ImportError):
            import_module("readline")  # Gives `input` editing and history.
    game = sitting.match.game
    seats = (f"{name}: {who}" for name, who in zip(game.seat_names, sitting.seats, strict=True))
    level = "" if sitting.level is None else f", level {sitting.level}"
    print(f"{game.info.title} ({', '.join(seats)}){level}, seed {sitting.seed}")
    has_person = HUMAN in sitting.seats or sitting.real_dice
    if has_person:
        print("Commands: hint, analyse, undo, redo, draw, resign, moves, board, save, quit, help")
    try:
        dialogue.play()
    except (EOFError, KeyboardInterrupt):
        if not has_person:
            raise
        print(f"\nLeft at {sitting.match.position}")
        if dialogue.saves_every_move:
            print(f"To continue: gamechest play --resume {one_line(args.save)}")
    return 0


def _seat_words(text: str) -> list[str]:
    return list(text) if re.fullmatch("[hcrHCR]+", text) else text.replace(",", " ").split()


def _new_sitting(args: argparse.Namespace) -> Sitting:
    words = None if args.seats is None else _seat_words(args.seats)
    if words and "players" not in common.game_options(args):
        args.players = len(words)
    start = common.game_position(args)
    seats = usual_seats(start) if words is None else read_seats(words, start.game)
    return Sitting(Match(start, max_plies=args.max_plies), seats, new_seed())


def _resumed_sitting(args: argparse.Namespace) -> Sitting:
    if common.game_options(args) or args.position is not None or args.max_plies is not None:
        raise ValueError("a saved game keeps its own options, position and limit of plies")
    # A user's own game is registered by naming it. A saved file never makes us import code.
    asked = load(common.named_game(args)).id if args.game else None
    sitting = resume(args.resume)
    game = sitting.match.game
    if asked not in (None, game.id):
        raise ValueError(f"{args.resume} is a game of {game.id}, not of {asked}")
    if args.seats is not None:
        sitting.seats = read_seats(_seat_words(args.seats), game)
    return sitting


def _begin_saving(sitting: Sitting, path: str, resumed: str | None) -> None:
    is_taken = os.path.isfile(path) and os.path.getsize(path)
    if is_taken and not (resumed and same_file(path, resumed)):
        raise ValueError(f"{path} exists: continue it with --resume, or save under another name")
    save(sitting, path)
