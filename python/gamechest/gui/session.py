"""Carries out the front end's commands."""

from __future__ import annotations

import threading
from typing import Any

from gamechest.core.checks import listed, quoted, whole_number
from gamechest.core.match import Match
from gamechest.core.registry import load
from gamechest.gui.computer import Computer
from gamechest.gui.defences import claimants
from gamechest.gui.desk import LEVELS, USUAL_LEVEL, Desk, Mode
from gamechest.gui.draft import Draft
from gamechest.gui.records import Subject, pdn_text, studies_of
from gamechest.gui.scene import Json
from gamechest.gui.view import view_of
from gamechest.solvers.levels import checked_level
from gamechest.solvers.solver import Solver, solver_or_shared


class Session:
    """One board, whose arguments are those of `gamechest.board`. Threads may share it.

    `computer` has the seats that it plays, and `limits` hold for every search.

    No call waits for a search. While a view is `busy`, the front end sends `look` now and then,
    and nothing goes on for long once it stops looking.
    """

    def __init__(
        self,
        at: Subject,
        mode: str | None = None,
        level: int | None = USUAL_LEVEL,
        solver: Solver | None = None,
        computer: set[int] | None = None,
        **limits: Any,
    ) -> None:
        self._desk = Desk(studies_of(at), checked_level(level))
        if mode is not None:
            self._mode(mode)
        if computer is not None and self._desk.mode is Mode.PLAY:
            self._desk.seat(computer)
        self._computer = Computer(self._desk, solver_or_shared(solver), limits)
        self._lock = threading.Lock()
        self._view: Json = {}
        self._version = 0

    def handle(self, command: object) -> Json:
        """Answer `{"do", "value", "at", "seen"}` with `{"view", "problem", "file"}`.

        `at` is the position that a move was meant for, and `seen` is the version of the view that
        the front end has, which is then left out. A bad command changes nothing.
        """
        command = command if isinstance(command, dict) else {}
        reply: Json = {}
        with self._lock:
            try:
                if command.get("do") != "look":
                    reply = self._carry_out(command) or {}
                    self._computer.try_again()
            except ValueError as error:
                reply = {"problem": str(error)}
            self._computer.attend()
            view = view_of(self._desk)
            view |= {"busy": self._computer.activity, "fault": self._computer.fault}
            if view != self._view:
                self._view, self._version = view, self._version + 1
            if command.get("seen") != self._version:
                reply["view"] = view | {"version": self._version}
        return reply

    def match(self) -> Match:
        """The game up to the position on the board."""
        with self._lock:
            return self._desk.study.match()

    def close(self) -> None:
        """Stop every search."""
        with self._lock:
            self._computer.stop()

    def _carry_out(self, command: Json) -> Json | None:
        name, value = command.get("do"), command.get("value", "")
        if not (isinstance(name, str) and isinstance(value, str)):
            raise ValueError('a command has "do" and "value", which are text')
        desk = self._desk
        if name == "mode":
            self._mode(value)
        elif name == "set-up":
            desk.draft = desk.draft or Draft(desk.study.node.position)
        elif desk.draft is not None:
            self._edit(desk.draft, name, value)
        elif name == "move":
            if command.get("at", desk.study.node.id) != desk.study.node.id:
                raise ValueError("the position changed before that move arrived")
            self._move(value)
        elif name == "save":
            return {"file": self._file(value)}
        else:
            self._manage(name, value)
        return None

    def _mode(self, name: str) -> None:
        desk, names = self._desk, [mode.value for mode in Mode]
        if name not in names:
            raise ValueError(f"mode must be one of {listed(names)}, not {quoted(name)}")
        mode = Mode(name)
        if desk.draft is not None and mode is not Mode.PROOF:
            position = desk.draft.position()
            if position != desk.study.node.position:
                return desk.begin(position, mode)
        if mode is not desk.mode:
            desk.enter(mode)
        desk.draft = None

    def _move(self, text: str) -> None:
        desk, study = self._desk, self._desk.study
        offered = desk.offered_moves()
        if not offered or (move := study.node.position.parse_move(text)) not in offered:
            raise ValueError("the game is over" if desk.is_over else "it is the computer's turn")
        if desk.mode is Mode.STUDY or desk.is_computers_turn:
            study.follow(move)
        else:
            study.play(move)

    def _manage(self, name: str, value: str) -> None:
        desk, study = self._desk, self._desk.study
        match name:
            case "go":
                study.ply = _number("a ply", value, len(study.line))
            case "study":
                desk.open(desk.studies[_number("a game", value, len(desk.studies))])
            case "position":
                desk.begin(study.scene.game.position(value), desk.mode)
            case "new":
                computer = desk.computer
                desk.begin(study.scene.game.start(), Mode.PLAY)
                desk.seat(computer)
            case "values":
                desk.shows_values = not desk.shows_values
            case "level":
                desk.level = _number("a level", value, LEVELS[-1] + 1) or None
            case "hint":
                self._computer.wants_hint_at = study.node
            case "main-line" if desk.mode is Mode.STUDY:
                study.return_to_main_line()
            case "people" if desk.mode is Mode.PLAY:
                seats = range(study.scene.game.players)
                desk.seat(set(seats) - {_number("a seat", seat, len(seats)) for seat in value})
                study.cut()
            case "claimant" if desk.mode is Mode.PROOF and study.proof is not None:
                if (claimant := _number("a seat", value, 2)) not in claimants(study.proof):
                    raise ValueError("the proof does not play that side")
                desk.defend_against(claimant)
            case "take-back":
                if study.node.ended is None and (ply := desk.last_choice()) is not None:
                    study.ply = ply
                study.node.ended = None
                study.cut()
            case "again" if desk.mode is Mode.PRACTISE:
                study.ply = study.line.index(desk.origin) if desk.origin in study.line else 0
                study.cut()
            case "resign" if desk.mode is Mode.PLAY and not desk.is_computers_turn:
                (ended := study.match()).resign()
                study.node.ended = ended
                study.cut()
            case _:
                raise ValueError(f"{quoted(name)} can't be done now")

    def _edit(self, draft: Draft, name: str, value: str) -> None:
        game = draft.scene.game
        match name:
            case "square":
                draft.toggle(value)
            case "piece":
                pieces = list(draft.scene.layout.figures)
                draft.piece = pieces[_number("a piece", value, len(pieces))]
            case "turn":
                draft.set_turn(_number("a seat", value, game.players))
            case "clear":
                draft.pieces.clear()
            case "reset":
                self._desk.draft = Draft(game.start())
            case "position":
                self._desk.draft = Draft(game.position(value))
            case "game":
                own = self._desk.study.scene.game
                self._desk.draft = Draft((own if own.id == value else load(value)).start())
            case "cancel":
                self._desk.draft = None
            case _:
                raise ValueError(f"{quoted(name)} can't be done while a position is set up")

    def _file(self, kind: str) -> Json:
        study = self._desk.study
        if kind == "pdn":
            return {"name": f"{study.scene.game.id}.pdn", "text": pdn_text(study)}
        match = study.match(study.line)
        if len(match.history) < len(study.line) - 1:
            raise ValueError("this line goes on after a match would have stalled")
        return {"name": f"{match.game.id}.json", "text": match.to_json()}


def _number(name: str, text: str, count: int) -> int:
    is_number = text.isdecimal() and len(text) < 10
    return whole_number(name, int(text) if is_number else text, 0, count - 1)
