"""The course of a game whose players neither touch nor decide, from each player's own."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gamechest.core.course import NEGLIGIBLE, Course, TrackedLanes
from gamechest.core.meter import Exhausted, Meter
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import MOST_PLIES, Racing, Tallied
from gamechest.solvers.odds.playing import Player
from gamechest.solvers.odds.racer_chain import AGAIN, REST, RacerChain
from gamechest.solvers.odds.racing import RACE_METHOD, RaceOdds
from gamechest.solvers.odds.shares import Floats
from gamechest.solvers.odds.totals import TOTALS_METHOD, final_totals, plies_left
from gamechest.solvers.statistics.turns import turn_ends

_MOST_ROUNDS = 20_000
_DUST = 1e-19


def tallied_course(game: RulesGame, rules: Tallied, root: Any) -> Course:
    """Every game has the same plies and turns, so one game counts them."""
    tallies, ends, turns = rules.tallies(root), turn_ends(game, root), []
    _, level, below = final_totals(tallies)
    sole = sum(row @ np.delete(below, seat, axis=0).prod(axis=0) for seat, row in enumerate(level))
    if ends is not None:
        player, rng = Player(game, []), random.Random(0)
        player.play(root, rng, MOST_PLIES, watcher=lambda *ply: turns.append(ends(*ply)))
    lengths = np.zeros(plies_left(tallies) + 1)
    lengths[-1] = 1
    return Course(max(1 - float(sole), 0), sum(turns) if ends else None, lengths, TOTALS_METHOD)


class _Plies(NamedTuple):
    """The chance of something together with each number of plies, from `least` up."""

    least: int
    chances: Floats

    @property
    def chance(self) -> float:
        return float(self.chances.sum())


_NEVER, _AT_ONCE = _Plies(0, np.zeros(0)), _Plies(0, np.ones(1))


def _both(one: _Plies, other: _Plies) -> _Plies:
    """For independent racers, whose plies add up."""
    if not (len(one.chances) and len(other.chances)):
        return _NEVER
    return _Plies(one.least + other.least, np.convolve(one.chances, other.chances))


def _either(one: _Plies, other: _Plies) -> _Plies:
    if not (len(one.chances) and len(other.chances)):
        return one if len(one.chances) else other
    least = min(one.least, other.least)
    chances = np.zeros(max(each.least + len(each.chances) for each in (one, other)) - least)
    for each in (one, other):
        chances[each.least - least :][: len(each.chances)] += each.chances
    return _Plies(least, chances)


def _trimmed(least: int, chances: Floats) -> _Plies:
    kept = np.flatnonzero(chances > _DUST)
    return _Plies(least + int(kept[0]), chances[kept[0] : kept[-1] + 1]) if len(kept) else _NEVER


class _Racer:
    """One racer alone, turn by turn: where it may be, by the plies that it has taken."""

    def __init__(self, chain: RacerChain, node: int) -> None:
        count, kinds = len(chain.nodes), chain.kinds
        self._again, self._rest, self._passing = (
            csr_array((chain.chances[k], (chain.targets[k], chain.sources[k])), (count, count))
            for k in (kinds == AGAIN, kinds == REST, (kinds != AGAIN) & (kinds != REST))
        )
        self._chain = chain
        self._rolls = chain.running & ~np.array([resting for _, resting in chain.nodes])
        self._here = np.eye(1, count, node) * chain.running
        self.running = _AT_ONCE if chain.running[node] else _NEVER
        self.ended = _NEVER if chain.running[node] else _AT_ONCE
        self.turns, self.rolls_from = 0.0, np.zeros(count)

    def take_turn(self, is_on: float) -> tuple[_Plies, _Plies]:
        """Its finishing and its going out in this turn, which comes with the chance `is_on`."""
        chain, least = self._chain, self.running.least
        if not len(self.running.chances):
            return _NEVER, _NEVER
        rolling = list(self._here * self._rolls)
        self.turns += is_on * float(np.sum(rolling))
        for at, row in enumerate(rolling):
            again = self._again @ row
            if at + 1 < len(rolling):
                rolling[at + 1] += again
            elif again.sum() > _DUST:
                rolling.append(again)
        self.rolls_from += is_on * np.sum(rolling, axis=0)
        after = np.zeros((len(rolling) + 1, len(chain.nodes)))
        after[1:] = (self._passing @ np.array(rolling).T).T
        after[: len(self._here)] += (self._rest @ self._here.T).T
        self.running = _trimmed(least, after @ chain.running)
        first = self.running.least - least
        self._here = after[first : first + len(self.running.chances)] * chain.running
        is_out = ~chain.running & ~chain.finished
        return _trimmed(least, after @ chain.finished), _trimmed(least, after @ is_out)


def _going_on(others: Sequence[_Racer], last_loses: bool) -> float:
    """The chance that the others have not ended the game, if one more is still running."""
    if last_loses:
        return 1 - math.prod(each.ended.chance for each in others)
    return math.prod(each.running.chance + each.ended.chance for each in others)


def _ended_by_a_finish(others: Sequence[_Racer], last_loses: bool) -> _Plies:
    """The others' plies, where one more racer's finishing would end the game."""
    if not last_loses:
        return reduce(_both, (_either(each.running, each.ended) for each in others), _AT_ONCE)
    none_running, one_running = _AT_ONCE, _NEVER
    for each in others:
        one_running = _either(_both(one_running, each.ended), _both(none_running, each.running))
        none_running = _both(none_running, each.ended)
    return one_running


def race_course(rules: Racing, root: Any, meter: Meter) -> Course | None:
    """`None` if some racer may never end. `ended` is having gone out, or with `last_loses` home."""
    places, last_loses = rules.racers(root), rules.last_loses
    chains = RaceOdds(rules).chains(places, meter)
    if not all(chain.is_sure_to_end for chain in chains):
        return None
    racers = [_Racer(c, c.index[p.lane, p.resting]) for c, p in zip(chains, places, strict=True)]
    lengths, left, rounds = _NEVER, 1.0, 0
    while left > NEGLIGIBLE:
        if (rounds := rounds + 1) > _MOST_ROUNDS:
            raise Exhausted
        meter.tick(-math.log(min(left, 1)), -math.log(NEGLIGIBLE))
        left = 0
        for racer in racers:
            others = [each for each in racers if each is not racer]
            is_on = _going_on(others, last_loses)
            left += is_on * racer.running.chance
            finishing, going_out = racer.take_turn(is_on)
            if len(finishing.chances):
                lengths = _either(lengths, _both(finishing, _ended_by_a_finish(others, last_loses)))
            racer.ended = _either(racer.ended, finishing if last_loses else going_out)
    ties = float(len(racers) > 2)
    if not last_loses:
        all_out = reduce(_both, (racer.ended for racer in racers))
        lengths, ties = _either(lengths, all_out), all_out.chance
    landings = None
    if isinstance(rules, TrackedLanes):
        landings = np.zeros((len(racers), rules.space_count()))
        for (seat, *_), racer, chain in zip(places, racers, chains, strict=True):
            for node in np.flatnonzero(racer.rolls_from):
                for space, chance in rules.lane_landings(seat, chain.nodes[node][0]):
                    landings[seat, space] += racer.rolls_from[node] * chance
    by_plies = np.concatenate([np.zeros(lengths.least), lengths.chances])
    return Course(ties, sum(racer.turns for racer in racers), by_plies, RACE_METHOD, landings)
