"""Proof numbers: which claim to go for, by which moves, and so which leaves to search.

They only steer. Unlike the graph's bounds, they may depend on the path.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from gamechest.proofs.long.graph import DRAW, SEATS, WIN, Claim, Graph, Node, may_repeat

Frontier = list[tuple[Node, Claim]]

# The lead, in pieces, at which a win is as likely to be proven as a draw is with none.
_WINNING_LEAD = 1.0
# How often a proof's size doubles for each piece that the holder lacks, or halves for each spare.
_DOUBLINGS_BEHIND, _DOUBLINGS_AHEAD = 10, 2
_MOST_MARGIN = 6.0

# A number grows as its node is split, while a rival's stays as it was. Without a head start for the
# choice in hand, every move that wins would be proven in turn.
_HEAD_START_ON_LEAF, _HEAD_START_ON_SPLIT = 256, 8


def leaf_number(lead: float, claim: Claim) -> float:
    """A guess at the size of a proof, from the holder's lead."""
    margin = min(max(lead - _WINNING_LEAD * claim.least, -_MOST_MARGIN), _MOST_MARGIN)
    return math.pow(2, -margin * (_DOUBLINGS_AHEAD if margin > 0 else _DOUBLINGS_BEHIND))


class Planner:
    """Keeps to the moves and the outcome that it has chosen, until others look much cheaper."""

    def __init__(self, graph: Graph, first_look: int) -> None:
        self.numbered = 0  # How many numbers the last frontier took.
        self._graph = graph
        self._first_look = first_look
        self._choices: dict[tuple[Claim, Node], Node] = {}
        self._aims: dict[Node, tuple[Claim, ...]] = {}
        self._line: dict[Node, Node] = {}

    def follow(self, node: Node, child: Node) -> None:
        """Choose this successor for as long as it may do."""
        self._line[node] = child

    def frontier(self, start: Node) -> Frontier:
        """The leaves that the likeliest proof of `start` still needs, depth first.

        It is empty only if `start` is settled, given that the graph's cycles are closed.
        """
        self.numbered = 0
        claims = [claim for claim in self._aim(start) if start.is_open(claim)]
        # Cycles can hide every way forward from the numbers.
        return self.carried_on([(start, claim) for claim in claims]) or [
            (node, claim)
            for claim in claims
            for node in self._graph.open_below(start, claim)
            if not node.children
        ]

    def carried_on(self, frontier: Frontier) -> Frontier:
        """What an earlier frontier has become, by the same choices."""
        waiting, seen, leaves = frontier[::-1], set(), []
        while waiting:
            node, claim = pair = waiting.pop()
            if pair in seen or not node.is_open(claim):
                continue
            seen.add(pair)
            if not node.children:
                leaves.append(pair)
            elif node.mover != claim.seat:
                defences = sorted(node.children, key=partial(_turn, claim), reverse=True)
                waiting += [(child, claim) for child in defences]
            elif choice := self._choices.get((claim, node)) or node.best_child():
                waiting.append((choice, claim))
        return leaves

    def _aim(self, start: Node) -> tuple[Claim, ...]:
        """The claims that make up the outcome that looks cheapest to prove."""
        outcomes = [
            *((Claim(seat, WIN),) for seat in SEATS),
            tuple(Claim(seat, DRAW) for seat in SEATS),
        ]
        costs = {
            claims: sum(self._number(start, claim) for claim in claims)
            / (_HEAD_START_ON_SPLIT if claims == self._aims.get(start) else 1)
            for claims in outcomes
            if not any(map(start.fails, claims))
        }
        aim = self._aims[start] = min(costs, key=costs.__getitem__)
        return aim

    def _number(self, start: Node, claim: Claim) -> float:
        numbers: dict[Node, float] = {}
        path: list[tuple[Node, Iterator[Node]]] = []

        def enter(node: Node) -> None:
            if not node.is_open(claim):
                numbers[node] = 0 if node.holds(claim) else math.inf
            elif not node.children:
                numbers[node] = leaf_number(node.lead_of(claim.seat), claim)
            else:
                # This is what it costs to come back here, until its successors are all numbered.
                numbers[node] = 0 if may_repeat(node.position, claim) else math.inf
                path.append((node, iter(node.children)))

        enter(start)
        while path:
            node, rest = path[-1]
            if (child := next((each for each in rest if each not in numbers), None)) is not None:
                enter(child)
                continue
            path.pop()
            if node.mover == claim.seat:
                numbers[node] = numbers[self._choose(node, claim, numbers)]
            else:
                numbers[node] = sum(numbers[each] for each in node.children)
        self.numbered += len(numbers)
        return numbers[start]

    def _choose(self, node: Node, claim: Claim, numbers: dict[Node, float]) -> Node:
        choice = min(node.children, key=numbers.__getitem__)
        held = self._choices.get((claim, node)) or node.best_child()
        if held is not None and (held.children or held.budget > self._first_look):
            head_start = _HEAD_START_ON_SPLIT if choice.children else _HEAD_START_ON_LEAF
            if numbers[held] <= head_start * numbers[choice] < math.inf:
                choice = held
        if (given := self._line.get(node)) and numbers[given] < math.inf:
            choice = given
        self._choices[claim, node] = choice
        return choice


def _turn(claim: Claim, node: Node) -> tuple[bool, bool, float]:
    """Defences that are unseen come first, then those in hand, and then the hardest."""
    return bool(node.budget or node.children), not node.children, node.lead_of(claim.seat)
