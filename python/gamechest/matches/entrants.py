"""Who plays in a match, and with what settings."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from gamechest.core.checks import command_words, listed, quoted
from gamechest.core.limits import Limits, limits_from_now
from gamechest.core.progress import ProgressCallback
from gamechest.core.resources import cache_folder
from gamechest.solvers.levels import checked_level
from gamechest.solvers.solver import Solver

_Number = TypeVar("_Number", int, float)

OWN_ENGINE = "gamechest"
_OWN_SETTINGS = ("level", "threads", "memory", "table_pieces", "cache", "networks")


class Level(NamedTuple):
    """What one move may cost."""

    time: float | None = None
    nodes: int | None = None
    depth: int | None = None

    def limits(self) -> Limits:
        """The same, checked, and with its clock started."""
        return limits_from_now(*self)


class Entrant(NamedTuple):
    """An engine. Without a `command` it is ours, run in the referee's process."""

    name: str
    level: Level
    settings: dict[str, str]
    command: list[str]


def read_entrant(text: str, level: Level, strength: int | None = None) -> Entrant:
    """From `NAME=VALUE` words and then a Hub engine's command, or else `gamechest` or nothing.

    A `time`, `nodes` or `depth` among the words replaces the whole of `level`. So does our
    engine's `level=` from 1 to 10, for which `strength` stands in where it has no limit of its own.
    """
    words = command_words(text)
    if words[:1] == [OWN_ENGINE] and all(map(_is_setting, words[1:])):
        words = [*words[1:], OWN_ENGINE]
    settings = {}
    while words and _is_setting(words[0]):
        name, _, value = words.pop(0).partition("=")
        settings[name] = value
    command = [] if words == [OWN_ENGINE] else words
    name = settings.pop("name", text.strip() or OWN_ENGINE)
    has_limit = settings.keys() & set(Level._fields)
    if not (command or has_limit or strength is None):
        settings.setdefault("level", str(strength))
    if has_limit or (not command and strength_in(settings)):
        level = Level(
            _number(float, "time", settings.pop("time", None)),
            _number(int, "nodes", settings.pop("nodes", None)),
            _number(int, "depth", settings.pop("depth", None)),
        )
    level.limits()
    if not command:
        settings = {name.replace("-", "_"): value for name, value in settings.items()}
        strength_in(settings)
        if unknown := settings.keys() - set(_OWN_SETTINGS):
            known = listed(("name", *Level._fields, *_OWN_SETTINGS))
            raise ValueError(f"{OWN_ENGINE} has no setting {quoted(min(unknown))} (it has {known})")
    return Entrant(name, level, settings, command)


def strength_in(settings: Mapping[str, str]) -> int | None:
    """Our engine's level from 1 to 10, or `None` for full strength."""
    return checked_level(_number(int, "level", settings.get("level")))


def solver_with(settings: Mapping[str, str], progress: ProgressCallback | bool = False) -> Solver:
    """A solver from settings given as text. It has one thread unless they say otherwise."""
    solver = Solver(
        given_folder("cache", settings.get("cache")),
        _number(int, "threads", settings.get("threads", "1")),
        settings.get("memory") or None,
        _number(int, "table_pieces", settings.get("table_pieces")),
        progress,
    )
    if networks := given_folder("networks", settings.get("networks")):
        solver.resources = solver.resources._replace(networks=networks)
    return solver


def given_folder(name: str, text: str | None) -> Path | None:
    """An engine builds nothing, so a folder that is not there can only be a mistake."""
    if text and not cache_folder(text).is_dir():
        raise ValueError(f"{name} must be a folder that exists, not {quoted(text)}")
    return cache_folder(text) if text else None


def _number(kind: type[_Number], name: str, text: str | None) -> _Number | None:
    try:
        return None if text is None else kind(text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise ValueError(f"{name} must be {wanted}, not {quoted(text)}") from None


def _is_setting(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.replace("-", "_").isidentifier()
