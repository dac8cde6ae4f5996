"""Making a `Line` of the tokens between a record's tags and its end."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from gamechest.core.checks import quoted
from gamechest.core.position import Position
from gamechest.core.registry import load
from gamechest.pdn.doubts import report_move_in_sentence, report_unplayed_moves
from gamechest.pdn.draft import Group, Items, move_texts
from gamechest.pdn.escapes import MOST_GROWTH, comment_text, comment_value
from gamechest.pdn.limits import LONGEST_TOKEN
from gamechest.pdn.notation import GLYPH_OF, MOVE, NUMBER, SEPARATOR, SEPARATORS
from gamechest.pdn.record import Annotation, Line, Note, RecordError
from gamechest.pdn.replay import is_playable, replay
from gamechest.pdn.scanner import ODD_MOVE, Token

_NUMBERED_MOVE = re.compile(rf"(?:{NUMBER}\s*)?({MOVE})")
# An x is both a separator and a letter, so repeating a group of the two takes exponential time.
_BROKEN_MOVE = re.compile(
    rf"(?![xX])\w{{0,3}}[0-9]\w?{SEPARATOR}+\w{{0,3}}(?:{SEPARATOR}[\w{SEPARATORS}]*)?"
)
_HAS_LETTER = re.compile(r"[^\W\d_]")
_HAS_DIGIT = re.compile(r"[0-9]")


def position_before(fen: str, items: Items) -> Position:
    """A FEN's position. Where it has `?` for the side to move, the first move tells."""
    game = load("checkers")
    if not fen.lstrip().startswith("?:"):
        return game.position(fen)
    texts = move_texts(items)
    for side in "BW":
        if is_playable(position := game.position(fen.replace("?", side, 1)), texts):
            return position
    raise ValueError("the side to move is ?, and no first move tells which it is")


def fill_line(line: Line, items: Items, errors: list[RecordError]) -> Position | None:
    """Give a line that has its start the moves and notes of these tokens.

    Returns its last position, if it was read to the end.
    """
    cuts = [at for at, item in enumerate(items) if item.kind == "setup"]
    part, first, last = line, 0, None
    for end in [*cuts, len(items)]:
        if first:
            setup = items[first - 1]
            assert isinstance(setup, Token)
            try:
                line.sequels.append(Line(start=position_before(setup.detail, items[first:end])))
            except ValueError as error:
                errors.append(RecordError(setup.line, f"a set-up command: {error}"))
                part.unread = f"{part.unread} {unread_text(items[first - 1 :])}".lstrip()
                return None
            part = line.sequels[-1]
        last = _fill_part(part, items[first:end], errors)
        first = end + 1
    return last


def _fill_part(line: Line, items: Items, errors: list[RecordError]) -> Position | None:
    assert line.start is not None
    end = _first_broken_move(items)
    played = replay(line.start, move_texts(items[:end]))
    line.moves = played.moves
    good, passed = len(played.moves) + len(played.hops), 0
    for at, item in _with_words_joined(items[:end]):
        if isinstance(item, Group) or not item.moves:
            ply = passed - bisect_left(played.hops, passed)
            if note := _note(item, played.positions[max(ply - 1, 0) : ply + 1], errors):
                _add_note(line, ply, note)
            if item.kind in ("prose", "aside", "word") and isinstance(item, Token):
                is_last = ply == len(played.moves)
                report_unplayed_moves(item, played.positions[ply], ply, is_last, errors)
        elif passed + len(item.moves) <= good:
            passed += len(item.moves)
        else:
            bad = list(_NUMBERED_MOVE.finditer(item.text))[good - passed]
            where = item.line + item.text.count("\n", 0, bad.start(1))
            written = " ".join(bad[1].split())
            aside = "" if written in str(played.cause) else f" ({written})"
            cause = f"ply {len(line.moves) + 1}{aside}: {played.cause}"
            errors.append(RecordError(where, cause))
            rest = item._replace(text=item.text[bad.start() :])
            line.unread = unread_text([rest, *items[at + 1 :]])
            return None
    if end < len(items):
        word = items[end]
        assert isinstance(word, Token)
        cause = f"ply {len(line.moves) + 1}: {quoted(word.text)} is not a move"
        if word.detail == ODD_MOVE:
            cause += ": put - or x between its squares"
        errors.append(RecordError(word.line, cause))
        line.unread = unread_text(items[end - (end > 0 and items[end - 1].kind == "number") :])
        return None
    report_move_in_sentence(items, errors)
    return played.positions[-1]


def _first_broken_move(items: Items) -> int:
    return next((at for at in range(len(items)) if _is_broken_move(items, at)), len(items))


def _is_broken_move(items: Items, at: int) -> bool:
    """A word that was meant as a move must not pass for a remark."""
    word, before = items[at], items[at - 1].kind if at else ""
    if word.kind != "word" or not isinstance(word, Token):
        return False
    if word.detail == ODD_MOVE:
        others = (each for each in items[at + 1 : at + 3] if isinstance(each, Token))
        return before != "word" or any(each.detail == ODD_MOVE for each in others)
    if before == "word":
        return False
    if before == "number":
        return bool(_HAS_DIGIT.search(word.text))
    return len(word.text) < 80 and bool(_BROKEN_MOVE.fullmatch(word.text))


def _with_words_joined(items: Items) -> Iterator[tuple[int, Token | Group]]:
    """The items with their indexes, and each run of bare words as one."""
    at = 0
    while at < len(items):
        item, end = items[at], at + 1
        if isinstance(item, Token) and item.kind in ("word", "prose"):
            while end < len(items) and items[end].kind in ("word", "prose", "punctuation"):
                end += 1
            if items[end - 1].kind == "word" and end < len(items) and items[end].kind == "number":
                end += end + 1 == len(items) or items[end + 1].kind == "word"
            has_prose = any(each.kind == "prose" for each in items[at:end])
            item = item._replace(kind="prose" if has_prose else "word")
            item = item._replace(text=_as_written(items[at:end]))
        yield at, item
        at = end


def _note(item: Token | Group, around: list[Position], errors: list[RecordError]) -> Note | None:
    """`around` has the positions before and after the move that the item follows."""
    if isinstance(item, Group):
        return _variation(item, around, errors) if _is_variation(item) else _prose(item)
    if item.kind in ("strength", "glyph"):
        return Annotation(item.detail or item.text)
    if item.kind in ("number", "punctuation"):
        return None
    if item.kind == "aside":
        return comment_value(re.sub(r"\A;+|\A//|\A/\*|\*/\Z", "", item.text))
    return comment_value(item.text[1:] if item.kind == "remark" else item.text)


def _add_note(line: Line, ply: int, note: Note) -> None:
    notes = line.notes.setdefault(ply, [])
    if isinstance(note, str):
        # Bare words can run past the limit on a comment, which has to hold when they are written.
        fits = len(comment_text(note)) <= LONGEST_TOKEN + 2
        size = LONGEST_TOKEN if fits else LONGEST_TOKEN // MOST_GROWTH
        notes += (note[at : at + size] for at in range(0, len(note), size))
    elif not is_strength(note):
        notes.append(note)
    elif ply and not (notes and is_strength(notes[0])):
        notes.insert(0, note)
    elif isinstance(note, Annotation):
        notes.append(detached(note))


def is_strength(note: Note) -> bool:
    """Whether a note is of the kind that is written against its move."""
    return isinstance(note, Annotation) and not note.symbol.startswith("$")


def detached(strength: Annotation) -> Annotation | str:
    """A strength in a form that may stand apart from a move."""
    glyph = GLYPH_OF.get(strength.symbol)
    return Annotation(glyph) if glyph else strength.symbol


def _is_variation(group: Group) -> bool:
    """Parentheses hold either moves or prose, which may mention moves."""
    items = group.items
    has_words = any(
        isinstance(item, Token) and item.kind in ("word", "aside") and _HAS_LETTER.search(item.text)
        for at, item in enumerate(items)
        if not _is_broken_move(items, at)
    )
    return not has_words and any(item.kind in ("moves", "setup") for item in items)


def _prose(group: Group) -> str:
    only = group.items[0] if len(group.items) == 1 else None
    is_comment = isinstance(only, Token) and only.kind == "comment"
    return comment_value(
        only.text if is_comment and isinstance(only, Token) else _as_written(group.items)
    )


def _variation(group: Group, around: list[Position], errors: list[RecordError]) -> Line:
    items = group.items
    # It replaces the move before it. Some files use parentheses to carry on from that move instead.
    texts = move_texts(items)
    line = Line(start=next((each for each in around if is_playable(each, texts)), around[0]))
    fill_line(line, items, errors)
    if line.sequels and not (line.moves or line.notes or line.unread):
        line.sequels[0].sequels = line.sequels[1:]
        return line.sequels[0]
    return line


def _as_written(items: Items) -> str:
    pieces = []
    for item in items:
        if isinstance(item, Group):
            pieces.append(f"{item.gap}({_as_written(item.items)})")
        else:
            pieces.append(item.gap + (f"({item.text})" if item.kind == "comment" else item.text))
    return "".join(pieces).strip()


def unread_text(items: Items) -> str:
    """Tokens as text that reads back the same, and can't spill into another record."""
    pieces = []
    for at, item in enumerate(items):
        if isinstance(item, Group):
            text = (
                f"({unread_text(item.items)})"
                if _is_variation(item)
                else comment_text(_prose(item))
            )
        elif _is_broken_move(items, at):
            text = f"{item.text} "  # Two spaces keep it from joining what follows.
        elif item.kind in ("comment", "remark", "aside", "label", "prose", "bad", "result", "word"):
            text = comment_text(comment_value(item.text))
        elif item.kind == "setup" and not item.text.startswith("/"):
            text = comment_text(item.text)
        elif item.kind == "number" and item.text.rstrip(")").isdigit():
            text = f"{item.text.rstrip(')')}."
        elif item.kind == "glyph":
            text = item.detail or item.text
        else:
            text = " ".join(item.text.split())
        if item.kind != "punctuation":
            pieces.append(text if item.kind == "strength" and not item.gap else f" {text}")
    return "".join(pieces).strip()
