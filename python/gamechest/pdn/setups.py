"""Where a record starts, and which way round it has the board."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from gamechest.core.position import Position
from gamechest.pdn.draft import Draft
from gamechest.pdn.game_type import BLACK_ON_RANK_8, STANDARD, GameType, game_type, larger_board
from gamechest.pdn.movetext import position_before
from gamechest.pdn.record import RecordError
from gamechest.pdn.replay import replay
from gamechest.pdn.rows import doubt_about
from gamechest.pdn.scanner import Token, move_texts
from gamechest.pdn.tags import fen_text, has_fen, our_fen, usual_start, winners_of


def fitting_game_type(draft: Draft) -> GameType:
    """The declared game type, unless the moves replay further under another.

    Files name a notation and then use the usual numbers, and algebraic ones with no declared
    notation have Black at either end.
    """
    declared = game_type(draft.tags)
    is_algebraic = _is_algebraic(draft)
    if declared == STANDARD and not is_algebraic:
        return declared
    texts = move_texts(draft.items)

    def reach(kind: GameType) -> int:
        try:
            start = _start(draft, kind)
        except ValueError:
            return -1
        return len(replay(start, [kind.ours_in(text) for text in texts]).moves)

    if (declared_reach := reach(declared)) > 1 or declared_reach == len(texts):
        return declared
    others = [BLACK_ON_RANK_8] * (declared == STANDARD) or [STANDARD] * (not is_algebraic)
    fitting = (kind for kind in others if reach(kind) > max(declared_reach, 0))
    return next(fitting, declared)


def _is_algebraic(draft: Draft) -> bool:
    return next((item.moves[0][0].isalpha() for item in draft.items if item.moves), False)


def unknown_starter(draft: Draft, kind: GameType) -> str | None:
    """The fault of a game whose winner or players depend on which colour starts.

    Black starts in checkers, but White starts from rank 1 in most games with algebraic squares.
    """
    tags = draft.tags
    if "GameType" in tags or "Variant" in tags or not _is_algebraic(draft):
        return None
    is_named = any(tags.get(colour, "").strip("? ") for colour in ("Black", "White"))
    if winners_of(tags) or (is_named and kind == STANDARD and not has_fen(tags)):
        return (
            "with algebraic squares and no GameType tag, it is not certain which colour starts, "
            'and whose win 1-0 is: add [GameType "21"] for Black, or [GameType "21,W,8,8,A0,0"] '
            "for White, unless this is Russian or Brazilian draughts"
        )
    return None


def on_our_board(items: Sequence[Token], kind: GameType) -> Sequence[Token]:
    """The same text, standing for moves and positions with our numbers for the squares."""
    if kind == STANDARD:
        return items
    return [
        item._replace(
            detail=_our_fen_or_none(item.detail, kind) if item.kind == "setup" else item.detail,
            moves=[kind.ours_in(text) for text in item.moves],
            items=on_our_board(item.items, kind),
        )
        for item in items
    ]


def _our_fen_or_none(text: str, kind: GameType) -> str:
    with suppress(ValueError):
        return our_fen(text, kind)
    return ""


def _opening_setup(draft: Draft) -> Token | None:
    first = next((item for item in draft.items if item.kind in ("moves", "setup")), None)
    return first if first and first.kind == "setup" else None


def _position(text: str, draft: Draft, kind: GameType) -> Position:
    return position_before(our_fen(text, kind), on_our_board(draft.items, kind))


def _start(draft: Draft, kind: GameType) -> Position:
    if has_fen(draft.tags):
        return _position(draft.tags["FEN"], draft, kind)
    setup = _opening_setup(draft)
    return _position(setup.detail, draft, kind) if setup else usual_start(kind)


def take_start(draft: Draft, kind: GameType) -> Position | None:
    """The first position. If the text gave it, it moves to the FEN tag."""
    tags, items, setup = draft.tags, draft.items, _opening_setup(draft)
    try:
        start = _start(draft, kind)
    except ValueError as error:
        if has_fen(tags) or not setup:
            cause = f"the FEN tag: {error}{larger_board(tags['FEN'])}"
            draft.errors.append(RecordError(draft.tag_lines["FEN"], cause))
        elif setup.text.startswith("/"):
            draft.errors.append(RecordError(setup.line, f"a set-up command: {error}"))
        else:
            cause = doubt_about(setup.detail) or f"{error}{larger_board(setup.detail)}"
            draft.errors.append(RecordError(setup.line, cause))
            tags["FEN"] = setup.detail
            items.remove(setup)
        return None
    if setup is None or (setup.text.startswith("/") and has_fen(tags)):
        return start
    is_same = False
    with suppress(ValueError):
        is_same = _position(setup.detail, draft, kind) == start
    if not is_same:
        draft.errors.append(RecordError(setup.line, "this position is not that of the FEN tag"))
    if not has_fen(tags):
        tags["FEN"] = fen_text(start, kind)
    # Words may say more than the position, such as who is to win.
    is_kept = not is_same or re.search(r"(?i)win|draw|lose|result", setup.text)
    at = items.index(setup)
    items[at : at + 1] = [setup._replace(kind="comment")] if is_kept else []
    return start
