"""Solving and simulating the games of chance. The baseline is a plain loop over `play()`."""

import random
import time

import pytest

import gamechest as gc
import reference
from luck_games import LUCK, random_game
from measuring import in_new_process, once, side_by_side

RACES = [info.id for info in LUCK if ".races." in type(gc.load(info.id).rules).__module__]
FOR_TWO = [row["game"] for row in reference.rows("odds") if row["players"] == "2"]


def worst(results, pick=max):
    game = pick(results, key=results.get)
    return game, results[game]


def solved_from_cold(game, players=2):
    """The seconds for a new solver, which knows nothing, and that solver."""
    began, solver = time.perf_counter(), gc.Solver(threads=1)
    assert solver.solve(gc.load(game, players=players).start()).error < 1e-9
    return time.perf_counter() - began, solver


def test_solve_for_two(benchmark, figure):
    solved_from_cold("rodeo")  # Pays for importing NumPy and SciPy.
    cold, later = {}, {}

    def solve_all():
        for game in FOR_TWO:
            cold[game], solver = solved_from_cold(game)
            positions = random_game(gc.load(game).start(), random.Random(1))[1:200]
            began = time.perf_counter()
            for position in positions:
                solver.solve(position)
            later[game] = (time.perf_counter() - began) / len(positions) * 1e3

    once(benchmark, solve_all)
    game, seconds = worst({game: cold[game] for game in cold if game in RACES})
    figure(f"solve from cold, the slowest race ({game})", seconds, "s", at_most=0.2)
    game, seconds = worst(cold)
    figure(f"solve from cold, the slowest game ({game})", seconds, "s", at_most=5)
    game, milliseconds = worst(later)
    figure(f"solve a later position, the slowest game ({game})", milliseconds, "ms", at_most=5)


def test_snake_dice_for_twelve(benchmark, figure):
    calls = [lambda players=players: solved_from_cold("snake-dice", players) for players in (2, 12)]
    two, twelve = once(benchmark, side_by_side, *calls, rounds=3)
    figure("solve snake-dice for 2", two, "s")
    figure("solve snake-dice for 12", twelve, "s")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"),
    [("hideout", 3), ("come-and-go", 3), ("climb-the-mountain", 3), ("cover-up", 3)],
)
def test_the_largest_games(benchmark, figure, tmp_path, game, players):
    call = f"gc.solve(gc.load({game!r}, players={players}).start())"
    seconds, peak = once(benchmark, in_new_process, call, tmp_path)
    figure(f"solve {game} for {players}", seconds, "s")
    figure(f"solve {game} for {players}: memory", peak, "MB", at_most=1000)


def test_simulate_the_races(benchmark, figure):
    games, looped, rates, ratios = 200_000, 100, {}, {}

    def measure(game):
        start, rng = gc.load(game).start(), random.Random(1)
        ours, loop = side_by_side(
            lambda: gc.simulate(start, games, seed=1),
            lambda: [random_game(start, rng) for _ in range(looped)],
            rounds=3,
        )
        rates[game], ratios[game] = games / ours / 1e6, games / ours / (looped / loop)

    once(benchmark, lambda: [measure(game) for game in RACES])
    game, rate = worst(rates, min)
    figure(f"simulate, the slowest race ({game})", rate, "million games/s", at_least=1)
    game, rate = worst(rates)
    figure(f"simulate, the fastest race ({game})", rate, "million games/s")
    game, ratio = worst(ratios, min)
    figure(f"simulate against a loop, at least ({game})", ratio, "times", at_least=100)


def test_simulate_pachisi(benchmark, figure):
    once(benchmark, gc.simulate, "pachisi", 300, seed=1)
    figure("simulate pachisi, random play", 300 / benchmark.stats["max"], "games/s", at_least=100)


@pytest.mark.slow
def test_best_against_random_at_pachisi(benchmark, figure):
    def share(seat):
        policies = ["best" if each == seat else "random" for each in (0, 1)]
        return gc.simulate("pachisi", 500, policies=policies, seed=seat).win_chances[seat]

    won = once(benchmark, lambda: 50 * (share(0) + share(1)))
    figure("pachisi, best against random, 1,000 games", won, "% won", at_least=75)
