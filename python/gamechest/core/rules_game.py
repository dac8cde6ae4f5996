"""The `Game` and `Position` of a game that is written as `Rules`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn

from gamechest.core import rules_checks
from gamechest.core.capabilities import Packable, capability
from gamechest.core.checks import listed, quoted, whole_number
from gamechest.core.errors import IllegalMoveError, InvalidMoveError, InvalidPositionError
from gamechest.core.game import Game, GameInfo
from gamechest.core.position import CHANCE, Move, Piece, Position
from gamechest.core.rules import Rules

if TYPE_CHECKING:
    from fractions import Fraction

    from numpy.typing import NDArray

LONGEST_TEXT = 10_000
_MOST_STATES_LISTED = 20_000


def _squeezed(text: str) -> str:
    return "".join(text.split()).casefold()


class MistakenRulesError(ValueError):
    """Some `Rules` gave an answer that can't be right. The `args` say where and what."""

    def __str__(self) -> str:
        return ": ".join(self.args)


class RulesGame(Game):
    """A game whose rules are an instance of `Rules`."""

    def __init__(self, info: GameInfo, options: Mapping[str, Any], rules: Rules) -> None:
        super().__init__(info, rules.players, options)
        self.rules = rules
        self.family = rules.family
        self.has_chance = type(rules).chances is not Rules.chances
        self.keeps_score = type(rules).scores is not Rules.scores
        self.has_choices = type(rules).moves is not Rules.moves
        self.is_duel = self.players == 2 and not self.has_chance
        """Whether a position has a proven outcome and distance."""
        # The built-in games pass `check_game`, so they are spared the cost of checks.
        self.is_checked = not type(rules).__module__.startswith("gamechest.")

    def start(self) -> RulesPosition:
        return RulesPosition(self, self.rules.start())

    def mistake(self, state: Any, fault: str) -> MistakenRulesError:
        """The error for something that the rules got wrong in a state."""
        return MistakenRulesError(f"the rules of {self.id} are mistaken at {quoted(state)}", fault)

    def examine(self, state: Any) -> None:
        """Raise any such error. The solvers read the rules unchecked, and ask when in doubt."""
        RulesPosition(self, state).moves()

    def position(self, text: str) -> RulesPosition:
        if not isinstance(text, str):
            raise InvalidPositionError(f"a position is read from text, not from {quoted(text)}")
        if len(text) > LONGEST_TEXT:
            raise InvalidPositionError(f"a position's text has at most {LONGEST_TEXT} characters")
        try:
            state = self.rules.parse(text)
            turn = self.rules.turn(state)
        except InvalidPositionError:
            raise
        except (ValueError, TypeError, LookupError) as error:
            message = f"{quoted(text)} is no position of {self.id}: {error}"
            raise InvalidPositionError(message) from error
        if turn not in (None, CHANCE, *range(self.players)):
            raise InvalidPositionError(f"{quoted(text)} gives the turn to {turn}, who has no seat")
        return RulesPosition(self, state)

    @property
    def seat_names(self) -> tuple[str, ...]:
        return tuple(self.rules.seat_names())

    @property
    def provider(self) -> Rules:
        return self.rules

    @property
    def num_actions(self) -> int:
        return len(self.notations)

    @cached_property
    def notations(self) -> tuple[str, ...]:
        """The notation of each move, by its number."""
        moves = self.rules.all_moves()
        return tuple(self._notations_found() if moves is None else dict.fromkeys(map(str, moves)))

    @cached_property
    def action_numbers(self) -> Mapping[str, int]:
        """The number of each move, by its notation."""
        return {text: number for number, text in enumerate(self.notations)}

    def _notations_found(self) -> list[str]:
        """The moves of every state or, in a large game, of a fixed sample of its states."""
        states = set(islice(self._states_outward(), _MOST_STATES_LISTED))
        if len(states) == _MOST_STATES_LISTED:
            states.update(islice(self._states_in_random_play(), _MOST_STATES_LISTED))
        notations = {str(move) for state in states for move in RulesPosition(self, state).moves()}
        return sorted(notations, key=lambda text: (len(text), text))

    def _states_outward(self) -> Iterator[Any]:
        found = [self.rules.start()]
        seen = set(found)
        yield found[0]
        for state in found:
            for move in RulesPosition(self, state).moves():
                if (following := self.rules.after(state, move)) not in seen:
                    seen.add(following)
                    found.append(following)
                    yield following

    def _states_in_random_play(self) -> Iterator[Any]:
        from random import Random

        # Only random() is promised to give the same numbers in every version of Python.
        draw, state = Random(0).random, self.rules.start()
        while True:
            yield state
            if moves := RulesPosition(self, state).moves():
                state = self.rules.after(state, moves[int(draw() * len(moves))])
            else:
                state = self.rules.start()


class RulesPosition(Position):
    """A state of a `RulesGame`."""

    __slots__ = ("_game", "_moves", "state")
    _game: RulesGame
    _moves: tuple[Move, ...] | None
    state: Any

    def __init__(self, game: RulesGame, state: Any) -> None:
        object.__setattr__(self, "_game", game)
        object.__setattr__(self, "_moves", None)
        object.__setattr__(self, "state", state)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a position can't be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a position can't be changed")

    @property
    def game(self) -> RulesGame:
        return self._game

    @property
    def turn(self) -> int | None:
        game = self._game
        turn = game.rules.turn(self.state)
        if game.is_checked and (fault := rules_checks.turn_fault(turn, game.players)):
            raise game.mistake(self.state, fault)
        return turn

    @property
    def bitboards(self) -> tuple[int, ...]:
        if (packer := capability(self._game, Packable)) is None:
            return super().bitboards
        rows = packer.pack_rows(self, (self,))
        assert not isinstance(rows, int)
        return tuple(rows[0].tolist())

    @property
    def side_to_move(self) -> int | None:
        return self._game.rules.side_to_move(self.state)

    @property
    def winners(self) -> tuple[int, ...]:
        if self.turn is not None:
            return ()
        return self._answer("winners", rules_checks.winners_fault, self._game.players)

    @property
    def scores(self) -> tuple[float, ...]:
        if not self._game.keeps_score:
            return super().scores
        return self._answer("scores", rules_checks.scores_fault, self._game.players)

    @property
    def pieces(self) -> Mapping[Any, Piece]:
        return self._game.rules.pieces(self.state)

    def moves(self) -> tuple[Move, ...]:
        if (moves := self._moves) is None:
            moves = self._listed_moves()
            object.__setattr__(self, "_moves", moves)
        return moves

    def _listed_moves(self) -> tuple[Move, ...]:
        turn = self.turn
        if turn == CHANCE:
            return tuple([move for move, _ in self._answer("chances", rules_checks.chances_fault)])
        return () if turn is None else self._answer("moves", rules_checks.moves_fault, turn)

    def chances(self) -> tuple[tuple[Move, Fraction | float], ...]:
        return self._answer("chances", rules_checks.chances_fault) if self.turn == CHANCE else ()

    def _answer(
        self, method: str, fault_in: Callable[..., str | None], *facts: int
    ) -> tuple[Any, ...]:
        """What a method of the rules lists for this state, checked if they are a user's."""
        game = self._game
        answer = getattr(game.rules, method)(self.state)
        if not game.is_checked:
            return tuple(answer)
        if not isinstance(answer, Iterable):
            raise game.mistake(self.state, f"{method}() must give a list, not {quoted(answer)}")
        if fault := fault_in(members := tuple(answer), *facts):
            raise game.mistake(self.state, fault)
        return members

    def parse_move(self, move: Move | str) -> Move:
        moves = self.moves()
        if move in moves:
            return moves[moves.index(move)]
        if not moves:
            raise IllegalMoveError(f"{quoted(move)} can't be played: the game is over")
        text = str(move)
        if len(text) > LONGEST_TEXT:
            raise InvalidMoveError(f"a move's text has at most {LONGEST_TEXT} characters")
        for same in (str, _squeezed):
            for legal in moves:
                if same(str(legal)) == same(text):
                    return legal
        meant = self._game.rules.read_move(self.state, text)
        if meant is not None and meant in moves:
            return moves[moves.index(meant)]
        allowed = "possible outcomes" if self.turn == CHANCE else "legal moves"
        advice = f"the {allowed} are {listed(moves)}"
        if meant is not None or self._is_notation(text):
            raise IllegalMoveError(f"{quoted(text)} can't be played here: {advice}")
        raise InvalidMoveError(f"{quoted(text)} is not a move of {self._game.id}: {advice}")

    def _is_notation(self, text: str) -> bool:
        """Whether the text is written like a move of the game, though maybe with other numbers."""

        def form(notation: object) -> str:
            return "".join(c for c in f"{_squeezed(str(notation))}" if not c.isdigit())

        known = (*self.moves(), *(self._game.rules.all_moves() or ()))
        return bool(text.strip()) and form(text) in map(form, known)

    def play(self, move: Move | str) -> RulesPosition:
        return RulesPosition(self._game, self._game.rules.after(self.state, self.parse_move(move)))

    def action(self, move: Move | str) -> int:
        text = str(self.parse_move(move))
        if (number := self._game.action_numbers.get(text)) is None:
            raise ValueError(
                f"the move {quoted(text)} has no number: "
                f"list every move of {self._game.id} in all_moves() of its Rules"
            )
        return number

    def move(self, action: int) -> Move:
        number = whole_number("an action", action, 0, self._game.num_actions - 1)
        notation = self._game.notations[number]
        for move in self.moves():
            if str(move) == notation:
                return move
        raise IllegalMoveError(f"action {number} ({notation}) is not legal in {self}")

    def observation(self) -> NDArray[Any]:
        import numpy as np

        return np.asarray(self._game.rules.observation(self.state), dtype=np.float32)

    def diagram(self) -> str:
        return self._game.rules.diagram(self.state)

    def svg(self, **options: Any) -> str:
        return self._game.rules.svg(self.state, **options)

    def __str__(self) -> str:
        return self._game.rules.format(self.state)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, RulesPosition)
            and self.state == other.state
            and self._game == other._game
        )

    def __hash__(self) -> int:
        return hash((self._game, self.state))

    def __reduce__(self) -> tuple[Any, ...]:
        origin = self._game.origin
        if origin is None or origin.registered_rules is None:
            return super().__reduce__()
        # A user's state is sure to pickle, but not to have text.
        return RulesPosition, (self._game, self.state)
