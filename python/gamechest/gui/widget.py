"""The board as an anywidget."""

from __future__ import annotations

from typing import Any

import traitlets
from anywidget import AnyWidget

from gamechest.core.match import Match
from gamechest.core.position import Position
from gamechest.gui.assets import asset, script
from gamechest.gui.session import Session


class Board(AnyWidget):
    """What `gamechest.board` returns."""

    _esm = script("widget.js")
    _css = asset("board.css")
    # Part of the widget's state, so that every output that shows the widget keeps in step.
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session) -> None:
        self._session = session
        super().__init__(_view=session.handle({"do": "look"})["view"])
        self.on_msg(self._answer)

    @property
    def match(self) -> Match:
        """A copy of the game, up to the position on the board."""
        return self._session.match()

    @property
    def position(self) -> Position:
        """The position on the board."""
        return self.match.position

    def close(self) -> None:
        """Stop any search, and remove the board from the notebook."""
        self._session.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Board of {self.position.game.id}: {self.position}>"

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        reply = self._session.handle(message.get("command"))
        self._view = reply.get("view", self._view)
        self.send({"id": message.get("id"), "reply": reply})
