"""Pay the Spinner."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.fields import Each, Field, Number
from gamechest.builtin.parts.luck import SpinnerGame
from gamechest.builtin.parts.spinner import Reading, Spin
from gamechest.render import drawing

MEN = 10


class State(NamedTuple):
    seat: int | None
    men: tuple[int, int]


class PayTheSpinner(SpinnerGame, SheetGame):
    """Both players begin with ten men. Spin, read points 1 and 3 on the second circle, and take
    as many men from your opponent as the two numbers are apart. Take the last one to win.
    """

    id = "pay-the-spinner"
    title = "Pay the Spinner"
    player_counts = range(2, 3)
    assumptions = (
        "The player who spins collects, whichever point shows more.",
        "Nobody pays more men than they hold.",
    )
    sheet_size = (160, 124)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        payments = {abs(one - three) for (one, three), _ in self.rolls}
        if len(payments) == 1 and max(payments) < MEN:
            raise ValueError(
                "with this spinner the game can't be finished: "
                f"points 1 and 3 always differ by {max(payments)} on the second circle"
            )

    def seat_names(self) -> tuple[str, ...]:
        return ("red", "black")

    def reading(self, spin: Spin) -> Reading:
        return Reading((spin.one.second_number, spin.three.second_number))

    def start(self) -> State:
        return State(self.first, (MEN, MEN))

    def after(self, state: Any, move: tuple[int, int]) -> State:
        payer = 1 - state.seat
        left = max(state.men[payer] - abs(move[0] - move[1]), 0)
        men = (2 * MEN - left, left) if payer else (left, 2 * MEN - left)
        return State(payer if left else None, men)

    def scores(self, state: State) -> tuple[int, int]:
        return state.men

    def fields(self) -> Mapping[str, Field]:
        return {"seat": self.seat_field(), "men": Each(Number(0, 2 * MEN), 2)}

    def check(self, state: State) -> None:
        if sum(state.men) != 2 * MEN:
            raise ValueError(f"the men must add up to {2 * MEN}, not {sum(state.men)}")
        self.check_end(state, 0 in state.men, "a player has no men")

    def sheet_text(self, state: State, seat: int) -> str:
        return f"{state.men[seat]:2} {'o' * state.men[seat]}"

    def sheet_picture(self, state: State, seat: int) -> Iterator[str]:
        for man in range(state.men[seat]):
            row, column = divmod(man, 5)
            x, y = 22 + 29 * column, 16 + 29 * row
            yield drawing.circle(x, y, 12, self.paint(seat if man < MEN else 1 - seat))
            yield drawing.circle(x, y, 7, "none", stroke="white", opacity=0.5)
