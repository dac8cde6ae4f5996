"""Every state that can follow one, as a graph in arrays."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import islice, repeat
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import CHANCE
from gamechest.core.rules import Rules
from gamechest.core.rules_checks import SUM_TOLERANCE
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.core.structure import Valuation
from gamechest.solvers.odds.metering import LONGEST_STRIDE, Pace
from gamechest.solvers.odds.shares import Floats, Ints, Mask, shares_of

LEAF = -2
"""The turn of a node whose value is given."""

# The peaks while a graph is solved, measured on Pig and Hideout.
_NODE_BYTES, _EDGE_BYTES, _VALUE_BYTES = 170, 48, 16
_NO_STEPS: Iterable[tuple[Any, Any]] = ()
_CERTAIN = repeat(1.0)


class Graph(NamedTuple):
    """Node n leads to `targets[starts[n]:starts[n + 1]]`, in the order of its moves.

    `leaves` has a row for each `LEAF`: the seats' shares of the win, their scores if those
    matter, and last 1 if the scores are unknown, else 0. A seat's moves are equally likely.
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


class GraphValues(NamedTuple):
    """For each node a row like `Graph.leaves`, a bound on its error, and its best move's place."""

    values: Floats
    errors: Floats
    choices: Ints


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
    """Lists breadth first, and can go on after its meter has stopped it.

    `rules` may stand in for the game's, to follow only some moves.
    """

    def __init__(self, game: RulesGame, root: Any, rules: Rules | None = None) -> None:
        self.root = root
        self.states = [root]
        self.index = {root: 0}
        self.size = 0.0
        self._game, self._rules = game, rules or game.rules
        self._scored = game.keeps_score or game.players == 1
        self._width = game.players * (1 + self._scored) + 1
        self._turns, self._starts = array("h"), array("q", [0])
        self._targets, self._chances, self._leaves = array("i"), array("d"), array("d")
        self._leaf_error = 0.0
        self._state_bytes = self._states_weighed = 0

    def finish(self, meter: Meter, known: Callable[[Any], Valuation | None] | None = None) -> Graph:
        """List what is left. A state that `known` values is not followed further."""
        # The last call may have been stopped in the middle of a state.
        done = min(len(self._turns), len(self._starts) - 1)
        del self._turns[done:], self._starts[done + 1 :]
        del self._targets[self._starts[-1] :], self._chances[self._starts[-1] :]
        del self._leaves[self._turns.count(LEAF) * self._width :]
        if len(self.index) > len(self.states):
            self.index.popitem()
        meter.tick()
        try:
            self._expand(int(min(done + meter.nodes_left, sys.maxsize)), meter, known)
        except (TypeError, ValueError, OverflowError):
            self._game.examine(self.states[len(self._turns)])
            raise
        finally:
            meter.spend(len(self._turns) - done)
        if len(self._turns) < len(self.states):
            raise Exhausted
        self._weigh(meter)
        return self._graph()

    def _expand(
        self, stop: int, meter: Meter, known: Callable[[Any], Valuation | None] | None
    ) -> None:
        """This loop is nearly all of the time that a user's game takes, so it calls little."""
        rules, states, targets = self._rules, self.states, self._targets
        turn_of, after, number_of = rules.turn, rules.after, self.index.setdefault
        add_target, add_chance = targets.append, self._chances.append
        add_turn, add_start = self._turns.append, self._starts.append
        pace, count, edges = Pace(), len(states), len(targets)
        mask = pace.mask
        for state in islice(states, len(self._turns), stop):
            turn, steps = turn_of(state), _NO_STEPS
            if turn is None:
                turn = self._add_leaf(final_valuation(self._game, state), meter)
            elif known is not None and (value := known(state)) is not None:
                turn = self._add_leaf(value, meter)
            elif turn == CHANCE:
                steps = rules.chances(state)
            elif turn >= 0:
                steps = zip(rules.moves(state), _CERTAIN)  # noqa: B905, as a keyword slows it
            else:
                self._refuse(len(self._turns))
            for move, chance in steps:
                if type(chance) is Fraction:
                    # Twice as fast as `float`.
                    above, below = chance.as_integer_ratio()
                    chance = above / below
                if chance:
                    following = after(state, move)
                    target = number_of(following, count)
                    if target == count:
                        states.append(following)
                        count += 1
                    add_target(target)
                    add_chance(chance)
                    edges += 1
                    if not edges & mask:
                        mask = pace.adjust()
                        self._look(edges, meter)
            add_turn(turn)
            add_start(edges)

    def _look(self, edges: int, meter: Meter) -> None:
        meter.tick(len(self._turns), len(self.states))
        # At counts that every pace stops at, so that the clock has no say in what fits.
        if edges % LONGEST_STRIDE == 0 or edges.bit_count() == 1:
            self._weigh(meter)

    def _add_leaf(self, value: Valuation, meter: Meter) -> int:
        meter.tick(len(self._turns), len(self.states))
        scores = value.expected_scores
        self._leaves.extend(value.win_chances)
        if self._scored:
            self._leaves.extend([0] * self._game.players if scores is None else scores)
        self._leaves.append(self._scored and scores is None)
        self._leaf_error = max(self._leaf_error, value.error)
        return LEAF

    def _weigh(self, meter: Meter) -> None:
        if self._states_weighed < 100 or len(self._targets) % (16 * LONGEST_STRIDE) == 0:
            parent = self.states[min(len(self._turns), len(self.states) - 1)]
            self._state_bytes += _new_bytes(self.states[-1], parent)
            self._states_weighed += 1
        each = _NODE_BYTES + self._width * _VALUE_BYTES + self._state_bytes / self._states_weighed
        self.size = len(self.states) * each + len(self._targets) * _EDGE_BYTES
        meter.reserve(self.size)

    def _graph(self) -> Graph:
        turns, starts, targets, chances = (
            np.frombuffer(each, each.typecode)
            for each in (self._turns, self._starts, self._targets, self._chances)
        )
        players, (chances, is_sound) = self._game.players, normalised(starts, chances)
        is_stuck = (turns != LEAF) & (np.diff(starts) == 0)
        if (is_wrong := is_stuck | (turns >= players) | ((turns == CHANCE) & ~is_sound)).any():
            self._refuse(int(is_wrong.argmax()))
        leaves = np.array(self._leaves).reshape(-1, self._width)
        return Graph(players, turns, starts, targets, chances, leaves, self._leaf_error)

    def _refuse(self, node: int) -> NoReturn:
        self._game.examine(self.states[node])
        raise self._game.mistake(
            self.states[node], "they give different answers at different times"
        )


def final_valuation(game: RulesGame, state: Any) -> Valuation:
    """What a finished game is worth."""
    end = RulesPosition(game, state)
    shares = shares_of(end.winners, game.players)
    has_scores = game.keeps_score or game.players == 1
    return Valuation(shares, end.scores if has_scores else None, 0.0, "the game is over")


def normalised(starts: Ints, chances: Floats) -> tuple[Floats, Mask]:
    """A sparse matrix with its rows scaled to sum to 1, and which of them were probabilities.

    Chances that were typed as decimals sum only nearly to 1.
    """
    counts = np.diff(starts)
    filled, is_sound = np.flatnonzero(counts), np.zeros(len(counts), bool)
    totals, least = (each.reduceat(chances, starts[filled]) for each in (np.add, np.minimum))
    is_sound[filled] = (abs(totals - 1) <= SUM_TOLERANCE) & (least >= 0)
    with np.errstate(all="ignore"):  # An unsound row may sum to anything.
        return chances / np.repeat(totals, counts[filled]), is_sound
