"""The rules of Baseball."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gamechest.builtin.dexterity.diamond import HITS, PLAYS, DiamondGame
from gamechest.builtin.dexterity.dropping import Aim, Drops
from gamechest.builtin.dexterity.innings import BALLS, OUT, OUTS, STRIKES, advance, batter_result
from gamechest.builtin.dice.rounds import score_picture
from gamechest.builtin.parts.fields import Each, Field, Marks, Number, OneOf
from gamechest.builtin.parts.luck import replaced
from gamechest.core.position import CHANCE, Move
from gamechest.render import drawing

INNINGS = 9
TOP, BOTTOM = "top", "bottom"
_BASES = (1, 2, 3)
_MOST = 10**9
_MOST_RUNS_AN_INNING = 500
_FEWEST_RUNS_AN_INNING = 0.001
_BASE_HITS = dict(zip(("1", "2", "3", "one", "two", "three"), HITS[:3] * 2, strict=True))


class State(NamedTuple):
    """`outs` reaches three only with the out that ends the game."""

    inning: int
    half: str
    runs: tuple[int, ...]
    outs: int = 0
    runners: int = 0
    balls: int = 0
    strikes: int = 0


class BaseballRules(DiamondGame):
    """The side at bat drops markers on the diamond, and each does what the circle under it says:
    a hit for one, two or three bases, a home run, a ball, a strike or an out. A marker that leaves
    the diamond is an out. Four balls are a walk, three strikes an out, and three outs change the
    sides. The most runs after nine innings win.
    """

    id = "baseball"
    title = "Baseball"
    player_counts = range(2, 3)
    assumptions = (
        "A circle counts when more than half of it is covered. On no circle is a ball.",
        "Runners go as many bases as the batter, and on a walk only when they are forced.",
        "From the ninth inning on, the side that bats second wins as soon as it leads, and every "
        "run of that last play counts. A tie brings extra innings.",
        "The default aim is the one with the most expected runs in an inning.",
    )
    result_entry = "play"
    miss = "ball"
    off = "out"
    sheet_size = (130, 54)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        runs = [float(self.worth(dict(drops))) for drops in self.drops]
        if max(runs) > _MOST_RUNS_AN_INNING:
            raise ValueError(
                f"an inning would hardly end: with this scatter, aim and board, seat "
                f"{runs.index(max(runs))} averages over {_MOST_RUNS_AN_INNING} runs in one"
            )
        if max(runs) < _FEWEST_RUNS_AN_INNING:
            raise ValueError(
                "the game can't be finished: with this scatter, aim and board, nobody scores even "
                f"a run in {1 / _FEWEST_RUNS_AN_INNING:.0f} innings"
            )

    def worth(self, chances: Mapping[str, Any]) -> Any:
        from gamechest.builtin.dexterity.half_inning import expected_runs

        return expected_runs(chances)

    def drops_at(self, aim: Aim, scatter: float) -> Drops:
        return tuple(sorted(super().drops_at(aim, scatter), key=lambda drop: PLAYS.index(drop[0])))

    def batter(self, state: State) -> int:
        """The seat at bat."""
        return self.first if state.half == TOP else 1 - self.first

    def start(self) -> State:
        return State(1, TOP, (0, 0))

    def turn(self, state: State) -> int | None:
        lead = state.runs[self.first] - state.runs[1 - self.first]
        if state.half == BOTTOM and state.inning >= INNINGS:
            return None if lead < 0 or state.outs == OUTS else CHANCE
        return CHANCE

    def after(self, state: State, move: str) -> State:
        inning, half, runs, outs, runners, balls, strikes = state
        result = batter_result(balls, strikes, move)
        if isinstance(result, tuple):
            return State(inning, half, runs, outs, runners, *result)
        if result != OUT:
            seat = self.batter(state)
            runners, scored = advance(runners, result)
            return State(inning, half, replaced(runs, seat, runs[seat] + scored), outs, runners)
        if outs + 1 < OUTS:
            return State(inning, half, runs, outs + 1, runners)
        if half == TOP:
            return State(inning, BOTTOM, runs)
        if inning >= INNINGS and runs[0] != runs[1]:
            return State(inning, BOTTOM, runs, OUTS)
        return State(inning + 1, TOP, runs)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.runs

    def state_count(self, state: State) -> float:
        """Neither the runs nor the innings have a limit."""
        return math.inf

    def read_move(self, state: State, text: str) -> Move | None:
        """A hit may be written as on the board: `2 base hit` or `two-base hit`."""
        match = re.fullmatch(r"\s*(\w+)[- ]base(?: hit)?\s*", text[:40].casefold())
        return _BASE_HITS.get(match[1]) if match else None

    def all_moves(self) -> list[Move]:
        return [play for play, _ in self.drops[0]]

    def fields(self) -> Mapping[str, Field]:
        return {
            "inning": Number(1, _MOST),
            "half": OneOf((TOP, BOTTOM)),
            "runs": Each(Number(0, _MOST), 2),
            "outs": Number(0, OUTS),
            "runners": Marks(_BASES),
            "balls": Number(0, BALLS - 1),
            "strikes": Number(0, STRIKES - 1),
        }

    def check(self, state: State) -> None:
        visitors, home = state.runs[self.first], state.runs[1 - self.first]
        if state.outs == OUTS and not (
            state.half == BOTTOM and state.inning >= INNINGS and visitors > home
        ):
            raise ValueError("three outs stand only when they have ended the game")
        if state.half == TOP and state.inning == 1 and home:
            raise ValueError(f"seat {1 - self.first} has runs before it has batted")
        if state.half == TOP and state.inning > INNINGS and home > visitors:
            raise ValueError("an extra inning begins with the runs level")

    def active_seat(self, state: State) -> int | None:
        return None if self.turn(state) is None else self.batter(state)

    def caption(self, state: State) -> str:
        inning = f"{state.half} of inning {state.inning}: "
        return inning * (self.turn(state) is not None) + super().caption(state)

    def _count(self, state: State) -> str:
        return f"outs {state.outs}  balls {state.balls}  strikes {state.strikes}"

    def table_text(self, state: State) -> list[str]:
        first, second, third = ("*" if state.runners >> at & 1 else "o" for at in range(3))
        return [f"   {second}", f"{third}     {first}   {self._count(state)}", "   ^"]

    def sheet_text(self, state: State, seat: int) -> str:
        return f"{state.runs[seat]:2} runs"

    def sheet_picture(self, state: State, seat: int) -> list[str]:
        side = "bats first" if seat == self.first else "bats second"
        return score_picture(self.sheet_size[0], state.runs[seat], side)

    def table_picture(self, state: State) -> Iterator[str]:
        yield from super().table_picture(state)
        bases = [drawing.polar(58, 50, 34, turns) for turns in (0.25, 0, 0.75, 0.5)]
        yield drawing.polygon(bases, "#d9b98a")
        for at, (x, y) in enumerate(bases):
            yield drawing.rect(x - 5, y - 5, 10, 10)
            if state.runners >> at & 1:
                yield drawing.marker(x, y, self.paint(self.batter(state)))
        for row, words in enumerate(self._count(state).split("  ")):
            yield drawing.text(410, 26 + 20 * row, words, 14, text_anchor="end")
