"""Tic-tac-toe and goban: the proof search for two players, and a look at the threats for more."""

from __future__ import annotations

from typing import Any, cast

from gamechest._core import mnk_search
from gamechest.builtin.board.mnk import MnkRules
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.solvers.searching import Request, SearchEngine

_SCORE_OF_A_PIECE = 100
_NODES_FOR_OTHER_DRAWS = 100_000
_SECONDS_FOR_OTHER_DRAWS = 0.2
_LINE_MEMORY = 32 * 10**6
_LINE_STEP = Request(threads=1, seconds=None, nodes=10**6, progress=lambda done, total: None)


def _state(position: Position) -> tuple[int, ...]:
    state: tuple[int, ...] = cast(RulesPosition, position).state
    return state


class MnkEngine(SearchEngine):
    """With three or four players, only a win on the next move is proven."""

    def __init__(self, game: Game, resources: Resources) -> None:
        super().__init__(game, resources)
        self._rules = cast(MnkRules, cast(RulesGame, game).rules)
        self._search = mnk_search.MnkSearch(resources.memory)

    def search(self, position: Position, request: Request) -> dict[str, Any]:
        found = self._search.solve(self._rules.native, _state(position), request)
        for field in ("best_moves", "line"):
            found[field] = self._named(found[field])
        return found

    def solve(self, position: Position, limits: Limits) -> Solution:
        if self.game.players == 2:
            solution = super().solve(position, limits)
            if solution.outcome is Outcome.DRAW:
                self._add_drawing_moves(solution, limits)
            return solution
        if position.is_over:
            return self._decided(position, position.winners, [])
        ranked = self.analyse(position, limits)
        if wins := [move for move, solution in ranked if solution.distance]:
            return self._decided(position, (_state(position)[-1],), wins)
        return ranked[0][1]

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        if self.game.players == 2:
            return super().analyse(position, limits)
        state, ranked = _state(position), []
        for action, wins, score in mnk_search.rated_actions(self._rules.native, state):
            move = self._rules.move_names[action]
            solution = (
                self._decided(position, (state[-1],), [move])
                if wins
                else Solution(
                    position,
                    Status.ESTIMATED,
                    "blocking threats, then counting open lines",
                    best_moves=[move],
                    evaluation=score / _SCORE_OF_A_PIECE,
                )
            )
            ranked.append((move, solution))
        return ranked

    def release_memory(self) -> None:
        self._search.forget()

    def _add_drawing_moves(self, solution: Solution, limits: Limits) -> None:
        """A proof needs one drawing move. Add the others that are cheap to prove."""
        nodes, spent = _NODES_FOR_OTHER_DRAWS, solution.nodes or 0
        if limits.nodes is not None:
            nodes = min(nodes, limits.nodes - spent)
        if (seconds := limits.seconds_left()) is not None and seconds < _SECONDS_FOR_OTHER_DRAWS:
            nodes = 0
        state = _state(solution.position)
        actions, more = self._search.drawing_actions(self._rules.native, state, nodes)
        solution.best_moves = tuple(dict.fromkeys([*solution.best_moves, *self._named(actions)]))
        solution.nodes = spent + more

    def _completed(self, position: Position, line: list[Move]) -> list[Move]:
        """Carry a drawn line on to the end of the game, for as long as each move is proven."""
        # A line may be read while another thread is using the engine's own search.
        search = mnk_search.MnkSearch(min(self.resources.memory, _LINE_MEMORY))
        whole: list[Move] = []
        while line:
            whole += line
            for move in line:
                position = position.play(move)
            if position.is_over or self._rules.markers_move(_state(position)):
                break
            found = search.solve(self._rules.native, _state(position), _LINE_STEP)
            line = self._named(found["line"]) if found["outcome"] == 0 else []
        return whole

    def _named(self, actions: list[int]) -> list[Move]:
        return [self._rules.move_names[action] for action in actions]

    def _decided(self, position: Position, winners: tuple[int, ...], moves: list[Move]) -> Solution:
        """A game of three or four that is over, or that any one of `moves` wins."""
        seats = range(self.game.players)
        sharing = winners or seats
        return Solution(
            position,
            Status.PROVEN,
            "a move completes a row" if moves else "the game is over",
            distance=len(moves[:1]) if winners else None,
            best_moves=moves,
            win_chances=[(seat in sharing) / len(sharing) for seat in seats],
        )
