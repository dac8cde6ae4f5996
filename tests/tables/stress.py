"""Mixes threads, forks, cancellation and damaged files on one solver, and checks every answer.

    python tests/tables/stress.py NEW_FOLDER SEED STEPS [no-forks]

The seed fixes what each thread does, though not how the threads interleave. Answers are held to
those of a second solver, which was asked beforehand, on one thread, with files of its own. It is a
program of its own so that a crash or a hang fails one test, and so that it may fork.
"""

import faulthandler
import os
import random
import signal
import sys
import threading
import traceback
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import reduce
from itertools import islice
from pathlib import Path

import gamechest as gc
from gamechest.core.limits import limits_from_now

GAMES = ("checkers", "help-yourself", "corner-checkers")
THREADS = 3
POSITIONS_OF_A_GAME = 8
TABLE_PIECES = 4
SIGNS = {"win": 1, "draw": 0, "loss": -1}
HANG = 120  # Seconds. Only a guard against a hang.

events = Counter()
this_thread = threading.local()


class Cancelled(Exception):
    pass


def cancel_if_asked(*report):
    if getattr(this_thread, "cancels", False):
        raise Cancelled


def random_ending(game, rng):
    """Kings, and men near their crowning row, so that a rebuild is quick."""
    while True:
        black, white = rng.choice([(1, 1), (2, 1), (1, 2), (2, 1), (1, 2), (2, 2)])
        squares = rng.sample(range(1, 33), black + white)
        pieces = [
            str(square) if square in men and rng.random() < 0.5 else f"K{square}"
            for square, men in zip(squares, [(25, 26)] * black + [(7, 8)] * white, strict=True)
        ]
        text = f"{rng.choice('BW')}:W{','.join(pieces[black:])}:B{','.join(pieces[:black])}"
        if not (position := game.position(text)).is_over:
            return position


class Stress:
    def __init__(self, folder, seed, forks):
        self.forks = forks
        rng, calm = random.Random(seed), gc.Solver(cache=folder / "calm", threads=1)
        self.cache = folder / "stressed"
        self.solver = gc.Solver(self.cache, 2, "24 MB", TABLE_PIECES, cancel_if_asked)
        self.positions = [
            random_ending(gc.load(game), rng) for game in GAMES for _ in range(POSITIONS_OF_A_GAME)
        ]
        self.positions += [gc.load("fox-and-geese").start(), gc.load("tic-tac-toe").start()]
        self.values = {each: value(calm.solve(each)) for each in self.positions}
        self.moves = {each: move_values(calm.analyse(each)) for each in self.positions}
        self.questions = [getattr(self, name) for name in dir(self) if name.startswith("ask_")]

    def check(self, position, found, expected):
        assert found == expected, f"{position!r}: {found}, not {expected}"
        events["answers"] += 1

    def keeps_the_value(self, position, move):
        self.check(position, self.moves[position][move][0], self.values[position][0])

    def ask_solve(self, position, rng):
        solution = self.solver.solve(position)
        self.check(position, value(solution), self.values[position])
        self.check(position, self.moves[position][solution.best_move], self.values[position])
        if solution.distance is not None:
            self.check(position, len(solution.line), solution.distance)
            assert reduce(type(position).play, solution.line, position).is_over

    def ask_solve_in_a_hurry(self, position, rng):
        limit = rng.choice([{"time_limit": rng.random() / 100}, {"node_limit": rng.randrange(999)}])
        if (solution := self.solver.solve(position, **limit)).status == "proven":
            self.check(position, solution.outcome, self.values[position][0])
            self.keeps_the_value(position, solution.best_move)

    def ask_analyse(self, position, rng):
        self.check(position, move_values(self.solver.analyse(position)), self.moves[position])

    def ask_play(self, position, rng):
        move = self.solver.play(position, node_limit=rng.randrange(1, 2000))
        self.check(position, move in position.moves(), True)
        # With files going missing `play` may have to guess, but not when it claims a proof.
        choice = self.solver._choice(position, limits_from_now(None, 2000))
        if choice.status == "proven":
            self.check(position, choice.outcome, self.values[position][0])
            self.keeps_the_value(position, choice.best_move)

    def ask_analysis(self, position, rng):
        """Other threads get their turns between its steps, and it may be left half way."""
        steps = self.solver.analysis(position, lines=rng.randint(1, 3), node_limit=5000)
        for ranking in islice(steps, rng.randint(1, 6)):
            for move, solution in ranking:
                if solution.status == "proven":
                    self.check(position, solution.outcome, self.moves[position][move][0])

    def ask_probe(self, position, rng):
        if (found := self.solver.probe(position)) is not None:
            self.check(position, found, self.values[position])

    def ask_solve_many(self, position, rng):
        batch = [each for each in self.positions if each.game == position.game]
        build = rng.random() < 0.5
        answers = self.solver.solve_many(batch, build=build)
        for each, sign, plies in zip(batch, *answers, strict=True):
            if sign != -128 or (build and each.game.id in GAMES):
                outcome, distance = self.values[each]
                expected = SIGNS[outcome], -1 if distance is None else distance
                self.check(each, (sign, plies), expected)

    def ask(self, rng):
        rng.choice(self.questions)(rng.choice(self.positions), rng)

    def cancel_a_search(self, rng):
        start = gc.load(rng.choice([*GAMES, "goban"])).start()
        this_thread.cancels = True
        try:
            self.solver.solve(start, time_limit=HANG)
        except Cancelled:
            events["cancelled"] += 1
        else:
            raise AssertionError("the search was not cancelled")
        finally:
            this_thread.cancels = False

    def damage_a_file(self, rng):
        how, where = rng.randrange(4), rng.random()
        if not (paths := sorted(self.cache.rglob("*.gct"))):
            return
        path = paths[int(where * len(paths))]
        # Windows refuses a file that is being replaced or removed.
        with suppress(FileNotFoundError, PermissionError), path.open("r+b", buffering=0) as file:
            data = file.read()
            at = int(where * 1e9) % max(len(data), 1)
            if how == 0:
                file.close()
                path.unlink()
            elif how == 1:
                file.truncate(at)
            elif how == 2:
                file.seek(at)
                file.write(bytes([sum(data[at : at + 1]) ^ 16]))
            else:  # As cp does.
                file.truncate(0)
                file.seek(0)
                file.write(data)
            events["damaged"] += 1

    def fork(self, rng):
        rng = random.Random(rng.random())
        if (child := os.fork()) == 0:
            try:
                faulthandler.register(signal.SIGALRM, chain=True)
                signal.alarm(HANG)
                for _ in range(3):
                    self.ask(rng)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == 0, f"a forked child ended with {status}"
        events["forks"] += 1

    def run(self, seed, steps):
        rng = random.Random(seed)
        actions = [self.ask, self.damage_a_file, self.fork, self.cancel_a_search]
        for action in rng.choices(actions, [12, 5, self.forks, 1], k=steps):
            action(rng)


def value(solution):
    assert solution.status == "proven", solution
    return solution.outcome, solution.distance


def move_values(ranking):
    return {move: value(solution) for move, solution in ranking}


def count_warning(message, category, *where):
    assert category is gc.TableWarning, message
    events["warnings"] += 1


def main(folder, seed, steps, forks):
    faulthandler.enable()
    warnings.simplefilter("ignore", DeprecationWarning)  # About forking while threads run.
    warnings.simplefilter("always", gc.TableWarning)
    warnings.showwarning = count_warning
    stress = Stress(folder, seed, forks)
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(stress.run, [f"{seed} {n}" for n in range(THREADS)], [steps] * THREADS))
    for event, count in sorted(events.items()):
        print(event, count)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), "no-forks" not in sys.argv[4:])
