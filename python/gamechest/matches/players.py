"""An engine for the length of one game: ours in this process, or a Hub engine in its own."""

from __future__ import annotations

import queue
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from gamechest.core.checks import listed, quoted
from gamechest.core.game import changed_options
from gamechest.core.match import Match
from gamechest.core.position import Move
from gamechest.core.progress import ProgressCallback
from gamechest.matches import hub_text
from gamechest.matches.entrants import Entrant, whole_setting
from gamechest.solvers.solver import Solver

_LONGEST_LINE = 1 << 16
_SECONDS_TO_QUIT = 1.0


class Forfeit(Exception):
    """An engine has lost by its conduct. The text follows its name."""


class Player(Protocol):
    def prepare(self, match: Match) -> None:
        """Get ready for a game, off the clock."""

    def choose(self, match: Match) -> tuple[Move, float]:
        """A legal move, and the seconds of CPU time used since the last one."""

    def close(self) -> None:
        """Leave nothing running."""


def new_player(entrant: Entrant, patience: float) -> Player:
    """A player that remembers nothing of earlier games."""
    return HubPlayer(entrant, patience) if entrant.command else OwnPlayer(entrant)


def solver_with(settings: Mapping[str, str], progress: ProgressCallback | bool = False) -> Solver:
    """A solver from settings given as text. It has one thread unless they say otherwise."""
    memory = settings.get("memory")
    solver = Solver(
        settings.get("cache") or None,
        whole_setting("threads", settings.get("threads", "1")),
        int(memory) if memory and memory.isdecimal() else memory,
        whole_setting("table_pieces", settings.get("table_pieces")),
        progress,
    )
    if folder := settings.get("networks"):
        networks = Path(folder).expanduser().absolute()
        if not networks.is_dir():
            raise ValueError(f"networks must be a folder, not {quoted(folder)}")
        solver.resources = solver.resources._replace(networks=networks)
    return solver


class OwnPlayer:
    def __init__(self, entrant: Entrant) -> None:
        self._level = entrant.level
        self._solver = solver_with(entrant.settings)

    def prepare(self, match: Match) -> None:
        # Loading the network is no part of the first move, as it is not for a Hub engine.
        self._solver.play(match.start, node_limit=1)

    def choose(self, match: Match) -> tuple[Move, float]:
        began = time.process_time()
        seconds, nodes, depth = self._level
        move = self._solver.play(match, time_limit=seconds, node_limit=nodes, depth=depth)
        return move, time.process_time() - began

    def close(self) -> None:
        pass


class HubPlayer:
    def __init__(self, entrant: Entrant, patience: float) -> None:
        import psutil

        self._entrant = entrant
        self._patience = patience
        # In a session of its own, Ctrl-C reaches only the referee and is not taken for a crash.
        self._process = subprocess.Popen(
            entrant.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        self._family = [psutil.Process(self._process.pid)]
        self._cpu_used = 0.0
        self._last_error = ""
        # A pipe can't be read or written with a time limit on every platform, but a queue can.
        self._heard: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._to_say: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()
        threading.Thread(target=self._speak, args=[self._process.stdin], daemon=True).start()

    def prepare(self, match: Match) -> None:
        self._send("hub")
        lines = self._lines_until("wait", self._patience)
        declared = {each.get("name", ""): each for command, each in lines if command == "param"}
        if unknown := self._entrant.settings.keys() - declared.keys():
            raise ValueError(
                f"{self._entrant.name} has no parameter {quoted(min(unknown))} "
                f"(it has {listed(declared) or 'none'})"
            )
        game = {"variant": match.game.id, **changed_options(match.game)}
        for name, value in (game | self._entrant.settings).items():
            self._send("set-param", name=name, value=value)
        self._send("init")
        self._lines_until("ready", self._patience)
        self._send("new-game")
        self._find_family()
        self._cpu_used = self._cpu_time()

    def choose(self, match: Match) -> tuple[Move, float]:
        seconds, nodes, depth = self._entrant.level
        moves = " ".join(map(hub_text.write_move, match.history))
        self._send("pos", pos=hub_text.write_position(match.start), moves=moves or None)
        self._send("level", move_time=seconds, nodes=nodes, depth=depth)
        self._send("go think")
        _, done = self._lines_until("done", self._patience + (seconds or 0))[-1]
        try:
            move = hub_text.read_move(match.position, done.get("move", ""))
        except ValueError as error:
            raise Forfeit(f"played an illegal move: {error}{self._last_error}") from None
        before, self._cpu_used = self._cpu_used, max(self._cpu_used, self._cpu_time())
        return move, self._cpu_used - before

    def close(self) -> None:
        import psutil

        self._find_family()
        self._send("quit")
        self._to_say.put("")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_QUIT)
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def _send(self, command: str, **arguments: object) -> None:
        self._to_say.put(hub_text.write_line(command, **arguments) + "\n")

    def _speak(self, stream: IO[str]) -> None:
        with suppress(OSError), stream:
            while line := self._to_say.get():
                stream.write(line)
                stream.flush()

    def _listen(self, stream: IO[str]) -> None:
        with stream:
            while line := stream.readline(_LONGEST_LINE):
                if line.lstrip().startswith(("param", "wait", "ready", "done", "error")):
                    self._heard.put(line)
        self._heard.put("")

    def _lines_until(self, awaited: str, seconds: float) -> list[tuple[str, dict[str, str]]]:
        deadline = time.monotonic() + seconds
        lines: list[tuple[str, dict[str, str]]] = []
        while not lines or lines[-1][0] != awaited:
            try:
                if (left := deadline - time.monotonic()) <= 0:
                    raise queue.Empty
                line = self._heard.get(timeout=min(left, threading.TIMEOUT_MAX))
            except queue.Empty:
                raise Forfeit(
                    f"hung: no {awaited!r} within {seconds:g} s{self._last_error}"
                ) from None
            if not line:
                raise Forfeit(f"crashed: {self._ending()}{self._last_error}")
            try:
                lines.append(hub_text.read_line(line))
            except ValueError:
                lines.append((line.split()[0], {}))
            if lines[-1][0] == "error":
                self._last_error = f" (it said {quoted(lines[-1][1].get('message', ''))})"
        return lines

    def _ending(self) -> str:
        try:
            status = self._process.wait(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        return f"signal {-status} ended it" if status < 0 else f"it exited with status {status}"

    def _find_family(self) -> None:
        """The command may be a script that starts the real engine."""
        import psutil

        with suppress(psutil.Error):
            self._family[1:] = self._family[0].children(recursive=True)

    def _cpu_time(self) -> float:
        import psutil

        total = 0.0
        for process in self._family:
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])  # User and system, with ended children's.
        return total
