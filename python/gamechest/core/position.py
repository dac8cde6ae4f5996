"""The base class of every game's positions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from fractions import Fraction

    from numpy.typing import NDArray

    from gamechest.core.game import Game

CHANCE: Final = -1
"""The `turn` of a position where a roll, spin or drop comes next."""

Move: TypeAlias = Hashable
"""Each game has its own kind of move: any hashable value whose `str` is its notation."""


class Piece(NamedTuple):
    """What stands on a square."""

    seat: int
    king: bool = False


class Position(ABC):
    """One moment of a game, with no history. Immutable, hashable, picklable and thread-safe."""

    __slots__ = ()

    @property
    @abstractmethod
    def game(self) -> Game:
        """The game that this is a position of."""

    @property
    @abstractmethod
    def turn(self) -> int | None:
        """The seat that decides, `CHANCE` before a roll, or `None` when the game is over."""

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...]:
        """The seats that have won: none in a drawn or unfinished game."""

    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """The legal moves or chance outcomes, in a fixed order."""

    @abstractmethod
    def parse_move(self, move: Move | str) -> Move:
        """The member of `moves()` that a move or its text means. Raises as `play` does."""

    @abstractmethod
    def play(self, move: Move | str) -> Position:
        """The position after a move, given as itself or as text.

        Raises `InvalidMoveError`, `IllegalMoveError` or `AmbiguousMoveError`.
        """

    @abstractmethod
    def diagram(self) -> str:
        """A picture for a terminal."""

    @abstractmethod
    def svg(self, **options: Any) -> str:
        """An SVG document. Raises `ValueError` for a size or a mark that can't be drawn."""

    @abstractmethod
    def action(self, move: Move | str) -> int:
        """The number of a legal move, below `game.num_actions`. Raises as `play` does."""

    @abstractmethod
    def move(self, action: int) -> Move:
        """The legal move that has this number. Raises `ValueError` if there is none."""

    @abstractmethod
    def observation(self) -> NDArray[Any]:
        """The position as an array whose shape is the same throughout the game."""

    def chances(self) -> Sequence[tuple[Move, Fraction | float]]:
        """Each chance outcome with its probability. Empty on a seat's turn."""
        return ()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.turn is None

    @property
    def scores(self) -> tuple[float, ...]:
        """A number for each seat: 1 for a winner and 0 otherwise, unless the game keeps score."""
        winners = self.winners
        return tuple(int(seat in winners) for seat in range(self.game.players))

    @property
    def side_to_move(self) -> int | None:
        """Like `turn`, but in a finished board game the seat that would have moved."""
        return self.turn

    @property
    def pieces(self) -> Mapping[Any, Piece]:
        """In the board games, the piece on each occupied square. Empty in the others."""
        return {}

    @property
    def bitboards(self) -> tuple[int, ...]:
        """In the built-in board games, the row that `pack` gives. Else an `AttributeError`."""
        raise AttributeError(f"a position of {self.game.id} has no bitboards")

    def __repr__(self) -> str:
        return f"{self.game!r}.position({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        # Text, not state, so that a pickle outlives changes to a game's insides.
        return restore_position, (self.game, str(self))

    def _repr_svg_(self) -> str:
        return self.svg()


def restore_position(game: Game, text: str) -> Position:
    """Unpickle a position. Stored pickles name this function, so it can't move."""
    return game.position(text)
