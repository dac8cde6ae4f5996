"""One block of simulated games: the unit of work that has its own random numbers."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from gamechest.core.capabilities import RandomPlayouts, capability
from gamechest.core.limits import Limits
from gamechest.core.locks import ForkSafeLock
from gamechest.core.match import Match
from gamechest.core.meter import Meter
from gamechest.core.position import Move, Position
from gamechest.core.resources import DEFAULT_MEMORY
from gamechest.core.rules_game import RulesPosition
from gamechest.core.structure import MOST_PLIES, Playouts, Racing, Tallied
from gamechest.solvers.odds.markov import Sampler
from gamechest.solvers.odds.playing import (
    Chooser,
    Player,
    chooser,
    listed_sampler,
    structured_sampler,
)

PolicyFunction = Callable[[Position, random.Random], Move]
Policy = str | PolicyFunction

BOARD_NODES = 2000
"""What `"best"` may search for each move of a board game."""

_MOST_STATES_LISTED = 200_000
_MOST_KEPT = 4

_kept: dict[Any, Any] = {}
_keeping = ForkSafeLock()


class Plan(NamedTuple):
    """What is simulated. It is all that a worker needs, and it decides the result."""

    position: Position
    policies: tuple[Policy, ...]
    games: int
    seed: int

    def sampler(self) -> Sampler | None:
        """A way to play many games at once, if there is one."""
        nobody_decides = isinstance(self.position.game.provider, (Racing, Tallied))
        is_random = nobody_decides or all(policy == "random" for policy in self.policies)
        if self.position.is_over or not is_random:
            return None
        # Listing a state costs about as much as playing a tenth of a game.
        states = 0 if self.games < 1000 else min(_MOST_STATES_LISTED, 2 * self.games)
        sampler: Sampler | None = _once(_sampler, self.position, states)
        return sampler

    def play(self, block: int, games: int) -> Playouts:
        """Play one block."""
        seeds = np.random.SeedSequence([self.seed, block])
        if (sampler := self.sampler()) is not None:
            return sampler(games, np.random.default_rng(seeds))
        rng = random.Random(seeds.generate_state(4).tobytes())
        position = self.position
        if isinstance(position, RulesPosition) and position.game.has_chance:
            play = _game_of_states(position, self.policies)
        else:
            play = _match(position, self.policies)
        players = position.game.players
        winners, scores = np.zeros((games, players), bool), np.zeros((games, players))
        plies = np.zeros(games, np.int32)
        for game in range(games):
            end, seats, plies[game] = play(rng)
            winners[game, list(seats)] = True
            scores[game] = end.scores if position.game.keeps_score else winners[game]
        return Playouts(winners, plies, scores)


def forget(position: Position) -> None:
    """Free what was worked out for a simulation that has ended."""
    with _keeping:
        for key in [key for key in _kept if key[1] == position]:
            del _kept[key]


def _once(make: Callable[..., Any], position: Position, *details: Any) -> Any:
    """`make(position, *details)`, kept for the other blocks that this process plays."""
    key = (make, position, type(position.game.provider), *details)
    with _keeping:
        if key not in _kept:
            if len(_kept) >= _MOST_KEPT:
                del _kept[next(iter(_kept))]
            _kept[key] = make(position, *details)
        return _kept[key]


def _sampler(position: Position, most_states: int) -> Sampler | None:
    if not isinstance(position, RulesPosition):
        return _native_sampler(position)
    game, state = position.game, position.state
    sampler = structured_sampler(game, state, "random", Meter(memory=DEFAULT_MEMORY))
    if sampler is None and game.has_chance and most_states:
        sampler = listed_sampler(game, state, Meter(Limits(nodes=most_states), DEFAULT_MEMORY))
    return sampler


def _native_sampler(position: Position) -> Sampler | None:
    native = capability(position.game, RandomPlayouts)
    if native is None or position.game.keeps_score:
        return None

    def sample(games: int, rng: np.random.Generator) -> Playouts:
        seats, plies = native.random_playouts(position, games, int(rng.integers(2**63)))
        return Playouts(seats[:, None] == np.arange(position.game.players), plies)

    return sample


def _best_chooser(position: RulesPosition) -> Chooser:
    from gamechest.solvers.odds.policy import BestPolicy

    return BestPolicy(position.game, position.state)


_Play = Callable[[random.Random], tuple[Position, Sequence[int], int]]
"""Plays one game, and returns its last position, its winners and its plies."""


def _game_of_states(start: RulesPosition, policies: Sequence[Policy]) -> _Play:
    """With chance no repetition stalls a game, so it needs no `Match`."""
    game = start.game

    def as_chooser(policy: Policy) -> Chooser:
        if isinstance(policy, str):
            return (
                chooser(game.rules, "random") if policy == "random" else _once(_best_chooser, start)
            )

        def choose(state: Any, rng: random.Random) -> Move:
            position = RulesPosition(game, state)
            return position.parse_move(policy(position, rng))

        return choose

    player = Player(game.rules, [as_chooser(policy) for policy in policies])

    def play(rng: random.Random) -> tuple[Position, Sequence[int], int]:
        state, plies = player.play(start.state, rng, MOST_PLIES)
        end = RulesPosition(game, state)
        return end, end.winners, plies

    return play


def _match(start: Position, policies: Sequence[Policy]) -> _Play:
    named: dict[str, PolicyFunction] = {"random": lambda at, rng: rng.choice(at.moves())}
    if "best" in policies:
        named["best"] = _best_function(start)
    functions = [named[policy] if isinstance(policy, str) else policy for policy in policies]

    def play(rng: random.Random) -> tuple[Position, Sequence[int], int]:
        match, plies = Match(start, 0, MOST_PLIES), 0
        while not match.is_over:
            position, plies = match.position, plies + 1
            match.play(functions[position.turn or 0](position, rng))
        return match.position, match.winners, plies

    return play


def _best_function(start: Position) -> PolicyFunction:
    if isinstance(start, RulesPosition):
        choose: Chooser = _once(_best_chooser, start)
        return lambda position, rng: choose(cast(RulesPosition, position).state, rng)

    from gamechest.solvers.solver import Solver

    # A new solver without tables, so that nothing outside this block can change its moves.
    solver = Solver(threads=1, memory="16 MB", table_pieces=0, progress=False)

    def best(position: Position, rng: random.Random) -> Move:
        moves = position.moves()
        if len(moves) > 1:
            moves = solver.solve(position, node_limit=BOARD_NODES).best_moves or moves
        return rng.choice(moves)

    return best
