"""A guide for a game that has no `heuristic`, by fitted value iteration on a sample of its states.

Each seat's share is a logistic function of a polynomial in the state's `observation`. The fit is
to the expectation one step later, which the rules give exactly, so a few hundred states will do.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations_with_replacement, islice
from typing import Any

import numpy as np

from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import CHANCE, Move
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.solvers.odds.lookahead import Guide
from gamechest.solvers.odds.playing import Player, chooser
from gamechest.solvers.odds.shares import Floats, shares_of

_NEW_STATES = (200, 200, 400, 400, 400, 800, 800)
"""How many each round adds to the sample."""
_MOST_TERMS, _MOST_NUMBERS = 130, 400
_HIGHEST_DEGREE, _STATES_A_TERM = 5, 8
_ITERATIONS = 120
_RIDGE = 1e-3
_EXPLORATION = 0.2
_TRIAL_GAMES, _LONGEST_TRIAL = 4, 5000
_MOST_STANDINGS_KEPT = 10_000
_STATE_BYTES = 400

_Branch = tuple[float, int, list[Any]]
"""One outcome of a state's roll: its chance, the seat that then chooses, and where that can go."""


class _Unfit(Exception):
    """The observations are not a few finite numbers, as many in every state."""


def observed(game: RulesGame, states: Sequence[Any]) -> Floats:
    try:
        numbers = np.array([game.rules.observation(state) for state in states], float)
    except (TypeError, ValueError, OverflowError) as error:
        raise _Unfit from error
    if numbers.size > _MOST_NUMBERS * len(states) or not np.isfinite(numbers).all():
        raise _Unfit
    return numbers.reshape(len(states), -1)


class FittedGuide:
    """A `Guide`. Beyond the range of the sample, each number counts as its nearest extreme."""

    def __init__(self, game: RulesGame, numbers: Floats, most_terms: float) -> None:
        self._game = game
        low, high = numbers.min(axis=0), numbers.max(axis=0)
        self._middle, self._scale = (low + high) / 2, 2 / np.maximum(high - low, 1e-9)
        # Factor 0 is the constant 1, so these products include those of lower degree.
        factors = [0, *(1 + np.flatnonzero(high > low))]
        # A number with two values, such as the seat, gains nothing by being squared.
        flags = set(1 + np.flatnonzero(((numbers == low) | (numbers == high)).all(axis=0)))
        self._factors = np.array([factors])
        for degree in range(2, _HIGHEST_DEGREE + 1):
            products = combinations_with_replacement(factors, degree)
            useful = (each for each in products if all(each.count(f) < 2 for f in flags & {*each}))
            if len(terms := list(islice(useful, int(most_terms) + 1))) > most_terms:
                break
            self._factors = np.array(terms).T
        self.weights = np.zeros((self._factors.shape[1], game.players))
        self._known: dict[Any, Sequence[float]] = {}

    def terms(self, numbers: Floats) -> Floats:
        if numbers.shape[1] != len(self._middle):
            raise _Unfit
        scaled = np.ones((len(numbers), 1 + len(self._middle)))
        scaled[:, 1:] = np.minimum(np.maximum((numbers - self._middle) * self._scale, -1), 1)
        terms: Floats = scaled.take(self._factors[0], axis=1)
        for factors in self._factors[1:]:
            terms *= scaled.take(factors, axis=1)
        return terms

    def shares(self, terms: Floats) -> Floats:
        return np.asarray(0.5 + 0.5 * np.tanh(terms @ self.weights))

    def __call__(self, state: Any) -> Sequence[float]:
        if (known := self._known.get(state)) is None:
            if len(self._known) == _MOST_STANDINGS_KEPT:
                self._known.clear()
            try:
                known = self.shares(self.terms(observed(self._game, [state])))[0].tolist()
            except _Unfit:
                known = shares_of((), self._game.players)
            self._known[state] = known
        return known


def fit_guide(game: RulesGame, root: Any, meter: Meter) -> tuple[Guide, int] | None:
    """A guide, and how many states it was fitted to. `None` if none plays better than chance.

    Each round adds states that it meets while playing by the last round's guide. The earlier ones
    stay, so the fit still holds where that guide no longer goes.
    """
    if not (game.has_chance and game.has_choices) or game.players == 1:
        return None
    rng, found, sample = random.Random(0), None, dict[Any, list[_Branch]]()
    ends = 0
    with suppress(Exhausted, _Unfit):
        for size in _NEW_STATES:
            met = _met(game, root, found[0] if found else None, 3 * size, rng, meter)
            if not (new := [state for state in met if state not in sample]):
                break
            for state in rng.sample(new, min(size, len(new))):
                sample[state] = list(_branches(game, state, meter))
                ends += sum(len(options) for _, _, options in sample[state])
                meter.reserve(ends * _STATE_BYTES)
            guide = _fitted(game, sample, meter)
            if _holds_its_own(game, root, guide, rng, meter):
                found = guide, len(sample)
    return found


def _met(
    game: RulesGame, root: Any, guide: Guide | None, least: int, rng: random.Random, meter: Meter
) -> list[Any]:
    """The states after a move or before a roll in `least` plies. None if no seat had a choice."""
    rules, greedy, met = game.rules, chooser(game, guide), dict[Any, None]()
    plies = choices = 0

    def choose(state: Any, rng: random.Random) -> Move:
        nonlocal choices
        choices += len(moves := tuple(rules.moves(state))) > 1
        return rng.choice(moves) if rng.random() < _EXPLORATION else greedy(state, rng)

    def note(before: Any, move: Move, state: Any) -> None:
        turn = rules.turn(state)
        if turn == CHANCE or (turn is not None and rules.turn(before) != CHANCE):
            met[state] = None

    player = Player(game, [choose] * game.players)
    while plies < least and rules.turn(root) is not None:
        plies += player.play(root, rng, _LONGEST_TRIAL, meter, watcher=note)[1]
    return list(met) if choices else []


def _branches(game: RulesGame, state: Any, meter: Meter) -> Iterator[_Branch]:
    rules, rolls = game.rules, RulesPosition(game, state).chances()
    for branch, chance in ((rules.after(state, o), p) for o, p in rolls) if rolls else [(state, 1)]:
        turn, ends = rules.turn(branch), [branch]
        if turn not in (None, CHANCE):
            ends = [rules.after(branch, move) for move in RulesPosition(game, branch).moves()]
        meter.tick(nodes=len(ends))
        yield float(chance), max(turn or 0, 0), ends


def _fitted(game: RulesGame, sample: dict[Any, list[_Branch]], meter: Meter) -> FittedGuide:
    rules, numbers = game.rules, {state: at for at, state in enumerate(sample)}
    chances, choosers, offers = zip(*chain.from_iterable(sample.values()), strict=True)
    option = np.array([numbers.setdefault(end, len(numbers)) for ends in offers for end in ends])
    most_terms = min(_MOST_TERMS, len(sample) / _STATES_A_TERM)
    meter.reserve(len(numbers) * (_STATE_BYTES + 16 * most_terms))
    counts = list(map(len, offers))
    first, first_branches = (np.cumsum(n) - n for n in (counts, list(map(len, sample.values()))))
    branch_of, seat = np.repeat(np.arange(len(counts)), counts), np.repeat(choosers, counts)
    states = list(numbers)
    ended = [at for at, state in enumerate(states) if rules.turn(state) is None]
    results = [shares_of(RulesPosition(game, states[at]).winners, game.players) for at in ended]
    seen = observed(game, states)
    guide = FittedGuide(game, np.delete(seen, ended, axis=0), most_terms)
    terms = guide.terms(seen)
    fitted = terms[: len(sample)]
    # Newton's step with the logistic curve's steepest slope in place of its own never overshoots.
    step = 2 * np.linalg.solve(fitted.T @ fitted + _RIDGE * np.eye(terms.shape[1]), fitted.T)
    weights, finals = np.array(chances)[:, None], np.reshape(results, (-1, game.players))
    best = np.empty(len(first), int)
    for _ in range(_ITERATIONS):
        meter.tick()
        shares = guide.shares(terms)
        shares[ended] = finals
        worths = shares[option, seat]
        tops = np.flatnonzero(worths == np.maximum.reduceat(worths, first)[branch_of])
        best[branch_of[tops]] = option[tops]
        targets = np.add.reduceat(weights * shares[best], first_branches)
        guide.weights += step @ (targets - shares[: len(sample)])
    return guide


def _holds_its_own(
    game: RulesGame, root: Any, guide: Guide, rng: random.Random, meter: Meter
) -> bool:
    """Whether greedy play ends a game, and wins at least its share against random play."""
    greedy, seats, won = chooser(game, guide), range(game.players), 0.0
    if not Player(game, [greedy for _ in seats]).play(root, rng, _LONGEST_TRIAL, meter)[0].is_over:
        return False
    for seat in seats:
        player = Player(game, [greedy if each == seat else chooser(game, None) for each in seats])
        for _ in range(_TRIAL_GAMES):
            end, _ = player.play(root, rng, _LONGEST_TRIAL, meter)
            won += shares_of(end.winners, game.players)[seat]
    return won >= _TRIAL_GAMES - 1e-9
