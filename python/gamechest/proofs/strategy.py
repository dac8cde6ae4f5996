"""A proof's entries."""

from __future__ import annotations

from gamechest.core.position import Position


class Strategy:
    """The action to play in each of some positions of one game. A position's first one stays."""

    def __init__(self, start: Position) -> None:
        self._game = start.game
        self._actions: dict[Position, int] = {}

    def __len__(self) -> int:
        return len(self._actions)

    def add(self, position: Position, action: int) -> None:
        self._actions.setdefault(position, action)

    def action(self, position: Position) -> int | None:
        return self._actions.get(position)

    def merge(self, other: Strategy) -> None:
        self._actions = other._actions | self._actions

    def read(self, text: str) -> None:
        for line in filter(None, text.splitlines()):
            fen, move = line.split("\t")
            self.add(position := self._game.position(fen), position.action(move))

    def text(self, first: int, count: int) -> bytes:
        entries = list(self._actions.items())[first : first + count]
        return "".join(f"{at}\t{at.move(action)}\n" for at, action in entries).encode()
