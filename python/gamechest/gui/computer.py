"""The work that the state of a board calls for: replies, hints, values and verdicts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any

from gamechest.core.match import Match
from gamechest.core.position import Move
from gamechest.core.solution import Outcome, Solution
from gamechest.gui.defences import Defences
from gamechest.gui.desk import Desk, Mode
from gamechest.gui.jobs import Job, interruptible
from gamechest.gui.study import Node
from gamechest.gui.values import Worth, judgement, move_value, proven_outcome
from gamechest.render.text import seat_name
from gamechest.solvers.solver import Solver

# Seconds for each pass over the moves' values. The last has the solver's own limit.
_PASSES = (0.1, 0.5, 2.0, None)
_SECONDS_TO_JUDGE = 1.0
_PAUSE = 0.35  # An instant reply would hide the user's own move.
_POSITIONS_FOR_A_LINE = 2000

_Wanted = Iterator[tuple[Hashable, Callable[[], Job[Any]]]]


class Computer:
    """Keeps the right jobs running. The desk changes only within `attend`.

    `limits` are keyword arguments of `solve` and `play`, which then hold for every search.
    """

    def __init__(self, desk: Desk, solver: Solver, limits: dict[str, Any]) -> None:
        self._desk, self._solver = desk, interruptible(solver)
        self._limits = {name: limit for name, limit in limits.items() if limit is not None}
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._valued: set[int] = set()
        self._failed: set[Hashable] = set()
        self.wants_hint_at: Node | None = None
        self.fault = ""

    @property
    def activity(self) -> str:
        """What it is doing, or nothing."""
        return next((job.activity for job in self._jobs.values()), "")

    def attend(self) -> None:
        """Take in what is ready, stop what is no longer wanted, and start what is."""
        for key in list(self._jobs):
            if key not in dict(self._wanted()):
                self._jobs.pop(key).cancel()
                continue
            try:
                if self._jobs[key].deliver():
                    del self._jobs[key]
            except Exception as error:  # Nobody else would see it, on a thread or in a widget.
                del self._jobs[key]
                self._failed.add(key)
                self.fault = f"The engine stopped: {error or type(error).__name__}"
        wanted = dict(self._wanted())
        for key in self._jobs.keys() - wanted.keys():
            self._jobs.pop(key).cancel()
        for key, make in wanted.items():
            if key not in self._jobs and key not in self._failed:
                self._jobs[key] = make()
                self._jobs[key].start()

    def try_again(self) -> None:
        """Forget the jobs that failed."""
        self._failed.clear()
        self.fault = ""

    def stop(self) -> None:
        """Cancel every job, and wait for them."""
        jobs, self._jobs = self._jobs.values(), {}
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.join()

    def _wanted(self) -> _Wanted:
        desk, node = self._desk, self._desk.study.node
        if desk.draft is not None:
            return
        unjudged = self._unjudged() if desk.mode is Mode.PRACTISE else None
        is_due = desk.study.is_at_end and desk.is_computers_turn
        if unjudged is not None:
            yield ("worth", unjudged.id), partial(self._worth, unjudged)
        elif desk.mode is Mode.PROOF and (is_due or len(desk.study.line) == 1):
            if not desk.is_over:
                yield ("proof", node.id, *desk.computer), partial(self._answer, node)
        elif is_due:
            yield ("reply", node.id, desk.mode, desk.level), partial(self._reply, node)
        if desk.is_over or is_due:
            return
        if self.wants_hint_at is node and node.hint is None:
            yield ("hint", node.id), partial(self._hint, node)
        if desk.shows_values and node.id not in self._valued:
            yield ("values", node.id), partial(self._values, node)

    def _unjudged(self) -> Node | None:
        """The first position whose worth is needed: the ending's own, which may build tables."""
        node = self._desk.study.node
        needed = (self._desk.origin, None if node is self._desk.origin else node.parent, node)
        return next((each for each in needed if each is not None and each.worth is None), None)

    def _worth(self, node: Node) -> Job[Worth]:
        desk = self._desk
        limits = self._limits or ({} if node is desk.origin else {"time_limit": _SECONDS_TO_JUDGE})

        def take(worth: Worth) -> None:
            node.worth, parent = worth, node.parent
            if parent and parent.worth and parent.position.turn not in desk.computer:
                node.remark = judgement(node.move, parent.worth, worth)

        return Job("Solving", lambda: [Worth.of(self._solver.solve(node.position, **limits))], take)

    def _best_move(self, match: Match, worth: Worth | None) -> Move:
        """`play` sees repetitions, but may not find again what `solve` has proved."""
        move = self._solver.play(match, **self._limits)
        if worth and worth.best_moves and worth.outcome in (Outcome.WIN, Outcome.DRAW):
            return move if move in worth.best_moves else worth.best_moves[0]
        return move

    def _reply(self, node: Node) -> Job[Move]:
        desk, match = self._desk, self._desk.study.match()
        level, is_practice = desk.level, desk.mode is Mode.PRACTISE

        def choose() -> Iterator[Move]:
            if is_practice or level is None:
                yield self._best_move(match, node.worth)
            else:
                yield self._solver.play(match, level=level, **self._limits)

        def take(move: Move) -> None:
            desk.study.play(move)
            desk.study.node.remark = node.remark

        name = seat_name(match.game, node.position.turn or 0)
        return Job(f"Choosing a move for {name}", choose, take, _PAUSE)

    def _answer(self, node: Node) -> Job[tuple[list[Move], str]]:
        """The proof's move and the longest defence after it, or at the root that line alone."""
        study, is_due, position = self._desk.study, self._desk.is_computers_turn, node.position
        assert study.proof is not None
        [seat] = self._desk.computer
        defences = Defences(study.proof, seat, self._solver)

        def answer() -> Iterator[tuple[list[Move], str]]:
            is_left = defences.is_in_tables(position)
            if line := defences.explore(position, _POSITIONS_FOR_A_LINE, 0):
                yield line, "The tables answer." if is_left else "The proof answers."
            else:
                why = "leaves this to the tables" if is_left else "has no move here"
                worth = Worth.of(self._solver.solve(position, **self._limits))
                move = self._best_move(Match(position), worth)
                yield [move], f"The proof {why}, so the engine answers. {worth.sentence}"

        def take(found: tuple[list[Move], str]) -> None:
            ply, (line, remark) = study.ply, found
            for move in line:
                study.play(move)
            study.ply = ply + is_due
            if is_due:
                study.node.remark = remark, ""

        return Job("Reading the proof", answer, take, _PAUSE * is_due)

    def _hint(self, node: Node) -> Job[Move]:
        match = self._desk.study.match()
        match = Match(node.position) if match.is_over else match
        take = partial(setattr, node, "hint")
        return Job("Looking for a hint", lambda: [self._best_move(match, node.worth)], take)

    def _values(self, node: Node) -> Job[list[tuple[Move, Solution]] | None]:
        def deepen() -> Iterator[list[tuple[Move, Solution]] | None]:
            for limits in [self._limits] if self._limits else [{"time_limit": s} for s in _PASSES]:
                yield (ranking := self._solver.analyse(node.position, **limits))
                if all(_is_settled(solution) for _, solution in ranking):
                    break
            yield None

        def take(ranking: list[tuple[Move, Solution]] | None) -> None:
            if ranking is None:
                self._valued.add(node.id)
            else:
                node.values = {move: move_value(solution) for move, solution in ranking}

        return Job("Valuing the moves", deepen, take)


def _is_settled(solution: Solution) -> bool:
    outcome = proven_outcome(solution)
    return outcome is Outcome.DRAW or (outcome is not None and solution.distance is not None)
