"""Exact endings of an `Arrayed` game.

Only settled states are listed. Each leads through its rolls to the settled states that can follow,
by way of one node for the choice if there are several.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import count, islice
from typing import Any, NamedTuple, cast

import numpy as np

from gamechest.core.array_rules import States
from gamechest.core.meter import Meter, TooLarge
from gamechest.core.position import CHANCE
from gamechest.core.rules import Rules
from gamechest.core.structure import STATES_A_ROLL, Arrayed, Valuation
from gamechest.solvers.odds.array_play import every_roll
from gamechest.solvers.odds.graph_values import solve_graph
from gamechest.solvers.odds.listing import LEAF, Graph
from gamechest.solvers.odds.shares import Floats, Ints

MOST_SETTLED = 600_000
"""An ending whose `state_count` says that it has more settled states is not tried."""

_SECONDS_A_STATE, _BYTES_A_STATE = 8e-6, 600
"""The least that a settled state has been seen to take. An ending that can't fit is not tried."""
_KEY_BYTES, _NODE_BYTES, _EDGE_BYTES, _VALUE_BYTES = 150, 60, 20, 8
_STATES_AT_ONCE = 384
_MOST_TABLES = 8


class _Table(NamedTuple):
    numbers: dict[bytes, int]
    shares: Floats
    errors: Floats


class _Rolls(NamedTuple):
    """What follows some states. A roll's target is a state, or -1 - n for the nth choice."""

    targets: Ints
    choosers: Ints
    option_counts: Ints
    options: Ints


def _as_bytes(rows: Ints) -> Ints:
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()


def _keys(states: States) -> list[bytes]:
    keys: list[bytes] = _as_bytes(states.T).tolist()
    return keys


class ArrayOdds:
    """A `Valuer` that keeps the last few endings that it has solved."""

    def __init__(self, rules: Arrayed) -> None:
        self._rules, self._arrays = rules, rules.array_rules()
        self._chances = np.bincount(self._arrays.ways) / len(self._arrays.ways)
        self._tables: list[_Table] = []

    def __call__(self, state: Any, meter: Meter) -> Valuation | None:
        seat, roots = cast(Rules, self._rules).turn(state), self._arrays.packed([state])
        if seat != CHANCE:
            roots = self._arrays.completions(roots)[0]
        keys = _keys(roots)
        table = next((t for t in self._tables if all(key in t.numbers for key in keys)), None)
        if table is None:
            if not self._looks_small(state, meter):
                return None
            try:
                table = self._solved(roots, meter)
            except TooLarge:
                return None
        nodes = [table.numbers[key] for key in keys]
        shares, error = table.shares[nodes], float(table.errors[nodes].max())
        method = f"equations over {len(table.numbers):,} listed positions between rolls"
        return Valuation(shares[shares[:, seat].argmax()].tolist(), None, error, method)

    def _looks_small(self, state: Any, meter: Meter) -> bool:
        affordable = meter.memory / _BYTES_A_STATE, meter.seconds_left / _SECONDS_A_STATE
        settled = self._rules.state_count(state) / STATES_A_ROLL
        return settled <= min(MOST_SETTLED, 4 * meter.nodes_left, *affordable)

    def _solved(self, roots: States, meter: Meter) -> _Table:
        del self._tables[_MOST_TABLES - 1 :]
        while (held := sum(len(t.numbers) for t in self._tables) * _KEY_BYTES) > meter.memory / 4:
            self._tables.pop()
        numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        graph = self._listed(roots, numbers, meter, held)
        found, settled = solve_graph(graph, meter), len(numbers)
        numbers.default_factory = None
        table = _Table(numbers, found.values[:settled, :-1].copy(), found.errors[:settled].copy())
        self._tables.insert(0, table)
        return table

    def _listed(
        self, roots: States, numbers: defaultdict[bytes, int], meter: Meter, held: float
    ) -> Graph:
        """Breadth first. The settled states come first in the graph, and then the choices."""
        keys = list(dict.fromkeys(_keys(roots)))
        for key in keys:
            numbers[key]
        winners, rolls, done, choices, edges = [], [], 0, 0, 0
        node_bytes = _NODE_BYTES + _VALUE_BYTES * self._arrays.players
        while some := keys[done : done + _STATES_AT_ONCE]:
            meter.tick(done, len(keys), len(some))
            states = np.frombuffer(b"".join(some), roots.dtype).reshape(len(some), -1).T
            is_over = self._arrays.is_over(states)
            winners.append(np.where(is_over, states[0], -1))
            rolls.append(self._rolls(states.compress(~is_over, axis=1), numbers, choices))
            keys += reversed(list(islice(reversed(numbers), len(numbers) - len(keys))))
            done, choices = done + len(some), choices + len(rolls[-1].choosers)
            edges += len(rolls[-1].targets) + len(rolls[-1].options)
            nodes = len(keys) + choices
            meter.reserve(held + len(keys) * _KEY_BYTES + nodes * node_bytes + edges * _EDGE_BYTES)
        joined = _Rolls(*map(np.concatenate, zip(*rolls, strict=True)))
        rolls.clear()
        return self._graph(np.concatenate(winners), joined)

    def _rolls(self, states: States, numbers: defaultdict[bytes, int], choices: int) -> _Rolls:
        ends, rolls = every_roll(self._arrays, states)
        targets = np.fromiter(map(numbers.__getitem__, _keys(ends)), np.int64, len(rolls))
        pairs = np.sort(rolls << 32 | targets)
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        rolls, targets = pairs >> 32, pairs.astype(np.int32)
        counts = np.bincount(rolls)
        firsts, chosen = targets[counts.cumsum() - counts], np.flatnonzero(counts > 1)
        # A row for each choice: who makes it, and its options. Many rolls offer the same.
        offers = np.full((len(chosen), 1 + counts.max(initial=0)), -1, np.int32)
        offers[:, 0] = states[0, chosen // len(self._chances)]
        offers[:, 1:][np.arange(offers.shape[1] - 1) < counts[chosen, None]] = targets[
            counts[rolls] > 1
        ]
        _, distinct, same = np.unique(_as_bytes(offers), return_index=True, return_inverse=True)
        firsts[chosen] = -1 - choices - same
        choosers, options = offers[distinct, 0].astype(np.int16), offers[distinct, 1:]
        return _Rolls(
            firsts, choosers, counts[chosen[distinct]].astype(np.int16), options[options >= 0]
        )

    def _graph(self, winners: Ints, rolls: _Rolls) -> Graph:
        players, is_over = self._arrays.players, winners >= 0
        turns = np.concatenate([np.where(is_over, LEAF, CHANCE), rolls.choosers], dtype=np.int16)
        starts = np.concatenate([[0], ~is_over * len(self._chances), rolls.option_counts]).cumsum()
        targets = np.concatenate([rolls.targets, rolls.options])
        np.subtract(len(winners) - 1, targets, out=targets, where=targets < 0)
        chances = np.ones(len(targets))
        chances[: len(rolls.targets)].reshape(-1, len(self._chances))[:] = self._chances
        leaves = np.eye(players, players + 1)[winners[is_over]]
        return Graph(players, turns, starts, targets, chances, leaves, 0.0)
