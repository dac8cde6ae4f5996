"""What a page says about a solution or a PDN record."""

from __future__ import annotations

from gamechest.annotate.page import Chapter
from gamechest.core.checks import listed
from gamechest.core.solution import Solution
from gamechest.records.record import Line, Record
from gamechest.render.text import basis, counted, seat_table, verdict

_UNKNOWN = ("", "?", "*")


def solution_chapter(solution: Solution) -> Chapter:
    """The verdict and the line."""
    position = solution.position
    facts = [f"{position.game.info.title}: {position}", f"Status: {basis(solution)}"]
    if len(solution.best_moves) > 1:
        facts.append(f"Equally good: {listed(solution.best_moves)}")
    line = Line(start=position, moves=list(solution.line))
    return Chapter(verdict(solution), facts, line, seat_table(solution))


def record_chapter(record: Record, number: int, mistakes: int) -> Chapter:
    """The players, the event and the moves."""

    def known(*names: str) -> list[str]:
        values = (record.tags.get(name, "").strip() for name in names)
        return [value for value in values if value not in _UNKNOWN]

    players = known("Black", "White") or known("P1", "P2")
    occasion = known("Event", "Site", "Date")
    title = " v ".join(players) or (occasion.pop(0) if occasion else "Game")
    facts = [", ".join([*occasion, *known("Result")]), f"{counted(mistakes, 'mistake')} proven"]
    facts += [f"Error at {error}" for error in record.errors]
    first_ply = 2 * (record.first_number - 1)
    return Chapter(f"{number}. {title}", [fact for fact in facts if fact], record, [], first_ply)
