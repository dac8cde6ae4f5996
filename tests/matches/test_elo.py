import math
import random

import numpy as np
import pytest
from scipy.optimize import minimize

from gamechest.matches import elo

SCORES = np.arange(5) / 4


def best_log_likelihood(pairs, mean):
    found = minimize(
        lambda chances: -np.dot(pairs, np.log(chances)) / sum(pairs),
        np.full(5, 0.2),
        bounds=[(1e-9, 1)] * 5,
        constraints={"type": "eq", "fun": lambda p: [p.sum() - 1, p @ SCORES - mean]},
        tol=1e-13,
    )
    return -found.fun * sum(pairs)


def test_the_ratio_is_that_of_a_general_optimiser():
    pairs = [12, 80, 210, 105, 20]
    expected = best_log_likelihood(pairs, 1 / (1 + 10**-0.05)) - best_log_likelihood(pairs, 0.5)
    assert elo.log_likelihood_ratio(pairs, 0, 20) == pytest.approx(expected, abs=1e-3)


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    chances, generator = [0.02, 0.15, 0.5, 0.28, 0.05], random.Random(1)
    truth, held = elo.elo_of(chances @ SCORES), 0
    for _ in range(200):
        scores = generator.choices(range(5), chances, k=144)
        found = elo.rating([scores.count(score) for score in range(5)])
        held += found.low < truth < found.high
    assert 183 <= held <= 197


def test_results_without_spread_still_have_an_interval():
    assert elo.rating([0, 0, 0, 4, 0]).elo == pytest.approx(190.85, abs=0.01)
    level = elo.rating([0, 0, 10, 0, 0])
    assert level.elo == 0
    assert -level.low == pytest.approx(level.high)
    assert level.high > 30
    sweep = elo.rating([0, 0, 0, 0, 10])
    assert 0 < sweep.low < sweep.elo == sweep.high == math.inf


@pytest.mark.parametrize("count", [1, 10**6])
@pytest.mark.parametrize("score", range(5))
def test_the_most_lopsided_counts_have_an_answer(score, count):
    for other in range(5):
        pairs = [count * (each == score) + (each == other) for each in range(5)]
        found = elo.rating(pairs)
        assert found.low <= found.elo <= found.high
        assert math.isfinite(elo.log_likelihood_ratio(pairs, -1000, 1000))
