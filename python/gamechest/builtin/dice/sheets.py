"""Games that are shown as one sheet of paper for each player."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from gamechest.builtin.parts.luck import ANY_NUMBER, Drawn, LuckGame
from gamechest.builtin.parts.race import Race, RaceState
from gamechest.render import drawing
from gamechest.render.drawing import moved

_GAP = 12
_NAME_HEIGHT = 26
_WIDEST_ROW = 720


class SheetGame(LuckGame):
    """A diagram and a picture made of the players' sheets, under whatever they share."""

    sheet_size: ClassVar[tuple[float, float]]
    table_size: ClassVar[tuple[float, float]] = (0, 0)

    @abstractmethod
    def sheet_text(self, state: Any, seat: int) -> str:
        """One seat's sheet, for the diagram."""

    @abstractmethod
    def sheet_picture(self, state: Any, seat: int) -> Iterable[str]:
        """One seat's sheet, drawn within `sheet_size`."""

    def table_text(self, state: Any) -> list[str]:
        """Lines for what the players share."""
        return []

    def table_picture(self, state: Any) -> Iterable[str]:
        """What the players share, drawn within `table_size`."""
        return ()

    def board_text(self, state: Any) -> str:
        """Each seat's name, with the lines of its sheet in a column beside it."""
        names = self.seat_names()
        lines = (
            f"{name if row == 0 else '':{max(map(len, names))}}  {line}".rstrip()
            for seat, name in enumerate(names)
            for row, line in enumerate(self.sheet_text(state, seat).split("\n"))
        )
        return "\n".join([*self.table_text(state), *lines])

    def board_picture(self, state: Any) -> Drawn:
        names = self.seat_names()
        width, height = self.sheet_size[0], self.sheet_size[1] + _NAME_HEIGHT
        rows = -(-self.players // int(_WIDEST_ROW // width))
        columns = -(-self.players // rows)
        table_width, table_height = self.table_size
        across = columns * (width + _GAP) + _GAP
        caption = self.caption(state)
        whole = max(across, table_width + 2 * _GAP, drawing.heading_width(self.title, caption))
        top = table_height + _GAP if table_height else 0
        parts = [moved((whole - table_width) / 2, 0, *self.table_picture(state))] if top else []
        marked = self.winners(state) if self.turn(state) is None else [self.active_seat(state)]
        for seat, paint in enumerate(drawing.seat_paints(names)):
            edge = (paint, 3) if seat in marked else (drawing.FAINT, 1)
            row, column = divmod(seat, columns)
            parts.append(
                moved(
                    (whole - across) / 2 + _GAP + column * (width + _GAP),
                    top + 2 + row * (height + _GAP),
                    drawing.rect(0, 0, width, height, rx=6, stroke=edge[0], stroke_width=edge[1]),
                    drawing.marker(16, 15, paint, 6),
                    drawing.text(28, 15, names[seat], 13, text_anchor="start"),
                    moved(0, _NAME_HEIGHT, *self.sheet_picture(state, seat)),
                )
            )
        return whole, top + 2 + rows * (height + _GAP), parts

    def paint(self, seat: int) -> str:
        """The seat's colour."""
        return drawing.seat_paints(self.seat_names())[seat]


class PaperRace(SheetGame, Race):
    """A race in which no turn is ever missed."""

    player_counts: ClassVar[Sequence[int]] = ANY_NUMBER

    def check(self, state: RaceState) -> None:
        if state.resting:
            raise ValueError("nobody misses a turn in this game")
        super().check(state)
