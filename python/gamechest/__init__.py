"""Play and solve the games of three old rulebooks."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from gamechest import _old_paths
from gamechest.builtin import catalogue as _catalogue
from gamechest.core.checks import imported as _imported
from gamechest.core.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    InvalidProofError,
    TableError,
    TableWarning,
)
from gamechest.core.game import Game, GameInfo
from gamechest.core.position import CHANCE, Move, Piece, Position
from gamechest.core.registry import add_built_in as _add_built_in
from gamechest.core.registry import games, load, register
from gamechest.core.rules import Rules
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.core.version import VERSION as _VERSION

__version__ = _VERSION


def _solution_html(solution: Solution) -> str:
    from gamechest.render.notebook import solution_html

    return solution_html(solution)


# core/ imports nothing above it, so what it needs from there is handed down here.
_add_built_in(_catalogue.BUILT_IN, _catalogue.OTHER_NAMES)
Solution._repr_html_ = _solution_html
_old_paths.install()

__all__ = [
    "CHANCE",
    "AmbiguousMoveError",
    "Batch",
    "DraughtsMove",
    "Game",
    "GameInfo",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidPositionError",
    "InvalidProofError",
    "Match",
    "Move",
    "Outcome",
    "Piece",
    "Position",
    "Proof",
    "Rules",
    "Solution",
    "Solver",
    "Status",
    "TableError",
    "TableWarning",
    "adapters",
    "analyse",
    "ballots",
    "best_actions",
    "board",
    "check_game",
    "children",
    "crossing",
    "divide",
    "flip",
    "flip_actions",
    "games",
    "get_include",
    "get_library",
    "load",
    "observations",
    "pack",
    "pdn",
    "perft",
    "prove",
    "puzzle_sheet",
    "register",
    "simulate",
    "solve",
    "solve_many",
    "statistics",
    "strategy",
    "tables",
    "unpack",
    "verify",
]

if TYPE_CHECKING:
    from gamechest import adapters, crossing, pdn, tables
    from gamechest.arrays.batch import Batch
    from gamechest.arrays.packing import pack, unpack
    from gamechest.arrays.transforms import children, flip, flip_actions, observations
    from gamechest.builtin.board.draughts import DraughtsMove
    from gamechest.core.c_library import get_include, get_library
    from gamechest.core.conformance import check_game
    from gamechest.core.match import Match
    from gamechest.gui.notebook import board
    from gamechest.matches.openings import ballots
    from gamechest.proofs.api import prove
    from gamechest.proofs.proof import Proof
    from gamechest.proofs.verifier import verify
    from gamechest.puzzles.sheet import puzzle_sheet
    from gamechest.solvers.best_actions import best_actions
    from gamechest.solvers.counting import divide, perft
    from gamechest.solvers.simulation import simulate
    from gamechest.solvers.solver import Solver, analyse, solve, solve_many
    from gamechest.solvers.statistics import statistics, strategy
else:
    # Imported on first use, which keeps `import gamechest` quick.
    _SUBPACKAGES = ("adapters", "crossing", "pdn", "tables")
    _NAMES_IN = {
        "arrays.batch": ["Batch"],
        "arrays.packing": ["pack", "unpack"],
        "arrays.transforms": ["children", "flip", "flip_actions", "observations"],
        "builtin.board.draughts": ["DraughtsMove"],
        "core.c_library": ["get_include", "get_library"],
        "core.conformance": ["check_game"],
        "core.match": ["Match"],
        "gui.notebook": ["board"],
        "matches.openings": ["ballots"],
        "proofs.proof": ["Proof"],
        "proofs.api": ["prove"],
        "proofs.verifier": ["verify"],
        "puzzles.sheet": ["puzzle_sheet"],
        "solvers.best_actions": ["best_actions"],
        "solvers.counting": ["divide", "perft"],
        "solvers.simulation": ["simulate"],
        "solvers.solver": ["Solver", "analyse", "solve", "solve_many"],
        "solvers.statistics": ["statistics", "strategy"],
    }

    def __getattr__(name: str) -> object:
        if name in _SUBPACKAGES:
            return _import_module(f"gamechest.{name}")
        for module, names in _NAMES_IN.items():
            if name in names:
                return globals().setdefault(name, _imported(f"{module}:{name}"))
        raise AttributeError(f"module 'gamechest' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
