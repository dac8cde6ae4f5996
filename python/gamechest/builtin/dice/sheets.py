"""Games that are shown as one sheet of paper for each player."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from gamechest.builtin.parts.luck import LuckGame
from gamechest.render import drawing
from gamechest.render.drawing import Picture, moved

_GAP = 12
_NAME_HEIGHT = 26
_WIDEST_ROW = 720


def named_lines(names: Sequence[str], texts: Iterable[str]) -> list[str]:
    """Each seat's name with its text, which may have several lines, in a column beside it."""
    width = max(map(len, names))
    return [
        f"{name if row == 0 else '':{width}}  {line}".rstrip()
        for name, text in zip(names, texts, strict=True)
        for row, line in enumerate(text.split("\n"))
    ]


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

    def active_seat(self, state: Any) -> int | None:
        """Who rolls or decides next."""
        seat: int | None = state.seat
        return seat

    def caption(self, state: Any) -> str:
        """What happens next, or the result."""
        return self.status(state, self.active_seat(state))

    def diagram(self, state: Any) -> str:
        sheets = (self.sheet_text(state, seat) for seat in range(self.players))
        lines = named_lines(self.seat_names(), sheets)
        return "\n".join([*self.table_text(state), *lines, self.caption(state)])

    def picture(self, state: Any) -> Picture:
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
        return Picture(self.title, caption, whole, top + 2 + rows * (height + _GAP), parts)

    def paint(self, seat: int) -> str:
        """The seat's colour."""
        return drawing.seat_paints(self.seat_names())[seat]
