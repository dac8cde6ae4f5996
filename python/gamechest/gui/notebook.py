"""`board`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamechest.core.checks import optional_module
from gamechest.core.registry import default_game
from gamechest.gui.desk import USUAL_LEVEL
from gamechest.gui.records import Subject
from gamechest.gui.session import Session
from gamechest.solvers.solver import Solver

if TYPE_CHECKING:
    from gamechest.gui.widget import Board


def board(
    at: Subject | None = None,
    *,
    mode: str | None = None,
    level: int | None = USUAL_LEVEL,
    solver: Solver | None = None,
) -> Board:
    """A board to click in a notebook. Its `position` and `match` are what is on it now.

    Args:
        at: A `Position`, a checkers FEN, a `Match`, a `Game`, PDN records or a `Proof`.
            It is never changed. By default, the start of checkers.
        mode: `"play"`, `"study"`, `"practise"` or `"proof"`. By default, the one that suits `at`.
        level: The computer's strength in play, from 1 to 10, or `None` for all of it.
        solver: The one whose cache, threads and memory to use.

    Raises:
        ImportError: anywidget, which the `notebook` extra installs, is missing.
        ValueError: The game has no board to click, or an argument is out of range.
    """
    optional_module("anywidget", "notebook")
    from gamechest.gui.widget import Board

    return Board(Session(default_game() if at is None else at, mode, level, solver))
