"""Our engine, as a Hub client sees it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TextIO

from gamechest.core.checks import listed, quoted
from gamechest.core.errors import IllegalMoveError
from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.registry import load
from gamechest.core.version import VERSION
from gamechest.matches import hub_text
from gamechest.matches.entrants import whole_setting
from gamechest.matches.hub_search import Search, read_level
from gamechest.matches.players import solver_with

LONGEST_LINE = 1 << 20

_VARIANTS = "checkers help-yourself corner-checkers fox-and-geese hoppity-scoot shifting-pyramids"
_OTHER_NAMES = {"english": "checkers", "normal": "checkers"}
_VIEWS = ("auto", "standard", "turned")
# Each parameter's default, and how it is declared. An empty text leaves the choice to the solver.
_PARAMETERS: dict[str, tuple[str, dict[str, object]]] = {
    "variant": ("checkers", {"type": "enum", "values": f"{_VARIANTS} english"}),
    "view": ("auto", {"type": "enum", "values": " ".join(_VIEWS)}),
    "threads": ("1", {"type": "int", "min": 1, "max": 1024}),
    "memory": ("1GB", {"type": "string"}),
    "table_pieces": ("8", {"type": "int", "min": 0, "max": 8}),
    "cache": ("", {"type": "string"}),
    "networks": ("", {"type": "string"}),
    "full_goal": ("false", {"type": "bool"}),
    "first": ("", {"type": "string"}),
    "fox": ("29", {"type": "int", "min": 29, "max": 32}),
}
_MODES = ("think", "ponder", "analyze")
_DURING_SEARCH = ("ping", "stop", "ponder-hit")


class HubEngine:
    """Answers a client's lines. `settings` are parameters, as `set-param` would give them."""

    def __init__(self, output: TextIO, settings: Mapping[str, str]) -> None:
        self._output = output
        self._writing = threading.Lock()
        self._search: Search | None = None
        self._level: dict[str, str] = {}
        self._level_is_used = False
        self._match: Match | None = None
        self._adopt({name: default for name, (default, _) in _PARAMETERS.items()} | dict(settings))

    def serve(self, lines: Iterable[str]) -> None:
        """Until `quit` or the end of the input. A line that is wrong gets an `error`."""
        try:
            for line in lines:
                try:
                    if len(line) >= LONGEST_LINE:
                        raise ValueError(f"a line has at most {LONGEST_LINE:,} characters")
                    command, arguments = hub_text.read_line(line.removeprefix("\ufeff"))
                    if command == "quit":
                        return
                    if command:
                        self._obey(command, arguments)
                except ValueError as error:
                    self._say(hub_text.write_line("error", message=error))
        finally:
            if self._search:
                self._search.stop()

    def _obey(self, command: str, arguments: dict[str, str]) -> None:
        if self._search and not self._search.is_over and command not in _DURING_SEARCH:
            raise ValueError(f"during a search the commands are {listed(_DURING_SEARCH)} and quit")
        match command:
            case "hub":
                self._introduce()
            case "set-param":
                self._set(_required(arguments, "name"), _required(arguments, "value"))
            case "init":
                self._solver.play(self._game.start(), node_limit=1)  # Loads the network.
                self._say("ready")
            case "new-game":
                self._solver._engine(self._game).release_memory()
            case "pos":
                self._match = None  # After a bad one, no move is given for the one before.
                self._match = self._set_up(_required(arguments, "pos"), arguments.get("moves", ""))
            case "level":
                level = arguments if self._level_is_used else self._level | arguments
                read_level(level)
                self._level, self._level_is_used = level, False
            case "go":
                self._go(arguments)
            case "ping":
                self._say("pong")
            case "stop" | "ponder-hit":
                # Either may cross with `done` on its way, and then means nothing.
                if self._search:
                    (self._search.stop if command == "stop" else self._search.ponder_hit)()
            case _:
                raise ValueError(f"there is no command {quoted(command)}")

    def _say(self, line: str) -> None:
        # A client that has gone closes our input too, which ends the engine.
        with self._writing, suppress(OSError):
            print(line, file=self._output, flush=True)

    def _introduce(self) -> None:
        self._say(hub_text.write_line("id", name="gamechest", version=VERSION))
        for name, (_, kind) in _PARAMETERS.items():
            self._say(hub_text.write_line("param", name=name, value=self._settings[name], **kind))
        self._say("wait")

    def _set(self, name: str, value: str) -> None:
        if (name := name.replace("-", "_")) not in _PARAMETERS:
            raise ValueError(f"there is no parameter {quoted(name)} (only {listed(_PARAMETERS)})")
        self._adopt(self._settings | {name: value})

    def _adopt(self, settings: dict[str, str]) -> None:
        """Nothing changes unless all of them are sound."""
        if settings["view"] not in _VIEWS:
            raise ValueError(f"view is one of {listed(_VIEWS)}, not {quoted(settings['view'])}")
        game, solver = _game(settings), solver_with(settings, self._watch)
        if self._match is None or self._match.game != game:
            self._match = Match(game)
        self._settings, self._game, self._solver = settings, game, solver

    def _watch(self, *progress: object) -> None:
        if self._search:
            self._search.check()

    def _set_up(self, text: str, moves: str) -> Match:
        view, start = self._settings["view"], hub_text.write_position(self._game.start())
        # pydraughts turns a checkers board round, so that White starts, but not its moves.
        if view == "auto" and text == hub_text.turned(start) and self._game.id == "checkers":
            if moves.split():
                with suppress(IllegalMoveError):
                    return _played(self._game, text, moves)
            view = "turned"
        return _played(self._game, hub_text.turned(text) if view == "turned" else text, moves)

    def _go(self, arguments: dict[str, str]) -> None:
        modes = [mode for mode in _MODES if mode in arguments]
        if len(modes) != 1:
            raise ValueError(f"go takes one of {listed(_MODES)}")
        if self._match is None:
            raise ValueError("there is no position, since the last one was refused")
        if self._match.is_over:
            raise ValueError("there is no move to play: the game is over")
        self._level_is_used = True
        if self._search:
            self._search.stop()  # It may still be writing its last line.
        self._search = Search(self._match, read_level(self._level), modes[0], self._say)
        self._search.start(self._solver)


def _required(arguments: Mapping[str, str], name: str) -> str:
    if name not in arguments:
        raise ValueError(f"{name}= is missing")
    return arguments[name]


def _game(settings: Mapping[str, str]) -> Game:
    game = load(_OTHER_NAMES.get(settings["variant"], settings["variant"]))
    if game.family not in hub_text.FAMILIES:
        raise ValueError(f"{game.id} is not played on the 32 dark squares")
    if settings["full_goal"] not in ("true", "false"):
        raise ValueError(f"full_goal is true or false, not {quoted(settings['full_goal'])}")
    options = {
        "full_goal": settings["full_goal"] == "true",
        "first": whole_setting("first", settings["first"] or None),
        "fox": whole_setting("fox", settings["fox"]),
    }
    wanted = {name for name in options.keys() & game.options.keys() if options[name] is not None}
    return load(game.id, **{name: options[name] for name in wanted})


def _played(game: Game, text: str, moves: str) -> Match:
    match = Match(hub_text.read_position(game, text))
    for move in moves.split():
        match.play(hub_text.read_move(match.position, move))
        if match.stall:  # The client plays on, so its rules of a draw are not ours.
            match = Match(match.position)
    return match
