"""A guide for a game that has no `heuristic`, by fitted value iteration on a sample of its states.

Each seat's share is a logistic function of a polynomial in the state's `observation`. The fit is
to the expectation one step later, which the rules give exactly, so a few hundred states will do.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import CHANCE, Move
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.solvers.odds.lookahead import Guide
from gamechest.solvers.odds.playing import Player, chooser, has_choices
from gamechest.solvers.odds.shares import Floats, shares_of

_SAMPLE_SIZES = (200, 400, 800, 1600, 3200)
_MOST_TERMS, _MOST_NUMBERS = 130, 400
_STATES_A_TERM = 5
_ITERATIONS = 120
_RIDGE = 1e-3
_EXPLORATION = 0.2
_TRIAL_GAMES, _LONGEST_TRIAL = 4, 5000
_MOST_STANDINGS_KEPT = 10_000
_STATE_BYTES = 400
_NO_ROLL = object()


class _Unfit(Exception):
    """The observations are not a few finite numbers, as many in every state."""


def _observed(game: RulesGame, states: Sequence[Any]) -> Floats:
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
        fitting = (d for d in (3, 2) if math.comb(len(factors) + d - 1, d) <= most_terms)
        self._factors = np.array(list(combinations_with_replacement(factors, next(fitting, 1)))).T
        self.weights = np.zeros((self._factors.shape[1], game.players))
        self._known: dict[Any, Sequence[float]] = {}

    def terms(self, numbers: Floats) -> Floats:
        if numbers.shape[1] != len(self._middle):
            raise _Unfit
        scaled = np.ones((len(numbers), 1 + len(self._middle)))
        scaled[:, 1:] = np.minimum(np.maximum((numbers - self._middle) * self._scale, -1), 1)
        return np.asarray(scaled[:, self._factors].prod(axis=1))

    def shares(self, terms: Floats) -> Floats:
        return np.asarray(0.5 + 0.5 * np.tanh(terms @ self.weights))

    def __call__(self, state: Any) -> Sequence[float]:
        if (known := self._known.get(state)) is None:
            if len(self._known) == _MOST_STANDINGS_KEPT:
                self._known.clear()
            try:
                known = self.shares(self.terms(_observed(self._game, [state])))[0].tolist()
            except _Unfit:
                known = shares_of((), self._game.players)
            self._known[state] = known
        return known


def fit_guide(game: RulesGame, root: Any, meter: Meter) -> tuple[Guide, int] | None:
    """A guide, and how many states it was fitted to. `None` if none plays better than chance.

    Each round fits a larger sample, met while playing by the last round's guide.
    """
    if not (game.has_chance and has_choices(game.rules)) or game.players == 1:
        return None
    rng, found = random.Random(0), None
    try:
        for size in _SAMPLE_SIZES:
            if not (sample := _sample(game, root, found[0] if found else None, size, rng, meter)):
                break
            guide = _fitted(game, sample, meter)
            if _holds_its_own(game, root, guide, rng, meter):
                found = guide, len(sample)
    except (Exhausted, _Unfit):
        pass
    return found


def _sample(
    game: RulesGame, root: Any, guide: Guide | None, size: int, rng: random.Random, meter: Meter
) -> list[Any]:
    """States that follow a move or precede a roll. None at all if no seat had a choice."""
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
    while plies < 3 * size and rules.turn(root) is not None:
        plies += player.play(root, rng, _LONGEST_TRIAL, meter, watcher=note)[1]
    return rng.sample(list(met), min(size, len(met))) if choices else []


def _fitted(game: RulesGame, sample: list[Any], meter: Meter) -> FittedGuide:
    """A sampled state has branches, one for each outcome, and a branch has a seat's options."""
    rules, numbers = game.rules, {state: at for at, state in enumerate(sample)}
    chances: list[float] = []
    options: list[int] = []
    first_branches, first_options, seats = [], [], []
    for state in sample:
        first_branches.append(len(chances))
        for outcome, chance in RulesPosition(game, state).chances() or [(_NO_ROLL, 1.0)]:
            branch = state if outcome is _NO_ROLL else rules.after(state, outcome)
            turn, ends = rules.turn(branch), [branch]
            if turn not in (None, CHANCE):
                ends = [rules.after(branch, move) for move in RulesPosition(game, branch).moves()]
            meter.tick(nodes=len(ends))
            meter.reserve(len(numbers) * (_STATE_BYTES + 32 * _MOST_TERMS))
            chances.append(float(chance))
            first_options.append(len(options))
            options += [numbers.setdefault(end, len(numbers)) for end in ends]
            seats += [max(turn or 0, 0)] * len(ends)
    states = list(numbers)
    ended = [at for at, state in enumerate(states) if rules.turn(state) is None]
    results = [shares_of(RulesPosition(game, states[at]).winners, game.players) for at in ended]
    observed = _observed(game, states)
    most_terms = min(_MOST_TERMS, len(sample) / _STATES_A_TERM)
    guide = FittedGuide(game, np.delete(observed, ended, axis=0), most_terms)
    terms = guide.terms(observed)
    fitted = terms[: len(sample)]
    # Newton's step with the logistic curve's steepest slope in place of its own never overshoots.
    step = 2 * np.linalg.solve(fitted.T @ fitted + _RIDGE * np.eye(terms.shape[1]), fitted.T)
    option, seat, first, over = (
        np.array(each, int) for each in (options, seats, first_options, ended)
    )
    branch_of = np.repeat(np.arange(len(first)), np.diff(first, append=len(option)))
    weights, finals = np.array(chances)[:, None], np.reshape(results, (-1, game.players))
    best = np.empty(len(first), int)
    for _ in range(_ITERATIONS):
        meter.tick()
        shares = guide.shares(terms)
        shares[over] = finals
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
