"""Telling moves and positions from prose, in text that keeps to no standard."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from gamechest.builtin.board.typed_positions import TURN
from gamechest.pdn.notation import MOVE, NUMBER, SEPARATOR, SQUARE, respelled, squares_in

_WORD_START = r"(?<![\w./:-])"
_ODD_MOVE = re.compile(
    rf"({SQUARE})(?:[ \t]{{1,3}}| ?(?:--?>|--|to|[/\\._,;>=~+*\u2192]) ?)({SQUARE})"
    rf"(?!\w|[./]\d| ?{SEPARATOR} ?\d)|(\d\d?)(\d\d)(?=,? +\{{?\d{{3,4}}\b)"
)
_ANY_MOVE = re.compile(rf"{_WORD_START}(?:{NUMBER} ?)?(?P<move>{MOVE}|{_ODD_MOVE.pattern})")
_MOVE_OR_COMMENT_LINE = re.compile(rf"(?m)^[%#;].*|(?<![0-9])({MOVE})")
_ENOUGH_MOVES = 4
_BETWEEN_MOVES = re.compile(r"(?:[\s,;.!?*]|\d{1,3}\)?(?=\s)|\{[^{}]*\}|\([^()]*\))*")
_NO_MORE_WORDS = re.compile(r"[^A-Za-z{(]*(?:[{(].*)?")
_MOVES_LABEL = re.compile(
    r"(?i)\b(?:(?:key|moves?|play|line)\b[\W\d]*[:.=-]\s*|(?:solution|answer)\b[\W\d]*)\Z"
)
_OTHER_LABEL = re.compile(
    r"(?i)\A[%#;$!?]|\{|/ ?FEN|\([^)]*\Z|\b(?:open(?:s|ed|ing)|ballot|variation|scores?)\b"
)
_BROKEN_START = re.compile(rf"{NUMBER}\s*\S*\d|(?!\d+: )\S{{0,4}}\d\w?{SEPARATOR}")
_NUMBERED_HEADING = re.compile(r"(?i)(?:game|round|board|problem|no)\b[ .#]*\d+[.:]? ")
_LONGEST_LABEL = 80
_MOST_LINES = 8

_FEN = re.compile(r"""["']?\b[WBR] ?: ?[WBR][^:\n]{0,150}: ?[WBR]""", re.IGNORECASE)
_PIECE = r"K? ?(?:[a-h][1-8]|\d\d?(?:-\d\d?)?)"
_FEN_END = re.compile(
    rf"""(?i)(?: ?{_PIECE}(?: ?, ?{_PIECE})*\w*)?(?::[HF]\d+)*\.?["']?""",
)
_NOT_A_START = re.compile(r"(?i)\A[%#;]|[{(/]|\b(?:final|ends?|ended|after|reach\w*)\b")
_SQUARES = r"(?:[\s:,.;()=-]|\b(?:m[ae]n|pieces?|kings?|on|at|and|has|k)\b){1,20}K?[a-h]?\d"
_SIDE_IN_WORDS = re.compile(rf"(?i)\b(?:black|white|red)(?: \(?to (?:play|move))?{_SQUARES}")
_SEVERAL_PIECES = re.compile(r"(?i)\d,? (?:and )?[a-h]?\d|\bk(?:ings?)?[ :]*(?:on )?[a-h]?\d")
_LINE_IN_WORDS = re.compile(
    r"(?i)\s*(?:(?:problem|diagram|position|no)\b[ .#\d:]*)?"
    r"(?:(?:black|white|red)(?:\W{1,4}(?:k?[a-h]?\d|m[ae]n|piece|king|has|on|to |plays|moves|s )"
    r")|kings?\b|men\b|to (?:play|move) ?:)"
    rf"(?:(?!\b1\.+ ?{MOVE}|\bsolution|[{{\[]"
    rf"|(?:(?<=play\.)|(?<=move\.)|(?<=win[.:])|(?<=draw[.:])) {MOVE}).)*"
)


def odd_move(text: str, at: int = 0) -> re.Match[str] | None:
    """Two squares a move apart with something other than `-` or `x` between, such as `10 14`."""
    match = _ODD_MOVE.match(text, at)
    if not match or not respelled(squares := "-".join(filter(None, match.groups()))):
        return None
    start, end = squares_in(squares)
    return match if abs(start - end) in (3, 4, 5, 7, 9) else None


def runs_of_moves(line: str, at: int = 0) -> Iterator[tuple[int, int, list[str]]]:
    """Where each stretch of moves with no word among them starts and ends, and its moves."""
    start = end = at
    run: list[str] = []
    while match := _ANY_MOVE.search(line, at):
        move = match["move"]
        is_move = respelled(move) if re.fullmatch(MOVE, move) else odd_move(line, match.start(1))
        if not is_move:
            at = match.start() + 1
            continue
        between = _BETWEEN_MOVES.match(line, end, match.start())
        if run and not (between and between.end() == match.start()):
            yield start, end, run
            run = []
        start = start if run else match.start()
        at = end = match.end()
        run.append(move)
    if run:
        yield start, end, run


def moves_anywhere(text: str) -> list[str]:
    """The first few moves in some text, whatever stands between them. Comment lines don't count."""
    found = (match[1] for match in _MOVE_OR_COMMENT_LINE.finditer(text))
    return list(islice((move for move in found if move and respelled(move)), _ENOUGH_MOVES))


def ends_line(line: str, at: int) -> bool:
    """Whether no bare word follows."""
    return bool(_NO_MORE_WORDS.fullmatch(line, at))


def moves_after_label(line: str) -> int | None:
    """Where the moves begin, if the line is a list of them and not a sentence about some."""
    heading = _NUMBERED_HEADING.match(line)
    for start, end, run in runs_of_moves(line, heading.end() if heading else 0):
        label = line[:start]
        if start > _LONGEST_LABEL or _OTHER_LABEL.search(label):
            break
        is_set_off = label.rstrip().endswith(":") or ends_line(line, end)
        if len(run) >= (1 if _MOVES_LABEL.search(label) else 2 if is_set_off else 4):
            # A move number with no dot belongs to the moves.
            length = len(re.sub(r"(?:\A|(?<=[:.] ))\s*1\)?\s+\Z", "", label))
            # A slip in the first move is an error, and no label.
            return 0 if _BROKEN_START.match(line) else length
    return None


def position_in(text: str) -> tuple[int, int] | None:
    """Where a position stands that begins on the first line: a bare FEN, or one in words."""
    line = text.partition("\n")[0]
    if fen := _FEN.search(line):
        label, last_side = line[: fen.start()], _FEN_END.match(line, fen.end())
        if len(label) > _LONGEST_LABEL or _NOT_A_START.search(label) or not last_side:
            return None
        if label and (_BROKEN_START.match(line) and not re.fullmatch(r"\d+[.)] *", label)):
            return None
        return (fen.start(), last_side.end()) if re.search(r"\d", fen[0] + last_side[0]) else None
    end = 0
    for _ in range(_MOST_LINES):
        if not (part := _LINE_IN_WORDS.match(text, end)):
            break
        if len(_SIDE_IN_WORDS.findall(text, 0, end)) > 1 and _SIDE_IN_WORDS.search(part[0]):
            break
        end = part.end()
    words = text[:end]
    # `Black 3, White 2` is the score of a match.
    if len(_SIDE_IN_WORDS.findall(words)) > 1 and (
        TURN.search(words) or _SEVERAL_PIECES.search(words)
    ):
        return 0, end
    return None
