"""Contact races in which a move advances one piece, and can be drawn as an arrow."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

from gamechest.builtin.parts.heat_map import TrackGame
from gamechest.core.checks import listed, quoted
from gamechest.core.position import Move
from gamechest.render.board_drawing import each_arrow


class AdvancingGame(TrackGame):
    @abstractmethod
    def move_arrow(self, state: Any, move: Move) -> str:
        """The arrow for a legal move."""

    def svg_marks(self) -> tuple[str, ...]:
        return ("arrows",)

    def svg(self, state: Any, size: int | None = None, arrows: Iterable[Move] = ()) -> str:
        """Each of `arrows` is a legal move or its text. A roll has no arrow."""
        picture = self.picture(state)
        moves = list(self.moves(state)) if state.seat is not None else []
        drawn = []
        for each in [arrows] if arrows in moves else each_arrow(arrows):
            meant = (str(each), str(self.read_move(state, str(each))))
            if not (legal := [move for move in moves if str(move) in meant]):
                raise ValueError(f"{quoted(each)} can't be drawn: the moves are {listed(moves)}")
            if self.turn(state) == state.seat:
                drawn.append(self.move_arrow(state, legal[0]))
        return picture._replace(parts=[*picture.parts, *drawn]).svg(size)
