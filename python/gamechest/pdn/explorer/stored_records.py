"""A record as an index holds it.

It is JSON and not PDN, which takes several times as long to write and to read.
"""

from __future__ import annotations

import json
from typing import Any

from gamechest.core.game import Game
from gamechest.pdn.record import Annotation, Line, Note, Record

_DEFAULTS = {"first_number": 1, "text_before": "", "text_after": "", "line": None}


def record_fields(record: Record) -> dict[str, Any]:
    """All of a record that has no errors, in the types of JSON."""
    fields = {"tags": record.tags, **_line_fields(record)}
    for name, default in _DEFAULTS.items():
        if (value := getattr(record, name)) != default:
            fields[name] = value
    return fields


def restored(game: Game, text: str) -> Record:
    """The record whose `record_fields` are in this JSON."""
    fields = json.loads(text)
    extras = {name: fields[name] for name in _DEFAULTS if name in fields}
    return Record(tags=fields["tags"], **_line_members(game, fields), **extras)


def _line_fields(line: Line) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": str(line.start), "moves": " ".join(map(str, line.moves))}
    if line.notes:
        fields["notes"] = {ply: list(map(_note_field, notes)) for ply, notes in line.notes.items()}
    if line.sequels:
        fields["sequels"] = list(map(_line_fields, line.sequels))
    return fields


def _note_field(note: Note) -> Any:
    if isinstance(note, Annotation):
        return {"symbol": note.symbol}
    return note if isinstance(note, str) else _line_fields(note)


def _line_members(game: Game, fields: dict[str, Any]) -> dict[str, Any]:
    position = start = game.position(fields["start"])
    moves = []
    for text in fields["moves"].split():
        moves.append(move := position.parse_move(text))
        position = position.play(move)
    notes = {
        int(ply): [_note(game, each) for each in notes]
        for ply, notes in fields.get("notes", {}).items()
    }
    sequels = [Line(**_line_members(game, each)) for each in fields.get("sequels", ())]
    return {"start": start, "moves": moves, "notes": notes, "sequels": sequels}


def _note(game: Game, field: Any) -> Note:
    if isinstance(field, str):
        return field
    return Annotation(field["symbol"]) if "symbol" in field else Line(**_line_members(game, field))
