"""Text, pictures and numbers for states that are tuples, named tuples or dataclasses."""

from __future__ import annotations

import ast
import dataclasses
from enum import Enum
from html import escape
from math import isfinite
from typing import Any

from gamechest.core.checks import quoted


def _fields(state: Any) -> dict[str, Any]:
    if dataclasses.is_dataclass(state):
        return {field.name: getattr(state, field.name) for field in dataclasses.fields(state)}
    return dict(state._asdict()) if hasattr(state, "_asdict") else {}


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        value = value.value
    if dataclasses.is_dataclass(value):
        value = tuple(_fields(value).values())
    if isinstance(value, frozenset):
        return sorted(_plain(each) for each in value)
    return tuple(_plain(each) for each in value) if isinstance(value, tuple) else value


def _shaped(value: Any, like: Any) -> Any:
    """Give a plain value the types of `like`. Anything may be `None`, or stand in for it."""
    if fields := _fields(like):
        if not isinstance(value, tuple) or len(value) != len(fields):
            raise ValueError(f"expected {len(fields)} values ({', '.join(fields)})")
        return type(like)(*map(_shaped, value, fields.values()))
    if value is None:
        return None
    if isinstance(like, Enum):
        return type(like)(value)
    if isinstance(like, (int, float)) and not isinstance(value, (int, float)):
        raise ValueError(f"expected a number, not {quoted(value)}")
    if isinstance(like, tuple) and not isinstance(value, tuple):
        raise ValueError(f"expected a tuple, not {quoted(value)}")
    if isinstance(value, list):
        return frozenset(_shaped(each, None) for each in value)
    if isinstance(value, tuple):
        models = like if isinstance(like, tuple) and like else (None,)
        last = len(models) - 1
        return tuple(_shaped(each, models[min(at, last)]) for at, each in enumerate(value))
    if not isinstance(value, (int, str)) and not (isinstance(value, float) and isfinite(value)):
        raise ValueError(f"expected a finite number or a text, not {quoted(value)}")
    return value


def format_state(state: Any) -> str:
    """The state as a Python literal. A frozenset is written as a sorted list."""
    return repr(_plain(state))


def parse_state(text: str, like: Any) -> Any:
    """Read what `format_state` wrote, with the types of the state `like`."""
    try:
        value = ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise ValueError(f"expected text such as {format_state(like)}") from None
    return _shaped(value, like)


def describe_state(state: Any) -> str:
    """A line for each named field, or nothing if the state has none."""
    return "\n".join(f"{name}: {value}" for name, value in _fields(state).items())


def numbers_in(state: Any) -> list[float]:
    """Every number in the state, in order. `None` counts as -1 and a letter as its code."""
    value = _plain(state)
    if isinstance(value, (tuple, list)):
        return [number for each in value for number in numbers_in(each)]
    if isinstance(value, str):
        return [ord(letter) for letter in value]
    return [-1 if value is None else float(value)]


def text_as_svg(title: str, text: str) -> str:
    """A card that shows some lines of text."""
    lines = [title, *text.splitlines()]
    width, height = 24 + 9 * max(map(len, lines)), 18 + 20 * len(lines)
    rows = "".join(
        f'<text x="12" y="{24 + 20 * row}" xml:space="preserve">'
        f"{escape(''.join(filter(str.isprintable, line)))}</text>"
        for row, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="monospace" font-size="14">'
        f'<rect width="100%" height="100%" rx="6" fill="#f6f1e4"/>{rows}</svg>'
    )
