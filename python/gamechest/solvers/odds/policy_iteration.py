"""Policy iteration, for the parts of a listed game that value iteration leaves unsolved.

Stages without cycles take one backward step. The others fix the moves, solve the linear system,
and let the seats improve. Endless play is a draw.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from gamechest.core.meter import Exhausted, Meter
from gamechest.solvers.odds.linear import ROUNDING, can_leave, solve_chain
from gamechest.solvers.odds.listing import Graph, GraphValues
from gamechest.solvers.odds.shares import Floats, Ints, Mask
from gamechest.solvers.odds.stages import Stage, stages

_TIE = 1e-14
_IMPATIENCE = 1e-6
_ROUNDS_TOGETHER, _MOST_ROUNDS = 20, 200


def iterate_policies(graph: Graph, found: GraphValues, unsolved: Mask, meter: Meter) -> None:
    """Fill in the entries of the unsolved nodes."""
    found.values[unsolved], found.errors[unsolved] = 0, graph.leaf_error
    places, done, total = np.full(len(unsolved), -1, np.int32), 0, int(unsolved.sum())
    for stage in stages(graph, unsolved, meter):
        meter.tick(done, total)
        places[stage.nodes] = np.arange(len(stage.nodes))
        _StageSolver(graph, stage, places, found.values, meter).solve(found)
        places[stage.nodes] = -1
        done += len(stage.nodes)


class _StageSolver:
    def __init__(
        self, graph: Graph, stage: Stage, places: Ints, values: Floats, meter: Meter
    ) -> None:
        self._players, self._stage, self._values = graph.players, stage, values
        self._meter = meter
        edges, counts = graph.edges_of(stage.nodes)
        self._targets, self._chances = graph.targets[edges], graph.chances[edges]
        self._rows = np.repeat(np.arange(len(counts)), counts)
        self._firsts = np.cumsum(counts) - counts
        self._turns = graph.turns[stage.nodes]
        self._decides = self._turns >= 0
        self._places = places[self._targets]
        self._chosen = self._firsts.copy()
        # One player alone plays for the score, which is the column after the win.
        self._aims = np.maximum(self._turns, 0)[self._rows] + (graph.players == 1)
        self._endless = np.zeros(values.shape[1])
        self._endless[: graph.players], self._endless[-1] = 1 / graph.players, 1

    def solve(self, into: GraphValues) -> None:
        nodes = self._stage.nodes
        inherited = np.maximum.reduceat(into.errors[self._targets], self._firsts)
        if self._stage.largest_cycle:
            into.errors[nodes] = inherited.max() + self._solve_cycles()
        else:
            into.errors[nodes] = inherited + self._step_back()
        into.choices[nodes] = self._chosen - self._firsts

    def _step_back(self) -> float:
        slack = ROUNDING
        if self._decides.any():
            tied = self._shortfalls() <= _TIE
            if self._players > 1 and self._values.shape[1] > 2 * self._players:
                scores = self._values[self._targets, self._aims + self._players]
                scores = np.where(tied, scores, -np.inf)
                tied = scores >= np.maximum.reduceat(scores, self._firsts)[self._rows] - 1e-12
            self._chosen = self._first_of(tied)
            slack += self._regret()
        weighted = self._weights()[:, None] * self._values[self._targets]
        self._values[self._stage.nodes] = np.add.reduceat(weighted, self._firsts)
        return slack

    def _solve_cycles(self) -> float:
        if not self._decides.any():
            return self._evaluate(0)[0]
        error, steps = self._improve(0)
        if self._can_stay(self._shortfalls() <= max(4 * error, _TIE)):
            # Staying for ever looks no better than leaving a turn later. A little impatience
            # tells them apart: it makes the side ahead hurry, and the side behind stay.
            self._improve(_IMPATIENCE)
            error, steps = self._improve(0)
        return error + self._regret() * steps

    def _improve(self, impatience: float) -> tuple[float, float]:
        for round_number in range(_MOST_ROUNDS):
            error, steps = self._evaluate(impatience)
            shortfalls = self._shortfalls()
            scale = max(1.0, abs(self._values[self._stage.nodes, self._aims[0]]).max())
            noise = max(min(4 * error, 1e-10), _TIE) * scale
            better = self._decides & (shortfalls[self._chosen] > noise)
            if not better.any():
                return error, steps
            if round_number >= _ROUNDS_TOGETHER:
                # Hoffman and Karp's order, one seat at a time, is sure to end for two players.
                better &= self._turns == self._turns[better].max()
            self._chosen = np.where(better, self._first_of(shortfalls <= _TIE), self._chosen)
        raise Exhausted  # With three or more players, best replies can go round in circles.

    def _evaluate(self, impatience: float) -> tuple[float, float]:
        """Value the chosen moves. Returns the error, and a bound on the expected steps."""
        count, weights = len(self._turns), self._weights()
        stuck = ~can_leave(self._rows[weights > 0], self._places[weights > 0], count)
        weights = weights * ~stuck[self._rows] * (1 - impatience)
        inside, outside = (weights > 0) & (self._places >= 0), (weights > 0) & (self._places < 0)
        step = csr_array(
            (weights[inside], (self._rows[inside], self._places[inside])), (count, count)
        )
        leaving = csr_array(
            (weights[outside], (self._rows[outside], self._targets[outside])),
            (count, len(self._values)),
        )
        gains = leaving @ self._values + np.outer(np.where(stuck, 1, impatience), self._endless)
        self._meter.tick()
        solved = solve_chain(step, gains, self._stage.largest_cycle, self._meter)
        self._values[self._stage.nodes] = solved.values
        return float(solved.residuals[: self._players].max() * solved.steps), solved.steps

    def _can_stay(self, allowed: Mask) -> bool:
        """Whether the seats together could stay in this stage for ever by the allowed moves."""
        staying = np.append(np.ones(len(self._turns), bool), False)
        while True:
            self._meter.tick()
            stays = staying[self._places]
            by_choice = np.logical_or.reduceat(stays & allowed, self._firsts)
            still = np.where(self._decides, by_choice, np.logical_and.reduceat(stays, self._firsts))
            if (still == staying[:-1]).all():
                return bool(still.any())
            staying[:-1] = still

    def _shortfalls(self) -> Floats:
        """How much worse each edge is for its mover than the best one."""
        worth = self._values[self._targets, self._aims]
        shortfalls: Floats = np.maximum.reduceat(worth, self._firsts)[self._rows] - worth
        return shortfalls

    def _regret(self) -> float:
        """The most that a chosen move gives away by counting as tied with a better one."""
        return float(self._shortfalls()[self._chosen[self._decides]].max()) * (self._players > 1)

    def _first_of(self, edges: Mask) -> Ints:
        return np.minimum.reduceat(np.where(edges, np.arange(len(edges)), len(edges)), self._firsts)

    def _weights(self) -> Floats:
        weights: Floats = self._chances * ~self._decides[self._rows]
        weights[self._chosen[self._decides]] = 1
        return weights
