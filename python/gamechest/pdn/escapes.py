"""Writing any text as a comment or a tag's value, and getting the same text back.

PDN has no escape but `\\"`, so a character that it can't hold is written by its number, as in
HTML: `&#125;` for a closing brace.
"""

from __future__ import annotations

import re

OUTSIDE_TEXT = {"text_before": "[%before ", "text_after": "[%after "}
"""Text from outside a record is written inside it, in comments with one of these commands."""

MOST_GROWTH = 8
"""No text is written in more than this many characters for each of its own."""

# What would be lost as a file is read, and an ampersand that would be taken for an escape.
_LOST = r"[\0\v\f\r\x1a\x1c-\x1e\x85\u2028\u2029\u2060\u2063\ufeff]|&(?=#[0-9]+;)"
_IN_TAGS = re.compile(rf"{_LOST}|\n")
# Some programs end a game at a result, or begin one at a tag, even inside a comment.
_MISLEADING = r'[\s|\]](?=(?:1-0|0-1|1/2-1/2|2-0|0-2|1-1|0-0|\*)[\s|\[])|(?<=\n)\[(?=\w+ ")'
_TRIMMED = r"\A\s|\s\Z|[^\S\n](?=\n)"
_COMMAND = r"\A\[(?=%before |%after )"
_IN_COMMENTS = re.compile(f"[{{}}]|{_LOST}|{_MISLEADING}|{_TRIMMED}|{_COMMAND}")
_ESCAPABLE = re.compile(rf"{_LOST}|[\s{{}}&|\[\]]")

# Stored files may have U+2063 before a character that stands for another, and U+2060 for nothing.
_STOOD_FOR = dict(zip("() \u2424\u21b5\u00b6\u2423", "{}\n\x85\u2028\u2029\ufeff", strict=True))
_STOOD_FOR |= {chr(0x2400 + ord(each)): each for each in "\0\v\f\r\x1a\x1c\x1d\x1e"}
_STOOD_FOR |= {"\u2060": "\u2060", "\u2063": "\u2063"}
_ESCAPE = re.compile(rf"&#([1-9][0-9]{{0,4}}|0);|\u2063([{''.join(_STOOD_FOR)}])")
_ESCAPE_OR_JOINER = re.compile(f"{_ESCAPE.pattern}|\u2060")


def _escape(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def _original(escape: re.Match[str]) -> str:
    if not escape[1]:
        return _STOOD_FOR.get(escape[2], "")
    character = chr(int(escape[1]))
    return character if _ESCAPABLE.match(character) else escape[0]


def trimmed(text: str) -> str:
    """Text without space round it or at the ends of its lines."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip()


def comment_value(written: str) -> str:
    """The comment that this text between braces stands for."""
    return _ESCAPE_OR_JOINER.sub(_original, trimmed(written))


def comment_text(comment: str, command: str = "") -> str:
    """A comment in its braces, and within a command of `OUTSIDE_TEXT` if one is given."""
    text = _IN_COMMENTS.sub(_escape, comment)
    return f"{{{command}{text}]}}" if command else f"{{{text}}}"


def tag_value(text: str) -> str:
    """The value inside a tag's quotes. A backslash is special only in a run before a quote."""
    if "\\" in text:
        text = re.sub(r'(\\+)("|\Z)?', _unescaped, text)
    return _ESCAPE.sub(_original, text.replace("\n", " "))


def _unescaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if after is None or (not after and len(slashes) % 2):
        return run[0]
    return str(slashes[: len(slashes) // 2] + after)


def tag_text(name: str, value: str) -> str:
    """A whole tag, on one line."""
    value = re.sub(r'(\\+)("|\Z)?|"', _escaped, _IN_TAGS.sub(_escape, value))
    return f'[{name} "{value}"]'


def _escaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if slashes is None:
        return '\\"'
    return run[0] if after is None else str(slashes * 2 + ('\\"' if after else ""))
