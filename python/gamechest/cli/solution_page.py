"""The page of `gamechest solve --html`."""

from __future__ import annotations

from gamechest.core.solution import Outcome, Solution
from gamechest.gui.defence_page import defence_board
from gamechest.pdn.review.chapters import question_chapter, solution_chapter
from gamechest.pdn.review.page import Page
from gamechest.proofs.proof import Proof
from gamechest.solvers.solver import Solver


def solution_page(solution: Solution, solver: Solver, is_puzzle: bool) -> str:
    """The verdict and its line, and where it is proven, the answer to every defence."""
    answer = solution_chapter(solution)
    chapters = [question_chapter(solution.position), answer] if is_puzzle else [answer]
    page = Page(chapters[0].title, is_puzzle)
    for chapter in chapters:
        page.add(chapter)
    if (proof := _proof(solution, solver)) is not None:
        page.add_defences(
            defence_board(proof, solver, answer.title, answer.facts[:1], solution.line)
        )
    return page.html()


def _proof(solution: Solution, solver: Solver) -> Proof | None:
    position, outcome = solution.position, solution.outcome
    if outcome is None or position.is_over or position.game.family != "checkers":
        return None
    found = solver.probe(position)
    if found is not None and (outcome is Outcome.DRAW or found[1] is not None):
        return Proof(position, outcome, len(position.pieces), {})
    return None
