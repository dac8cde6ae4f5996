"""The dialogue of `gamechest play`."""

from __future__ import annotations

import os
import random
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from gamechest.cli.analyse_command import ranking_table
from gamechest.cli.descriptions import describe_board, describe_moves, describe_position
from gamechest.cli.saved_games import HUMAN, RANDOM, Sitting, holds_another_game, save, unused_name
from gamechest.cli.terminal import columns, filled, one_line
from gamechest.core.match import Match, acting_seat
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.solution import Outcome, Solution
from gamechest.render.text import result_text, seat_name, verdict
from gamechest.solvers.solver import Solver

_HELP = (
    ("hint", "the best move, and who is winning"),
    ("analyse", "the value of every move"),
    ("undo", "take back your last move, and all since"),
    ("redo", "bring back what undo took back"),
    ("draw", "offer a draw, which the computer takes unless it is ahead"),
    ("resign", "give up"),
    ("moves", "list the legal moves"),
    ("board", "draw the position again"),
    ("save [FILE]", "save the game, to continue with --resume FILE"),
    ("quit", "leave; so do Ctrl-D and Ctrl-C"),
)
_SHORT = {"h": "hint", "u": "undo", "m": "moves", "b": "board", "s": "save", "q": "quit"}
_OTHER_NAMES = _SHORT | {"?": "help", "analyze": "analyse", "exit": "quit"}
_LONGEST_ANSWER = 10_000
_LEAD_WORTH_PLAYING_ON = 0.1  # In pieces.


class Dialogue:
    """Plays a sitting to its end. Leaving early raises `EOFError` or `KeyboardInterrupt`."""

    def __init__(
        self, sitting: Sitting, solver: Solver, limits: dict[str, Any], waits_to_roll: bool
    ) -> None:
        self.sitting = sitting
        self.match = sitting.match
        self.file: str | None = None
        self.saves_every_move = False
        self._own_files: set[str] = set()
        self._held_line: str | None = None
        self._solver = solver
        self._limits = limits
        self._waits_to_roll = waits_to_roll
        self._commands: dict[str, Callable[[], object]] = {
            "hint": self._hint,
            "analyse": self._analyse,
            "undo": self._undo,
            "redo": self._redo,
            "draw": self._offer_draw,
            "resign": self._resign,
            "moves": lambda: print(describe_moves(self.match.position)),
            "board": lambda: print(describe_position(self.match.position)),
            "help": lambda: print(f"Type a move, or:\n{columns(_HELP)}"),
        }

    def play(self) -> None:
        """Take turns until the match is over, and say how it ended."""
        match = self.match
        while not match.is_over:
            position = match.position
            if self._is_typed(position) or self._is_rolled_by_hand(position):
                print(f"\n{describe_board(position)}")
                while not self._obey(self._answer(position), position):
                    pass
            else:
                self._make(self._roll() if position.turn == CHANCE else self._choice(position))
            if self.saves_every_move:
                self.saves_every_move = self._save("", quietly=True)
        print(f"\n{match.position.diagram().rstrip()}\n")
        ending = f": {match.ending}" if match.ending else ""
        print(f"{result_text(match.game, match.winners)}{ending}.")
        if match.game.keeps_score:
            scores = zip(match.game.seat_names, match.position.scores, strict=True)
            print(filled((f"{name} {score:g}" for name, score in scores), "Scores: ", gap="  "))

    def _is_typed(self, position: Position) -> bool:
        if position.turn == CHANCE:
            return self.sitting.real_dice
        return position.turn is not None and self.sitting.seats[position.turn] == HUMAN

    def _is_rolled_by_hand(self, position: Position) -> bool:
        """Whether to wait for Enter, so that a person sees the game go by."""
        if position.turn != CHANCE or not self._waits_to_roll:
            return False
        seats, seat = self.sitting.seats, acting_seat(position)
        return HUMAN in seats if seat is None else seats[seat] == HUMAN

    def _seed(self) -> int:
        """A seed for each ply, so that undo and resume meet the same rolls again."""
        return self.sitting.seed << 32 | len(self.match.history)

    def _roll(self) -> Move:
        return Match(self.match.position, seed=self._seed()).roll()

    def _choice(self, position: Position) -> Move:
        moves = position.moves()
        if len(moves) > 1 and self.sitting.seats[position.turn or 0] != RANDOM:
            sys.stdout.flush()
            if self.sitting.level is not None:
                return self._solver.play(self.match, level=self.sitting.level, seed=self._seed())
            return self._solver.play(self.match, **self._limits)
        return random.Random(self._seed()).choice(moves)

    def _make(self, move: Move) -> None:
        position = self.match.position
        self.match.play(move)
        seat = acting_seat(position)
        name = "Chance" if seat is None else seat_name(position.game, seat)
        verb = "plays" if position.turn != CHANCE else "gives" if seat is None else "gets"
        print(f"{name} {verb} {move}")

    def _answer(self, position: Position) -> str:
        seat = acting_seat(position)
        prompt = "" if seat is None else seat_name(position.game, seat)
        if position.turn == CHANCE:
            wanted = "Enter to roll"
            if self.sitting.real_dice:
                wanted = f"the result, such as {position.moves()[-1]}"
            prompt = f"{prompt} ({wanted})".lstrip()
        elif position.game.has_chance:
            print(describe_moves(position))
        return self._line(prompt)

    def _line(self, prompt: str) -> str:
        if (held := self._held_line) is not None:
            self._held_line = None
            return held
        if sys.stdin is None:
            raise EOFError
        if sys.stdin.isatty():
            return input(f"{prompt}> ").strip()
        print(f"{prompt}> ", end="", flush=True)
        if not (line := sys.stdin.readline(_LONGEST_ANSWER)):
            raise EOFError
        print(one_line(line))
        return line.strip()

    def _obey(self, answer: str, position: Position) -> bool:
        """Act on what was typed. True if the match has changed."""
        word, _, rest = answer.partition(" ")
        word = _OTHER_NAMES.get(word.lower(), word.lower())
        is_typed = self._is_typed(position)
        try:
            move = position.parse_move(answer) if is_typed and answer else None
            refusal = ""
        except ValueError as error:
            move, refusal = None, str(error)
        if position.turn == CHANCE and (word in ("roll", "r") or not (answer or is_typed)):
            move = self._roll() if move is None else move
        elif not answer and len(position.moves()) == 1:
            move = position.moves()[0]
        if move is not None:
            self._make(move)
        elif word == "quit":
            raise EOFError
        elif word == "save":
            self._save(os.path.expanduser(rest.strip().strip("\"'")))
        elif word in self._commands:
            return bool(self._commands[word]())
        elif is_typed:
            # The list that follows is whole, so the error's own shorter one is left out.
            reason = refusal.partition(": the legal moves")[0].partition(": the possible out")[0]
            print(f"{one_line(reason)}. Type help for the commands." if reason else "Type a move.")
            print(describe_moves(position))
        else:
            print(
                "Press Enter to roll, or type help. To type in real rolls, start with --real-dice."
            )
        return move is not None

    def _hint(self) -> None:
        solution = self._advice()
        advice = "" if solution.best_move is None else f"play {solution.best_move}. "
        print(f"Hint: {advice}{verdict(solution)}.")

    def _advice(self) -> Solution:
        position = self.match.position
        steps = () if position.turn == CHANCE else self._solver.analysis(self.match, **self._limits)
        for (_, solution), *_ in deque(steps, maxlen=1):
            # A search for a move doesn't look for a win's distance.
            if solution.outcome in (None, Outcome.DRAW) or solution.distance is not None:
                return solution
            exact = self._solver.solve(position, **self._limits)
            return solution if exact.distance is None else exact
        return self._solver.solve(position, **self._limits)

    def _analyse(self) -> None:
        position = self.match.position
        print(ranking_table(position, self._solver.analyse(position, **self._limits)))

    def _undo(self) -> bool:
        positions = [self.match.start]
        for move in self.match.history[:-1]:
            positions.append(positions[-1].play(move))
        for is_a_stop in (self._is_typed, self._is_rolled_by_hand):
            stops = [ply for ply, each in enumerate(positions) if is_a_stop(each)]
            if stops and (plies := len(self.match.history) - stops[-1]):
                undone = [str(self.match.undo()) for _ in range(plies)]
                print(f"Took back {', '.join(reversed(undone))}")
                return True
        print("There is nothing to undo.")
        return False

    def _redo(self) -> bool:
        """Goes on to where a person has something to do."""
        match, redone = self.match, list[Move]()
        while match.can_redo:
            redone.append(match.redo())
            if self._is_typed(match.position) or self._is_rolled_by_hand(match.position):
                break
        moves = ", ".join(str(move) for move in redone if move is not None)
        print(f"Brought back {moves or 'the ending'}" if redone else "There is nothing to redo.")
        return bool(redone)

    def _speaker(self) -> int | None:
        """The person whose command it is: the one to play, or else the only one."""
        people = [seat for seat, who in enumerate(self.sitting.seats) if who == HUMAN]
        if (seat := acting_seat(self.match.position)) in people:
            return seat
        if len(people) == 1:
            return people[0]
        print("Only the person whose turn it is can do that.")
        return None

    def _resign(self) -> bool:
        if (seat := self._speaker()) is not None:
            self.match.resign(seat)
        return seat is not None

    def _offer_draw(self) -> bool:
        if (offerer := self._speaker()) is None:
            return False
        for seat, who in enumerate(self.sitting.seats):
            if seat == offerer or who == RANDOM:
                continue
            name = seat_name(self.match.game, seat)
            if not (self._asks(f"{name}, a draw?") if who == HUMAN else self._takes_draw(seat)):
                print(f"No draw: {name} would rather play on.")
                return False
        self.match.agree_draw()
        return True

    def _takes_draw(self, seat: int) -> bool:
        solution = self._advice()
        if solution.outcome is not None:
            is_mover = seat == self.match.position.turn
            return solution.outcome is not (Outcome.WIN if is_mover else Outcome.LOSS)
        if solution.win_chances is not None:
            return solution.win_chances[seat] <= 1 / self.match.game.players
        return solution.evaluation is not None and -solution.evaluation < _LEAD_WORTH_PLAYING_ON

    def _save(self, path: str, quietly: bool = False) -> bool:
        """A failure is reported and play goes on, since the game would be lost otherwise."""
        path = path or self.file or unused_name(f"{self.match.game.id}.json")
        if self.file is not None:
            self._own_files.add(os.path.realpath(self.file))
        try:
            is_taken = holds_another_game(path, self.sitting)
            if is_taken and os.path.realpath(path) not in self._own_files:
                may_replace = self._asks(f"{one_line(path)} holds another game. Replace it?")
                path = path if may_replace else unused_name(path)
            save(self.sitting, path)
            self._own_files.add(os.path.realpath(path))
        except (OSError, ValueError) as error:
            print(f"The game is not saved: {one_line(str(error))}")
            return False
        if not self.saves_every_move:
            self.file = path
        if not quietly:
            print(f"Saved in {one_line(path)}")
        return True

    def _asks(self, question: str) -> bool:
        try:
            answer = self._line(f"{question} (yes or no)")
        except EOFError:
            print()
            return False
        if answer.lower() not in ("y", "yes", "n", "no", ""):
            self._held_line = answer  # A script that expected no question: this is its next line.
        return answer.lower() in ("y", "yes")
