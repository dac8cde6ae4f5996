"""What a game may offer beyond its rules, so that generic code need not know the game.

A native game offers a capability by defining its methods on its `Game`, and a game written as
`Rules` by defining them there. Nothing need inherit from these protocols. Ask with `capability`.
The ones that speed up the odds of a game of luck are in `core.structure`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast, runtime_checkable

from gamechest.core.game import Game
from gamechest.core.position import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Capability = TypeVar("Capability")


def capability(game: Game, protocol: Callable[..., Capability]) -> Capability | None:
    """The object that offers a protocol's methods for this game, or `None`.

    The protocol must be `runtime_checkable` and have only methods. It is typed as a callable
    because mypy accepts no protocol for a `type[...]`.
    """
    provider = game.provider
    # Python caches `issubclass` on a protocol, but not `isinstance`.
    is_offered = issubclass(type(provider), cast(type, protocol))
    return cast(Capability, provider) if is_offered else None


@runtime_checkable
class NativePerft(Protocol):
    """A game that counts move sequences faster than playing them out in Python."""

    def count_sequences(self, position: Position, depth: int, threads: int) -> int:
        """The number of sequences of `depth` moves."""


class RowFormat(NamedTuple):
    """A packed position is `width` numbers of the NumPy type named `word`."""

    word: str
    width: int


@runtime_checkable
class Packable(Protocol):
    """A game whose positions pack into rows of whole numbers, which `_core.arrays` can play."""

    def row_format(self) -> RowFormat:
        """The type and number of a row's words. The last word is the seat to move."""

    def pack_rows(self, start: Position, items: tuple[object, ...]) -> NDArray[Any] | int:
        """A row for each item, or the index of the first that is no position of `start`'s game."""

    def unpack_rows(self, start: Position, rows: NDArray[Any]) -> list[Position]:
        """The positions of rows in `row_format`. An impossible one is an `InvalidPositionError`."""


@runtime_checkable
class RandomPlayouts(Protocol):
    """A game without chance that plays whole random matches natively."""

    def random_playouts(
        self, position: Position, games: int, seed: int
    ) -> tuple[NDArray[np.int8], NDArray[np.int32]]:
        """Each game's winning seat, or -1, and its plies, when a `Match` is played at random."""


@runtime_checkable
class BoundedObservations(Protocol):
    """A game that knows the range of the numbers in `Position.observation()`."""

    def observation_bounds(self) -> tuple[ArrayLike, ArrayLike]:
        """The least and the greatest values, each of which broadcasts to an observation's shape."""


@runtime_checkable
class NamesRoller(Protocol):
    """`Rules` that know whose roll, spin or drop a chance turn is."""

    def active_seat(self, state: Any) -> int | None:
        """The seat whose turn is under way, or `None` if it is nobody's."""
