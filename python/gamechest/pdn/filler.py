"""Reading one record's tokens: where it ends, and how its parentheses nest."""

from __future__ import annotations

import re
from itertools import count

from gamechest.pdn import limits
from gamechest.pdn.draft import Draft, Group
from gamechest.pdn.escapes import tag_text, tag_value
from gamechest.pdn.notation import FORCED, MOVE, NUMBER, SEPARATOR
from gamechest.pdn.record import RecordError
from gamechest.pdn.replay import is_playable, replay
from gamechest.pdn.scanner import (
    FIRST_NUMBER,
    KNOWN_TAGS,
    SETUP,
    TAG_AHEAD,
    TAG_LINE,
    Scanner,
    Token,
)
from gamechest.pdn.tags import has_fen, start_of
from gamechest.pdn.typed import moves_after_label, position_in, runs_of_moves

_NO_WORD_NEXT = rf"(?![,.]? ?(?!{MOVE})[^\W\d_])"
_OPENING = re.compile(rf"{FIRST_NUMBER}\s{{0,9}}{MOVE}")
MOVES_AHEAD = re.compile(
    rf"{SETUP}|(?:{NUMBER}\s{{0,9}}|\*)?(?![012] ?{SEPARATOR}\s?[012]\b){MOVE}{_NO_WORD_NEXT}"
    rf"|(?=1\.){FIRST_NUMBER}(?:\s{{0,9}}{MOVE}| ?[0-9]{{1,9}}{SEPARATOR})"
)
_NEXT_RECORD = re.compile(rf"{TAG_LINE.pattern}|\n\n(?={_OPENING.pattern})")
_NOTHING_MORE = re.compile(rf"\s{{0,80}}(?:\Z|\[|{FIRST_NUMBER})")
SENTENCE = re.compile(r"[^\W\d_]{2}|[AI] |[-=*#_]{2}|# ")
_LABELLED_MOVES = re.compile(rf"[^\n]{{0,40}}\b(?=1\.){_OPENING.pattern}")
_GAME_LABEL = re.compile(r"(?i)(?:game|round|board|no)\b[ .#]*[0-9]")
COMMENT_AHEAD = re.compile(r"\{")
_MOVE_AHEAD = re.compile(MOVE)
_MOVE_IN_LINE = re.compile(rf"[ \t]{{1,9}}{MOVE}")
_LATER_NUMBER = re.compile(rf" {{0,9}}\n?(?!1\.){NUMBER} ?{MOVE}")
_BARE_NUMBER = re.compile(rf"([0-9]{{1,3}})\)?(?=[ \t]{{1,9}}\*?{MOVE})")
_MORE_TAGS = re.compile(r"(?:[ \t]*\n?[ \t]*\[\w+ [^\n\]]{0,400}\]){0,40}")
_LONGEST_GAME_IN_A_LINE = 400


class Filler:
    """Reads one record's tokens into a draft."""

    def __init__(self, scanner: Scanner, draft: Draft) -> None:
        self._scanner = scanner
        self._draft = draft
        self._open: list[Group] = []
        self._items = draft.items
        self._has_moves = False
        self._has_setup = False
        self._last_number: int | None = None
        self._moves_so_far: list[str] = []

    def fill(self, first_tag: Token | None) -> Token | None:
        """Read to the record's end. Returns the next record's first tag, if that ended it."""
        scanner, draft = self._scanner, self._draft
        limit = scanner.offset + limits.LONGEST_RECORD
        next_tag = None
        if first_tag:
            self._add_tag(first_tag)
        else:
            draft.tags = scanner.plain_tags()
            draft.tag_lines = dict(zip(draft.tags, count(draft.line), strict=False))
        while scanner.advance() and not self._sees_new_game():
            token = self._next_token()
            if token.kind == "tag":
                if not self._add_tag(token):
                    next_tag = token
                    break
            elif token.kind == "result" and self._marks_next_move(token):
                scanner.advance()
                self._add(scanner.token("move"))
                self._add(token._replace(kind="glyph", detail=FORCED))
            elif token.kind == "result" and self._ends_record(token):
                draft.ending = token
                break
            elif token.kind == "open" and len(self._open) == limits.DEEPEST_NESTING:
                return self._give_up(token, limits.TOO_DEEP)
            else:
                self._add(token)
            if scanner.offset > limit:
                return self._give_up(token, limits.TOO_LARGE)
        if self._open:
            self._report(self._open[0], "a variation opens with ( and is never closed")
        return next_tag

    def _next_token(self) -> Token:
        scanner = self._scanner
        if self._open:
            return scanner.token()
        if not self._has_moves and (typed := self._label_or_position()):
            return typed
        if self._sees_prose():
            return scanner.prose()
        if (number := scanner.sees(_BARE_NUMBER)) and self._is_next_number(int(number[1])):
            self._last_number = int(number[1])
            return scanner.take("number", len(number[0]))
        return scanner.token("any" if self._draft.tags else "line")

    def _label_or_position(self) -> Token | None:
        """What may stand before the first move: a bare position, or a label."""
        scanner = self._scanner
        if scanner.sees(MOVES_AHEAD) or scanner.sees(TAG_AHEAD) or scanner.sees(COMMENT_AHEAD):
            return None
        previous = self._items[-1].kind if self._items else "label"
        if "\n" not in scanner.gap and previous not in ("label", "setup"):
            return None
        if span := position_in(scanner.ahead()):
            if span[0]:
                return scanner.take("label", span[0])
            token = scanner.take("setup", span[1])
            return token._replace(detail=token.text.strip("\"'"))
        length = moves_after_label(scanner.line_ahead())
        return scanner.take("label", length) if length else None

    def _is_next_number(self, number: int) -> bool:
        """A number with no dot is a move's only if it counts on. Others may be notes or times."""
        if self._last_number is not None:
            return number == self._last_number + 1
        return not self._has_moves and not (self._items and self._items[-1].kind == "word")

    def _sees_new_game(self) -> bool:
        """Games with neither tags nor results are told apart by how their lines begin."""
        scanner = self._scanner
        if "\n" not in scanner.gap or (self._open and scanner.gap != "\n\n"):
            return False
        if not (self._has_moves or self._has_setup):
            return False
        if position_in(scanner.ahead()):
            return True
        if not self._has_moves or (self._items and self._items[-1].kind == "setup"):
            return False
        if scanner.sees(_OPENING):
            return True
        if scanner.sees(_GAME_LABEL):
            return moves_after_label(scanner.line_ahead()) is not None
        return not (self._draft.tags or self._has_setup) and self._sees_game_in_a_line()

    def _sees_game_in_a_line(self) -> bool:
        """Whether this line's moves can be played from the start, and don't carry the game on."""
        scanner = self._scanner
        if not scanner.sees(_MOVE_AHEAD) or len(self._moves_so_far) > _LONGEST_GAME_IN_A_LINE:
            return False
        _, _, moves = next(runs_of_moves(scanner.line_ahead()), (0, 0, []))
        start = start_of({})
        # Four plies show that a game begins here, even if it has a slip later on.
        if len(moves) < 2 or replay(start, moves[:4]).cause:
            return False
        if replay(start, self._moves_so_far + moves).cause:
            return True
        if len(moves) > 2 and not replay(start, moves).cause:
            cause = "this line can be a new game or more of the last; end each game with *"
            self._draft.errors.append(RecordError(scanner.line, cause))
        return False

    def _sees_prose(self) -> bool:
        """A paragraph of words is not searched for moves."""
        gap = self._scanner.gap
        if "\n" not in gap:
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
        elif value != tags[name]:
            if name == "FEN" or (name == "Event" and self._sees_new_header()):
                return False
            if name in ("Result", "GameType"):
                self._report(token, f"there are two {name} tags, and they differ")
            self._items.append(token._replace(kind="comment", text=tag_text(name, value)))
        return True

    def _sees_new_header(self) -> bool:
        """Whether a second Event tag begins a record, and is not one more tag of this one."""
        tags, ahead = self._draft.tags, self._scanner.ahead()
        header = _MORE_TAGS.match(ahead)
        assert header is not None
        names = (KNOWN_TAGS.get(each.lower(), each) for each in re.findall(r"\[(\w+) ", header[0]))
        if self._draft.errors or any(name != "Event" and name in tags for name in names):
            return True
        _, _, moves = next(runs_of_moves(ahead[header.end() :]), (0, 0, []))
        try:
            return has_fen(tags) and not is_playable(start_of(tags), moves)
        except ValueError:
            return True

    def _marks_next_move(self, token: Token) -> bool:
        """Books star a forced move, and some put the star first."""
        if token.text != "*" or self._marks_forced_move(token):
            return False
        if self._scanner.sees(_MOVE_AHEAD):
            return True
        is_amid_game = self._has_moves and self._draft.tags and not self._open
        return bool(is_amid_game and self._scanner.sees(_MOVE_IN_LINE))

    def _ends_record(self, token: Token) -> bool:
        if self._open or (
            token.text == "*" and self._has_moves and self._scanner.sees(_LATER_NUMBER)
        ):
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
        elif (
            token.kind == "result"
            and token.text == "*"
            and (self._marks_forced_move(token) or not self._open)
        ):
            self._items.append(token._replace(kind="glyph", detail=FORCED))
        else:
            if token.kind == "bad":
                self._report(token, token.detail)
            self._has_moves |= token.kind == "moves"
            self._has_setup |= token.kind == "setup" and not token.text.startswith("/")
            if not self._open:
                self._moves_so_far += token.moves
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
