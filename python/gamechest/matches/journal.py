"""The file that a match is resumed from: a line of JSON for its terms, and one for each game."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gamechest.matches.referee import Effort, Played

_FORMAT = {"gamechest_match": 1}


def begin(path: Path, terms: dict[str, Any]) -> None:
    """Start a file, which must be new."""
    if path.exists():
        raise ValueError(f"{path} exists: go on with --resume, or choose another name")
    with path.open("x", encoding="utf-8") as file:
        file.write(json.dumps(_FORMAT | terms))


def append(path: Path, played: Played) -> None:
    """The line break comes first, so a line that a kill cut short never spoils the next."""
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + json.dumps(asdict(played)))


def resume(path: Path, terms: dict[str, Any]) -> list[Played]:
    """The games so far, if the file is of a match on these terms."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        saved = _parsed(file.readline(1 << 20))
        if not isinstance(saved, dict) or not _FORMAT.items() <= saved.items():
            raise ValueError(f"{path} is not a match that --save wrote")
        for name, value in json.loads(json.dumps(terms)).items():
            if saved.get(name) != value:
                was, now = json.dumps(saved.get(name)), json.dumps(value)
                raise ValueError(f"{path} is of another match: its {name} was {was}, not {now}")
        games = {}
        for number, line in enumerate(file, 2):
            if (fields := _parsed(line)) is None:
                continue  # Cut short, so that game is played again.
            try:
                played = _game(fields)
            except (TypeError, ValueError, KeyError):
                raise ValueError(f"{path}: line {number} is not a game of a match") from None
            games[played.number] = played
    return list(games.values())


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _game(fields: dict[str, Any]) -> Played:
    a, b = (Effort(**effort) for effort in fields["efforts"])
    fields["efforts"] = a, b
    played = Played(**fields)
    numbers = [played.number, played.opening_plies, *asdict(a).values(), *asdict(b).values()]
    if played.winner not in (0, 1, None) or min(numbers) < 0 or type(played.number) is not int:
        raise ValueError
    return played
