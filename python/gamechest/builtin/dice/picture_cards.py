"""What picture tic-tac-toe and picture bingo share: the pictures, and square cards of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from gamechest.builtin.dice.figures import FIGURES
from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Marks, Maybe, OneOf
from gamechest.builtin.parts.luck import BoardGame
from gamechest.core.position import CHANCE
from gamechest.render import drawing
from gamechest.render.drawing import moved

PICTURES = tuple(FIGURES)


def square_names(size: int) -> tuple[str, ...]:
    """The squares row by row from the top, which is also the order of their bits."""
    return tuple(f"{column}{row}" for row in range(size, 0, -1) for column in "abcde"[:size])


def line_masks(size: int) -> tuple[int, ...]:
    """The rows, columns and two diagonals."""
    starts_and_steps = [(0, size + 1), (size - 1, size - 1)]
    for at in range(size):
        starts_and_steps += [(at * size, 1), (at, size)]
    return tuple(
        sum(1 << start + step * at for at in range(size)) for start, step in starts_and_steps
    )


def read_picture(entry: Entry) -> str:
    """A picture's name, or its number from 1 to 6."""
    if isinstance(entry.value, str) and not entry.value.strip().isdigit():
        return entry.word(PICTURES)
    return PICTURES[entry.number(1, len(PICTURES)) - 1]


def read_cards(entry: Entry, size: int, read: Callable[[Entry], str]) -> dict[str, Any]:
    """The entry `cards`: for each seat, its rows of squares from the top."""
    cards = entry.table(["cards"])["cards"].items(2, 4)
    return {
        "cards": [
            [[read(square) for square in row.items(size, size)] for row in card.items(size, size)]
            for card in cards
        ]
    }


def check_card_count(cards: Sequence[Any], players: int) -> None:
    """Refuse a board that leaves a player without a card."""
    if len(cards) < players:
        raise ValueError(f"board.cards has {len(cards)} cards, too few for {players} players")


def _square_picture(face: str) -> tuple[str, str]:
    """A square's background colour, and what is drawn on it about (0, 0)."""
    colour, _, picture = face.rpartition(" ")
    if picture not in FIGURES:
        return "white", drawing.text(0, 0, picture.upper(), 9, font_weight="bold")
    own_colour = ("yellow", "red", "purple", "green", "blue", "orange")[PICTURES.index(picture)]
    return colour or "white", FIGURES[picture]("white" if colour else own_colour)


class PictureCards(BoardGame, SheetGame):
    """The state's `marked` has a bit for each square of each card that holds a chip."""

    assumptions: ClassVar[Sequence[str]] = (
        "The youngest player begins: that is seat 0, or the seat given as first=.",
    )
    size: ClassVar[int]
    square_width: ClassVar[int]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        check_card_count(self.board["cards"], self.players)
        cards = self.board["cards"][: self.players]
        self.cards: list[list[str]] = [[square for row in card for square in row] for card in cards]
        self.squares = square_names(self.size)
        self.bits = {name: 1 << at for at, name in enumerate(self.squares)}
        self.lines = line_masks(self.size)

    def turn(self, state: Any) -> int | None:
        return self.active_seat(state) if state.roll or state.seat is None else CHANCE

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "marked": Each(Marks(self.squares), self.players),
            "roll": Maybe(OneOf(roll for roll, _ in self.rolls)),
        }

    def has_line(self, marked: int) -> bool:
        """Whether a card has won."""
        return any(marked & line == line for line in self.lines)

    def matches(self, seat: int, marked: int, roll: str) -> list[str]:
        """The open squares of a card that show what was rolled."""
        shown = zip(self.squares, self.cards[seat], strict=True)
        return [name for name, face in shown if face == roll and not marked & self.bits[name]]

    def winners(self, state: Any) -> list[int]:
        return [seat for seat, marked in enumerate(state.marked) if self.has_line(marked)]

    def task(self, state: Any) -> str:
        return f"play {state.roll}" if state.roll else "roll"

    def sheet_text(self, state: Any, seat: int) -> str:
        width = max(len(face) for card in self.cards for face in card) + 2
        faces = [
            (f"[{face}]" if state.marked[seat] >> at & 1 else f" {face}").ljust(width)
            for at, face in enumerate(self.cards[seat])
        ]
        rows = [
            f"{self.size - row} {''.join(faces[row * self.size :][: self.size])}"
            for row in range(self.size)
        ]
        return "\n".join([*rows, "   " + "".join(c.ljust(width) for c in "abcde"[: self.size])])

    def sheet_picture(self, state: Any, seat: int) -> list[str]:
        width, parts = self.square_width, []
        for at, face in enumerate(self.cards[seat]):
            x, y = 20 + (at % self.size + 0.5) * width, 2 + (at // self.size + 0.5) * width
            background, figure = _square_picture(face)
            parts.append(drawing.rect(x - width / 2, y - width / 2, width, width, background))
            parts.append(moved(x, y, figure, scale=width / 36))
            if state.marked[seat] >> at & 1:
                chip = drawing.marker(x, y, self.paint(seat), width * 0.34)
                rim = drawing.circle(x, y, width * 0.44)
                parts.append(drawing.tag("g", rim + chip, opacity=0.88))
        for at in range(self.size):
            middle = (at + 0.5) * width
            parts.append(drawing.text(11, 2 + middle, self.size - at, 10))
            parts.append(drawing.text(20 + middle, 10 + self.size * width, "abcde"[at], 10))
        return parts
