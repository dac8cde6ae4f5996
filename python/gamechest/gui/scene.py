"""A game's board, positions and moves as the front end takes them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from typing import Any
from urllib.parse import quote

from gamechest.core.capabilities import capability
from gamechest.core.game import Game
from gamechest.core.position import Move, Piece, Position
from gamechest.render.board_drawing import CELL, Routed
from gamechest.render.drawing import document
from gamechest.render.layout import HasLayout

Json = dict[str, Any]


class Scene:
    """Raises `ValueError` for a game that has no board to click."""

    def __init__(self, game: Game) -> None:
        provider = capability(game, HasLayout)
        if provider is None or game.has_chance:
            raise ValueError(f"{game.id} has no board to click: the board games of skill do")
        self.game, self.layout = game, provider.layout()
        self.position_text = provider.position_text
        self.squares = {str(square): square for square in self.layout.squares}
        self._places = {square: place for place, square in enumerate(self.layout.squares)}
        self._digits = {piece: str(number) for number, piece in enumerate(self.layout.figures)}

    def description(self) -> Json:
        """What stays the same throughout a game."""
        layout, corner = self.layout, (-CELL / 2, -CELL / 2)
        figures = []
        for name, drawing in layout.figures.values():
            svg = document(name, corner, CELL, CELL, None, [drawing])
            figures.append({"name": name, "image": f"data:image/svg+xml,{quote(svg)}"})
        return {
            "columns": layout.columns,
            "rows": layout.rows,
            "squares": [[str(square), *cell] for square, cell in layout.squares.items()],
            "figures": figures,
        }

    def spelled(self, pieces: Mapping[Any, Piece]) -> str:
        """A character for each square: the number of the figure on it, or a dot."""
        letters = ["."] * len(self._places)
        for square, piece in pieces.items():
            letters[self._places[square]] = self._digits[piece]
        return "".join(letters)

    def move(self, position: Position, move: Move) -> Json:
        """Its text, every order in which its squares may be clicked, and what it takes."""
        if not isinstance(move, Routed):
            route = [name for name in str(move).split("-") if name in self.squares]
            return {"move": str(move), "routes": [route], "captured": []}
        captured = [str(square) for square in move.captured]
        return {"move": str(move), "routes": _routes(position, move), "captured": captured}


def _routes(position: Position, move: Routed) -> list[list[str]]:
    """A move names one route, but a loop of jumps can be gone round either way."""
    routes = [[str(square) for square in move.path]]
    for route in routes:
        for enter, leave in combinations(range(len(route)), 2):
            if route[enter] == route[leave]:
                turned = route[:enter] + route[enter : leave + 1][::-1] + route[leave + 1 :]
                if turned not in routes and _spells(position, "x".join(turned), move):
                    routes.append(turned)
    return routes


def _spells(position: Position, text: str, move: object) -> bool:
    try:
        return position.parse_move(text) == move
    except ValueError:
        return False
