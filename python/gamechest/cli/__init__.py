"""The `gamechest` command.

Each command is a module `<name>_command` with `configure(parser)` and `run(args)`, and is imported
only when it is used.
"""

from __future__ import annotations

import argparse
import errno
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import gamechest
from gamechest.cli.common import settle_game_name
from gamechest.cli.signals import unwinding_on_termination
from gamechest.cli.terminal import complain, survive_any_encoding, survive_closed_streams
from gamechest.core.checks import listed, nearest, quoted

COMMANDS = {
    "games": "List the games.",
    "rules": "Print a game's rules, its options and what was assumed.",
    "show": "Draw a position and list its moves.",
    "solve": "Say who wins a position, how fast and by what line, or each seat's chances.",
    "analyse": "Value every legal move, best first.",
    "prove": "Prove a position's outcome, and write a proof that anyone can check.",
    "verify": "Check a proof, by the rules and the endgame tables alone.",
    "perft": "Count the sequences of moves of a given length.",
    "odds": "Say how fair a game of chance is and how long it lasts, or list that for every one.",
    "simulate": "Play many games, and count who wins and how long they last.",
    "play": "Play a game at the terminal, against people or the computer.",
    "board": "Play, set up or study a board game in the browser.",
    "annotate": "Mark the moves in a PDN file that threw away a win or a draw.",
    "check": "Check the problems in a PDN file: their verdicts, key moves, duals and solutions.",
    "explore": "List the moves played from a position in your own games, and how they scored.",
    "tables": "Build, count, check, list and remove endgame tables.",
    "engine": "Speak the Hub protocol on standard input and output.",
    "match": "Play two engines against each other, and measure the difference.",
    "bench": "Time move generation, ours or your own, and guard it in CI.",
}
_OTHER_SPELLINGS = {"analyze": "analyse"}

BAD_INPUT = 2
# As a shell reports a process that the signal killed.
INTERRUPTED = 130
PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    survive_closed_streams()
    survive_any_encoding()
    try:
        with unwinding_on_termination(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            _abandon_output()
            return PIPE_CLOSED
        if (cause := _cause(error)) is None:
            raise
        complain(cause)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_output()
        return BAD_INPUT
    return status


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["help"]:
        words = [*words[1:2], "--help"]
    if not words or words[0] in ("-h", "--help"):
        print(_overview())
        return 0
    if words[0] == "--version":
        print(f"gamechest {gamechest.__version__}")
        return 0
    name = _OTHER_SPELLINGS.get(words[0], words[0])
    if name not in COMMANDS:
        raise ValueError(
            f"there is no command {quoted(name)}; the nearest is {nearest(name, COMMANDS)[0]} "
            f"(the commands: {listed(COMMANDS)})"
        )
    command = import_module(f"gamechest.cli.{name}_command")
    parser = _Parser(prog=f"gamechest {name}", description=COMMANDS[name], allow_abbrev=False)
    command.configure(parser)
    # Options may stand between positional arguments, which argparse can't do with subcommands.
    has_subcommands = any(action.nargs == argparse.PARSER for action in parser._actions)
    try:
        args = (parser.parse_args if has_subcommands else parser.parse_intermixed_args)(words[1:])
    except SystemExit:  # After --help.
        return 0
    settle_game_name(args)
    return int(command.run(args))


def _overview() -> str:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: gamechest COMMAND ...\n\n{gamechest.__doc__}\n\ncommands:\n{commands}\n\n"
        'Try: gamechest solve "W:WK19,K23:B12,K28"\n'
        "`gamechest COMMAND --help` lists a command's options."
    )


def _cause(error: Exception) -> str | None:
    """One line for what a user can put right, or `None` for a fault in the code."""
    from concurrent.futures import BrokenExecutor
    from concurrent.futures.process import BrokenProcessPool

    if isinstance(error, BrokenProcessPool):
        return "a worker process was ended, perhaps for lack of memory: try fewer workers"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    is_expected = isinstance(error, (ValueError, OSError, ImportError, BrokenExecutor))
    return str(error) if is_expected else None


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports a write to one as an invalid argument, with no file's name."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)


def _abandon_output() -> None:
    """Python flushes again as it exits, and would report the same failure with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
