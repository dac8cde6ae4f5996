"""`read`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import IO, Any

from gamechest.core.checks import quoted
from gamechest.core.position import Position
from gamechest.decoding import check_encoding, text_chunks
from gamechest.files import FilePath
from gamechest.records.drafts import Draft, drafts
from gamechest.records.movetext import fill_line, position_before, setup_position, unread_text
from gamechest.records.notation import clean_comment
from gamechest.records.record import Record, RecordError
from gamechest.records.scanner import Scanner, Token
from gamechest.records.tags import other_game, plain_result, standard_fen, start_of, winners_of

OUTSIDE_TEXT = {"text_before": "[%before ", "text_after": "[%after "}
"""Text from outside a record is written inside it, as a comment with one of these commands."""

_FIRST_NUMBER = re.compile(r"[0-9]+(?=[.…])")


def read(path_or_file: FilePath | IO[Any], *, encoding: str | None = None) -> Iterator[Record]:
    """Each game or problem in a PDN file, one at a time, with every move checked.

    A record that can't be read to its end has `errors`, and costs no other record.
    `encoding` is needed only for bytes that are neither Unicode nor Windows-1252.
    """
    check_encoding(encoding)
    if hasattr(path_or_file, "read"):
        return _records(path_or_file, encoding)  # type: ignore[arg-type]
    if not isinstance(path_or_file, (str, os.PathLike)):
        raise TypeError(f"read takes a path or an open file, not {quoted(path_or_file)}")
    name = os.fsdecode(path_or_file)
    if re.search(r'\n|\[\w+ "|^1\. ?\d+-', name) and not os.path.exists(name):
        raise ValueError("read takes a path or an open file: give it text as io.StringIO(text)")
    os.stat(name)  # A missing file is reported now, not at the first record.
    return _records_at(name, encoding)


def _records_at(path: str, encoding: str | None) -> Iterator[Record]:
    with open(path, "rb") as file:
        yield from _records(file, encoding)


def _records(file: IO[Any], encoding: str | None) -> Iterator[Record]:
    return map(_record, drafts(Scanner(text_chunks(file, encoding))))


def _record(draft: Draft) -> Record:
    outside = _outside_text(draft)
    _settle_result(draft)
    start = _start(draft)
    record = Record(tags=draft.tags, start=start, errors=draft.errors, line=draft.line)
    record.text_before, record.text_after = outside
    if start is None:
        record.unread = unread_text(draft.items)
    else:
        fill_line(record, draft.items, record.errors)
    if record.moves:
        first = next(item for item in draft.items if item.kind in ("number", "moves"))
        if isinstance(first, Token) and (number := _FIRST_NUMBER.match(first.text)):
            record.first_number = max(int(number[0]), 1)
    record.errors.sort(key=lambda error: error.line)
    return record


def _outside_text(draft: Draft) -> list[str]:
    texts = []
    for name, command in OUTSIDE_TEXT.items():
        parts = [getattr(draft, name)]
        first = draft.items[0] if draft.items else None
        if isinstance(first, Token) and first.text.startswith(command) and first.text[-1] == "]":
            parts.insert(name == "text_before", first.text[len(command) : -1])
            del draft.items[0]
        texts.append(clean_comment("\n".join(parts)) if any(parts) else "")
    return texts


def _settle_result(draft: Draft) -> None:
    """The standard keeps the result in its tag alone, so one that ends the moves goes there."""
    ending, tagged = draft.ending, draft.tags.get("Result", "")
    if ending is None or ending.text in ("*", tagged):
        return
    result = plain_result(ending.text)
    if tagged.strip() in ("", "*", "?"):
        draft.tags["Result"] = result
    elif winners_of(tagged) != winners_of(result):
        draft.items.append(ending._replace(kind="comment"))
        if winners_of(tagged) is not None:
            cause = f"the moves end with {result}, but the Result tag is {quoted(tagged)}"
            draft.errors.append(RecordError(ending.line, cause))


def _start(draft: Draft) -> Position | None:
    tags, items = draft.tags, draft.items
    if other := other_game(tags):
        draft.errors.append(RecordError(draft.tag_lines[other[0]], other[1]))
        return None
    try:
        if tags.get("FEN", "").strip() not in ("", "?"):
            line, source = draft.tag_lines["FEN"], "the FEN tag"
            start = position_before(tags["FEN"], items)
            tags["FEN"] = standard_fen(tags["FEN"], start)
            return start
        first = next((item for item in items if item.kind in ("moves", "setup")), None)
        if isinstance(first, Token) and first.kind == "setup":
            line, source = first.line, "a set-up command"
            start = setup_position(first, items)
            tags["FEN"] = str(start)
            items.remove(first)
            return start
    except ValueError as error:
        draft.errors.append(RecordError(line, f"{source}: {error}"))
        return None
    return start_of(tags)
