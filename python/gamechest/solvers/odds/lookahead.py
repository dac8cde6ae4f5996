"""Moves from a shallow search, for games that are too large to solve."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import CHANCE, Move
from gamechest.core.rules import Rules
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.solvers.odds.shares import shares_of

_DEEPEST = 60
_MOST_MOVES_IN_A_ROW = 6


Guide = Callable[[Any], Sequence[float]]
"""How well each seat stands in an unfinished state, like `Guided.heuristic`."""


def standing(rules: Rules, guide: Guide, state: Any) -> Sequence[float]:
    """The shares of a finished game, and otherwise the guide's opinion."""
    if rules.turn(state) is None:
        return shares_of(rules.winners(state), rules.players)
    return guide(state)


def greedy_move(rules: Rules, guide: Guide, state: Any, seat: int, moves: Sequence[Move]) -> Move:
    """The move after which the guide thinks that the seat stands best."""
    return max(moves, key=lambda move: standing(rules, guide, rules.after(state, move))[seat])


class Opinion(NamedTuple):
    """A move, and what a search to some depth thinks of it."""

    move: Move
    evaluation: float | None = None
    depth: int = 0


class Expectimax:
    """Each seat plays for its own standing. Depth counts the rolls and changes of seat."""

    def __init__(self, rules: Rules, guide: Guide, meter: Meter) -> None:
        self._rules, self._guide, self._meter = rules, guide, meter
        self._widest = 0

    def best(self, state: Any, seat: int, moves: Sequence[Move]) -> Opinion:
        """Deepens while the next depth looks affordable. The greedy move needs no meter."""
        rules, meter = self._rules, self._meter
        found = Opinion(greedy_move(rules, self._guide, state, seat, moves))
        for depth in range(_DEEPEST):
            before, self._widest = meter.nodes, 0
            try:
                worths = [self._after(state, move, seat, depth, 0)[seat] for move in moves]
            except Exhausted:
                break
            found = Opinion(moves[worths.index(max(worths))], max(worths), depth)
            if not self._widest or (meter.nodes - before) * self._widest > meter.nodes_left:
                break
        return found

    def _after(self, state: Any, move: Move, mover: int, depth: int, run: int) -> Sequence[float]:
        rules = self._rules
        self._meter.tick(nodes=1)
        state = rules.after(state, move)
        turn = rules.turn(state)
        if turn is None:
            return standing(rules, self._guide, state)
        goes_on = turn != CHANCE and mover in (turn, CHANCE) and run < _MOST_MOVES_IN_A_ROW
        if not goes_on:
            if depth == 0:
                width = len(tuple(rules.chances(state))) if not self._widest else 0
                self._widest = max(self._widest, 4 * width, 4)
                return standing(rules, self._guide, state)
            depth, run = depth - 1, 0
        if turn != CHANCE:
            options = (
                self._after(state, each, turn, depth, run + 1) for each in rules.moves(state)
            )
            return max(options, key=lambda worths: worths[turn])
        total = [0.0] * rules.players
        for outcome, chance in rules.chances(state):
            for seat, worth in enumerate(self._after(state, outcome, CHANCE, depth, run)):
                total[seat] += float(chance) * worth
        return total


class Forced(NamedTuple):
    """A result that one seat can force in exactly `distance` plies, and the moves that do."""

    winner: int
    distance: int
    moves: list[Move]


class ForcedWins:
    """Iterative deepening for two players without chance. It proves short wins, never draws."""

    def __init__(self, game: RulesGame, meter: Meter) -> None:
        self._game, self._rules, self._meter = game, game.rules, meter
        self._known: dict[tuple[Any, int], int | None] = {}
        self.safe_moves: list[Move] = []
        """The moves from the root that the deepest search could not refute."""

    def find(self, state: Any) -> Forced | None:
        """The forced result, if the meter is enough to find one."""
        rules = self._rules
        seat, moves = rules.turn(state), list(rules.moves(state))
        assert seat is not None
        self.safe_moves = moves
        with suppress(Exhausted):
            for plies in range(_DEEPEST):
                results = [(m, self._winner(rules.after(state, m), plies)) for m in self.safe_moves]
                if winning := [move for move, winner in results if winner == seat]:
                    return Forced(seat, plies + 1, winning)
                safe = [move for move, winner in results if winner is None]
                if not safe:
                    return Forced(1 - seat, plies + 1, self.safe_moves)
                self.safe_moves = safe
        return None

    def _winner(self, state: Any, plies: int) -> int | None:
        rules = self._rules
        self._meter.tick(nodes=1)
        seat = rules.turn(state)
        if seat is None:
            winners = RulesPosition(self._game, state).winners
            return winners[0] if len(winners) == 1 else None
        if seat not in (0, 1):
            self._game.examine(state)
        if plies == 0:
            return None
        if (state, plies) not in self._known:
            result: int | None = 1 - seat
            for move in RulesPosition(self._game, state).moves():
                winner = self._winner(rules.after(state, move), plies - 1)
                if winner != 1 - seat:
                    result = winner
                if winner == seat:
                    break
            if len(self._known) * 1000 > self._meter.memory:
                self._known.clear()
            self._known[state, plies] = result
        return self._known[state, plies]
