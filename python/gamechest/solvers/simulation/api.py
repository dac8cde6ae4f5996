"""`simulate`: many games with given policies, on one core or on any executor."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.progress import Progress
from gamechest.core.registry import as_game
from gamechest.solvers.odds.shares import Floats, half_width, summed_shares
from gamechest.solvers.simulation.blocks import Plan, Policy, forget

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_GAMES = 1_000_000_000
_ARRAY_BLOCK = 16_384
_LARGEST_BLOCK = 256
_FEWEST_BLOCKS = 32
_MOST_TASKS = 1024


@dataclass(frozen=True, eq=False)
class Simulation:
    """What `simulate` found. `error` is the 95% half-width of `win_chances`.

    `lengths` has each game's plies, rolls included. Passing `seed` again repeats the run.
    """

    position: Position
    games: int
    policies: tuple[str, ...]
    seed: int
    win_chances: tuple[float, ...]
    error: float
    mean_scores: tuple[float, ...]
    lengths: NDArray[np.int32] = field(repr=False)

    def plot(self) -> Figure:
        """A matplotlib figure of each seat's chances and of the game's length."""
        from gamechest.render.odds_plot import Lengths, Shares, odds_figure

        play = f"{self.games:,} games of {' and '.join(dict.fromkeys(self.policies))} play"
        lengths = Lengths(np.bincount(self.lengths) / self.games, play)
        return odds_figure(self.position.game, lengths, Shares(self.win_chances, self.error, play))

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values. `lengths` becomes the number of games of each length."""
        plies, counts = np.unique(self.lengths, return_counts=True)
        return {
            "game": self.position.game.id,
            "position": str(self.position),
            "games": self.games,
            "policies": list(self.policies),
            "seed": self.seed,
            "win_chances": list(self.win_chances),
            "error": self.error,
            "mean_scores": list(self.mean_scores),
            "mean_length": float(self.lengths.mean()),
            "lengths": dict(zip(map(str, plies.tolist()), counts.tolist(), strict=True)),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Simulation) and all(
            np.array_equal(value, other.lengths)
            if name == "lengths"
            else value == vars(other)[name]
            for name, value in vars(self).items()
        )


@runtime_checkable
class _Submits(Protocol):
    """All that is needed of an executor. Dask's client has it without being one."""

    def submit(self, task: Callable[..., Any], /, *arguments: Any) -> Future[Any]: ...


class _Totals(NamedTuple):
    shares: Floats
    scores: Floats
    lengths: NDArray[Any]


def simulate(
    game_or_position: Game | Position | str,
    games: int,
    *,
    policies: Policy | Sequence[Policy] | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> Simulation:
    """Play many games to their end. One seed gives one result, however many workers share it.

    Args:
        game_or_position: A game, its id, or the position to play from.
        games: How many to play.
        policies: One for all seats or one for each: `"random"` (the default), `"best"`, or a
            function `policy(position, rng) -> move`, where `rng` is a `random.Random`.
        seed: By default a fresh one, which the result records.
        executor: Any `concurrent.futures.Executor`. One with processes must pickle the policies.
    """
    start = game_or_position
    position = start if isinstance(start, Position) else as_game(start).start()
    if executor is not None and not isinstance(executor, _Submits):
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")
    plan = Plan(
        position,
        _checked_policies(policies, position.game.players),
        whole_number("games", games, 1, MOST_GAMES),
        secrets.randbits(32) if seed is None else whole_number("seed", seed, 0),
    )
    shares, scores = np.zeros((2, position.game.players))
    lengths, done = np.empty(plan.games, np.int32), 0
    try:
        with Progress(f"Simulating {position.game.id}") as progress:
            for totals in _played(plan, executor):
                shares += totals.shares
                scores += totals.scores
                lengths[done : done + len(totals.lengths)] = totals.lengths
                done += len(totals.lengths)
                progress(done, plan.games)
    finally:
        forget(position)
    names = tuple(
        each if isinstance(each, str) else getattr(each, "__name__", type(each).__name__)
        for each in plan.policies
    )
    chances, means = (tuple((total / plan.games).tolist()) for total in (shares, scores))
    error = half_width(chances, plan.games)
    return Simulation(position, plan.games, names, plan.seed, chances, error, means, lengths)


def _checked_policies(policies: Any, players: int) -> tuple[Policy, ...]:
    if not isinstance(policies, (list, tuple)):
        policies = ["random" if policies is None else policies] * players
    if len(policies) != players:
        raise ValueError(f"policies needs one for each of the {players} seats, not {len(policies)}")
    for policy in policies:
        if not (callable(policy) or (isinstance(policy, str) and policy in ("random", "best"))):
            raise ValueError(
                "a policy is 'random', 'best' or a function policy(position, rng) -> move, "
                f"not {quoted(policy)}"
            )
    return tuple(policies)


def _played(plan: Plan, executor: Executor | None) -> Iterator[_Totals]:
    """Each block's totals, in order. The blocks depend on the plan alone."""
    size = _ARRAY_BLOCK
    if plan.sampler() is None:
        size = min(_LARGEST_BLOCK, -(-plan.games // _FEWEST_BLOCKS))
    blocks = range(-(-plan.games // size))
    if executor is None:
        for block in blocks:
            yield from _play_blocks(plan, range(block, block + 1), size)
        return
    stride = -(-len(blocks) // _MOST_TASKS)
    futures: list[Future[list[_Totals]]] = []
    try:
        for first in blocks[::stride]:
            futures.append(
                executor.submit(_play_blocks, plan, blocks[first : first + stride], size)
            )
        futures.reverse()
        while futures:
            yield from futures[-1].result()
            futures.pop()
    finally:
        for future in futures:
            future.cancel()


def _play_blocks(plan: Plan, blocks: range, size: int) -> list[_Totals]:
    totals = []
    for block in blocks:
        winners, plies, scores = plan.play(block, min(size, plan.games - block * size))
        points = np.ascontiguousarray((winners if scores is None else scores).T).sum(axis=1)
        totals.append(_Totals(summed_shares(winners), points, plies))
    return totals
