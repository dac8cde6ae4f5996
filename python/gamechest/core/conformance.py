"""`check_game`: the one test that every game must pass."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager

from gamechest.core.checks import whole_number
from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.position_checks import (
    OCCASIONAL_CHECKS,
    Fault,
    check_choices,
    check_result,
    copied_by_pickle,
    require,
)
from gamechest.core.registry import as_game, load
from gamechest.core.rules_game import MistakenRulesError, RulesPosition

_MOST_PLIES = 1000
_POSITIONS_EXAMINED = 8
_MATCH_PLIES = 60


def check_game(game: Game | str, *, playouts: int = 3, seed: int = 0) -> None:
    """Play seeded random games, and test their positions against the public API.

    Raises `AssertionError` with the fault and the position that shows it. A playout that is still
    going after 1,000 plies is left unfinished, which is no fault. Any thread may call this.
    """
    game = as_game(game)
    playouts = whole_number("playouts", playouts, 1)
    rng = random.Random(whole_number("seed", seed, 0))
    with _blaming(game):
        _check_identity(game)
    for _ in range(playouts):
        positions, moves = _playout(game, rng)
        sample = rng.sample(positions, min(len(positions), _POSITIONS_EXAMINED))
        for position in (positions[0], *sample, positions[-1]):
            with _blaming(game, position):
                for check in OCCASIONAL_CHECKS:
                    check(position)
        _check_replay(game, positions, moves)
    with _blaming(game, game.start()):
        _check_match(game, rng.getrandbits(32))


@contextmanager
def _blaming(game: Game, position: Position | None = None) -> Iterator[None]:
    """Turn a fault, or an error inside the game, into an `AssertionError` that says where."""
    try:
        yield
    except Exception as error:
        where = game.id if position is None else f"{game.id} at {_name_of(position)}"
        if isinstance(error, Fault):
            raise AssertionError(f"{where}: {error}") from error.__cause__
        if isinstance(error, MistakenRulesError):
            raise AssertionError(f"{where}: {error.args[1]}") from None
        raise AssertionError(f"{where}: {type(error).__name__}: {error}") from error


def _name_of(position: Position) -> str:
    try:
        return repr(str(position))
    except Exception:
        return (
            repr(position.state)
            if isinstance(position, RulesPosition)
            else "a position with no text"
        )


def _check_identity(game: Game) -> None:
    require(game.players in game.info.players, "players is not among info.players")
    require(len(game.seat_names) == game.players, "seat_names must have a name for each seat")
    require(load(game.id, **game.options) == game, "loading its options gives another game")
    require(copied_by_pickle(game) == game, "pickling gives another game")
    start = game.start()
    require(isinstance(start, Position), "start() is not a Position")
    require(start == game.start(), "start() differs from one call to the next")


def _playout(game: Game, rng: random.Random) -> tuple[list[Position], list[Move]]:
    positions = [game.start()]
    played: list[Move] = []
    while True:
        position = positions[-1]
        with _blaming(game, position):
            before = hash(position)
            check_choices(position)
            check_result(position)
            if position.is_over or len(played) == _MOST_PLIES:
                return positions, played
            weights = [float(chance) for _, chance in position.chances()] or None
            played += rng.choices(position.moves(), weights)
            positions.append(position.play(played[-1]))
            require(hash(position) == before, f"playing {played[-1]} changed the position itself")


def _check_replay(game: Game, positions: list[Position], moves: list[Move]) -> None:
    """The record of a game, as text, leads through the same positions."""
    position = game.start()
    for move, expected in zip(moves, positions[1:], strict=True):
        with _blaming(game, position):
            position = position.play(str(move))
            require(position == expected, f"{move} leads elsewhere when the game is replayed")


def _played_match(game: Game, seed: int) -> Match:
    match, rng = Match(game, seed=seed, max_plies=_MATCH_PLIES), random.Random(seed)
    while not match.is_over:
        if match.position.turn == CHANCE:
            match.roll()
        else:
            match.play(rng.choice(match.position.moves()))
    return match


def _check_match(game: Game, seed: int) -> None:
    match = _played_match(game, seed)
    history = match.history
    require(_played_match(game, seed).history == history, "one seed gives two different matches")
    require(set(match.winners) <= set(range(game.players)), "a match's winner has no seat")
    undone = [match.undo() for _ in history]
    require(undone[::-1] == history, "a match's undo() does not retrace its history")
    require(match.position == game.start(), "undoing a whole match does not lead to the start")
