"""Playing one game between two engines."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.solution import Outcome
from gamechest.matches.entrants import Entrant
from gamechest.matches.openings import Opening
from gamechest.matches.players import Forfeit, Player, new_player
from gamechest.solvers.solver import Solver

_REFEREE_MEMORY = "256 MB"


class Terms(NamedTuple):
    """What every game of a match has in common."""

    game: Game
    entrants: tuple[Entrant, Entrant]
    max_plies: int
    table_pieces: int
    """The referee ends a game that its tables hold, up to this many pieces."""
    cache: str | None
    patience: float
    """The seconds beyond its move time after which an engine has hung."""


@dataclass(slots=True)
class Effort:
    """One engine's moves and CPU seconds: all, and those where it had a choice."""

    moves: int = 0
    seconds: float = 0.0
    searched_moves: int = 0
    searched_seconds: float = 0.0


@dataclass(slots=True)
class Played:
    """A finished game. Games `2n` and `2n + 1` are a pair, and A has seat 0 in the even one."""

    number: int
    opening_plies: int
    moves: list[str] = field(default_factory=list)
    winner: int | None = None
    """0 for A, 1 for B, or `None` for a draw."""
    reason: str = ""
    forfeit: bool = False
    efforts: tuple[Effort, Effort] = field(default_factory=lambda: (Effort(), Effort()))

    @property
    def half_points(self) -> int:
        """A's score."""
        return 1 if self.winner is None else 2 - 2 * self.winner

    def entrant_in(self, seat: int) -> int:
        """0 for A and 1 for B. It is its own inverse."""
        return seat ^ self.number % 2


def play_game(
    terms: Terms, number: int, opening: Opening, is_called_off: Callable[[], bool] = bool
) -> Played | None:
    """The finished game, or `None` if it was called off."""
    match = Match(terms.game, max_plies=len(opening) + terms.max_plies)
    for move in opening:
        match.play(move)
    played = Played(number, len(opening))
    players: list[Player] = []
    acting = 0
    with ExitStack() as closing:
        try:
            for acting in range(2):
                players.append(new_player(terms.entrants[acting], terms.patience))
                closing.callback(players[acting].close)
                players[acting].prepare(match)
            while not (verdict := _verdict(match, terms)):
                if is_called_off():
                    return None
                acting = played.entrant_in(match.position.turn or 0)
                _take_turn(match, players[acting], played.efforts[acting])
            winners, played.reason = verdict
            played.winner = played.entrant_in(winners[0]) if len(winners) == 1 else None
        except Forfeit as conduct:
            played.winner, played.forfeit = 1 - acting, True
            played.reason = f"{terms.entrants[acting].name} {conduct}"
    played.moves = [str(move) for move in match.history]
    return played


def _take_turn(match: Match, player: Player, effort: Effort) -> None:
    move, seconds = player.choose(match)
    effort.moves += 1
    effort.seconds += seconds
    if len(match.position.moves()) > 1:
        effort.searched_moves += 1
        effort.searched_seconds += seconds
    match.play(move)


def _verdict(match: Match, terms: Terms) -> tuple[tuple[int, ...], str] | None:
    """The winning seats and the reason, if the game has been decided."""
    if match.is_over:
        return match.winners, match.stall or "played to the end"
    position = match.position
    if len(position.pieces) > terms.table_pieces:
        return None
    if (found := _tables(terms.cache, terms.table_pieces).probe(position)) is None:
        return None
    mover = position.turn or 0
    winners = {Outcome.WIN: (mover,), Outcome.LOSS: (1 - mover,)}.get(found[0], ())
    return winners, "adjudicated by the tables"


@lru_cache(maxsize=1)
def _tables(cache: str | None, pieces: int) -> Solver:
    return Solver(cache, 1, _REFEREE_MEMORY, pieces, False)
