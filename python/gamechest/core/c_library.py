"""Where the C header and library are installed."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from pathlib import Path

_NAMES = {"win32": "libgamechest.dll", "darwin": "libgamechest.dylib"}


def get_include() -> str:
    """The folder that holds `gamechest.h`, or `FileNotFoundError`. Any thread may call it."""
    return str(_installed("include/gamechest.h").parent)


def get_library() -> str:
    """The path of the shared library for `gamechest.h`. Errors and threads as `get_include`."""
    return str(_installed(f"lib/{_NAMES.get(sys.platform, 'libgamechest.so')}"))


def _installed(name: str) -> Path:
    # Beside the native module, which an editable install keeps apart from the Python files.
    module = find_spec("gamechest._core")
    path = Path((module and module.origin) or "").parent / name
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing: install gamechest again")
    return path
