"""Finding where records begin, and keeping the text between them."""

from __future__ import annotations

from collections.abc import Iterator

from gamechest.pdn import limits
from gamechest.pdn.doubts import unread_game
from gamechest.pdn.draft import Draft
from gamechest.pdn.filler import COMMENT_AHEAD, MOVES_AHEAD, Filler
from gamechest.pdn.record import RecordError
from gamechest.pdn.scanner import (
    TAG_AHEAD,
    Scanner,
    Token,
)
from gamechest.pdn.typed import moves_after_label, position_in


def drafts(scanner: Scanner) -> Iterator[Draft]:
    """Each record of the text. One is held back, since text after the last belongs to it."""
    last: Draft | None = None
    next_tag: Token | None = None
    while True:
        between, errors = ([], []) if next_tag else _between_records(scanner, last)
        if not next_tag and not scanner.advance():
            break
        if last:
            yield last
        last = Draft(next_tag.line if next_tag else scanner.line, errors=errors)
        first = len(between)
        while first and between[first - 1].kind == "comment" and not scanner.sees(TAG_AHEAD):
            first -= 1
        last.items += between[first:]
        last.text_before = _joined(between[:first])
        next_tag = Filler(scanner, last).fill(next_tag)
    if last:
        last.text_after = _joined(between)
        last.errors += errors
        yield last
    elif unread_game(text := _joined(between), fewest=1):
        yield Draft(between[0].line, errors=errors, text_before=text)


def _between_records(scanner: Scanner, last: Draft | None) -> tuple[list[Token], list[RecordError]]:
    """Pass over whole lines until one has a tag, a position or moves."""
    found: list[Token] = []
    errors: list[RecordError] = []
    size = 0
    while scanner.advance() and not _sees_record(scanner):
        token = scanner.token() if scanner.sees(COMMENT_AHEAD) else scanner.prose()
        if size > limits.MOST_TEXT_BETWEEN or (token.kind, token.text) == ("prose", "*"):
            continue
        size += len(token.text) + 1
        if size > limits.MOST_TEXT_BETWEEN:
            errors.append(RecordError(token.line, f"{limits.TOO_MUCH_TEXT}; the rest is skipped"))
        elif token.kind == "bad" and not token.text:
            errors.append(RecordError(token.line, token.detail))
        elif last and not found and token.kind == "comment" and "\n" not in token.gap:
            last.items.append(token)
        else:
            found.append(token)
    return found, errors


def _sees_record(scanner: Scanner) -> bool:
    if scanner.sees(TAG_AHEAD) or scanner.sees(MOVES_AHEAD):
        return True
    if scanner.sees(COMMENT_AHEAD):
        return False
    return bool(position_in(scanner.ahead())) or moves_after_label(scanner.line_ahead()) is not None


def _joined(tokens: list[Token]) -> str:
    # A very long line comes in several tokens.
    gaps = (each.gap[:1] if each.kind == "prose" else "\n" for each in tokens)
    return "".join(gap + each.text for gap, each in zip(gaps, tokens, strict=True)).lstrip()
