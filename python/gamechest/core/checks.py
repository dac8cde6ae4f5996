"""Checks on arguments, and the wording of their errors."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from gamechest.core.late_imports import no_fork

_LONGEST_QUOTE = 60
# Python refuses to write out an integer of several thousand digits.
_MOST_BITS_QUOTED = 2000


def quoted(value: object) -> str:
    """`repr(value)`, cut short enough for a one-line error."""
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_QUOTED:
        return f"a {'negative ' * (value < 0)}number of {value.bit_length():,} bits"
    text = repr(value[: _LONGEST_QUOTE + 1] if isinstance(value, str) else value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def listed(values: Iterable[object], most: int = 24) -> str:
    """The values with commas between them, and a count in place of a long tail."""
    texts = [str(value) for value in values]
    tail = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + tail


def nearest(name: str, known: Iterable[str], only_close: bool = False) -> list[str]:
    """Up to three known names that most resemble `name`."""
    from difflib import get_close_matches

    name, names = name[:_LONGEST_QUOTE], list(known)
    containing = [each for each in names if len(name) > 2 and name in each]
    close = get_close_matches(name, names, cutoff=0.6) + containing
    if not (close or only_close):
        close = get_close_matches(name, names, cutoff=0)
    return list(dict.fromkeys(close))[:3]


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as an int, or a `ValueError` that says what `name` may be."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is not None and number >= least and (most is None or number <= most):
        return number
    if most is None:
        allowed = f"a whole number, {least} or more"
    else:
        allowed = str(least) if least == most else f"a whole number from {least} to {most}"
    raise ValueError(f"{name} must be {allowed}, not {quoted(value)}")


def command_words(text: str) -> list[str]:
    """A command's words, split as a shell would. On Windows a backslash is part of a path."""
    import shlex

    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if os.name == "nt" else "\\"
    try:
        return list(words)
    except ValueError as error:
        raise ValueError(f"{quoted(text)} can't be read: {error}") from None


def optional_module(name: str, extra: str) -> ModuleType:
    """Import a module that one of the package's extras installs."""
    try:
        return import_module(name)
    except ImportError as error:
        raise ImportError(
            f'{name} is needed for this: in the gamechest checkout, run pip install ".[{extra}]"'
        ) from error


def imported(path: str) -> Any:
    """The object that `module:name` names inside this package."""
    module, _, name = path.partition(":")
    with no_fork:
        return getattr(import_module(f"gamechest.{module}"), name)


def text_encoding(encoding: Any) -> str:
    """The encoding that a user named, or else UTF-8. Raises `ValueError` if it is none."""
    try:
        "".encode(encoding := "utf-8" if encoding is None else encoding)
    except (LookupError, TypeError, ValueError):
        raise ValueError(
            f"encoding must name one, such as 'cp1251', not {quoted(encoding)}"
        ) from None
    return str(encoding)


def not_text(name: object, encoding: str) -> ValueError:
    """The error for a file that could not be decoded."""
    return ValueError(
        f"{name} is not plain text in {encoding}: if it is in another encoding, such as cp1252, "
        "cp1251 or utf-16, name that with encoding= or --encoding"
    )
