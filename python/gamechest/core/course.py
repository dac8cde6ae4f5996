"""What a `Rules` class may say about the course of a game, for `statistics`.

As in `core.structure`, each protocol is optional and is recognised by its method names.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from gamechest.core.meter import Meter
from gamechest.core.position import Move

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NEGLIGIBLE = 1e-13
"""A distribution of lengths stops where longer games are together less likely than this."""


class Course(NamedTuple):
    """How a game goes on from a state. `lengths[n]` is the chance of exactly n more plies."""

    ties: float
    turns: float | None
    lengths: NDArray[np.float64]
    method: str
    landings: NDArray[np.float64] | None = None
    error: float = 1e-10
    games: int = 0
    """How many games were sampled, if it is not exact."""


@runtime_checkable
class Charted(Protocol):
    """A game with an exact method of its own for its course."""

    def course(self, state: Any, meter: Meter) -> Course | None:
        """The course of best play from an unfinished state, or `None` to decline."""


@runtime_checkable
class TakesTurns(Protocol):
    """A game that says where its turns end. Otherwise one ends whenever the seat changes."""

    def ends_turn(self, state: Any, move: Move, following: Any) -> bool:
        """Whether play passes on with this ply, which does not end the game."""


@runtime_checkable
class Reducible(Protocol):
    """A game whose states hold more than bears on the play, such as totals beside a lead."""

    def reduced(self, state: Any) -> Any:
        """One state for all those with the same best moves, lengths, landings and winners."""


@runtime_checkable
class Tracked(Protocol):
    """A game whose pieces land on spaces that are numbered from 0."""

    def space_count(self) -> int:
        """How many spaces a seat's track has."""

    def landings(self, state: Any, move: Move) -> Iterable[tuple[int, int]]:
        """Each seat and space that a ply lands on. A space that sends a piece on counts too."""

    def heat_map(self, landings: Sequence[Sequence[float]], size: int | None) -> str:
        """The board as SVG, shaded by the expected landings of each seat on each space."""


@runtime_checkable
class TrackedLanes(Tracked, Protocol):
    """A `Tracked` game that is `Racing` too."""

    def lane_landings(self, seat: int, lane: Any) -> Iterable[tuple[int, float]]:
        """Each space that one roll in a running lane may land on, with its chance."""
