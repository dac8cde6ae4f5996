"""What the open part of a win's proof should cost, from random descents below its frontier.

A probe is Knuth's estimate of the size of a tree, made with a few paths at a time. The holder plays
the search's best move. Of the defences a few are drawn, the harder ones more often, and each then
stands for the inverse of its chance. So a probe's mean is the nodes that all the searches of that
tree would take.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from gamechest.core.position import Position
from gamechest.proofs.long.graph import Claim, Finding
from gamechest.proofs.long.worker import Searcher

_Item = TypeVar("_Item")

LEAST_PROBES = _GROUPS = 5
_PATHS = 4
_MOST_GLANCES = 32
_GLANCES_IN_A_SEARCH = 16
_MOST_TURNS = 50
_RESAMPLINGS = 1000

NODES_IN_BUDGETS = 50
"""A probe takes about this many times the budget of one of its searches."""


class Path(NamedTuple):
    """A position whose claim is open, and how many it stands for."""

    position: Position
    claim: Claim
    weight: float = 1.0


class Estimate(NamedTuple):
    """The nodes that the probes point to, and a 90% interval from resampling them."""

    nodes: float
    low: float
    high: float
    probes: int


def estimate_from(probes: Sequence[float]) -> Estimate | None:
    """A median of means, or `None` if the probes are too few or too many have found no end.

    Now and then a probe follows kings that wander, where a longer search would stop, and comes out
    a million times too large. A plain mean would be that one's.
    """
    if len(probes) < LEAST_PROBES:
        return None
    choices, size = random.Random(0).choices, len(probes) // _GROUPS
    found = sorted(
        median(fmean(choices(probes, k=size)) for _ in range(_GROUPS)) for _ in range(_RESAMPLINGS)
    )
    low, nodes, high = (found[_RESAMPLINGS * percent // 100] for percent in (5, 50, 95))
    return Estimate(nodes, low, high, len(probes)) if high < math.inf else None


def first_paths(frontier: Sequence[tuple[Path, float]], generator: random.Random) -> list[Path]:
    """Where a probe starts: a sample of the leaves, which are given with the holder's lead."""
    sized = [(path, _guess(path, lead)) for path, lead in frontier]
    return _drawn(sized, _MOST_GLANCES, generator)


def probe(searcher: Searcher, paths: list[Path], budget: int, seed: int) -> float | None:
    """One estimate, in nodes. It is infinite if the paths don't end, and `None` out of time."""
    generator = random.Random(seed)
    seen: set[tuple[Position, Claim]] = set()
    nodes = 0.0

    def still_open(paths: list[Path], budget: int) -> Iterator[tuple[Path, Finding]]:
        nonlocal nodes
        for path in paths:
            finding, spent = searcher.search(path.position, path.claim, budget)
            nodes += path.weight * spent
            sides = (path.claim, path.claim.denial)
            if not any(finding.shows(claim, path.position.turn) for claim in sides):
                yield path, finding

    for _ in range(_MOST_TURNS):
        seen.update(path[:2] for path in paths)
        glanced = still_open(paths, budget // _GLANCES_IN_A_SEARCH)
        sized = [(path, _guess(path, _lead(path, finding))) for path, finding in glanced]
        searched = list(still_open(_drawn(sized, _PATHS, generator), budget))
        if searcher.is_out_of_time():
            return None
        defences = [each for pair in searched for each in _defences(*pair) if each[:2] not in seen]
        paths = _drawn([(path, path.weight) for path in defences], 2 * _MOST_GLANCES, generator)
        if not paths:
            return nodes
    return math.inf


def _defences(path: Path, finding: Finding) -> Iterator[Path]:
    position = path.position
    if position.turn == path.claim.seat:
        position = position.play(finding.best_move or position.moves()[0])
    for after in map(position.play, position.moves()):
        if not after.is_over:
            yield path._replace(position=after)


def _lead(path: Path, finding: Finding) -> float:
    evaluation = finding.evaluation or 0.0
    return evaluation if path.position.turn == path.claim.seat else -evaluation


def _guess(path: Path, lead: float) -> float:
    """A path's share of the cost. Any guess keeps the mean, and a good one steadies it."""
    return path.weight * math.pow(2, -2 * min(max(lead, 0.5), 4))


def _drawn(sized: list[tuple[Path, float]], count: int, generator: random.Random) -> list[Path]:
    chosen = systematic_sample(sized, count, generator)
    return [path._replace(weight=path.weight / chance) for path, chance in chosen]


def systematic_sample(
    sized: Sequence[tuple[_Item, float]], count: int, generator: random.Random
) -> list[tuple[_Item, float]]:
    """So many items, each with the chance that it had, which is in proportion to its size or 1."""
    rest = sorted(sized, key=lambda pair: pair[1])
    chosen: list[tuple[_Item, float]] = []
    while rest and len(chosen) < count:
        step = math.fsum(size for _, size in rest) / (count - len(chosen))
        if rest[-1][1] >= step:
            chosen.append((rest.pop()[0], 1.0))
            continue
        point = generator.random() * step
        for item, size in rest:
            if (point := point - size) < 0:
                chosen.append((item, size / step))
                point += step
        break
    return chosen
