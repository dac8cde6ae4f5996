"""A `Solution` as a notebook shows it.

Notebooks strip scripts and style sheets from output they don't trust, so there are none. The text
takes its colours from the notebook's theme.
"""

from __future__ import annotations

from html import escape

from gamechest.core.checks import listed
from gamechest.core.solution import Solution
from gamechest.render.marked_svg import marked_svg
from gamechest.render.text import (
    basis,
    numbered_rounds,
    others_text,
    seat_table,
    state_text,
    verdict,
)

_ROUND = '<span style="white-space:nowrap;margin-right:.5em">'
_PARAGRAPH = '<p style="margin:0 0 .6em;overflow-wrap:anywhere">'


def solution_html(solution: Solution) -> str:
    """The board with the best move on it, the verdict and the line."""
    position = solution.position
    facts = [f'<strong style="font-size:1.25em">{escape(verdict(solution))}</strong>']
    if not position.is_over:
        facts.append(escape(f"{state_text(position)}. Status: {basis(solution)}."))
    if solution.best_moves:
        best = f"<strong>{escape(listed(solution.best_moves))}</strong>"
        facts.append(f"Best: {best} {others_text(solution)}".rstrip())
    if len(solution.line) > 1:
        rounds = map(escape, numbered_rounds(position, solution.line))
        facts.append(" ".join(f"{_ROUND}{each}</span>" for each in rounds))
    facts.append(f"<code>{escape(str(position))}</code>")
    paragraphs = [f"{_PARAGRAPH}{fact}</p>" for fact in facts]
    paragraphs.insert(2, table_html(seat_table(solution)))
    return (
        '<div class="gamechest-solution" style="display:flex;flex-wrap:wrap;gap:1em 1.5em">'
        f'<div style="flex:0 1 auto;max-width:100%">'
        f"{marked_svg(position, next_move=solution.best_move)}</div>"
        f'<div style="flex:1 1 16em;max-width:40em">{"".join(paragraphs)}</div></div>'
    )


def table_html(rows: list[list[str]]) -> str:
    """A table whose first row is its heading, or nothing if there are no rows."""
    if not rows:
        return ""
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        cells = "".join(
            f'<{tag} style="text-align:{"right" if column else "left"};padding:.15em .6em">'
            f"{escape(cell)}</{tag}>"
            for column, cell in enumerate(row)
        )
        lines.append(f"<tr>{cells}</tr>")
    return f'<table style="margin:0 0 .6em">{"".join(lines)}</table>'
