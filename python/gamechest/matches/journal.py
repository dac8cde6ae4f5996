"""The file that a match is resumed from: a line of JSON for its terms, and one for each game.

In format 2 each line ends with `crc32`, the checksum of its other fields as `json.dumps` writes
them, sorted. Format 1 had none, so a game without one is checked by playing through it.
"""

from __future__ import annotations

import json
import math
import re
import zlib
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from gamechest.matches.referee import Effort, Played, Terms, could_have_ended_so

_FORMAT = 2
_END_OF_A_LINE = re.compile(r'"crc32": \d+}')
_KINDS = {"number": int, "opening_plies": int, "moves": list, "reason": str, "forfeit": bool}


def begin(path: Path, identity: dict[str, Any]) -> None:
    """Start a file, which must be new."""
    if path.exists():
        raise ValueError(f"{path} exists: go on with --resume, or choose another name")
    with path.open("x", encoding="utf-8") as file:
        file.write(_line({"gamechest_match": _FORMAT} | identity))


def append(path: Path, played: Played) -> None:
    """The line break comes first, so a line that a kill cut short never spoils the next."""
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + _line(asdict(played)))


def identity_of(path: Path) -> dict[str, Any]:
    """What the match was begun with."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        saved = _parsed(file.readline(1 << 20))
    if not isinstance(saved, dict) or saved.get("gamechest_match") not in (1, _FORMAT):
        raise ValueError(f"{path} is not a match that --save wrote, in format 1 or {_FORMAT}")
    if saved["gamechest_match"] != 1 and saved.pop("crc32", None) != _checksum(saved):
        raise ValueError(f"{path}: line 1, which holds the terms of the match, is damaged")
    return saved


def resume(path: Path, identity: dict[str, Any], terms: Terms) -> list[Played]:
    """The games so far. Raises `ValueError` if the file is damaged, or of another match."""
    saved = identity_of(path)
    for name, value in json.loads(json.dumps(identity)).items():
        if saved.get(name) != value:
            was, now = json.dumps(saved.get(name)), json.dumps(value)
            raise ValueError(f"{path} is of another match: its {name} was {was}, not {now}")
    games = {}
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        next(file)
        for number, line in enumerate(file, 2):
            if (fields := _parsed(line)) is None and not _END_OF_A_LINE.search(line):
                continue  # Cut short, so that game is played again.
            try:
                checksum = fields.pop("crc32", None)
                played = _game(fields)
                is_unsummed = checksum is None and saved["gamechest_match"] == 1
                is_sound = is_unsummed and could_have_ended_so(terms, played)
                if not (is_sound or checksum == _checksum(fields)):
                    raise ValueError
            except (AttributeError, TypeError, ValueError, KeyError):
                cure = "delete it, and that game is played again"
                raise ValueError(f"{path}: line {number} is damaged: {cure}") from None
            games[played.number] = played
    return list(games.values())


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields | {"crc32": _checksum(fields)})


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _game(fields: dict[str, Any]) -> Played:
    a, b = (Effort(**effort) for effort in fields["efforts"])
    played = replace(Played(**fields), efforts=(a, b))
    numbers = [played.number, played.opening_plies, *astuple(a), *astuple(b)]
    kinds = {name: type(fields[name]) for name in _KINDS}
    is_winner = repr(played.winner) in ("0", "1", "None")
    if kinds != _KINDS or not is_winner or not all(0 <= each < math.inf for each in numbers):
        raise ValueError
    return played
