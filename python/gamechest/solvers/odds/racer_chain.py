"""One racer's lane as a Markov chain, and when it finishes."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gamechest.core.checks import quoted
from gamechest.core.late_imports import no_fork
from gamechest.core.meter import Exhausted, Meter
from gamechest.core.rules_checks import check_chances
from gamechest.core.structure import End, Racing, ScoredLanes, Then
from gamechest.solvers.odds.listing import normalised
from gamechest.solvers.odds.metering import Pace
from gamechest.solvers.odds.shares import Floats, Mask

NEXT, AGAIN, REST, FINISH, OUT = range(5)
"""The kinds of step, as in cpp/markov/sampler.hpp."""

FINISHED, RUNNING, FINAL_SCORE, OTHER_SCORE = range(4)
"""The columns of `RacerChain.by_turn`."""

_NEGLIGIBLE = 1e-13
_MOST_TURNS = 200_000
_LARGEST_DENSE = 400
_NODE_BYTES, _STEP_BYTES = 400, 60

Node = tuple[Any, bool]
"""A lane, and whether its next turn is missed."""


class RacerChain:
    """Every node that can follow some first ones, with the steps between them."""

    def __init__(self, rules: Racing, seat: int, roots: Iterable[Node], meter: Meter) -> None:
        self.nodes = list(dict.fromkeys(roots))
        self.index = {node: at for at, node in enumerate(self.nodes)}
        ends = [rules.lane_end(seat, lane) for lane, _ in self.nodes]
        starts, targets, kinds, chances = array("q", [0]), array("i"), array("b"), array("d")
        pace = Pace()
        for at, (lane, resting) in enumerate(self.nodes):
            meter.tick(at, len(self.nodes), 1)
            steps: Iterable[Any] = ()
            if ends[at] is None:
                steps = [((lane, Then.NEXT), 1)] if resting else rules.lane_steps(seat, lane)
            for (following, then), chance in steps:
                if not chance:
                    continue
                node = (following, then is Then.MISS)
                target = self.index.setdefault(node, len(ends))
                if target == len(ends):
                    self.nodes.append(node)
                    ends.append(rules.lane_end(seat, following))
                targets.append(target)
                kinds.append(REST if resting else AGAIN if then is Then.AGAIN else NEXT)
                chances.append(chance)
                if not len(targets) & pace.mask:
                    pace.adjust()
                    meter.reserve(len(self.nodes) * _NODE_BYTES + len(targets) * _STEP_BYTES)
                    meter.tick(at, len(self.nodes))
            starts.append(len(targets))
        self.starts, self.targets, self.chances = map(np.array, (starts, targets, chances))
        self.finished = np.array([end is End.FINISHED for end in ends])
        self.running = np.array([end is None for end in ends])
        self.chances, is_sound = normalised(self.starts, self.chances)
        for at in np.flatnonzero(self.running & ~is_sound).tolist():
            lane = self.nodes[at][0]
            check_chances(f"lane_steps at {quoted(lane)}", list(rules.lane_steps(seat, lane)))
        ending = np.where(self.finished, FINISH, OUT)[self.targets]
        self.kinds = np.where(self.running[self.targets], np.array(kinds), ending)
        self.scores: Floats | None = None
        if isinstance(rules, ScoredLanes):
            self.scores = np.array([rules.lane_score(seat, lane) for lane, _ in self.nodes], float)
        self.size = len(self.nodes) * _NODE_BYTES + len(targets) * _STEP_BYTES
        self.sources = np.repeat(np.arange(len(ends)), np.diff(self.starts))
        self._by_turn: Floats | None = None
        self.is_sure_to_end = self._can_reach(self.finished if rules.last_loses else ~self.running)
        """Whether it ends, from every node, as combining the racers' finishing times needs."""

    def _can_reach(self, ends: Mask) -> bool:
        can_end = ends.copy()
        while len(more := self.sources[can_end[self.targets] & ~can_end[self.sources]]):
            can_end[more] = True
        return bool(can_end.all())

    def by_turn(self, meter: Meter, held: float) -> Floats:
        """For [t, node, column], what holds t turns after that node, until all but surely ended.

        The columns are the chances of having finished and of still running, and the score's
        expectation over the lanes that have finished and over the others.
        """
        if self._by_turn is None:
            columns = [self.finished, self.running]
            if self.scores is not None:
                columns += [self.scores * self.finished, self.scores * ~self.finished]
            turns, one_turn = [np.stack(columns, axis=1).astype(float)], self._one_turn()
            while turns[-1][:, RUNNING].max() > _NEGLIGIBLE:
                meter.reserve(held + 2 * len(turns) * (turns[0].nbytes + 100))
                meter.tick()
                if len(turns) > _MOST_TURNS:
                    raise Exhausted
                for _ in range(4):
                    turns.append(one_turn(turns[-1]))
            self._by_turn = np.stack(turns)
            self.size += self._by_turn.nbytes
        return self._by_turn

    def _one_turn(self) -> Callable[[Floats], Floats]:
        """Takes values after a turn to values before it: x = again @ x + passing @ after."""
        count, stopped = len(self.nodes), np.flatnonzero(~self.running)
        rows, columns = np.append(self.sources, stopped), np.append(self.targets, stopped)
        chances = np.append(self.chances, np.ones(len(stopped)))
        again = np.append(self.kinds == AGAIN, np.zeros(len(stopped), bool))
        if count <= _LARGEST_DENSE:
            both = np.zeros((2, count, count))
            np.add.at(both, (again.astype(int), rows, columns), chances)
            whole = np.linalg.solve(np.eye(count) - both[1], both[0]) if again.any() else both[0]
            return lambda after: whole @ after

        with no_fork:
            from scipy.sparse import csr_array, eye_array
            from scipy.sparse.linalg import splu

        passing, repeating = (
            csr_array((chances[which], (rows[which], columns[which])), shape=(count, count))
            for which in (~again, again)
        )
        if not again.any():
            return lambda after: passing @ after
        # In the order of discovery the matrix is nearly triangular, so it hardly fills in.
        factors = splu((eye_array(count) - repeating).tocsc(), "NATURAL", diag_pivot_thresh=0)
        return lambda after: factors.solve(passing @ after)
