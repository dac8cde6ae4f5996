"""Using a board's `Session` as its front end does, and proofs to put on it."""

import time

import gamechest as gc
from gamechest.gui.session import Session

FIRST_POSITION = "W:WK19,K23:B12,K28"
MARKUP = "</script><img src=x onerror=alert(1)><!--"


def small_solver():
    return gc.Solver(threads=1, memory="64 MB", table_pieces=4)


class User:
    def __init__(self, at, mode=None, level=1, **limits):
        self.session = Session(at, mode, level, small_solver(), **limits)
        self.wait()

    def send(self, command, value="", **more):
        reply = self.session.handle({"do": command, "value": str(value), **more})
        self.view = reply["view"]
        return reply

    def do(self, command, *values):
        """Carry out a command with each value, and let the computer finish after each."""
        for value in values or [""]:
            assert (problem := self.send(command, value).get("problem")) is None, problem
            self.wait()
        return self.view

    def wait(self, fault=""):
        while self.send("look")["view"]["busy"]:
            time.sleep(0.002)
        assert self.view["fault"] == fault, self.view["fault"]

    @property
    def choices(self):
        return {choice["move"]: choice for choice in self.view["choices"]}

    @property
    def line(self):
        return [step["label"].split()[-1] for step in self.view["line"][1:]]


def entries_by_solving(root, tables=0):
    """A strategy for whoever does not lose, from one `solve` for each position."""
    outcome, entries = gc.solve(root).outcome, {}
    for seat in {"win": [root.turn], "loss": [1 - root.turn], "draw": [0, 1]}[outcome]:
        waiting, seen = [root], set()
        while waiting:
            position = waiting.pop()
            if position in seen or position.is_over or 0 < len(position.pieces) <= tables:
                continue
            seen.add(position)
            if position.turn == seat:
                entries[position] = gc.solve(position).best_move
            moves = [entries[position]] if position.turn == seat else position.moves()
            waiting += map(position.play, moves)
    return entries


def proof_by_solving(root, tables=0):
    return gc.Proof(root, gc.solve(root).outcome, tables, entries_by_solving(root, tables))
