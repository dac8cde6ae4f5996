"""The class to subclass for a new game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from gamechest.core.game import default_seat_names
from gamechest.core.position import CHANCE, Move, Piece

if TYPE_CHECKING:
    from fractions import Fraction

    from numpy.typing import ArrayLike


class Rules(ABC):
    """A game as plain functions of a state, which is any hashable, picklable value.

    The constructor's keyword arguments are the game's options. `players` is always an option:
    it goes to a constructor that takes it, and is set as an attribute either way. Threads
    share an instance, so its methods must change neither it nor a state.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    player_counts: ClassVar[Sequence[int]] = range(2, 3)
    kind: ClassVar[str | None] = None
    """`"luck"` if the class defines `chances`, otherwise `"board"`, unless set."""
    description: ClassVar[str | None] = None
    """The rules in words. The class's docstring, unless set."""
    assumptions: ClassVar[Sequence[str]] = ()
    family: ClassVar[str] = "rules"

    players: int = 2

    @abstractmethod
    def start(self) -> Any:
        """The first state."""

    @abstractmethod
    def turn(self, state: Any) -> int | None:
        """The seat that decides, `CHANCE`, or `None` when the game is over."""

    @abstractmethod
    def after(self, state: Any, move: Any) -> Any:
        """The state after one of the game's own moves or chance outcomes, checked already."""

    @abstractmethod
    def winners(self, state: Any) -> Iterable[int]:
        """The seats that have won a finished game."""

    def moves(self, state: Any) -> Iterable[Move]:
        """The legal moves on a seat's turn, in a fixed order."""
        return [move for move, _ in self.chances(state)] if self.turn(state) == CHANCE else ()

    def chances(self, state: Any) -> Iterable[tuple[Move, Fraction | float]]:
        """Each outcome of a chance turn with its probability."""
        return ()

    def scores(self, state: Any) -> Iterable[float]:
        """A number for each seat. Define it if the game keeps score."""
        winners = tuple(self.winners(state)) if self.turn(state) is None else ()
        return tuple(int(seat in winners) for seat in range(self.players))

    def format(self, state: Any) -> str:
        """The state as one line of text that `parse` reads back."""
        from gamechest.core.plain_states import format_state

        return format_state(state)

    def parse(self, text: str) -> Any:
        """The state that a text means. Raise `ValueError` if there is none."""
        from gamechest.core.plain_states import parse_state

        return parse_state(text, like=self.start())

    def read_move(self, state: Any, text: str) -> Move | None:
        """The move that a spelling other than `str(move)` means, or `None`.

        May raise one of the move errors to explain a refusal better than the default does.
        """
        return None

    def diagram(self, state: Any) -> str:
        """A picture for a terminal."""
        from gamechest.core.plain_states import describe_state

        return describe_state(state) or self.format(state)

    def svg(self, state: Any) -> str:
        """A picture for a page."""
        from gamechest.core.plain_states import text_as_svg

        return text_as_svg(self.title, self.diagram(state))

    def seat_names(self) -> Sequence[str]:
        """What the players are called, seat by seat."""
        return default_seat_names(self.players)

    def side_to_move(self, state: Any) -> int | None:
        """Like `turn`, but in a finished game the seat that would have moved, if that is known."""
        return self.turn(state)

    def pieces(self, state: Any) -> Mapping[Any, Piece]:
        """On a board of squares, the piece on each occupied one."""
        return {}

    def all_moves(self) -> Iterable[Move] | None:
        """Every move and chance outcome of the game, in the order that numbers them.

        With `None` they are found by visiting states: all of a small game's, and a fixed sample of
        a large one's, which can miss a rare move.
        """
        return None

    def observation(self, state: Any) -> ArrayLike:
        """The state as numbers, in a shape that never changes."""
        from gamechest.core.plain_states import numbers_in

        return numbers_in(state)

    @classmethod
    def resolve_options(cls, options: dict[str, Any]) -> dict[str, Any]:
        """The options in the form that is stored and compared: a file's contents, not its path."""
        return options
