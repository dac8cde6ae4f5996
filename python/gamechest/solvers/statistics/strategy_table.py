"""`strategy`: the best move in every position that can be reached."""

from __future__ import annotations

import math
import random
from contextlib import suppress
from typing import Any

import numpy as np

from gamechest.core.game import Game
from gamechest.core.limits import limits_from_now
from gamechest.core.machine import default_memory
from gamechest.core.meter import Exhausted, Meter, TooLarge
from gamechest.core.position import Position
from gamechest.core.progress import Progress
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Counted
from gamechest.solvers.odds.exact import LARGEST_ERROR, most_listed
from gamechest.solvers.odds.graph_values import solve_graph
from gamechest.solvers.odds.listing import Graph, GraphValues, Listing
from gamechest.solvers.odds.metering import exact_meter
from gamechest.solvers.odds.playing import Player, chooser
from gamechest.solvers.odds.proof import DRAWN, prove
from gamechest.solvers.statistics.api import rules_position

_COLUMNS = ("position", "best_move", "win_chance", "expected_score", "margin")
_PROBE_PLIES, _PROBING_SHARE = 16, 0.2
_SCORES_KNOWN = 1e-12


def strategy(
    game_or_position: Game | Position | str, *, time_limit: float | None = None
) -> dict[str, list[Any]]:
    """A row for every position with a choice that can be reached, as columns that pandas takes.

    `position` and `best_move` are text. `win_chance` and `expected_score` are the mover's, the
    latter `None` if the game keeps no score. `margin` is how much the next best move gives away:
    in win chance, or for a lone player in score.

    Raises `ValueError` if the game is too large to list, or the time runs out. Any thread may
    call it.
    """
    limits = limits_from_now(time_limit, None)
    position = rules_position(game_or_position, "table of strategy")
    game, root = position.game, position.state
    if not game.has_choices:
        return {name: [] for name in _COLUMNS}
    try:
        with Progress(f"Listing {game.id}") as progress:
            meter = exact_meter(limits, default_memory(), progress, 1)
            if _is_too_large(game, root, meter):
                raise TooLarge
            listing = Listing(game, root)
            return _table(game, listing.states, listing.finish(meter), meter)
    except TooLarge:
        raise ValueError(
            f"{game.id} is too large to list from here; try a later position or a smaller board"
        ) from None
    except Exhausted:
        raise ValueError(f"the time ran out before {game.id} was listed and solved") from None


def _is_too_large(game: RulesGame, root: Any, meter: Meter) -> bool:
    """By the game's own count, or by a low guess from how often short random games end alike.

    Of n games that end in one of N states, at least n^2 / 2N pairs can be expected to coincide.
    """
    most = most_listed(meter)
    if isinstance(game.provider, Counted):
        return game.provider.state_count(root) > most
    player, rng = Player(game, [chooser(game, None)] * game.players), random.Random(0)
    ends, alike, probing = set(), 0, meter.part(_PROBING_SHARE)
    with suppress(Exhausted):
        # So many games that two or three pairs would coincide among `most` states.
        for _ in range(math.isqrt(int(5 * most))):
            end, plies = player.play(root, rng, _PROBE_PLIES, probing)
            if plies == _PROBE_PLIES:
                alike += end.state in ends
                ends.add(end.state)
            if alike > 1:
                break
    return len(ends) ** 2 / 2 / (alike + 1) > most


def _proven_values(graph: Graph, meter: Meter) -> GraphValues:
    """The winner hurries and the loser holds out, as in `solve`."""
    winners, distances = prove(graph, meter)
    first = np.where(winners == DRAWN, 0.5, winners == 0)
    values = np.column_stack([first, 1 - first, np.ones(len(first))])
    choices = np.zeros(len(first), np.int32)
    for node in np.flatnonzero(graph.turns >= 0):
        targets = graph.targets[graph.starts[node] : graph.starts[node + 1]]
        shares = values[targets, graph.turns[node]]
        choices[node] = np.lexsort(((2 * shares - 1) * distances[targets], -shares))[0]
    return GraphValues(values, np.zeros(len(first)), choices)


def _table(game: RulesGame, states: list[Any], graph: Graph, meter: Meter) -> dict[str, list[Any]]:
    values, errors, choices = (_proven_values if game.is_duel else solve_graph)(graph, meter)
    if not errors[0] <= LARGEST_ERROR:
        raise Exhausted
    nodes = np.flatnonzero((graph.turns >= 0) & (np.diff(graph.starts) > 1))
    if not len(nodes):
        return {name: [] for name in _COLUMNS}
    seats, (edges, counts) = graph.turns[nodes], graph.edges_of(nodes)
    firsts = counts.cumsum() - counts
    worths = values[graph.targets[edges], np.repeat(seats + (game.players == 1), counts)]
    best = worths[firsts + choices[nodes]]
    worths[firsts + choices[nodes]] = -np.inf
    scores: list[float | None] = [None] * len(nodes)
    if game.keeps_score and not game.is_duel:
        pairs = zip(values[nodes, game.players + seats].tolist(), values[nodes, -1], strict=True)
        scores = [score if unscored < _SCORES_KNOWN else None for score, unscored in pairs]
    rules, positions, moves = game.rules, list[str](), list[str]()
    for node, choice in zip(nodes.tolist(), choices[nodes].tolist(), strict=True):
        meter.tick(len(positions), len(nodes))
        positions.append(rules.format(states[node]))
        moves.append(str(tuple(rules.moves(states[node]))[choice]))
    chances = values[nodes, seats].clip(0, 1).tolist()
    margins = np.maximum(best - np.maximum.reduceat(worths, firsts), 0).tolist()
    return dict(zip(_COLUMNS, (positions, moves, chances, scores, margins), strict=True))
