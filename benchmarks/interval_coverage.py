"""How often an estimate's interval holds the exact value, over positions where that is known.

PYTHONPATH=tests/support python benchmarks/interval_coverage.py [GAME ...]

Each estimate has a node limit, which makes the run repeatable.
"""

import random
import sys
from statistics import mean

import gamechest as gc
from designers_games import PlainPig, Ur, loaded
from gamechest.core.limits import Limits
from gamechest.core.meter import Meter
from gamechest.solvers.odds.estimate import Estimator
from luck_games import random_game

POSITIONS_A_GAME = 40
NODES = 50_000
LARGEST_ENDING = 300_000


def positions_of(game, solver, is_ending):
    """One uneven but open position from each of some seeded games, with its exact value."""
    rng, found = random.Random(1), {}
    if not is_ending:
        solver.solve(game.start())
    while len(found) < POSITIONS_A_GAME:
        met = [each for each in random_game(game.start(), rng) if each.turn == gc.CHANCE]
        if is_ending:
            met = [each for each in met if game.rules.state_count(each.state) < LARGEST_ENDING][:1]
        for position in rng.sample(met, min(len(met), 1)):
            exact = solver.solve(position)
            if exact.status == "converged" and 0.02 < exact.win_chances[0] < 0.98:
                found[position] = exact.win_chances[0]
    return found


def estimate(position, seed):
    """What `solve` does once listing has failed, with a seed for each position."""
    meter = Meter(Limits(nodes=NODES))
    estimator = Estimator(position.game, position.state, meter.part(0.45))
    (sample,) = estimator.compare([position.state], meter, seed)
    return sample.win_chances[0], sample.error


def main():
    games = [
        (gc.load("pachisi"), True),
        (gc.load("piggy-back"), True),
        (gc.load("climb-the-mountain"), False),
        (loaded(PlainPig, target=40), False),
        (loaded(Ur), False),
    ]
    held = []
    for game, is_ending in games:
        if sys.argv[1:] and game.id not in sys.argv[1:]:
            continue
        exact = positions_of(game, gc.Solver(), is_ending)
        found = [(*estimate(each, seed), exact[each]) for seed, each in enumerate(exact)]
        held += (holds := [abs(chance - value) <= error for chance, error, value in found])
        misses, errors = [abs(c - value) for c, _, value in found], [each[1] for each in found]
        print(
            f"{game.id}: holds in {sum(holds)} of {len(holds)}; mean interval "
            f"{mean(errors):.2%}, mean miss {mean(misses):.2%}, largest {max(misses):.2%}",
            flush=True,
        )
    print(f"in all: {sum(held)} of {len(held)}")


if __name__ == "__main__":
    main()
