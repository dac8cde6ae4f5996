"""The rules of The Devil to Pay."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.dice.figures import devil
from gamechest.builtin.dice.picture_cards import check_card_count
from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.dice import chances_of, read_roll
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Marks, Number
from gamechest.builtin.parts.luck import FIRST_ASSUMPTION, BoardGame, highest, replaced
from gamechest.core.checks import whole_number
from gamechest.core.position import Move
from gamechest.render import drawing

PRODUCTS = chances_of(one * other for one in range(1, 7) for other in range(1, 7))
DEVILS = (4, 6, 12)
CIRCLE = tuple(product for product, _ in PRODUCTS if product not in DEVILS)
BITS = {number: 1 << at for at, number in enumerate(CIRCLE)}
_SQUARES = (1, 9, 16, 25, 36)
_OTHERS = tuple(number for number in CIRCLE if number not in _SQUARES)
_MOST_CHIPS = 10**11
_MOST_ROWS = 5


class State(NamedTuple):
    """`rolled` is each seat's numbers in this game, and `chips` its gain or loss in all games."""

    seat: int | None
    rolled: tuple[int, ...]
    chips: tuple[int, ...]
    wins: tuple[int, ...]
    devil: int = 0

    @property
    def circle(self) -> int:
        """The numbers of the circle that hold a chip."""
        return 0 if self.seat is None else reduce(or_, self.rolled)


class TheDevilToPayRules(BoardGame, SheetGame):
    """Roll two dice and multiply them. For 4, 6 or 12 you pay the stake to the Devil in the
    middle of the board. Any other product is marked on your own card, and costs you a chip for
    its place on the board's circle unless a chip is there already. Complete a row of three on
    your card to win the game and every chip on the board. In a series, the winner leads off the
    next game.
    """

    id = "the-devil-to-pay"
    title = "The Devil to Pay"
    player_counts = range(2, 10)
    assumptions = (
        "The circle has the 15 products that are not the Devil's.",
        "The nine cards are a reconstruction, each with those 15 numbers in five rows, and seat c "
        "holds card c; board= replaces them.",
        "A score is the chips won less the chips paid. Chips don't run out.",
        "In a series of games= games, those who win the most games share the win.",
        FIRST_ASSUMPTION,
    )
    default_board: ClassVar = {
        "cards": [
            [
                [square, _OTHERS[(2 * row + card) % 10], _OTHERS[(2 * row + card + 1) % 10]]
                for row, square in enumerate(_SQUARES)
            ]
            for card in range(9)
        ]
    }
    rolls = PRODUCTS
    sheet_size = (116, 160)
    table_size = (270, 270)

    def __init__(self, devil_stake: int = 1, games: int = 1, **options: Any) -> None:
        super().__init__(**options)
        self.stake = whole_number("devil_stake", devil_stake, 1, 1000)
        self.games = whole_number("games", games, 1, 100)
        check_card_count(self.board["cards"], self.players)
        self.cards: list[list[list[int]]] = self.board["cards"][: self.players]
        self.rows = [tuple(sum(BITS[n] for n in row) for row in card) for card in self.cards]

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        cards = []
        for card in entry.table(["cards"])["cards"].items(2, 9):
            rows = [row.items(3, 3) for row in card.items(1, _MOST_ROWS)]
            seen = set()
            for square in (square for row in rows for square in row):
                number = square.number(1, 36)
                if number not in CIRCLE:
                    square.refuse(f"can never be marked: {number} is not on the circle")
                if number in seen:
                    square.refuse(f"is {number}, which the card has already")
                seen.add(number)
            cards.append([[square.number(1, 36) for square in row] for row in rows])
        return {"cards": cards}

    def start(self) -> State:
        nothing = (0,) * self.players
        return State(self.first, nothing, nothing, nothing)

    def after(self, state: Any, move: Move) -> State:
        seat, rolled, chips, wins, pile = state
        following = (seat + 1) % self.players
        if move in DEVILS:
            chips = replaced(chips, seat, chips[seat] - self.stake)
            return State(following, rolled, chips, wins, pile + self.stake)
        circle = state.circle
        rolled = replaced(rolled, seat, rolled[seat] | BITS[move])
        if not self._has_row(seat, rolled[seat]):
            paid = 0 if circle & BITS[move] else 1
            return State(following, rolled, replaced(chips, seat, chips[seat] - paid), wins, pile)
        # A chip that is due for the winning number comes straight back.
        chips = replaced(chips, seat, chips[seat] + circle.bit_count() + pile)
        wins = replaced(wins, seat, wins[seat] + 1)
        if sum(wins) == self.games:
            return State(None, rolled, chips, wins)
        return State(seat, (0,) * self.players, chips, wins)

    def ends_turn(self, state: State, move: Move, following: State) -> bool:
        return True

    def _has_row(self, seat: int, rolled: int) -> bool:
        return any(rolled & row == row for row in self.rows[seat])

    def winners(self, state: State) -> tuple[int, ...]:
        return highest(state.wins)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.chips

    def read_move(self, state: State, text: str) -> Move | None:
        """The dice may be given in place of their product: `3x5` or `3-5`."""
        roll = read_roll(text.replace("*", "x"))
        return roll and roll.low * roll.high

    def state_count(self, state: State) -> float:
        """The Devil's pile has no limit."""
        return math.inf

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "rolled": Each(Marks(CIRCLE), self.players),
            "chips": Each(Number(-_MOST_CHIPS, _MOST_CHIPS), self.players),
            "wins": Each(Number(0, self.games), self.players),
            "devil": Number(0, _MOST_CHIPS),
        }

    def check(self, state: State) -> None:
        is_over = state.seat is None
        if sum(state.wins) > self.games or (sum(state.wins) == self.games) != is_over:
            raise ValueError(f"seat must be none when wins add up to {self.games}, and only then")
        complete = [seat for seat, own in enumerate(state.rolled) if self._has_row(seat, own)]
        if len(complete) != is_over or not all(state.wins[seat] for seat in complete):
            raise ValueError("only the winner of the last game can have a complete row, and must")
        if state.devil % self.stake or (is_over and state.devil):
            raise ValueError(f"the Devil can't be holding {state.devil} chips")
        if sum(state.chips) != -(on_board := state.circle.bit_count() + state.devil):
            raise ValueError(f"chips must add up to {-on_board}, with {on_board} on the board")

    def caption(self, state: State) -> str:
        if self.games == 1 or state.seat is None:
            return super().caption(state)
        return f"game {sum(state.wins) + 1} of {self.games}: {super().caption(state)}"

    def _account(self, state: State, seat: int) -> str:
        won = f", won {state.wins[seat]}" if self.games > 1 else ""
        return f"chips {state.chips[seat]:+}{won}"

    def table_text(self, state: State) -> list[str]:
        return [f"circle {_marked(CIRCLE, state.circle)}  Devil {state.devil}"]

    def sheet_text(self, state: State, seat: int) -> str:
        rows = " | ".join(_marked(row, state.rolled[seat]) for row in self.cards[seat])
        return f"{rows}  {self._account(state, seat)}"

    def table_picture(self, state: State) -> Iterator[str]:
        yield drawing.circle(135, 135, 133, "black") + drawing.circle(135, 135, 80, "yellow")
        yield devil(135, 112) + drawing.text(135, 150, "4 · 6 · 12", 16, font_weight="bold")
        if state.devil:
            yield drawing.marker(135, 182, "brown", 16)
            yield drawing.text(135, 182, state.devil, fill="#fff")
        for at, number in enumerate(CIRCLE):
            x, y = drawing.polar(135, 135, 107, at / len(CIRCLE))
            yield drawing.marker(
                x, y, "brown" if state.circle & BITS[number] else "white", 15, number
            )

    def sheet_picture(self, state: State, seat: int) -> Iterator[str]:
        for row, numbers in enumerate(self.cards[seat]):
            for column, number in enumerate(numbers):
                x, y = 26 + 32 * column, 16 + 27 * row
                yield drawing.rect(x - 16, y - 13.5, 32, 27)
                if state.rolled[seat] & BITS[number]:
                    yield drawing.marker(x, y, self.paint(seat), 11, number)
                else:
                    yield drawing.text(x, y, number, 13)
        yield drawing.text(58, 149, self._account(state, seat), 11)


def _marked(numbers: Any, marks: int) -> str:
    return " ".join(f"({number})" if marks & BITS[number] else str(number) for number in numbers)
