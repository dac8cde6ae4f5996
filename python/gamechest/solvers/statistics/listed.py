"""The course of best play, as a Markov chain over the states that it can reach."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gamechest.core.course import NEGLIGIBLE, Course, Reducible, Tracked
from gamechest.core.meter import Exhausted, Meter, TooLarge
from gamechest.core.position import Move
from gamechest.core.rules import Rules
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import MOST_PLIES, Arrayed, Counted
from gamechest.solvers.odds.exact import ExactValues, most_listed
from gamechest.solvers.odds.linear import can_leave
from gamechest.solvers.odds.listing import LEAF, Listing
from gamechest.solvers.odds.shares import Floats, Mask
from gamechest.solvers.statistics.turns import turn_ends

_PLIES_BETWEEN_FORECASTS = 2000


class _BestPlay(Rules):
    """The game with only its best moves. It notes what each ply does, in the order of listing."""

    def __init__(self, game: RulesGame, root: Any, exact: ExactValues, meter: Meter) -> None:
        self._rules, self._root, self._exact, self._meter = game.rules, root, exact, meter
        provider = game.provider
        self._reduced = provider.reduced if isinstance(provider, Reducible) else None
        self.track = provider if isinstance(provider, Tracked) else None
        self.turn_ends = turn_ends(game, root)
        self.ends_turn, self.landings = array("b"), array("q")

    def start(self) -> Any:
        return self._root

    def turn(self, state: Any) -> int | None:
        return self._rules.turn(state)

    def winners(self, state: Any) -> Iterable[int]:
        return self._rules.winners(state)

    def chances(self, state: Any) -> Iterable[Any]:
        return self._rules.chances(state)

    def moves(self, state: Any) -> list[Move]:
        return [self._exact.best_move(state, self._meter)]

    def after(self, state: Any, move: Move) -> Any:
        following = self._rules.after(state, move)
        for seat, space in self.track.landings(state, move) if self.track else ():
            self.landings.extend((len(self.ends_turn), seat, space))
        self.ends_turn.append(self.turn_ends is not None and self.turn_ends(state, move, following))
        return following if self._reduced is None else self._reduced(following)


def listed_course(game: RulesGame, root: Any, exact: ExactValues, meter: Meter) -> Course:
    """Raises `Exhausted` if the states can't be solved and listed within the meter."""
    rules = game.provider
    if isinstance(rules, Counted):
        # Best play in an ending that arrays can solve reaches a small part of its states.
        count = rules.state_count(root) / (4 if isinstance(rules, Arrayed) else 1)
        if count > most_listed(meter):
            raise TooLarge
    if game.has_choices:
        exact.value(root, meter)
    play = _BestPlay(game, root, exact, meter)
    rest = meter.part(1)
    rest.memory -= exact.size
    graph = Listing(game, root, play).finish(rest)
    count, is_leaf = len(graph.turns), graph.turns == LEAF
    backward = csr_array((graph.chances, graph.targets, graph.starts), (count, count)).T.tocsr()
    sources = np.repeat(np.arange(count, dtype=np.int32), np.diff(graph.starts))
    targets = np.where(is_leaf[graph.targets], -1, graph.targets)
    can_end = is_leaf | can_leave(sources, targets, count)
    lengths, visits = _walked(backward, is_leaf, can_end, meter)

    is_sole_win = graph.leaves[:, : game.players].max(axis=1) == 1
    endless = float(visits[~can_end].sum())
    ties = float(visits[is_leaf][~is_sole_win].sum()) + endless
    flows = (visits * can_end)[sources] * graph.chances
    turns = math.inf if endless else float(flows @ np.array(play.ends_turn))
    landings = None
    if play.track is not None:
        landings = np.zeros((game.players, play.track.space_count()))
        edges, seats, spaces = np.array(play.landings).reshape(-1, 3).T
        np.add.at(landings, (seats, spaces), flows[edges])
    method = f"the Markov chain of {count:,} listed states"
    return Course(ties, turns if play.turn_ends else None, lengths, method, landings)


def _walked(backward: Any, is_leaf: Mask, can_end: Mask, meter: Meter) -> tuple[Floats, Floats]:
    """The chance of ending at each ply, and each node's expected visits, starting from node 0."""
    here, visits = np.zeros((2, len(is_leaf)))
    leaves, endless = np.flatnonzero(is_leaf), np.flatnonzero(~can_end)
    here[0], lengths, left_before = 1, [], math.inf
    while (left := float(here.sum())) > NEGLIGIBLE:
        meter.tick(-math.log(min(left, 1)), -math.log(NEGLIGIBLE))
        lengths.append(here[leaves].sum())
        visits += here
        here[endless] = 0
        here = backward @ here
        if len(lengths) % _PLIES_BETWEEN_FORECASTS == 0:
            # Past its shortest games, a chain loses a steady share of what is left.
            kept = (left / left_before) ** (MOST_PLIES / _PLIES_BETWEEN_FORECASTS)
            if len(lengths) > len(is_leaf) and kept > NEGLIGIBLE:
                raise Exhausted
            left_before = left
    return np.array(lengths), visits
