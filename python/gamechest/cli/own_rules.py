"""Naming a user's code on the command line: `Rules` as `MODULE:CLASS`, or a function likewise."""

from __future__ import annotations

import os
import re
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from gamechest.core.checks import listed, quoted
from gamechest.core.registry import register
from gamechest.core.rules import Rules

# A FEN has a colon too, but only one letter before it. So has a drive, but a slash follows that.
_MODULE_AND_CLASS = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]{2,}):([^\W\d]\w*)")


def looks_like_rules(text: str) -> bool:
    """Whether text that might be a position is `MODULE:CLASS` instead."""
    return _MODULE_AND_CLASS.fullmatch(text) is not None


def game_id(name: str) -> str:
    """An id as it is, or that of the `Rules` that `MODULE:CLASS` names, once it is registered."""
    module_name, colon, class_name = (part.strip() for part in name.rpartition(":"))
    if not colon:
        return name
    if not module_name or not class_name:
        raise ValueError(f"your own game is MODULE:CLASS, such as pig:Pig, not {quoted(name)}")
    module = _imported(module_name)
    offered = {
        each: value
        for each, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Rules) and value is not Rules
    }
    if class_name not in offered:
        source = vars(module).get("__file__") or module_name
        others = f"; it has {listed(offered)}" if offered else ""
        raise ValueError(f"{source} has no subclass of Rules named {quoted(class_name)}{others}")
    return register(offered[class_name]).id


def own_function(name: str) -> Callable[..., object]:
    """The function that `MODULE:FUNCTION` names."""
    module_name, _, function_name = (part.strip() for part in name.rpartition(":"))
    if not module_name or not function_name:
        raise ValueError(f"expected MODULE:FUNCTION, such as mine:perft, not {quoted(name)}")
    function: object = getattr(_imported(module_name), function_name, None)
    if not callable(function):
        raise ValueError(f"{module_name} has no function named {quoted(function_name)}")
    return function


def _imported(name: str) -> ModuleType:
    """A module from the current folder or the installed ones, or the path of a `.py` file."""
    folder = ""
    if name.endswith(".py"):
        os.stat(name)  # Names the file if it is missing.
        folder, name = os.path.split(name.removesuffix(".py"))
    # On the path, and not loaded from its file, so that worker processes can import it too.
    if (folder := os.path.abspath(folder)) not in sys.path:
        sys.path.insert(0, folder)
    try:
        return import_module(name)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        is_users = "importlib" not in frame.filename
        where = f" ({frame.filename}, line {frame.lineno})" if is_users else ""
        raise ValueError(
            f"{name} can't be imported: {type(error).__name__}: {error}{where}"
        ) from error
