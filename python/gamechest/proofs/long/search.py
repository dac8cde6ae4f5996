"""Choosing the leaves to search, and splitting those that prove too hard."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from gamechest.core.position import Position
from gamechest.proofs.long.graph import DRAW, LOSS, WIN, Claim, Finding, Graph, Node
from gamechest.proofs.long.lanes import Task
from gamechest.proofs.long.numbers import Frontier, Planner
from gamechest.proofs.long.store import Spent, Store
from gamechest.proofs.long.worker import Searcher


class Budgets(NamedTuple):
    """The nodes that a leaf's searches get.

    After a first look, a leaf gets a share of what this run has spent, within `least` and `most`.
    So the graph stays small in a long run, and short runs that are resumed still get on.
    """

    first_look: int = 100_000
    least: int = 2_000_000
    most: int = 1_000_000_000
    share_for_win: float = 1 / 32
    # Each part of a draw needs much the same closed set, so a run tries it whole while it can.
    share_for_draw: float = 4


# A leaf is split rather than searched again unless its budget has grown this many times.
_WORTH_A_RETRY = 4
_NUMBERS_FOR_A_CHANGE = 1000
_MOST_LANES_FOR_A_WHOLE_SHARE = 8


class TopSearch:
    """The graph of a store, and the tasks that bring its root nearer to being settled.

    The positions of a `line` are settled first, from its end backward.
    """

    def __init__(self, store: Store, budgets: Budgets, line: Sequence[Position] = ()) -> None:
        self.store, self.budgets = store, budgets
        self.graph = Graph(store.root)
        self.planner = Planner(self.graph, budgets.first_look)
        self.lanes = 1
        self._nodes = 0
        self._busy: set[Node] = set()
        self._frontier: Frontier = []
        self._has_changed, self._changes = True, 0
        self._load()
        self.line = [self.graph.root]
        for position in line:
            self._split(self.line[-1])
            self.planner.follow(self.line[-1], following := self.graph.nodes[position])
            self.line.append(following)
        self.graph.close_cycles(self.graph.root)

    def _load(self) -> None:
        rows = self.store.rows()
        found, seen = [self.graph.root], {self.graph.root}
        for node in found:
            if (row := rows.get(str(node.position))) is None:
                continue
            self.graph.learn(node, row.finding)
            if row.is_split:
                self.graph.split(node)
                found += (fresh := [child for child in node.children if child not in seen])
                seen.update(fresh)

    def is_finished(self) -> bool:
        self.frontier()
        return self.graph.root.is_settled

    def focus(self) -> Node | None:
        """The last position of the line that is not settled."""
        return next((node for node in reversed(self.line) if not node.is_settled), None)

    def has_seen_the_line(self) -> bool:
        return all(node.budget or node.is_settled for node in self.line)

    def frontier(self) -> Frontier:
        """The leaves that are wanted now."""
        if self._has_changed:
            self._has_changed = False
            self._changes += 1
            # A large graph is numbered less often, so that this never takes longer than the leaves.
            is_due = self._changes * _NUMBERS_FOR_A_CHANGE > self.planner.numbered
            self._frontier = [] if is_due else self.planner.carried_on(self._frontier)
            if not self._frontier:
                self._changes = 0
                self.graph.close_cycles(self.graph.root)
                focus = self.focus()
                self._frontier = [] if focus is None else self.planner.frontier(focus)
        return self._frontier

    def next_task(self, lane: str) -> Task | None:
        """Work for a lane, or `None` if it must wait for a result."""
        if unseen := [node for node in self.line if self._is_unseen(node)]:
            return self._task(lane, unseen[::-1], None, self.budgets.first_look)
        while not self.is_finished():
            free = [pair for pair in self.frontier() if pair[0] not in self._busy]
            if not free:
                # An idle lane may as well start on the parts of what another is trying whole.
                tried = next((leaf for leaf, _ in self.frontier() if leaf.budget), None)
                if tried is None:
                    return None
                self._split(tried)
                continue
            own = (pair for pair in free if pair[0].lane in (lane, None))
            leaf, claim = next(own, None) or _to_take_over(free)
            if not leaf.budget:
                kin = {leaf, *(each for parent in leaf.parents for each in parent.children)}
                unseen = [node for node in dict(free) if node in kin and not node.budget]
                return self._task(lane, unseen, None, self.budgets.first_look)
            if (budget := self._budget(claim)) >= _WORTH_A_RETRY * leaf.budget:
                return self._task(lane, [leaf], claim, budget)
            leaf.lane = lane
            self._split(leaf, claim)
        return None

    def _is_unseen(self, node: Node) -> bool:
        return not node.budget and not node.is_settled and node not in self._busy

    def _budget(self, claim: Claim) -> int:
        budgets = self.budgets
        share = budgets.share_for_draw if claim.least == DRAW else budgets.share_for_win
        share /= max(self.lanes / _MOST_LANES_FOR_A_WHOLE_SHARE, 1)
        return min(max(int(share * self._nodes), budgets.least), budgets.most)

    def _task(self, lane: str, leaves: list[Node], claim: Claim | None, budget: int) -> Task:
        self._busy.update(leaves)
        for leaf in leaves:
            leaf.lane = lane
        positions = [leaf.position for leaf in leaves]
        return Task(Searcher.search_each, (positions, claim, budget), partial(self._take, leaves))

    def _take(self, leaves: list[Node], results: list[tuple[Finding, int]], seconds: float) -> None:
        self._busy.difference_update(leaves)
        self._has_changed = True
        findings = {}
        for leaf, (finding, _) in zip(leaves, results, strict=True):
            self.graph.learn(leaf, finding)
            findings[leaf.position] = finding
        spent = Spent(sum(nodes for _, nodes in results), seconds)
        self._nodes += spent.nodes
        self.store.add_findings(findings, spent)

    def _split(self, leaf: Node, claim: Claim | None = None) -> None:
        if leaf.children:
            return
        self.graph.split(leaf)
        self._has_changed = True
        handed_down = {}
        best = leaf.best_child()
        if claim and leaf.mover == claim.seat and best and best.budget < leaf.budget:
            # The search went mostly into its best move, so searching that would only repeat it.
            lead = leaf.lead_of(best.mover or 0)
            handed_down[best.position] = finding = Finding(LOSS, WIN, lead, None, leaf.budget)
            self.graph.learn(best, finding)
        self.store.add_split(leaf.position, handed_down)


def _to_take_over(free: Frontier) -> tuple[Node, Claim]:
    """For a lane with no leaves of its own, the hardest of those farthest from the others' work.

    Its solver knows none of them. An easier one would cost it much, and the lane that has proven
    its neighbours little.
    """
    farthest, claim = free[-1]
    kin = {each for parent in farthest.parents for each in parent.children} | {farthest}
    return next(pair for pair in free if pair[0] in kin and pair[1] == claim)
