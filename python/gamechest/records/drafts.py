"""Finding where records begin and end, and how their parentheses nest. No move is judged here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from gamechest.records.limits import (
    DEEPEST_NESTING,
    LONGEST_RECORD,
    LONGEST_TOKEN,
    TOO_DEEP,
    TOO_LARGE,
)
from gamechest.records.notation import FORCED, MOVE, SEPARATOR, tag_text, tag_value
from gamechest.records.record import RecordError
from gamechest.records.scanner import (
    FIRST_NUMBER,
    KNOWN_TAGS,
    NUMBER,
    SETUP,
    TAG_AHEAD,
    TAG_LINE,
    Scanner,
    Token,
)

MOST_TEXT_BETWEEN = LONGEST_TOKEN // 2

_NO_WORD_NEXT = rf"(?![,.]? ?(?!{MOVE})[^\W\d_])"
_OPENING = re.compile(rf"{FIRST_NUMBER}\s{{0,9}}{MOVE}")
MOVES_AHEAD = re.compile(
    rf"{SETUP}|(?:{NUMBER}\s{{0,9}})?(?![012] ?{SEPARATOR}\s?[012]\b){MOVE}{_NO_WORD_NEXT}"
    rf"|{_OPENING.pattern}|{FIRST_NUMBER} ?[0-9]{{1,9}}{SEPARATOR}"
)
_NEXT_RECORD = re.compile(rf"{TAG_LINE.pattern}|\n\n(?={_OPENING.pattern})")
_NOTHING_MORE = re.compile(rf"\s{{0,80}}(?:\Z|\[|{FIRST_NUMBER})")
SENTENCE = re.compile(r"[^\W\d_]{2}|[AI] |[-=*#_]{2}|# ")
_LABELLED_MOVES = re.compile(rf"[^\n]{{0,40}}\b{_OPENING.pattern}")
_COMMENT_AHEAD = re.compile(r"\{")


class Group(NamedTuple):
    """What stands in one pair of parentheses."""

    items: list[Token | Group]
    line: int
    gap: str
    kind: str = "group"


@dataclass(slots=True)
class Draft:
    """A record as it is written."""

    line: int
    tags: dict[str, str] = field(default_factory=dict)
    tag_lines: dict[str, int] = field(default_factory=dict)
    items: list[Token | Group] = field(default_factory=list)
    ending: Token | None = None
    errors: list[RecordError] = field(default_factory=list)
    text_before: str = ""
    text_after: str = ""


def drafts(scanner: Scanner) -> Iterator[Draft]:
    """Each record of the text. One is held back, since text after the last belongs to it."""
    last: Draft | None = None
    next_tag: Token | None = None
    while True:
        between = [] if next_tag else _between_records(scanner, last)
        if not next_tag and not scanner.advance():
            break
        if last:
            yield last
        last = Draft(next_tag.line if next_tag else scanner.line)
        while between and between[-1].kind == "comment" and not scanner.sees(TAG_AHEAD):
            last.items.insert(0, between.pop())
        last.text_before = _joined(between)
        next_tag = _Filler(scanner, last).fill(next_tag)
    if last:
        last.text_after = _joined(between)
        yield last


def _between_records(scanner: Scanner, last: Draft | None) -> list[Token]:
    """Pass over whole lines until one begins with a tag or with moves."""
    found: list[Token] = []
    size = 0
    while scanner.advance() and not (scanner.sees(TAG_AHEAD) or scanner.sees(MOVES_AHEAD)):
        token = scanner.token() if scanner.sees(_COMMENT_AHEAD) else scanner.prose()
        size += len(token.text) + 1
        if size > MOST_TEXT_BETWEEN or token.text == "*":
            continue
        if last and not found and token.kind == "comment" and "\n" not in token.gap:
            last.items.append(token)
        else:
            found.append(token)
    return found


def _joined(tokens: list[Token]) -> str:
    return "\n".join(token.text for token in tokens)


class _Filler:
    """Reads one record's tokens into a draft."""

    def __init__(self, scanner: Scanner, draft: Draft) -> None:
        self._scanner = scanner
        self._draft = draft
        self._open: list[Group] = []
        self._items = draft.items
        self._has_moves = False

    def fill(self, first_tag: Token | None) -> Token | None:
        """Read to the record's end. Returns the next record's first tag, if that ended it."""
        scanner, draft = self._scanner, self._draft
        limit = scanner.offset + LONGEST_RECORD
        next_tag = None
        if first_tag:
            self._add_tag(first_tag)
        else:
            draft.tags = scanner.plain_tags()
            draft.tag_lines = dict(zip(draft.tags, count(draft.line), strict=False))
        while scanner.advance() and not self._sees_new_game():
            token = scanner.prose() if self._sees_prose() else scanner.token()
            if token.kind == "tag":
                if not self._add_tag(token):
                    next_tag = token
                    break
            elif token.kind == "result" and self._ends_record(token):
                draft.ending = token
                break
            elif token.kind == "open" and len(self._open) == DEEPEST_NESTING:
                return self._give_up(token, TOO_DEEP)
            else:
                self._add(token)
            if scanner.offset > limit:
                return self._give_up(token, TOO_LARGE)
        if self._open:
            self._report(self._open[0], "a variation opens with ( and is never closed")
        return next_tag

    def _sees_new_game(self) -> bool:
        """Games with neither tags nor results are told apart by their numbers."""
        gap = self._scanner.gap
        if not self._has_moves or "\n" not in gap or (self._open and gap != "\n\n"):
            return False
        after_setup = self._items and self._items[-1].kind == "setup"
        return not after_setup and bool(self._scanner.sees(_OPENING))

    def _sees_prose(self) -> bool:
        """A paragraph of words is not searched for moves."""
        gap = self._scanner.gap
        if self._open or "\n" not in gap:
            return False
        begins = gap == "\n\n" or (self._items and self._items[-1].kind == "prose")
        if not (begins and self._scanner.sees(SENTENCE)):
            return False
        return self._has_moves or not self._scanner.sees(_LABELLED_MOVES)

    def _add_tag(self, token: Token) -> bool:
        """False if the tag belongs to the next record."""
        tags, value = self._draft.tags, tag_value(token.text)
        name = KNOWN_TAGS.get(token.detail.lower()) or _standard_name(token.detail)
        is_apart = token.gap == "\n\n"
        if self._has_moves or self._open or (is_apart and (self._items or name in tags)):
            return False
        if name not in tags:
            tags[name] = value
            self._draft.tag_lines[name] = token.line
        elif name in ("Event", "FEN") and value != tags[name]:
            return False
        elif value != tags[name]:
            self._items.append(token._replace(kind="comment", text=tag_text(name, value)))
        return True

    def _ends_record(self, token: Token) -> bool:
        if self._open:
            return False
        return not self._marks_forced_move(token) or bool(self._scanner.sees(_NOTHING_MORE))

    def _marks_forced_move(self, token: Token) -> bool:
        follows_move = self._items and self._items[-1].kind in ("moves", "strength")
        return bool(token.text == "*" and not token.gap and follows_move)

    def _add(self, token: Token) -> None:
        if token.kind == "open":
            group = Group([], token.line, token.gap)
            self._items.append(group)
            self._open.append(group)
            self._items = group.items
        elif token.kind == "close" and self._open:
            self._open.pop()
            self._items = self._open[-1].items if self._open else self._draft.items
        elif token.kind == "close":
            self._report(token, "a ) closes no variation")
        elif token.kind == "result" and self._marks_forced_move(token):
            self._items.append(token._replace(kind="glyph", detail=FORCED))
        else:
            if token.kind == "bad":
                self._report(token, token.detail)
            self._has_moves |= token.kind == "moves"
            self._items.append(token)

    def _report(self, item: Token | Group, cause: str) -> None:
        self._draft.errors.append(RecordError(item.line, cause))

    def _give_up(self, token: Token, cause: str) -> Token | None:
        self._report(token, f"{cause}; the rest of the record is skipped")
        if self._open:
            self._draft.items.pop()
        self._scanner.skip_to(_NEXT_RECORD)
        return None


def _standard_name(name: str) -> str:
    """A tag's name begins with a capital, and is ASCII."""
    if not name.isascii():
        name = name.encode("ascii", "backslashreplace").decode().replace("\\", "_")[:250]
    return name[0].upper() + name[1:] if name[0].isalpha() else f"X{name[:254]}"
