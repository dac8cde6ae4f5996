"""Module paths that stored pickles name, and whose code has since moved.

When you move a class that a pickle in `tests/promises` names, add a line here.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED_MODULES = {
    "annotate": "pdn.review",
    "games": "builtin",
    "games.board.dark": "builtin.board.draughts",
    "games.meeting": "builtin.contact",
    "records": "pdn",
}
"""Old path to new, inside `gamechest`. A package takes its modules along."""


def _new_path(old: str) -> str | None:
    """The longest entry of `MOVED_MODULES` that fits decides."""
    for moved in sorted(MOVED_MODULES, key=len, reverse=True):
        if f"{old}.".startswith(f"{moved}."):
            return f"gamechest.{MOVED_MODULES[moved]}{old[len(moved) :]}"
    return None


class _OldPathImporter:
    """Imports an old path as a module that holds the same objects as the new one."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != "gamechest" or (new := _new_path(old)) is None:
            return None
        from importlib.util import find_spec

        if (found := find_spec(new)) is None:
            return None
        is_package = found.submodule_search_locations is not None
        return ModuleSpec(name, self, loader_state=new, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        from importlib.util import find_spec

        home = module.__spec__.loader_state
        # A game that was one module may since have been split, with its state in `<game>_rules`.
        for part in filter(find_spec, (f"{home}_rules", home)):
            for name, value in vars(import_module(part)).items():
                if not name.startswith("__") and not isinstance(value, ModuleType):
                    setattr(module, name, value)


def install() -> None:
    """Make the old paths importable. Nothing is loaded until one is asked for."""
    # Last in line, so it is asked only about modules that no file provides.
    sys.meta_path.append(_OldPathImporter())
    # Importing this package would bind it over the function `gamechest.games`. With it already
    # in `sys.modules`, Python never does.
    games = ModuleType("gamechest.games")
    games.__spec__ = ModuleSpec(games.__name__, None, is_package=True)
    games.__path__ = []
    sys.modules.setdefault(games.__name__, games)
