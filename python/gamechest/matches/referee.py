"""Playing one game between two engines."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.solution import Outcome
from gamechest.matches.entrants import Entrant
from gamechest.matches.openings import Opening
from gamechest.matches.players import Forfeit, HubPlayer, OwnPlayer
from gamechest.solvers.solver import Solver

ADJUDICATED = "adjudicated by the tables"
_REFEREE_MEMORY = "256 MB"


class Terms(NamedTuple):
    """What every game of a match has in common."""

    game: Game
    entrants: tuple[Entrant, Entrant]
    max_plies: int
    table_pieces: int
    """The referee ends a game that its tables hold, up to this many pieces."""
    cache: Path | None
    patience: float
    """The seconds beyond its move time after which an engine has hung."""
    seed: int = 0


@dataclass(slots=True)
class Effort:
    """One engine's moves and CPU seconds: all, and those where it had a choice."""

    moves: int = 0
    seconds: float = 0.0
    searched_moves: int = 0
    searched_seconds: float = 0.0

    def add(self, seconds: float, had_choice: bool) -> None:
        """Count one move."""
        self.moves += 1
        self.seconds += seconds
        self.searched_moves += had_choice
        self.searched_seconds += seconds * had_choice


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


def play_game(terms: Terms, number: int, opening: Opening) -> Played:
    """The finished game. Raises `ValueError` if an engine can't be made ready for it."""
    match, played = _match_after(terms, opening, len(opening)), Played(number, len(opening))
    with ExitStack() as running:
        seeds = Random(f"{terms.seed} {number}")
        players = [
            _ready(entrant, match, terms, int(seeds.random() * 2**53), running)
            for entrant in terms.entrants
        ]
        while not _is_decided(match, terms, played):
            acting = played.entrant_in(match.position.turn or 0)
            try:
                move, seconds = players[acting].choose(match)
            except Forfeit as conduct:
                played.winner, played.forfeit = 1 - acting, True
                played.reason = f"{terms.entrants[acting].name} {conduct}"
                break
            played.efforts[acting].add(seconds, had_choice=len(match.position.moves()) > 1)
            match.play(move)
    played.moves = [str(move) for move in match.history]
    return played


def could_have_ended_so(terms: Terms, played: Played) -> bool:
    """Whether a stored game's moves lead to its result. Raises `ValueError` at an illegal one."""
    match = _match_after(terms, played.moves, played.opening_plies)
    judged = Played(played.number, played.opening_plies)
    if played.forfeit:
        return played.winner is not None and not match.is_over
    if _is_decided(match, terms, judged):
        return judged.winner == played.winner
    return played.reason == ADJUDICATED  # By tables that have gone since.


def _match_after(terms: Terms, moves: Sequence[str], opening_plies: int) -> Match:
    match = Match(terms.game, max_plies=opening_plies + terms.max_plies)
    for move in moves:
        match.play(move)
    return match


def _ready(
    entrant: Entrant, match: Match, terms: Terms, seed: int, running: ExitStack
) -> OwnPlayer | HubPlayer:
    """A player that remembers nothing of earlier games."""
    player: OwnPlayer | HubPlayer
    if entrant.command:
        player = running.enter_context(closing(HubPlayer(entrant, terms.patience)))
    else:
        player = OwnPlayer(entrant, seed)
    try:
        player.prepare(match)
    except Forfeit as conduct:
        raise ValueError(f"before the game began, {entrant.name} {conduct}") from None
    return player


def _is_decided(match: Match, terms: Terms, played: Played) -> bool:
    """If so, `played` is given its winner and the reason."""
    position, mover = match.position, match.position.turn or 0
    if match.is_over:
        winners, played.reason = match.winners, match.stall or "played to the end"
    elif len(position.pieces) <= terms.table_pieces and (
        found := _tables(terms.cache, terms.table_pieces).probe(position)
    ):
        winners = {Outcome.WIN: (mover,), Outcome.LOSS: (1 - mover,)}.get(found[0], ())
        played.reason = ADJUDICATED
    else:
        return False
    played.winner = played.entrant_in(winners[0]) if len(winners) == 1 else None
    return True


@lru_cache(maxsize=1)
def _tables(cache: Path | None, pieces: int) -> Solver:
    return Solver(cache, 1, _REFEREE_MEMORY, pieces, False)
