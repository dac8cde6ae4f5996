"""Cutting a stream of text into PDN's tokens, holding only a window of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from gamechest.core.checks import quoted
from gamechest.pdn.escapes import ESCAPE
from gamechest.pdn.limits import LONGEST_TOKEN, TOO_LONG
from gamechest.pdn.notation import DASHES, GLYPH, MOVE, NUMBER, SEPARATOR, STRENGTH
from gamechest.pdn.typed import odd_move

KNOWN_TAGS = {
    name.lower(): name
    for name in (
        *("Event", "Site", "Date", "Round", "White", "Black"),
        *("Result", "FEN", "GameType", "Variant"),
    )
}

_DASH = rf" ?[{DASHES}]\s?"
_RESULT = rf"(?:1/2{_DASH}1/2|½{_DASH}½|[012]{_DASH}0|0{_DASH}[12]|1{_DASH}1|1/2)(?![0-9])"
FIRST_NUMBER = r"1(?:\.(?! ?[.…])|[):]?(?=[ \t]))"
_PLAY = rf"(?!{_RESULT}){MOVE}"
_QUOTE = '["“”„]'
_TAG_OPENING = rf"\[\s{{0,9}}\w{{1,255}}\s{{0,9}}{_QUOTE}"
_LOOSE_TAG = rf"\[ ?(?i:{'|'.join(KNOWN_TAGS)})(?: +|(?='))(?![a-z]+ [a-z])"
TAG_AHEAD = re.compile(f"{_TAG_OPENING}|{_LOOSE_TAG}")
TAG_LINE = re.compile(rf"\n(?=[ \t]{{0,80}}{_TAG_OPENING})")
SETUP = r'/\s{0,9}(?:FEN\s{0,9})?"?[WB?]:[^/\n]{0,400}/'
# Comments as other notations write them. A semicolon may also just stand between two moves.
_WORD_NEXT = rf"[ \t]{{0,9}}(?!{MOVE})[^\W\d_]"
_ASIDE = (
    r"(?:(?<=\n);|(?<= );(?=[0-9])|"
    rf";{{1,9}}(?={_WORD_NEXT}|[^\n{{(]{{0,200}} [a-z]{{2,20}} [a-z]{{2}})"
    rf"|//|#(?=[ \t]|[^\W\d])"
    rf"|(?:--|[\u2013\u2014])(?={_WORD_NEXT}))"
    rf"(?:(?! (?:{_RESULT}|\*) ?(?:\n|\Z))[^\n(){{}}\[]){{0,2000}}"
    r"|/\*[^{}\[]{0,2000}?\*/|\[[^\n\[\](){}]{1,2000}\]|<[^\n<>\[(){}]{1,2000}>"
)

_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "tag": TAG_AHEAD.pattern,
            "moves": rf"(?:{NUMBER}\s{{0,9}})?(?P<move>{_PLAY})",
            "result": rf"{_RESULT}|\*(?!\*)",
            "number": rf"{NUMBER}(?![0-9]{{1,4}}\b(?!{_DASH}))",
            "strength": STRENGTH,
            "glyph": rf"{GLYPH}(?![0-9])",
            "setup": SETUP,
            "open": r"\(",
            "close": r"\)",
            "comment": r"\{",
            "remark": rf"%[^\n]{{0,{LONGEST_TOKEN + 1}}}",
            "aside": _ASIDE,
            "punctuation": r"[.,;…}]{1,80}",
            "word": r"[A-Za-z]{1,40}(?:[,.]? [A-Za-z]{1,40}){1,80}(?![^\s(){}.,])"
            rf"|[^\s(){{}}][^\s(){{}}\[]{{0,{LONGEST_TOKEN}}}",
        }.items()
    )
)
# Most of a file is plain tags and plain moves. Taking many at once is what makes reading fast.
_PLAIN_TAG = re.compile(rf'\[([A-Z][A-Za-z0-9_]{{0,40}}) "([^"\\\n{ESCAPE}]{{0,400}})"\]')
_PLAIN_TAGS = re.compile(rf"{_PLAIN_TAG.pattern}(?:\n{_PLAIN_TAG.pattern}){{0,40}}")
_PLAIN_WORDS = re.compile(r"\s[-0-9a-hx.\s]{4,800}")
_PLAIN_WORDS_IN_LINE = re.compile(r" [-0-9a-hx. ]{4,800}")
_PLAIN_WORD = re.compile(rf"(?!1\.)(?:[0-9]{{1,3}}\.)?({_PLAY})?")
_MOVE_GOES_ON = re.compile(rf"[0-9/]| ?{SEPARATOR}")
_TAG_NAME = re.compile(r"\[\s*(\w+)\s*")
_STANDARD_VALUE = re.compile(r'"((?:[^"\\\n]|\\.|\n(?![ \t]*\[))*)"\s*\]')
_LOOSE_VALUE = re.compile(rf"""{_QUOTE}(.*?){_QUOTE} ?\]|'(.*?)' ?\]|([^"“”„\]\n]*)\]""")
_SPACE = re.compile(r"\s*")
_ODD_SPACE = re.compile(r"[^\S\n ]")
_BRACE = re.compile(r"[{}]")
_LINE_END = re.compile(r"\n")
_WORD_END = re.compile(r"\s")
_COMMENT_END = re.compile(rf"(?<=\}})|{TAG_LINE.pattern}")
_LONGEST_PATTERN = 512
_LOOK_AHEAD = 1000


ODD_MOVE = "odd move"
"""The detail of a word that has two squares and no proper separator."""


class Token(NamedTuple):
    """`gap` is the space before it: none, a space, a line end or a blank line."""

    kind: str
    text: str
    line: int
    gap: str
    detail: str = ""
    """A tag's name, the fault of a `bad` token, the position of a `setup`, or `ODD_MOVE`."""
    moves: Sequence[str] = ()


@lru_cache(maxsize=4096)
def _plain_move(word: str) -> str | None:
    """The move in a word, nothing for a move number, and `None` for any other word."""
    match = _PLAIN_WORD.fullmatch(word)
    return match and (match[1] or "")


class Scanner:
    """A position in the text, with always more than the longest token in view."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self._refill_at = 0
        self._dropped = 0
        self._ended = False
        self.line = 1
        self.gap = "\n\n"

    @property
    def offset(self) -> int:
        """How many characters have been passed."""
        return self._dropped + self._at

    def advance(self) -> bool:
        """Move to the next token, noting the space in `gap`. False at the end of the text."""
        while True:
            if self._at >= self._refill_at:
                self._refill()
            space = _SPACE.match(self._text, self._at)
            if space is None or space.end() == self._at:
                return self._at < len(self._text)
            line_ends = space[0].count("\n")
            self._at = space.end()
            self.line += line_ends
            self.gap = "\n" * min(line_ends + self.gap.count("\n"), 2) or " "
            if self._at < self._refill_at:
                return self._at < len(self._text)

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Look at what comes next."""
        return pattern.match(self._text, self._at)

    def ahead(self) -> str:
        """The next few lines, with plain spaces."""
        return _ODD_SPACE.sub(" ", self._text[self._at : self._at + _LOOK_AHEAD])

    def line_ahead(self) -> str:
        """The rest of this line, or as much as tells what kind of line it is."""
        return self.ahead().partition("\n")[0]

    def take(self, kind: str, length: int) -> Token:
        """Take some characters as a token."""
        line, gap = self.line, self.gap
        return Token(kind, self._take(self._at + length).rstrip(), line, gap)

    def token(self, reach: Literal["move", "line", "any"] = "any") -> Token:
        """Take the token that `advance` moved to. `reach` bounds a token of several moves."""
        match = _TOKEN.match(self._text, self._at)
        assert match is not None
        kind, line, gap = str(match.lastgroup), self.line, self.gap
        if kind == "moves":
            words = _PLAIN_WORDS if reach == "any" else _PLAIN_WORDS_IN_LINE
            end, more = match.end(), list[str]()
            if reach != "move":
                end, more = self._plain_moves(end, words)
            return Token(kind, self._take(end), line, gap, moves=[match["move"], *more])
        if kind == "tag":
            return self._tag()
        if kind == "comment":
            return self._comment()
        if kind == "word" and (odd := odd_move(self._text, self._at)):
            return Token(kind, self._take(odd.end()), line, gap, ODD_MOVE)
        text = self._take(match.end())
        if kind == "setup":
            fen = " ".join(text.split()).strip("/ ").removeprefix("FEN").strip(' "')
            return Token(kind, text, line, gap, fen)
        if len(text) > LONGEST_TOKEN:
            self.skip_to(_LINE_END if kind == "remark" else _WORD_END)
            return Token("bad", "", line, gap, f"a {kind} {TOO_LONG}")
        return Token(kind, text, line, gap)

    def plain_tags(self) -> dict[str, str]:
        """Take the tags that come next, if they are one to a line and nothing about them is odd."""
        block = self.sees(_PLAIN_TAGS)
        if not block:
            return {}
        pairs = _PLAIN_TAG.findall(block[0])
        tags = dict(pairs)
        if len(tags) < len(pairs) or any(KNOWN_TAGS.get(n.lower(), n) != n for n in tags):
            return {}
        self._take(block.end())
        return tags

    def prose(self) -> Token:
        """Take the rest of the line as plain words, stopping at a tag."""
        line, gap, limit = self.line, self.gap, self._at + LONGEST_TOKEN
        end = self._text.find("\n", self._at, limit)
        end = min(limit, len(self._text)) if end < 0 else end
        tag = TAG_AHEAD.search(self._text, self._at + 1, end)
        if tag and self._text[end - 1 : end] == "]" and not self._text.startswith("%", self._at):
            end = tag.start()
        text = self._take(end)
        return Token("prose", text if end == limit else text.rstrip(), line, gap)

    def skip_to(self, pattern: re.Pattern[str]) -> None:
        """Pass over everything before the next match."""
        while not (match := pattern.search(self._text, self._at)) and not self._ended:
            self._take(max(self._at, len(self._text) - _LONGEST_PATTERN))
            self._refill()
        self._take(match.start() if match else len(self._text))

    def _take(self, end: int) -> str:
        text = self._text[self._at : end]
        self._at, self.gap = end, ""
        self.line += text.count("\n")
        return text

    def _refill(self) -> None:
        if self._ended:
            return
        pieces = [self._text[self._at :]]
        self._dropped += self._at
        size = len(pieces[0])
        while size < 4 * LONGEST_TOKEN and not self._ended:
            chunk = next(self._chunks, None)
            self._ended = chunk is None
            pieces.append(chunk or "")
            size += len(pieces[-1])
        self._text, self._at = "".join(pieces), 0
        self._refill_at = size + 1 if self._ended else size - 2 * LONGEST_TOKEN

    def _plain_moves(self, start: int, words: re.Pattern[str]) -> tuple[int, list[str]]:
        """Where the run of plain moves and numbers from `start` ends, and its moves."""
        run = words.match(self._text, start)
        if not run:
            return start, []
        found = list(map(_plain_move, run[0].split()))
        count = found.index(None) if None in found else len(found)
        while count:
            if found[count - 1]:
                rest = "".join(run[0].split(None, count)[count:])
                end = start + len(run[0][: len(run[0]) - len(rest)].rstrip())
                if not _MOVE_GOES_ON.match(self._text, end):
                    return end, list(filter(None, found[:count]))
            count -= 1
        return start, []

    def _tag(self) -> Token:
        line, gap, limit = self.line, self.gap, self._at + LONGEST_TOKEN
        name = self.sees(_TAG_NAME)
        assert name is not None
        value = _STANDARD_VALUE.match(self._text, name.end(), limit)
        if not value:
            # No tag runs into the next, which also bounds the work on a line of broken ones.
            following = TAG_AHEAD.search(self._text, name.end() + 1, limit)
            limit = following.start() if following else limit
            value = _LOOSE_VALUE.match(self._text, name.end(), limit)
        if value:
            self._take(value.end())
            return Token("tag", value[value.lastindex or 0], line, gap, name[1])
        line_end = self._text.find("\n", name.end(), limit)
        text = self._take(min(limit, len(self._text)) if line_end < 0 else line_end)
        if len(text) >= LONGEST_TOKEN - 1:
            self.skip_to(_LINE_END)
            return Token("bad", "", line, gap, f"the tag {name[1]} {TOO_LONG}")
        return Token("bad", text, line, gap, f'the tag {quoted(text)} is not [Name "value"]')

    def _comment(self) -> Token:
        line, gap, text, first = self.line, self.gap, self._text, self._at + 1
        limit = first + LONGEST_TOKEN + 1
        close = text.find("}", first, limit)
        tag = TAG_LINE.search(text, first, limit if close < 0 else close)
        # A brace that opens after the next record has begun shows that this one was never closed.
        if close >= 0 and not (tag and text.find("{", tag.end(), close) >= 0):
            for _ in range(text.count("{", first, close)):
                brace = _BRACE.search(text, close + 1, limit)
                if not brace or brace[0] == "{" or TAG_LINE.search(text, close, brace.start()):
                    break
                close = brace.start()
            return Token("comment", self._take(close + 1)[1:-1], line, gap)
        if tag or len(text) < limit:
            unclosed = self._take(tag.start() if tag else len(text))[1:]
            return Token("bad", unclosed, line, gap, "a comment opens with { and is never closed")
        self._take(first)
        self.skip_to(_COMMENT_END)
        return Token("bad", "", line, gap, f"a comment {TOO_LONG}")
