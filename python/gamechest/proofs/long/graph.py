"""The top of a proof: the positions that were split into their moves, and what is proven of each.

Nothing here depends on the path to a position. A bound comes from a search of that position, from
its successors' bounds, or from a set of positions that one side can keep play within.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome

LOSS, DRAW, WIN = -1, 0, 1
OUTCOMES = {LOSS: Outcome.LOSS, DRAW: Outcome.DRAW, WIN: Outcome.WIN}
SEATS = (0, 1)


class Claim(NamedTuple):
    """That a seat, the holder, gets at least a draw or a win."""

    seat: int
    least: int

    @property
    def denial(self) -> Claim:
        """The claim that holds exactly where this one doesn't."""
        return Claim(1 - self.seat, 1 - self.least)


CLAIMS = tuple(Claim(seat, least) for least in (WIN, DRAW) for seat in SEATS)


class Finding(NamedTuple):
    """What one search says of a position, for the side to move."""

    at_least: int
    at_most: int
    evaluation: float | None
    best_move: str | None
    budget: int  # The nodes that it was allowed.

    def shows(self, claim: Claim, mover: int | None) -> bool:
        """Whether it proves the claim."""
        return (self.at_least if mover == claim.seat else -self.at_most) >= claim.least


class ContradictionError(RuntimeError):
    """Two results can't both be true."""


def value_for(seat: int, winners: tuple[int, ...]) -> int:
    """The value of a game that these seats win."""
    return (seat in winners) - (1 - seat in winners)


def may_repeat(position: Position, claim: Claim) -> bool:
    """Whether endless play from here meets the claim. That is the same all round any cycle."""
    return value_for(claim.seat, position.game.stall_winners(position)) >= claim.least


class Node:
    """A position of the graph. It is a leaf until it is split.

    Attributes:
        secured: The least that each seat is proven to get.
        searched: The same, as far as it rests on a search of this position or on the game's end.
        keeps: The successor by which the mover gets `secured`, where that is more than `searched`.
        lead: Seat 0's lead in pieces, by a search of this position or else of a parent.
        budget: The most nodes that a search of it has had.
        lane: Where it, or else a parent, was last searched.
    """

    __slots__ = (
        "best_move",
        "budget",
        "children",
        "keeps",
        "lane",
        "lead",
        "mover",
        "parents",
        "position",
        "searched",
        "secured",
    )

    def __init__(self, position: Position) -> None:
        self.position = position
        self.mover = position.turn
        over = position.is_over
        self.searched = [value_for(seat, position.winners) if over else LOSS for seat in SEATS]
        self.secured = list(self.searched)
        self.keeps: Node | None = None
        self.children: dict[Node, Move] = {}
        self.parents: list[Node] = []
        self.lead = 0.0
        self.best_move: str | None = None
        self.budget = 0
        self.lane: str | None = None

    @property
    def is_settled(self) -> bool:
        return sum(self.secured) == 0

    def holds(self, claim: Claim) -> bool:
        return self.secured[claim.seat] >= claim.least

    def fails(self, claim: Claim) -> bool:
        return self.secured[1 - claim.seat] > -claim.least

    def is_open(self, claim: Claim) -> bool:
        return not self.holds(claim) and not self.fails(claim)

    def lead_of(self, seat: int) -> float:
        return -self.lead if seat else self.lead

    def best_child(self) -> Node | None:
        """Where the search's best move leads, once the position is split."""
        moves = self.children.items()
        return next((child for child, move in moves if str(move) == self.best_move), None)


class Graph:
    """The nodes that can be reached from a root, one for each position."""

    # How much worse than the best a move is taken to be until it is searched, in pieces.
    _UNTRIED_MOVE = 0.25

    def __init__(self, root: Position) -> None:
        self.root = Node(root)
        self.nodes = {root: self.root}

    def learn(self, node: Node, finding: Finding) -> None:
        """Take in a search. Results may come in any order, and any number of times."""
        if (mover := node.mover) is None:
            return
        if finding.budget >= node.budget:
            node.budget, node.best_move = finding.budget, finding.best_move or node.best_move
            if finding.evaluation is not None:
                node.lead = -finding.evaluation if mover else finding.evaluation
                self._guess_leads(node)
        for seat, value in ((mover, finding.at_least), (1 - mover, -finding.at_most)):
            node.searched[seat] = max(node.searched[seat], value)
            self._secure(node, seat, value)
        self._back_up(node.parents)

    def split(self, node: Node) -> None:
        """Give a leaf its successors."""
        if node.children or node.mover is None:
            return
        for move in node.position.moves():
            after = node.position.play(move)
            if (child := self.nodes.get(after)) is None:
                child = self.nodes[after] = Node(after)
                child.lane = node.lane
            if child not in node.children:
                node.children[child] = move
                child.parents.append(node)
        self._guess_leads(node)
        self._back_up([node])

    def close_cycles(self, start: Node) -> None:
        """Prove, below `start`, each claim that its holder can keep up for ever."""
        while any([self._close(start, claim) for claim in CLAIMS]):  # noqa: C419 - all must run
            pass

    def open_below(self, start: Node, claim: Claim) -> list[Node]:
        """The nodes on which the claim at `start` could depend, nearest first."""
        found = [start] if start.is_open(claim) else []
        seen = {start}
        for node in found:
            fresh = [each for each in node.children if each not in seen and each.is_open(claim)]
            seen.update(fresh)
            found += fresh
        return found

    def strategy(self, claim: Claim) -> Iterator[tuple[Node, Node | None]]:
        """The proof of a claim that holds at the root, depth first.

        It gives each of the holder's nodes with the successor to go to, and each node at which a
        search took over with `None`.
        """
        waiting, seen = [self.root], set()
        while waiting:
            if (node := waiting.pop()) in seen or node.mover is None:
                continue
            seen.add(node)
            if node.searched[claim.seat] >= claim.least:
                yield node, None
            elif node.mover == claim.seat:
                assert node.keeps is not None
                yield node, node.keeps
                waiting.append(node.keeps)
            else:
                # Hardest first, as in the search, so that the others can lean on its proof again.
                waiting += sorted(node.children, key=lambda each: -each.lead_of(claim.seat))

    def _guess_leads(self, node: Node) -> None:
        for child, move in node.children.items():
            if not child.budget:
                worse = self._UNTRIED_MOVE * (str(move) != node.best_move)
                child.lead = node.lead + (worse if node.mover else -worse)

    def _secure(self, node: Node, seat: int, value: int, by: Node | None = None) -> bool:
        if value <= node.secured[seat]:
            return False
        if value + node.secured[1 - seat] > 0:
            raise ContradictionError(f"the results for {node.position} contradict each other")
        node.secured[seat] = value
        if node.mover == seat:
            # The successor was proven first, so following `keeps` can't take a win round a cycle.
            node.keeps = by
        return True

    def _back_up(self, nodes: Iterable[Node]) -> None:
        waiting = list(nodes)
        while waiting:
            node = waiting.pop()
            for seat in SEATS:
                pick = max if node.mover == seat else min
                child = pick(node.children, key=lambda each: each.secured[seat])
                if self._secure(node, seat, child.secured[seat], child):
                    waiting += node.parents

    def _close(self, start: Node, claim: Claim) -> bool:
        """Find the largest set of split nodes in which the holder always has a way to stay."""
        inside = dict.fromkeys(
            node
            for node in self.open_below(start, claim)
            if node.children and may_repeat(node.position, claim)
        )

        def is_safe(node: Node) -> bool:
            return node in inside or node.holds(claim)

        doubtful = list(inside)
        while doubtful:
            node = doubtful.pop()
            enough = any if node.mover == claim.seat else all
            if node in inside and not enough(map(is_safe, node.children)):
                del inside[node]
                doubtful += node.parents
        for node in inside:
            self._secure(node, claim.seat, claim.least, next(filter(is_safe, node.children)))
        self._back_up(parent for node in inside for parent in node.parents)
        return bool(inside)
