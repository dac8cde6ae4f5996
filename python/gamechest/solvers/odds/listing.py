"""Every state that can follow one, as a graph in arrays."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gamechest.core.position import CHANCE
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Valuation
from gamechest.core.meter import Meter, Exhausted
from gamechest.solvers.odds.shares import Floats, Ints, shares_of

LEAF = -2
"""The turn of a node whose value is given."""

# The peaks while a graph is solved, measured on Pig and Hideout.
_NODE_BYTES, _EDGE_BYTES, _VALUE_BYTES = 170, 48, 16
_STRIDE = 64


class Graph(NamedTuple):
    """Node n leads to `targets[starts[n]:starts[n + 1]]`, in the order of its moves.

    `leaves` has a row for each `LEAF`: the seats' shares of the win, their scores if those
    matter, and last 1 if the scores are unknown, else 0. A seat's moves have the chance 1.
    """

    players: int
    turns: Ints
    starts: Ints
    targets: Ints
    chances: Floats
    leaves: Floats
    leaf_error: float

    def edges_of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The edges of some nodes, and how many each has."""
        return ragged(self.starts, nodes)


def ragged(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The places of all the entries in some rows of a sparse matrix, and the rows' lengths."""
    counts = starts[rows + 1] - starts[rows]
    ends = np.cumsum(counts)
    return np.arange(counts.sum()) + np.repeat(starts[rows] - ends + counts, counts), counts


def _new_bytes(value: Any, old: Any) -> int:
    """The memory that a state takes beyond what it shares with the one before."""
    if value is old or value is None or (isinstance(value, int) and -6 < value < 257):
        return 0
    size = -(-sys.getsizeof(value) // 16) * 16
    if hasattr(value, "__dict__") and not isinstance(value, tuple):
        return size + 64 + _new_bytes(tuple(vars(value).values()), None)
    if isinstance(value, (tuple, frozenset)):
        olds = old if isinstance(old, tuple) and len(old) == len(value) else [None] * len(value)
        size += sum(map(_new_bytes, value, olds))
    return size


class Listing:
    """Lists breadth first, and can go on after its meter has stopped it."""

    def __init__(self, game: RulesGame, root: Any) -> None:
        self.root = root
        self.states = [root]
        self.index = {root: 0}
        self.size = 0.0
        self._game = game
        self._scored = game.keeps_score or game.players == 1
        self._width = game.players * (1 + self._scored) + 1
        self._turns, self._starts = array("h"), array("q", [0])
        self._targets, self._chances, self._leaves = array("i"), array("d"), array("d")
        self._leaf_error = 0.0
        self._state_bytes = self._states_weighed = 0

    def finish(
        self, meter: Meter, known: Callable[[Any], Valuation | None] | None = None
    ) -> Graph:
        """List what is left. A state that `known` values is not followed further."""
        # Ctrl-C may have come in the middle of a state.
        done = min(len(self._turns), len(self._starts) - 1)
        del self._turns[done:], self._starts[done + 1 :]
        del self._targets[self._starts[-1] :], self._chances[self._starts[-1] :]
        del self._leaves[self._turns.count(LEAF) * self._width :]
        self.index.setdefault(self.states[-1], len(self.states) - 1)
        while done < len(self.states):
            count = int(min(_STRIDE, len(self.states) - done, max(meter.nodes_left, 1)))
            meter.tick(done, len(self.states), count)
            for state in self.states[done : done + count]:
                self._expand(state, known)
            done += count
            self._weigh(done - 1)
            meter.reserve(self.size)
        turns, starts, targets, chances = (
            np.frombuffer(each, each.typecode)
            for each in (self._turns, self._starts, self._targets, self._chances)
        )
        leaves = np.array(self._leaves).reshape(-1, self._width)
        players = self._game.players
        graph = Graph(players, turns, starts, targets, chances, leaves, self._leaf_error)
        self._check(graph)
        return graph

    def _expand(self, state: Any, known: Callable[[Any], Valuation | None] | None) -> None:
        rules, states, index = self._game.rules, self.states, self.index
        turn = rules.turn(state)
        if turn is None:
            shares = shares_of(rules.winners(state), rules.players)
            self._add_leaf(Valuation(shares, tuple(rules.scores(state)), 0.0))
        elif known is not None and (value := known(state)) is not None:
            self._add_leaf(value)
        else:
            after, add_target, add_chance = rules.after, self._targets.append, self._chances.append
            steps = rules.chances(state) if turn == CHANCE else [(m, 1) for m in rules.moves(state)]
            for move, chance in steps:
                if chance := float(chance):
                    following = after(state, move)
                    target = index.get(following)
                    if target is None:
                        states.append(following)
                        target = index[following] = len(states) - 1
                    add_target(target)
                    add_chance(chance)
            self._turns.append(turn)
        self._starts.append(len(self._targets))

    def _add_leaf(self, value: Valuation) -> None:
        scores = value.expected_scores
        self._leaves.extend(value.win_chances)
        if self._scored:
            self._leaves.extend([0] * self._game.players if scores is None else scores)
        self._leaves.append(self._scored and scores is None)
        self._leaf_error = max(self._leaf_error, value.error)
        self._turns.append(LEAF)

    def _weigh(self, parent: int) -> None:
        if self._states_weighed < 100 or parent % 16 == 0:
            self._state_bytes += _new_bytes(self.states[-1], self.states[parent])
            self._states_weighed += 1
        each = _NODE_BYTES + self._width * _VALUE_BYTES + self._state_bytes / self._states_weighed
        self.size = len(self.states) * each + len(self._targets) * _EDGE_BYTES

    def _check(self, graph: Graph) -> None:
        """Faulty rules would otherwise give wrong odds without a word."""
        inner = np.flatnonzero(graph.turns != LEAF)
        turns = graph.turns[inner]
        for node in inner[np.diff(graph.starts)[inner] == 0][:1]:
            self._refuse(node, "there is no move, yet the game is not over")
        for node in inner[(turns < CHANCE) | (turns >= graph.players)][:1]:
            self._refuse(node, f"the turn {graph.turns[node]} is no seat")
        if len(inner):
            totals = np.add.reduceat(graph.chances, graph.starts[inner])
            for at in np.flatnonzero((turns == CHANCE) & ~(abs(totals - 1) <= 1e-9))[:1]:
                self._refuse(inner[at], f"the chances sum to {totals[at]:g}, not 1")

    def _refuse(self, node: int, fault: str) -> None:
        raise ValueError(f"{self._game.id} at {self.states[node]!r}: {fault}")


def list_states(game: RulesGame, root: Any, meter: Meter) -> tuple[Listing, Graph] | None:
    """The whole graph from a state, or `None` if the meter is too small."""
    listing = Listing(game, root)
    try:
        return listing, listing.finish(meter)
    except Exhausted:
        return None
