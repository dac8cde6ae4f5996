"""The odds solvers with rules that are mistaken or costly, and when they are interrupted."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import gamechest as gc
from designers_games import PlainPig, loaded
from gamechest.core.limits import Limits
from gamechest.core.meter import TooLarge
from gamechest.core.structure import Draw, End, Racer, Step, Tally
from gamechest.solvers.odds import metering
from gamechest.solvers.odds.exact import ExactValues
from gamechest.solvers.simulation import tasks
from registry_fixture import own_registry  # noqa: F401
from toy_games import Nim

ASKED = {
    "listed": lambda start: gc.Solver().solve(start),
    "sampled": lambda start: gc.Solver(memory="1 MB").solve(start, node_limit=30_000),
    "simulated": lambda start: gc.simulate(start, 20, seed=1),
    "simulated in bulk": lambda start: gc.simulate(start, 5000, seed=1),
    "statistics": gc.statistics,
    "strategy": gc.strategy,
}


def variant(base, options=(), **answers):
    members = {name: lambda self, *_, given=given: given for name, given in answers.items()}
    return loaded(type("Variant", (base,), members), **dict(options))


@pytest.mark.parametrize("asked", ASKED)
@pytest.mark.parametrize(
    ("base", "answers", "cause"),
    [
        (Nim, {"winners": [2]}, "not all seats"),
        (Nim, {"turn": -2}, "is no seat"),
        (PlainPig, {"winners": [2]}, "not all seats"),
        (PlainPig, {"winners": [True, False]}, "not a value for each seat"),
        (PlainPig, {"chances": [(1, 1.5), (6, -0.5)]}, "from 0 to 1, not -0.5"),
        (PlainPig, {"chances": [(1, 0.2), (6, 0.5)]}, "sum to 0.7"),
        (PlainPig, {"chances": [(1, float("nan")), (6, 1)]}, "not nan"),
        (PlainPig, {"chances": []}, "sum to 0"),
        (PlainPig, {"moves": []}, "has no move"),
        (PlainPig, {"turn": 2}, "is no seat"),
    ],
)
def test_mistaken_rules_get_an_error(asked, base, answers, cause):
    options = {"target": 60 if asked == "sampled" else 8} if base is PlainPig else {}
    with pytest.raises(ValueError, match=cause):
        ASKED[asked](variant(base, options, **answers).start())


class Walk(PlainPig):
    last_loses = False

    def racers(self, state):
        return [Racer(0, 0), Racer(1, 0)]

    def lane_kind(self, seat):
        return 0

    def lane_end(self, seat, lane):
        return End.FINISHED if lane else None


@pytest.mark.parametrize("asked", ["listed", "statistics"])
@pytest.mark.parametrize(
    ("base", "answers"),
    [
        (Walk, {"lane_steps": [(Step(0), 0.2), (Step(1), 0.5)]}),
        (PlainPig, {"tallies": [Tally(0, [Draw(((0, 0.2), (1, 0.5)))]), Tally(0)]}),
    ],
)
def test_a_mistaken_structure_gets_an_error(asked, base, answers):
    with pytest.raises(ValueError, match=r"sum to 0\.7"):
        ASKED[asked](variant(base, **answers).start())


def test_chances_typed_as_decimals_are_scaled_to_one():
    rounded = variant(PlainPig, chances=[(face, 0.1666667) for face in range(1, 7)])
    assert gc.solve(rounded.start()).win_chances[0] == pytest.approx(0.615559, abs=1e-6)


@pytest.mark.parametrize("game", ["hideout", "climb-the-mountain"])
def test_a_game_that_fits_the_memory_but_not_the_time_is_not_listed(game):
    exact = ExactValues(game := gc.load(game, players=4))
    meter = metering.exact_meter(Limits(nodes=1000), 8e9, None)
    with pytest.raises(TooLarge):
        exact.value(game.start().state, meter)
    assert meter.nodes == 0


class Wide(gc.Rules):
    """Two rolls of 50,000 outcomes, each of which leads to a state of its own."""

    id, title = "wide", "Wide"
    rolls = tuple((face, 1 / 50_000) for face in range(50_000))
    calls = 0

    def start(self):
        return ()

    def turn(self, state):
        return gc.CHANCE if len(state) < 2 else None

    def chances(self, state):
        return self.rolls

    def after(self, state, move):
        self.calls += 1
        return (*state, move)

    def winners(self, state):
        return [int(state[0] < state[1])]


def test_memory_is_checked_within_a_roll():
    game = loaded(Wide)
    assert gc.Solver(memory="4 MB").solve(game.start(), node_limit=2000).status == "estimated"
    assert game.rules.calls < 20_000


@pytest.fixture
def clock_of_calls(monkeypatch):
    """Time passes only in the rules: 10 ms for each call of `after`."""
    game = loaded(Wide)
    monkeypatch.setattr(time, "monotonic", lambda: game.rules.calls / 100)
    return game


def test_time_is_checked_at_each_step_of_costly_rules(clock_of_calls):
    assert gc.Solver().solve(clock_of_calls.start(), time_limit=1).status == "estimated"
    assert clock_of_calls.rules.calls <= 102


def test_without_a_time_limit_exact_work_has_a_bound_and_reports_progress(clock_of_calls):
    reports = []
    solver = gc.Solver(progress=lambda *report: reports.append(report))
    assert solver.solve(clock_of_calls.start()).status == "estimated"
    seconds = clock_of_calls.rules.calls / 100
    assert metering.DEFAULT_EXACT_SECONDS < seconds < metering.DEFAULT_EXACT_SECONDS + 11
    assert {label for label, *_ in reports} == {"Solving wide", "Sampling wide"}


def test_an_interrupted_listing_goes_on_to_the_same_answer():
    start, solver = loaded(PlainPig).start(), gc.Solver()
    statuses = [solver.solve(start, node_limit=5000).status for _ in range(8)]
    assert (statuses[0], statuses[-1]) == ("estimated", "converged")
    assert solver.solve(start).win_chances == gc.Solver().solve(start).win_chances


def test_a_simulation_is_the_same_however_its_tasks_are_cut(monkeypatch):
    start = loaded(PlainPig).start()
    whole = gc.simulate(start, 200, seed=1)
    monkeypatch.setattr(tasks, "_TASK_SECONDS", 0)
    with ThreadPoolExecutor(2) as threads:
        assert gc.simulate(start, 200, seed=1, executor=threads) == whole


def test_after_an_interruption_each_worker_ends_within_its_task(monkeypatch):
    monkeypatch.setattr(tasks, "_TASK_SECONDS", 0)
    moves = itertools.count()

    def policy(position, rng):
        if next(moves) == 0:
            raise KeyboardInterrupt
        return "hold"

    with ThreadPoolExecutor(2) as threads, pytest.raises(KeyboardInterrupt):
        gc.simulate(loaded(PlainPig, target=4), 10**6, policies=policy, executor=threads)
    # At most a game in each of 1,024 tasks, where each holds four blocks of 256.
    assert next(moves) < 2000
