"""The rules of Picture bingo."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.dice.picture_cards import (
    PICTURES,
    PictureCards,
    read_cards,
    read_picture,
)
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Field
from gamechest.builtin.parts.luck import replaced
from gamechest.core.checks import quoted
from gamechest.core.position import Move

COLOURS = ("red", "blue", "yellow", "green", "orange", "purple")
ROLLS = tuple(f"{colour} {picture}" for colour in COLOURS for picture in PICTURES)
WILD, CENTRE, PASS = "wild", "c3", "pass"
CENTRE_BIT = 1 << 12


def _card(stride: int, start: int) -> list[list[str]]:
    faces = [ROLLS[(start + stride * at) % len(ROLLS)] for at in range(24)]
    faces.insert(12, WILD)
    return [faces[at : at + 5] for at in range(0, 25, 5)]


def _read_square(entry: Entry) -> str:
    words = entry.text().split()
    if [word.casefold() for word in words] == [WILD]:
        return WILD
    if len(words) != 2:
        entry.refuse(f"must be wild, or like 'red star', not {quoted(entry.value)}")
    colour = Entry(words[0], f"the colour of {entry.name}").word(COLOURS)
    return f"{colour} {read_picture(Entry(words[1], f'the picture of {entry.name}'))}"


class State(NamedTuple):
    """`seat` rolls or marks next. While a roll is being played, `roller` is who made it."""

    seat: int | None
    marked: tuple[int, ...]
    roll: str | None = None
    roller: int | None = None


class PictureBingoRules(PictureCards):
    """Everyone has a card of 25 squares, each a picture on a colour. The players take turns to
    roll a picture die and a colour die, and every roll is for the whole table: whoever has that
    picture on that colour puts a chip on it. The centre square is wild, and can be marked for any
    roll, in place of a match or without one. Five chips in a row, column or diagonal win.
    """

    id = "picture-bingo"
    title = "Picture Bingo"
    assumptions = (
        "The pictures are star, heart, moon, tree, fish and house, and the colours red, blue, "
        "yellow, green, orange and purple.",
        "The four cards are a reconstruction, of 24 different squares; board= replaces them.",
        "The players act in turn from the roller on. Only one with no open match may pass.",
        "Lines count once everyone has acted, so a win can be shared.",
        "Chips don't run out.",
    )
    default_board: ClassVar = {"cards": [_card(7, 0), _card(11, 3), _card(17, 14), _card(23, 31)]}
    rolls = tuple((roll, Fraction(1, len(ROLLS))) for roll in ROLLS)
    size = 5
    square_width = 38
    sheet_size = (222, 212)

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        board = read_cards(entry, cls.size, _read_square)
        for at, card in enumerate(board["cards"]):
            faces = [face for row in card for face in row]
            name = f"{entry.name}.cards[{at}]"
            if faces[12] != WILD:
                raise ValueError(f"{name} must have wild in its centre, not {faces[12]}")
            if repeated := [face for face in faces if faces.count(face) > 1]:
                raise ValueError(f"{name} has {repeated[0]} more than once")
        return board

    def start(self) -> State:
        return State(self.first, (0,) * self.players)

    def moves(self, state: Any) -> list[str]:
        marked = state.marked[state.seat]
        match = self.matches(state.seat, marked, state.roll)
        if marked & CENTRE_BIT:
            return match
        return [*match, CENTRE] if match else [CENTRE, PASS]

    def after(self, state: Any, move: str) -> State:
        seat, marked, roll, roller = state
        if roll is None:
            roll, roller, acted = move, seat, 0
        else:
            marked = replaced(marked, seat, marked[seat] | self.bits.get(move, 0))
            acted = (seat - roller) % self.players + 1
        for later in range(acted, self.players):
            waiting = State((roller + later) % self.players, marked, roll, roller)
            if self.moves(waiting):
                return waiting
        is_over = any(map(self.has_line, marked))
        return State(None if is_over else (roller + 1) % self.players, marked)

    def ends_turn(self, state: State, move: Move, following: State) -> bool:
        return following.roll is None

    def read_move(self, state: State, text: str) -> Move | None:
        """The dice are read in either order, and the centre also as `wild`."""
        words = text.casefold().replace("-", " ").replace(",", " ").split()
        if words in ([WILD], ["centre"], ["center"]):
            return CENTRE
        spellings = (" ".join(words), " ".join(reversed(words)))
        return next((roll for roll in spellings if roll in ROLLS), None)

    def all_moves(self) -> list[Move]:
        return [*ROLLS, *self.squares, PASS]

    def state_count(self, state: State) -> float:
        open_faces = {
            face
            for card, marked in zip(self.cards, state.marked, strict=True)
            for at, face in enumerate(card)
            if not marked >> at & 1
        }
        open_centres = sum(not marked & CENTRE_BIT for marked in state.marked)
        # Most sets of squares complete a line, and the game stops at the first.
        return float(1.7 ** len(open_faces) * 12**open_centres * 10 * self.players)

    def heuristic(self, state: State) -> list[float]:
        strengths = [self._strength(marked) ** 3 for marked in state.marked]
        return [strength / sum(strengths) for strength in strengths]

    def _strength(self, marked: int) -> float:
        """Any miss can fill the centre, so it is nearly as good open, and not worth a match."""
        if self.has_line(marked):
            return 1e6
        strength = sum(1 << ((marked | CENTRE_BIT) & line).bit_count() for line in self.lines)
        return strength if marked & CENTRE_BIT else strength - 0.5

    def fields(self) -> Mapping[str, Field]:
        return {**super().fields(), "roller": self.seat_field()}

    def check(self, state: State) -> None:
        seat, _, roll, roller = state
        if (roll is None) != (roller is None):
            raise ValueError("roll and roller must be given together")
        if roller is None:
            self.check_end(state, bool(self.winners(state)), "a card has a line")
            return
        if seat is None or not self.moves(state):
            raise ValueError(f"seat must be a player who can play {roll}")
        for winner in self.winners(state):
            if (winner - roller) % self.players >= (seat - roller) % self.players:
                raise ValueError(f"seat {winner} had a line before this roll")
