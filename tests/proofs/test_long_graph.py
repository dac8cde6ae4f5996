"""The top of a long proof: what it derives is true, and its estimates have the right mean."""

import math
import random
from collections import Counter
from statistics import fmean, stdev

import pytest

import gamechest as gc
from brute_force import solve_all
from gamechest.proofs.long import sampling
from gamechest.proofs.long.graph import CLAIMS, Claim, ContradictionError, Finding, Graph
from gamechest.proofs.long.numbers import Planner
from gamechest.proofs.long.standing import amount, duration

VALUES = {"win": 1, "draw": 0, "loss": -1}
SMALL = [
    gc.load("checkers").position("W:WK19:BK1"),
    gc.load("checkers").position("B:W24:B5"),
    gc.load("help-yourself").position("B:WK19:B5"),
    gc.load("tic-tac-toe").start().play("a1"),
]


def minimax(at, values):
    if at not in values:
        following = [minimax(at.play(move), values) for move in at.moves()]
        final = (0 in at.winners) - (1 in at.winners)
        values[at] = (min if at.turn else max)(following, default=final)
    return values[at]


def true_values(root):
    """Seat 0's, by position."""
    if root.game.id == "tic-tac-toe":
        minimax(root, values := {})
        return values
    return {
        at: VALUES[outcome] * (-1 if at.side_to_move else 1)
        for at, (outcome, _) in solve_all(root).items()
    }


def truthful(node, values):
    value = values[node.position] * (-1 if node.mover else 1)
    return Finding(value, value, None, None, 1)


def assert_sound(graph, values):
    for at, node in graph.nodes.items():
        assert node.secured[0] <= values[at] <= -node.secured[1], at


def assert_strategy_holds(graph, claim):
    """Walk it by the rules, and look for a cycle that doesn't meet the claim."""
    steps = dict(graph.strategy(claim))
    finished = set()
    path = [(graph.root, None)]
    while path:
        node, rest = path[-1]
        if rest is None:
            if node.mover is None or steps.get(node, node) is None:
                assert node.searched[claim.seat] >= claim.least
                rest = []
            else:
                rest = [steps[node]] if node.mover == claim.seat else list(node.children)
            path[-1] = node, rest
        if not rest:
            finished.add(path.pop()[0])
        elif any((child := rest[-1]) is each for each, _ in path):
            winners = child.position.game.stall_winners(rest.pop().position)
            assert claim.seat in winners or (not winners and claim.least == 0)
        elif (child := rest.pop()) not in finished:
            path.append((child, None))


@pytest.mark.parametrize("root", SMALL, ids=str)
@pytest.mark.parametrize("searched", [0, 0.2])
def test_splitting_and_searching_in_any_order_settles_the_root_truly(root, searched):
    values, generator, graph = true_values(root), random.Random(1), Graph(root)
    while not graph.root.is_settled:
        for node in generator.sample(list(graph.nodes.values()), len(graph.nodes) // 2 + 1):
            if generator.random() < searched and node is not graph.root:
                graph.learn(node, truthful(node, values))
            else:
                graph.split(node)
        graph.close_cycles(graph.root)
        assert_sound(graph, values)
    for claim in filter(graph.root.holds, CLAIMS):
        assert_strategy_holds(graph, claim)


def test_a_cycle_is_a_win_where_the_side_ahead_wins_endless_play():
    root = gc.load("corner-checkers").position("B:WK29:BK4,K8")
    assert root.game.stall_winners(root) == (0,)
    graph = Graph(root)
    waiting = [graph.root]
    for node in waiting:
        if not node.children:
            graph.split(node)
            # Black plays any move that keeps the win, and so makes no progress.
            keeping = (each for each in node.children if gc.solve(each.position).outcome == "loss")
            waiting += [next(keeping)] if node.mover == 0 else node.children
    assert not graph.root.is_settled
    graph.close_cycles(graph.root)
    assert graph.root.secured == [1, -1]
    assert_strategy_holds(graph, Claim(0, 1))


def test_a_repetition_on_one_line_proves_nothing():
    graph = Graph(at := gc.load("checkers").position("W:WK19,K23:BK1"))
    for move in ["19-24", "1-5", "24-19", "5-1"]:
        graph.split(graph.nodes[at])
        at = at.play(move)
    assert graph.nodes[at] is graph.root
    graph.close_cycles(graph.root)
    assert all(node.secured == [-1, -1] for node in graph.nodes.values())


@pytest.mark.parametrize("root", SMALL, ids=str)
def test_there_is_a_leaf_to_search_until_the_root_is_settled(root):
    values, generator, graph = true_values(root), random.Random(2), Graph(root)
    planner = Planner(graph, 0)
    while frontier := planner.frontier(graph.root):
        for leaf, _ in frontier:
            if len(graph.nodes) > 150 and generator.random() < 0.5:
                graph.learn(leaf, truthful(leaf, values))
            else:
                graph.learn(leaf, Finding(-1, 1, generator.uniform(-2, 2), None, 1))
                graph.split(leaf)
        graph.close_cycles(graph.root)
    assert graph.root.secured == [values[root], -values[root]]


def test_results_that_contradict_each_other_are_an_error():
    graph = Graph(SMALL[0])
    graph.learn(graph.root, Finding(0, 1, None, None, 1))
    with pytest.raises(ContradictionError):
        graph.learn(graph.root, Finding(-1, -1, None, None, 2))


def test_each_item_is_drawn_with_the_chance_that_is_given_for_it():
    sized, generator = list(enumerate([50, 1, 2, 3, 4, 5, 0.5])), random.Random(0)
    weights = Counter()
    for _ in range(4000):
        drawn = sampling.systematic_sample(sized, 3, generator)
        assert len(dict(drawn)) == 3
        weights.update({item: 1 / chance / 4000 for item, chance in drawn})
    assert weights == pytest.approx(dict.fromkeys(range(7), 1), rel=0.2)


class MadeUpSearches:
    """The holder takes the first move, and a position is proven or not by its text alone."""

    def search(self, position, claim, budget):
        generator = random.Random(str(position))
        needed = generator.choice([1, 100, 10**6, 10**6]) if len(position.pieces) < 6 else 1
        finding = Finding(1 if needed <= budget else -1, 1, generator.uniform(0, 3), None, budget)
        return finding, min(needed, budget)

    def is_out_of_time(self):
        return False

    def cost_of_the_tree(self, position, budget):
        total = 0
        for each in (budget // 16, budget):
            finding, nodes = self.search(position, None, each)
            total += nodes
            if finding.at_least == 1:
                return total
        after = position.play(position.moves()[0])
        return total + sum(self.cost_of_the_tree(after.play(m), budget) for m in after.moves())


def test_the_mean_of_the_probes_is_the_cost_of_the_whole_tree():
    start, searches = (
        gc.load("tic-tac-toe", rows=4, columns=4, in_a_row=4).start(),
        MadeUpSearches(),
    )
    roots = [start.play("b2").play(move) for move in ("a1", "c3", "d1", "d4", "a4")]
    paths = [sampling.Path(root, Claim(0, 1)) for root in roots]
    exact = sum(searches.cost_of_the_tree(root, 160) for root in roots)
    probes = [sampling.probe(searches, paths, 160, seed) for seed in range(150)]
    assert stdev(probes) > 0
    assert fmean(probes) == pytest.approx(exact, rel=0.05)
    estimate = sampling.estimate_from(probes)
    assert estimate.low < exact < estimate.high


def test_one_wild_probe_does_not_make_the_estimate():
    assert sampling.estimate_from([1, 2, 3] * 10 + [1e15]).nodes == pytest.approx(2, rel=0.2)


def test_there_is_no_estimate_from_few_probes_or_endless_ones():
    assert sampling.estimate_from([1, 2, 3]) is None
    assert sampling.estimate_from([1, 2, 3, math.inf, math.inf]) is None


def test_figures_are_given_to_two_places():
    amounts = [amount(each) for each in (0, 1234, 4.56e6, 7.89e11, 2e15)]
    assert amounts == ["0", "1,200", "4.6 million", "790 billion", "2.0e15"]
    assert [duration(each) for each in (0.123, 4000, 1e9)] == ["0.12 s", "67 minutes", "32 years"]
