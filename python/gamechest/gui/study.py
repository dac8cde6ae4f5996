"""A game on the board: a tree of moves, the line through it that is shown, and a place on that."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from itertools import count

from gamechest.core.match import Match
from gamechest.core.position import Move, Position
from gamechest.gui.defences import Strategy
from gamechest.gui.scene import Json, Scene
from gamechest.gui.values import Worth
from gamechest.pdn.record import Record

_numbers = count()


class Node:
    """A position, with the move that led to it. Its first child is the main line."""

    def __init__(self, position: Position, parent: Node | None = None, move: Move = None) -> None:
        self.id = next(_numbers)
        self.position, self.parent, self.move = position, parent, move
        self.children: list[Node] = []
        self.comments: list[str] = []
        self.symbols: list[str] = []
        self.ended: Match | None = None
        """The match, if the players ended it here by resigning or agreeing."""
        self.values: dict[Move, Json] = {}
        """The moves that have been valued, best first."""
        self.worth: Worth | None = None
        self.hint: Move = None
        self.remark = ("", "")
        """What the computer has to say here, and in what tone."""

    def child(self, move: Move) -> Node:
        """The node after a legal move, which is added if it is new."""
        for child in self.children:
            if child.move == move:
                return child
        self.children.append(child := Node(self.position.play(move), self, move))
        return child

    def main_line(self) -> list[Node]:
        """This node and those that follow it."""
        line = [self]
        while line[-1].children:
            line.append(line[-1].children[0])
        return line


class Study:
    """`line[ply]` is on the board. A move that leaves the line loses nothing from the tree."""

    def __init__(self, start: Position, title: str = "", facts: Iterable[str] = ()) -> None:
        self.scene = Scene(start.game)
        self.title, self.facts = title or start.game.info.title, list(facts)
        self.root = Node(start)
        self.line, self.ply = [self.root], 0
        self.record: Record | None = None
        self.proof: Strategy | None = None
        self.max_plies: int | None = None

    @property
    def node(self) -> Node:
        return self.line[self.ply]

    @property
    def is_at_end(self) -> bool:
        return self.ply == len(self.line) - 1

    @property
    def first_ply(self) -> int:
        """How many plies came before the first, for numbering the moves."""
        if self.record is None:
            return 0
        return 2 * (self.record.first_number - 1)

    def follow(self, move: Move) -> None:
        """Make a legal move, and show what is known to follow it."""
        child = self.node.child(move)
        self.ply += 1
        if self.line[self.ply : self.ply + 1] != [child]:
            self.line[self.ply :] = child.main_line()

    def play(self, move: Move) -> None:
        """Make a legal move that ends the line. It is the main line, unless a record has one."""
        parent = self.node
        self.follow(move)
        self.cut()
        if self.record is None:
            parent.children.sort(key=lambda child: child is not self.node)

    def cut(self) -> None:
        """End the line at the position on the board."""
        del self.line[self.ply + 1 :]

    def return_to_main_line(self) -> None:
        """Go to where the line left it."""
        main = self.root.main_line()
        shared = zip(self.line[: self.ply + 1], main, strict=False)
        self.line, self.ply = main, sum(ours is theirs for ours, theirs in shared) - 1

    def match(self, line: list[Node] | None = None) -> Match:
        """The game along a line from the root, by default up to the position on the board.

        A record or a proof may go on where a `Match` stalls, and the match then begins again there.
        """
        is_whole = line is not None or self.is_at_end
        line = line or self.line[: self.ply + 1]
        if is_whole and line[-1].ended is not None:
            return copy(line[-1].ended)
        match = Match(self.root.position, max_plies=self.max_plies)
        for node in line[1:]:
            if match.is_over:
                match = Match(match.position)
            match.play(node.move)
        return match
