"""One self-contained page that steps through lines of play.

Every position is drawn here, by its own `svg()`. The page keeps each different line of those
pictures once, and its script only puts them together.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple

from gamechest.core.position import Move, Position
from gamechest.core.solution import Solution
from gamechest.pdn.notation import GLYPH_OF
from gamechest.pdn.record import Annotation, Line, Note
from gamechest.pdn.review.graph import graph_html, value_caption
from gamechest.render.marked_svg import marked_svg
from gamechest.render.notebook import table_html
from gamechest.render.text import move_numbers, state_text

_SYMBOL_OF = {glyph: symbol for symbol, glyph in GLYPH_OF.items()}
_CAPTION, _PICTURE = 2, 3
_BUTTONS = (
    ("first", "First position", "Home", "M6 5h2v14H6zM19 5v14L9 12z"),
    ("back", "Previous move", "Left arrow", "M17 5v14L6 12z"),
    ("forward", "Next move", "Right arrow", "M7 5v14l11-7z"),
    ("last", "Last position", "End", "M16 5h2v14h-2zM5 5v14l10-7z"),
    ("flip", "Flip the board", "F", "M8 3l5 6H9v10H7V9H3zM16 21l-5-6h4V5h2v10h4z"),
)


class Chapter(NamedTuple):
    """A line of play with its heading, some facts and a table, all as plain text."""

    title: str
    facts: list[str]
    line: Line
    table: list[list[str]]
    first_ply: int = 0
    values: Sequence[Solution | None] = ()
    """The value of each position of the line, for the graph."""
    marks: Mapping[int, bool] = {}
    """For the ply of each mistake, whether it is proven."""


class Page:
    """Collects chapters. It shows one at a time, and offers a list if there are several.

    A puzzle has two, a question and its answer, and only a button leads from one to the other.
    """

    def __init__(self, title: str, is_puzzle: bool = False) -> None:
        self._title, self._is_puzzle = title, is_puzzle
        self._titles: list[str] = []
        self._chapters: list[dict[str, Any]] = []
        self._parts: dict[str, int] = {}
        self._steps: list[list[Any]] = []
        self._defences = ""

    def add(self, chapter: Chapter) -> None:
        """Draw a chapter's positions."""
        self._steps = []
        line, moves = chapter.line, ""
        if line.start is not None:
            opening = self._step(line.start, None, None, line, 0, "Start")
            moves = self._line_html(line, opening, chapter.first_ply)
        facts = "".join(f"<p>{escape(fact)}</p>" for fact in chapter.facts)
        about = f"<h1>{escape(chapter.title)}</h1>{facts}{table_html(chapter.table)}"
        # The line's own positions are the first steps.
        own_steps = self._steps[: len(chapter.values)]
        labels = [step[_CAPTION].partition(" · ")[0] for step in own_steps]
        for step, value in zip(own_steps, chapter.values, strict=True):
            if not (value and value.position.is_over):
                step[_CAPTION] += f" · {value_caption(value)}"
        graph = graph_html(chapter.values, labels, chapter.marks)
        self._titles.append(chapter.title)
        self._chapters.append(
            {"about": about, "graph": graph, "moves": moves, "steps": self._steps}
        )

    def add_defences(self, board: str) -> None:
        """Give the last chapter a button that shows this board in place of the page."""
        self._chapters[-1]["about"] += '<button id="defend">Try any defence</button>'
        self._defences = f'<main id="defences" hidden>{board}</main>\n'

    def html(self) -> str:
        """The whole page. Without scripts it still shows the first board and its moves."""
        parts, first = list(self._parts), self._chapters[0]
        board = "\n".join(parts[part] for step in first["steps"][:1] for part in step[_PICTURE])
        data = json.dumps({"parts": parts, "chapters": self._chapters}, separators=(",", ":"))
        titles = self._titles[:1] if self._is_puzzle else self._titles
        options = "".join(f"<option>{escape(title)}</option>" for title in titles)
        reveal = '<button id="reveal">Show the answer</button>' * self._is_puzzle
        buttons = "".join(
            f'<button id="{name}" aria-label="{label}" title="{label} ({key})">'
            f'<svg viewBox="0 0 24 24" aria-hidden="true"><path d="{icon}"/></svg></button>'
            for name, label, key, icon in _BUTTONS
        )
        hidden = " hidden" * (len(titles) == 1)
        return (
            (
                '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
                '<meta name="viewport" content="width=device-width,initial-scale=1">'
                f'<link rel="icon" href="data:,"><title>{escape(self._title)}</title>'
                f"<style>{_resource('page.css')}</style></head>\n<body><main>"
                f'<header><select id="chapter" aria-label="Game"{hidden}>{options}</select>'
                f'<div id="about">{first["about"]}</div>{reveal}</header>\n'
                f'<section id="stage"><div id="board">{board}</div>'
                f'<p id="caption" aria-live="polite"></p><nav>{buttons}</nav></section>\n'
                f'<aside><figure id="graph">{first["graph"]}</figure>\n'
                f'<section id="moves" aria-label="Moves">{first["moves"]}</section>'
                f"</aside></main>\n{self._defences}"
                f'<script id="data" type="application/json">{_script_safe(data)}</script>\n'
                f"<script>{_resource('page.js')}</script></body></html>\n"
            )
            .encode("utf-8", "replace")
            .decode()
        )

    def _step(
        self, position: Position, back: int | None, last: Move, line: Line, ply: int, label: str
    ) -> int:
        """Add `[back, forward, caption, picture, flipped picture]` and return its number."""
        coming = line.moves[ply] if ply < len(line.moves) else None
        pictures = (marked_svg(position, last, coming, flipped) for flipped in (False, True))
        numbered = [
            [self._parts.setdefault(row, len(self._parts)) for row in picture.split("\n")]
            for picture in pictures
        ]
        number = len(self._steps)
        self._steps.append([back, None, f"{label} · {state_text(position)}", *numbered])
        if back is not None and self._steps[back][1] is None:
            self._steps[back][1] = number
        return number

    def _line_html(self, line: Line, opening: int, first_ply: int) -> str:
        """`opening` is the step that shows the line's start."""
        positions = line.positions()
        numbers = move_numbers(positions[0].game, len(line.moves), first_ply)
        steps, buttons = [opening], []
        for ply, (number, move) in enumerate(zip(numbers, line.moves, strict=True), 1):
            marks = [each for each in line.notes.get(ply, []) if isinstance(each, Annotation)]
            symbols = " ".join(_SYMBOL_OF.get(each.symbol, each.symbol) for each in marks)
            label = f"{number} {move}{symbols}".lstrip()
            steps.append(self._step(positions[ply], steps[-1], move, line, ply, label))
            buttons.append(_button(steps[-1], label, symbols.split()))
        tail = []
        if line.unread:
            tail.append(f'<span class="unread">{escape(line.unread)}</span>')
        for sequel in line.sequels:
            tail.append(self._set_up_html(sequel, len(self._steps) - 1 if tail else steps[-1], 0))
        # The line's own steps come first, so that stepping forward never strays into a variation.
        pieces = []
        for ply in range(len(steps)):
            at = max(ply - 1, 0)
            pieces += buttons[at:ply]
            for note in line.notes.get(ply, []):
                pieces.append(self._note_html(note, positions[at], steps[at], first_ply + at))
        return " ".join(filter(None, pieces + tail))

    def _note_html(self, note: Note, before: Position, step: int, ply: int) -> str:
        if isinstance(note, str):
            return f'<span class="comment">{escape(note)}</span>'
        if isinstance(note, Annotation):
            return ""
        lay_out = self._line_html if note.start == before else self._set_up_html
        return f'<div class="variation">{lay_out(note, step, ply)}</div>'

    def _set_up_html(self, line: Line, back: int, first_ply: int) -> str:
        assert line.start is not None
        opening = self._step(line.start, back, None, line, 0, "New position")
        return f"{_button(opening, 'New position')} {self._line_html(line, opening, first_ply)}"


def _button(step: int, label: str, symbols: Sequence[str] = ()) -> str:
    is_mistake = "?" in symbols or "??" in symbols
    kind = ' class="mistake"' if is_mistake else ' class="doubt"' * ("?!" in symbols)
    return f'<button data-step="{step}"{kind}>{escape(label)}</button>'


def _script_safe(data: str) -> str:
    return data.replace("</", "<\\/").replace("<!", "\\u003c!")


def _resource(name: str) -> str:
    return files("gamechest.pdn.review").joinpath(name).read_text(encoding="utf-8")
