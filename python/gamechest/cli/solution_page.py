"""The page of `gamechest solve --html`."""

from __future__ import annotations

from gamechest._core.tables import game_ids
from gamechest.core.solution import Outcome, Solution
from gamechest.gui.defence_page import defence_board
from gamechest.pdn.review.chapters import question_chapter, solution_chapter
from gamechest.pdn.review.page import Page
from gamechest.proofs.api import prove
from gamechest.proofs.header import check_game
from gamechest.proofs.proof import Proof
from gamechest.solvers.solver import Solver


def solution_page(solution: Solution, solver: Solver, is_puzzle: bool, seconds: float) -> str:
    """The verdict and its line, and the answer to every defence if `seconds` are enough for it."""
    answer, board = solution_chapter(solution), None
    try:
        proof = _proof(solution, solver, seconds)
    except (TimeoutError, ValueError) as error:
        answer.facts.append(f"No defences to try, since {error}.")
    else:
        if proof is not None:
            facts = answer.facts[:1]
            if len(proof) and proof.outcome is not Outcome.DRAW:
                facts.append("Every answer keeps the win, though it may not be the quickest.")
            board = defence_board(proof, solver, answer.title, facts, solution.line)
    chapters = [question_chapter(solution.position), answer] if is_puzzle else [answer]
    page = Page(chapters[0].title, is_puzzle)
    for chapter in chapters:
        page.add(chapter)
    if board is not None:
        page.add_defences(board)
    return page.html()


def _proof(solution: Solution, solver: Solver, seconds: float) -> Proof | None:
    position, outcome = solution.position, solution.outcome
    if outcome is None or position.is_over:
        return None
    try:
        check_game(position.game)
    except ValueError:
        return None
    found = solver.probe(position) if position.game.id in game_ids() else None
    if found is not None and (outcome is Outcome.DRAW or found[1] is not None):
        return Proof(position, outcome, len(position.pieces), {})  # The tables are the strategy.
    return prove(position, solver=solver, time_limit=seconds)
