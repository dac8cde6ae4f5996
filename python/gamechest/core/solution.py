"""What a solver knows about a position."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, ClassVar

from gamechest.core.position import CHANCE, Move, Position


class _Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return repr(self.value)


class Status(_Word):
    """How far an answer can be trusted."""

    PROVEN = "proven"
    CONVERGED = "converged"
    ESTIMATED = "estimated"
    UNKNOWN = "unknown"


class Outcome(_Word):
    """The result with best play, for the side to move."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"

    @property
    def opposite(self) -> Outcome:
        """The same result from the other side of the board."""
        return {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}.get(self, self)


class Solution:
    """The value of a position and its best play. A field that `status` can't support is `None`.

    Where nothing was proven, `evaluation` is a search's estimate in pieces for the side to move,
    and `depth` is how many plies it looked ahead.

    Where `policy` is not `None`, the position's value is not known. `win_chances`,
    `expected_scores` and `error` then describe games in which every seat plays by that policy,
    `"greedy"` or `"random"`, and best play's value may lie outside the interval.

    Threads may share one. Reading a field that is worked out when first read may take seconds.
    """

    _repr_html_: ClassVar[Callable[[Solution], str]]
    """How a notebook shows it. The package supplies this from `render/`."""

    __slots__ = (
        "_at_least",
        "_at_most",
        "_best_moves_complete",
        "_line",
        "_win_chances",
        "best_moves",
        "depth",
        "distance",
        "error",
        "evaluation",
        "expected_scores",
        "method",
        "nodes",
        "outcome",
        "policy",
        "position",
        "status",
    )

    def __init__(
        self,
        position: Position,
        status: Status,
        method: str,
        outcome: Outcome | None = None,
        distance: int | None = None,
        best_moves: Sequence[Move] = (),
        line: Callable[[], Iterable[Move]] | Iterable[Move] | None = None,
        *,
        win_chances: Iterable[float] | None = None,
        expected_scores: Iterable[float] | None = None,
        error: float | None = None,
        evaluation: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        at_least: Outcome | None = None,
        at_most: Outcome | None = None,
        best_moves_complete: bool = False,
        policy: str | None = None,
    ) -> None:
        self.position = position
        self.status = status
        self.method = method
        self.policy = policy
        self.outcome = outcome
        self.distance = distance
        self.best_moves: tuple[Move, ...] = tuple(best_moves)
        self._line = line
        self._win_chances = None if win_chances is None else tuple(map(float, win_chances))
        self.expected_scores = (
            None if expected_scores is None else tuple(map(float, expected_scores))
        )
        self.error = 0.0 if error is None and status is Status.PROVEN else error
        self.evaluation = evaluation
        self.nodes = nodes
        self.depth = depth
        self._at_least, self._at_most = at_least, at_most
        self._best_moves_complete = best_moves_complete

    @property
    def at_least(self) -> Outcome | None:
        """What the side to move is proven to get, which `best_move` keeps. `None` with chance."""
        return self._bound(self._at_least or Outcome.LOSS)

    @property
    def at_most(self) -> Outcome | None:
        """What the side to move is proven not to get beyond. `None` in a game of chance."""
        return self._bound(self._at_most or Outcome.WIN)

    def _bound(self, while_open: Outcome) -> Outcome | None:
        if self.outcome is not None or self.position.game.has_chance:
            return self.outcome
        seat = self.position.side_to_move
        if self.status is not Status.PROVEN or self._win_chances is None or seat is None:
            return while_open
        # Without two players there is no `outcome`, but a proof gives each seat's share.
        return {1.0: Outcome.WIN, 0.0: Outcome.LOSS}.get(self._win_chances[seat], Outcome.DRAW)

    @property
    def best_moves_complete(self) -> bool:
        """Whether every move that is not among `best_moves` is known to be worse."""
        if self._best_moves_complete:
            return True
        return self.position.turn != CHANCE and len(self.best_moves) == len(self.position.moves())

    @property
    def best_move(self) -> Move | None:
        """One best move; where nothing is proven, the best that was found."""
        return self.best_moves[0] if self.best_moves else None

    @property
    def line(self) -> tuple[Move, ...]:
        """Best play from here, worked out when first read."""
        line = self._line
        if not isinstance(line, tuple):
            if callable(line):
                line = line()
            self._line = line = self.best_moves[:1] if line is None else tuple(line)
        return line

    @property
    def win_chances(self) -> tuple[float, ...] | None:
        """Each seat's expected share of the win, with best play unless `policy` names another."""
        if self._win_chances is not None or self.outcome is None:
            return self._win_chances
        share = {Outcome.WIN: 1.0, Outcome.DRAW: 0.5, Outcome.LOSS: 0.0}[self.outcome]
        return (share, 1 - share) if self.position.side_to_move == 0 else (1 - share, share)

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values, with moves and the position as text."""
        chances, scores = self.win_chances, self.expected_scores
        return {
            "game": self.position.game.id,
            "position": str(self.position),
            "status": self.status.value,
            "method": self.method,
            "policy": self.policy,
            "outcome": self.outcome and self.outcome.value,
            "at_least": self.at_least and self.at_least.value,
            "at_most": self.at_most and self.at_most.value,
            "distance": self.distance,
            "best_move": str(self.best_move) if self.best_moves else None,
            "best_moves": [str(move) for move in self.best_moves],
            "best_moves_complete": self.best_moves_complete,
            "line": [str(move) for move in self.line],
            "win_chances": None if chances is None else list(chances),
            "expected_scores": None if scores is None else list(scores),
            "error": self.error,
            "evaluation": self.evaluation,
            "nodes": self.nodes,
            "depth": self.depth,
        }

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        # The solver that would work out the line stays behind.
        return None, {name: getattr(self, name) for name in self.__slots__} | {"_line": self.line}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        # A pickle may be older than a field.
        for name in self.__slots__:
            setattr(self, name, state[1].get(name))
        if "policy" not in state[1]:
            named = (each for each in ("greedy", "random") if f"the {each} policy" in self.method)
            self.policy = next(named, None)

    def __repr__(self) -> str:
        fields = {
            "status": self.status,
            "policy": self.policy,
            "outcome": self.outcome,
            "at_least": self._at_least if self._at_least is Outcome.DRAW else None,
            "at_most": self._at_most if self._at_most is Outcome.DRAW else None,
            "distance": self.distance,
            "best_move": str(self.best_move) if self.best_moves else None,
            "win_chances": self._win_chances,
            "error": self.error or None,
            "evaluation": self.evaluation,
            "method": self.method,
        }
        shown = (f"{name}={value!r}" for name, value in fields.items() if value is not None)
        return f"Solution({', '.join(shown)})"
