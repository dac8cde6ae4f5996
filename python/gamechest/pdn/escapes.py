"""Writing any text as a comment or a tag's value, and getting the same text back.

PDN has no escapes but `\\"`. Ours are invisible characters, so other programs show nearly the
same text: a brace in a comment as a parenthesis, and a line end in a tag as a space.
"""

from __future__ import annotations

import re

OUTSIDE_TEXT = {"text_before": "[%before ", "text_after": "[%after "}
"""Text from outside a record is written inside it, in comments with one of these commands."""

ESCAPE = "\u2063"
"""The next character stands in for another."""

MOST_GROWTH = 4
"""No text is written in more than this many characters for each of its own."""

_JOINER = "\u2060"
# What would end a comment or a tag, or be lost as a file is read.
_STAND_INS = {"{": "(", "}": ")", "\n": " ", ESCAPE: ESCAPE, _JOINER: _JOINER}
_STAND_INS |= {"\x85": "\u2424", "\u2028": "\u21b5", "\u2029": "\u00b6", "\ufeff": "\u2423"}
_STAND_INS |= {each: chr(0x2400 + ord(each)) for each in "\0\v\f\r\x1a\x1c\x1d\x1e"}
_ORIGINALS = {ESCAPE + stand_in: original for original, stand_in in _STAND_INS.items()}
_ESCAPED = re.compile("|".join(map(re.escape, _ORIGINALS)))
_ESCAPED_OR_JOINER = re.compile(f"{_ESCAPED.pattern}|{_JOINER}")
_IN_COMMENTS = {ord(each): ESCAPE + _STAND_INS[each] for each in _STAND_INS if each != "\n"}
_IN_TAGS = {ord(each): ESCAPE + _STAND_INS[each] for each in _STAND_INS if each not in "{}"}

# Some readers end a game at a result, or begin one at a tag, even inside a comment. A word joiner
# hides those from them, and keeps the space at the end of a line from being trimmed.
_NEEDS_JOINER = re.compile(
    r"(?<=[\s|\]])(?=(?:1-0|0-1|1/2-1/2|2-0|0-2|1-1|0-0|\*)[\s|\[])|(?<=\n)(?=[ \t]*\[)"
    r"|\A(?=\s)|(?<=[^\S\n])(?=\n)|(?<=\s)\Z"
)


def trimmed(text: str) -> str:
    """Text without space round it or at the ends of its lines."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip()


def _original(escape: re.Match[str]) -> str:
    return _ORIGINALS.get(escape[0], "")


def comment_value(written: str) -> str:
    """The comment that this text between braces stands for."""
    return _ESCAPED_OR_JOINER.sub(_original, trimmed(written))


def comment_text(comment: str, *, is_command: bool = False) -> str:
    """A comment in its braces. Unless `is_command`, it can't be taken for outside text."""
    text = _NEEDS_JOINER.sub(_JOINER, comment.translate(_IN_COMMENTS))
    hidden = not is_command and text.startswith(tuple(OUTSIDE_TEXT.values()))
    return f"{{{_JOINER * hidden}{text}}}"


def tag_value(text: str) -> str:
    """The value inside a tag's quotes. A backslash is special only in a run before a quote."""
    if "\\" in text:
        text = re.sub(r'(\\+)("|\Z)?', _unescaped, text)
    return _ESCAPED.sub(_original, text.replace("\n", " "))


def _unescaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if after is None or (not after and len(slashes) % 2):
        return run[0]
    return str(slashes[: len(slashes) // 2] + after)


def tag_text(name: str, value: str) -> str:
    """A whole tag, on one line."""
    value = re.sub(r'(\\+)("|\Z)?|"', _escaped, value.translate(_IN_TAGS))
    return f'[{name} "{value}"]'


def _escaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if slashes is None:
        return '\\"'
    return run[0] if after is None else str(slashes * 2 + ('\\"' if after else ""))
