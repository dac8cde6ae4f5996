"""`check_game`: the one test that every game must pass."""

from __future__ import annotations

import io
import math
import pickle
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Rational
from typing import Any
from xml.etree import ElementTree

import numpy as np

from gamechest.core.checks import listed, quoted, whole_number
from gamechest.core.errors import IllegalMoveError, InvalidMoveError, InvalidPositionError
from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.position import CHANCE, Move, Piece, Position
from gamechest.core.registry import as_game, load
from gamechest.core.rules_checks import is_seat_number, scores_fault, turn_fault, winners_fault
from gamechest.core.rules_game import MistakenRulesError, RulesPosition

_MOST_PLIES = 1000
_POSITIONS_EXAMINED = 8
_MATCH_PLIES = 60
_MOST_MOVES_TRIED = 6
_NONSENSE = "?no such thing?"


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
        # The checks below are too slow to run on every position.
        sample = rng.sample(positions, min(len(positions), _POSITIONS_EXAMINED))
        for position in (positions[0], *sample, positions[-1]):
            with _blaming(game, position):
                _check_text(position)
                _check_value(position)
                _check_moves(position)
                _check_pictures(position)
                _check_actions(position)
                _check_observation(position)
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
    require(_copied_by_pickle(game) == game, "pickling gives another game")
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
            _check_choices(position)
            _check_result(position)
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


class Fault(Exception):
    """A promise of the API that a game breaks."""


def require(holds: object, complaint: str) -> None:
    """Like `assert`, but `python -O` keeps it."""
    if not holds:
        raise Fault(complaint)


@contextmanager
def _refused(attempt: str, *errors: type[Exception]) -> Iterator[None]:
    expected = " or ".join(error.__name__ for error in errors)
    try:
        yield
    except errors:
        return
    except Exception as error:
        raise Fault(f"{attempt} must raise {expected}, not {error!r}") from error
    raise Fault(f"{attempt} must raise {expected}, but is accepted")


def _copied_by_pickle(value: Any) -> Any:
    """A pickled copy. Classes go by reference, so those made in a function or a doctest pass."""
    classes: list[type] = []

    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if not isinstance(part, type):
                return None
            classes.append(part)
            return len(classes) - 1

    class Reader(pickle.Unpickler):
        def persistent_load(self, index: int) -> type:
            return classes[index]

    file = io.BytesIO()
    try:
        Writer(file).dump(value)
    except Exception as error:
        raise Fault(f"it can't be pickled: {error}") from error
    return Reader(io.BytesIO(file.getvalue())).load()


def _some(moves: Sequence[Move]) -> Sequence[Move]:
    return moves[:: len(moves) // _MOST_MOVES_TRIED + 1]


def _check_choices(position: Position) -> None:
    """The turn, the moves and the chances agree with one another."""
    turn, moves, chances = position.turn, list(position.moves()), list(position.chances())
    if fault := turn_fault(turn, position.game.players):
        raise Fault(fault)
    require(position.is_over == (turn is None), "is_over disagrees with turn")
    require(moves or turn is None, "there is no move, yet the game is not over")
    require(not moves or turn is not None, "there are moves, yet the game is over")
    require(len(set(moves)) == len(moves), "a move is listed twice")
    if turn != CHANCE:
        require(not chances, "chances() must be empty unless it is the turn of chance")
        return
    require([move for move, _ in chances] == moves, "chances() and moves() list different outcomes")
    shares = [chance for _, chance in chances]
    require(all(share > 0 for share in shares), "each chance must be more than 0")
    total = sum(shares)
    is_one = total == 1 if isinstance(total, Rational) else math.isclose(total, 1, abs_tol=1e-9)
    require(is_one, f"the chances sum to {total}, not 1")


def _check_result(position: Position) -> None:
    """The winners are seats, and each seat has a score."""
    winners, scores, players = position.winners, position.scores, position.game.players
    require(isinstance(winners, tuple), "winners must be a tuple")
    require(position.is_over or not winners, "there are winners, yet the game is not over")
    if fault := winners_fault(winners, players) or scores_fault(scores, players):
        raise Fault(fault)
    require(all(map(is_seat_number, winners)), f"the winners {winners} must be seats' numbers")


def _check_same(position: Position, copy: Position, how: str) -> None:
    require(copy == position, f"{how} gives another position, {str(copy)!r}")
    require(hash(copy) == hash(position), f"{how} gives an equal position with another hash")
    require(str(copy) == str(position), f"{how} gives an equal position with another text")
    require(list(copy.moves()) == list(position.moves()), "the moves are not in a fixed order")


def _check_text(position: Position) -> None:
    text = str(position)
    require(text.splitlines() == [text], "its text must be one line")
    try:
        copy = position.game.position(text)
    except InvalidPositionError as error:
        raise Fault(f"its own text is refused: {error}") from error
    _check_same(position, copy, "reading its text")
    with _refused(f"the position {_NONSENSE!r}", InvalidPositionError):
        position.game.position(_NONSENSE)


def _check_value(position: Position) -> None:
    _check_same(position, _copied_by_pickle(position), "pickling")
    require(position.game == position.game.start().game, "it belongs to another game")
    strangers: tuple[object, ...] = (None, str(position))
    require(position not in strangers, "it is equal to something that is no position")
    for name in ("game", "turn", "state", "anything_new"):
        with _refused(f"setting position.{name}", AttributeError, TypeError):
            setattr(position, name, getattr(position, name, None))


def _check_moves(position: Position) -> None:
    moves = position.moves()
    texts = [str(move) for move in moves]
    require(len(set(texts)) == len(texts), f"two moves share a notation: {listed(texts)}")
    require(all(text.strip() for text in texts), "a move's notation is blank")
    for move in _some(moves):
        following = position.play(move)
        require(position.play(move) == following, f"{move} does not always lead to one position")
        require(position.play(str(move)) == following, f"the text of {move} plays another move")
        differs = str(following) != str(position)
        require(differs == (following != position), f"after {move}, equality and text disagree")
    with _refused(f"the move {_NONSENSE!r}", InvalidMoveError, IllegalMoveError):
        position.play(_NONSENSE)
    if position.is_over:
        for move in position.game.start().moves()[:1]:
            with _refused(f"playing {move} when the game is over", IllegalMoveError):
                position.play(move)


def _check_pictures(position: Position) -> None:
    diagram = position.diagram()
    require(isinstance(diagram, str) and diagram.strip(), "diagram() must give some text")
    try:
        root = ElementTree.fromstring(position.svg())
    except ElementTree.ParseError as error:
        raise Fault(f"svg() is not well-formed XML: {error}") from error
    require(root.tag == "{http://www.w3.org/2000/svg}svg", "svg() must be an <svg> with its xmlns")
    for square, piece in position.pieces.items():
        is_piece = isinstance(piece, Piece) and piece.seat in range(position.game.players)
        require(is_piece, f"{quoted(piece)} on {square} is not a Piece of one of the seats")


def _check_actions(position: Position) -> None:
    moves, count = position.moves(), position.game.num_actions
    actions = [position.action(move) for move in moves]
    require(all(0 <= action < count for action in actions), "an action is not below num_actions")
    require(len(set(actions)) == len(actions), "two moves share an action")
    for move in _some(moves):
        require(position.move(position.action(move)) == move, f"{move} is not its action's move")
    illegal = next(action for action in range(count + 1) if action not in actions)
    with _refused(f"action {illegal}, which is not legal,", ValueError):
        position.move(illegal)


def _check_observation(position: Position) -> None:
    first, seen = position.game.start().observation(), position.observation()
    require(isinstance(seen, np.ndarray), "observation() must be a NumPy array")
    require(
        (seen.shape, seen.dtype) == (first.shape, first.dtype),
        f"observation() must keep one shape and type, but is {seen.shape} {seen.dtype} here "
        f"and {first.shape} {first.dtype} at the start",
    )
    require(np.isfinite(seen).all(), "observation() holds a number that is not finite")
