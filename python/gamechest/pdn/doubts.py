"""Errors for text that was kept as a comment, but may have been meant as moves or a position."""

from __future__ import annotations

from gamechest.core.checks import quoted
from gamechest.core.position import Position
from gamechest.pdn.draft import Draft, Items
from gamechest.pdn.record import Record, RecordError
from gamechest.pdn.replay import replay
from gamechest.pdn.scanner import Token
from gamechest.pdn.tags import has_fen, start_of
from gamechest.pdn.typed import ends_line, moves_anywhere, position_in, runs_of_moves

_POSITION_TAGS = ("Setup", "SetUp", "Position", "Diagram")
_FEWEST_MOVES_OF_A_GAME = 3


def report_unplayed_moves(
    bare: Token, position: Position, ply: int, is_last: bool, errors: list[RecordError]
) -> None:
    """Report text without braces that could carry the game on from where it stands."""
    runs = [
        run
        for _, end, run in runs_of_moves(bare.text)
        if len(run) >= (2 if ends_line(bare.text, end) else 3)
    ]
    # One move is enough where the line has no others, or where it is stuck in a word.
    if is_last and bare.kind != "aside" and (not ply or bare.kind == "word"):
        runs.append(moves_anywhere(bare.text)[:1])
    for run in runs:
        if run and not replay(position, run).cause:
            cause = (
                f"{quoted(' '.join(run))} could be played here, but was read as a comment: "
                "put a comment in braces, and only spaces between moves"
            )
            errors.append(RecordError(bare.line, cause))
            return


def report_move_in_sentence(items: Items, errors: list[RecordError]) -> None:
    """A move that a remark mentions spoils the moves after it, unless there are none."""
    played = [at for at, item in enumerate(items) if item.kind == "moves"]
    if len(played) < 2 or played[-1] - played[-2] < 2:
        return
    words, last = items[played[-1] - 1 : played[-1] + 1]
    assert isinstance(last, Token)
    is_bare = "\n" not in last.gap and last.text.startswith(last.moves[0]) and len(last.moves) < 3
    follows_words = isinstance(words, Token) and words.kind == "word" and words.text[-2:].islower()
    if is_bare and follows_words:
        cause = f"{last.moves[0]} was read as a move, but follows words: put a comment in braces"
        errors.append(RecordError(last.line, cause))


def unread_game(text: str, fewest: int = _FEWEST_MOVES_OF_A_GAME) -> list[str]:
    """The moves in text outside a record, if they are the start of a game."""
    moves = moves_anywhere(text)
    played = replay(start_of({}), moves).moves
    return [str(move) for move in played] if len(played) >= fewest else []


def report_unread_text(draft: Draft, record: Record) -> None:
    """Report a game outside the record, and a start that is given only by a comment or odd tag."""
    for text in filter(None, (draft.text_before, draft.text_after)):
        moves = unread_game(text, _FEWEST_MOVES_OF_A_GAME if draft.tags or draft.items else 1)
        # A heading may name the game's own opening.
        if moves != [str(move) for move in record.moves[: len(moves)]]:
            cause = (
                f"{quoted(' '.join(moves))} in the text outside the record looks like a game: "
                "begin its line with a move, and put only spaces between moves"
            )
            record.errors.append(RecordError(draft.line, cause))
    if has_fen(record.tags) or record.start is None:
        return
    texts = [record.tags[name] for name in _POSITION_TAGS if name in record.tags]
    texts += [note for note in record.notes.get(0, ()) if isinstance(note, str)]
    for text in texts:
        if position_in(text[:1000]) == (0, len(text)) and not _is_start(text, record.start):
            cause = f"{quoted(text)} was not taken as the start: put it in a FEN tag"
            record.errors.append(RecordError(draft.line, cause))


def _is_start(text: str, start: Position) -> bool:
    try:
        return start.game.position(text) == start
    except ValueError:
        return False
