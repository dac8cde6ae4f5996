"""Exact odds and expected chips in The Devil to Pay.

A set of numbers that covers w of the 36 throws is missed t times running with chance
(1 - w/36)^t. Write that as x^w. The numbers of different rows are different, so by inclusion and
exclusion the chance that a card has no full row is a product of one polynomial in x for each row.
The chips tie the players together only through whether anyone has rolled a number, and that
nobody has is again a product over the players.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dice.the_devil_to_pay_rules import (
    BITS,
    CIRCLE,
    DEVILS,
    PRODUCTS,
    State,
    TheDevilToPayRules,
)
from gamechest.core.course import Course
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuation

MOST_STANDINGS = 200_000
"""A series that can end in more ways than this is estimated."""

_THROWS = {product: int(chance * 36) for product, chance in PRODUCTS}
_DEVIL_CHANCE = sum(_THROWS[product] for product in DEVILS) / 36
_CHANCES = np.array([0, *(_THROWS[number] / 36 for number in CIRCLE)])
_TAIL_LOG = 50

Floats = NDArray[Any]


def _power(throws: int) -> Floats:
    return np.eye(1, throws + 1, throws).ravel()


def _unfilled(row: int) -> Floats:
    """The chance that at least one of these numbers is still missing."""
    filled = np.ones(1)
    for number in CIRCLE:
        if row & BITS[number]:
            factor = -_power(_THROWS[number])
            factor[0] = 1
            filled = np.convolve(filled, factor)
    filled[0] = 0
    return -filled


@lru_cache(maxsize=1024)
def _unfinished(rows: tuple[int, ...]) -> Floats:
    """Polynomials: that no row is full, then for each number that it is also not rolled."""
    factors = [_unfilled(row) for row in rows]
    polynomials = np.zeros((1 + len(CIRCLE), 37))
    for at, number in enumerate((None, *CIRCLE)):
        bit, throws = (BITS[number], _THROWS[number]) if number else (0, 0)
        others = (factor for row, factor in zip(rows, factors, strict=True) if not row & bit)
        product = reduce(np.convolve, others, _power(throws))
        polynomials[at, : len(product)] = product
    return polynomials


def _alive(rules: TheDevilToPayRules, state: State) -> tuple[Floats, Floats]:
    """The seats in order of play, and for `[place, number avoided, rolls]` the chance of no row."""
    order = np.roll(np.arange(rules.players), -(state.seat or 0))
    cards = [tuple(row & ~state.rolled[seat] for row in rules.rows[seat]) for seat in order]
    rounds = math.ceil(_TAIL_LOG / -sum(math.log(1 - len(rows) / 36) for rows in cards))
    powers = (1 - np.arange(37)[:, None] / 36) ** np.arange(rounds + 1)
    return order, np.array([_unfinished(rows) for rows in cards]) @ powers


def last_game_course(rules: TheDevilToPayRules, state: State) -> Course:
    """The course of a series' last game. Each roll is a turn."""
    order, alive = _alive(rules, state)
    waiting, rolled = alive[:, 0, :-1], alive[:, 0, 1:]
    endings = np.array(
        [
            np.concatenate([rolled[:place], waiting[place + 1 :]]).prod(axis=0)
            * (waiting[place] - rolled[place])
            for place in range(rules.players)
        ]
    ).clip(0)
    standings = np.eye(rules.players, dtype=int)[order] + state.wins
    is_tied = (standings == standings.max(axis=1, keepdims=True)).sum(axis=1) > 1
    lengths = np.append(0, endings.T.ravel())
    turns = float(lengths @ np.arange(len(lengths)))
    return Course(float(endings[is_tied].sum()), turns, lengths, "each card's finishing time")


def _one_game(rules: TheDevilToPayRules, state: State) -> tuple[Floats, Floats]:
    """Each seat's chance to win the game in progress, and the chips that it has yet to gain."""
    order, alive = _alive(rules, state)
    rolls = np.arange(alive.shape[2])
    waiting, rolled = alive[..., :-1], alive[..., 1:]
    finishing = waiting * (1 - _CHANCES[:, None]) - rolled
    # The Devil's numbers among a player's rolls, counted only while the card is unfinished.
    devils = np.pad(rolls[1:] * _DEVIL_CHANCE * waiting[:, 0], ((0, 0), (1, 0)))
    bare = np.array([False, *(not state.circle & BITS[number] for number in CIRCLE)])

    wins, gains = np.zeros(rules.players), np.zeros(rules.players)
    for place, seat in enumerate(order):
        others = np.concatenate([rolled[:place], waiting[place + 1 :]])
        their_devils = np.concatenate([devils[:place, 1:], devils[place + 1 :, :-1]])
        reached = others.prod(axis=0)
        wins_avoiding = (reached * finishing[place]).sum(axis=1)
        rolls_avoiding = (reached * waiting[place]).sum(axis=1)
        wins[seat] = win = wins_avoiding[0]

        own_devils = rolls[1:-1] * _DEVIL_CHANCE * finishing[place, 0, :-1]
        pile = own_devils @ reached[0, 1:]
        for other, counted in enumerate(their_devils):
            pile += (
                np.delete(others[:, 0], other, axis=0).prod(axis=0) * counted @ finishing[place, 0]
            )
        collected = win * (len(CIRCLE) + state.devil) - wins_avoiding[bare].sum()
        paid = (_CHANCES * rolls_avoiding)[bare].sum()
        gains[seat] = collected - paid + rules.stake * (pile - _DEVIL_CHANCE * rolls_avoiding[0])
    return wins.clip(0, 1), gains


class DevilOdds:
    """Values the game in progress, and from its winner the rest of the series."""

    def __init__(self, rules: TheDevilToPayRules) -> None:
        self._rules = rules
        self._series: dict[tuple[int, ...], Floats] = {}

    def __call__(self, state: State, meter: Meter) -> Valuation:
        winner, gains = _one_game(self._rules, state)
        if state.wins not in self._series:
            self._series[state.wins] = self._series_shares(state.wins, meter)
        shares = winner @ self._series[state.wins]
        for _ in range(self._rules.games - sum(state.wins) - 1):
            next_winner, next_gains = self._fresh_games
            winner, gains = winner @ next_winner, gains + winner @ next_gains
        chips = gains + state.chips
        return Valuation(shares.tolist(), chips.tolist(), 1e-10, "each card's finishing time")

    @cached_property
    def _fresh_games(self) -> tuple[Floats, Floats]:
        """The win chances and the gains in a whole game, in a row for each seat that starts it."""
        start, seats = self._rules.start(), range(self._rules.players)
        wins, gains = zip(
            *(_one_game(self._rules, start._replace(seat=s)) for s in seats), strict=True
        )
        return np.array(wins), np.array(gains)

    def _series_shares(self, wins: tuple[int, ...], meter: Meter) -> Floats:
        """Each seat's share of the series, in a row for each winner of the game in progress."""
        players, base = self._rules.players, self._rules.games + 1
        digits = base ** np.arange(players)
        # A standing is a number with a digit for the games that each seat has won.
        standings, steps = np.array([digits @ wins]), []
        for _ in range(self._rules.games - sum(wins)):
            meter.tick(nodes=len(standings))
            standings, step = np.unique(standings[:, None] + digits, return_inverse=True)
            steps.append(step.reshape(-1, players))
        meter.reserve(4 * 8 * len(standings) * players**2)
        games_won = standings[:, None] // digits % base
        top = games_won == games_won.max(axis=1, keepdims=True)
        # [standing, winner of the next game, seat]
        shares = (top / top.sum(axis=1, keepdims=True))[steps.pop()]
        while steps:
            meter.tick()
            shares = (self._fresh_games[0] @ shares)[steps.pop(), np.arange(players)]
        return np.asarray(shares[0])
