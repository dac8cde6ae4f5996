"""The work of making one certificate: searches, and the strategies that are read off them."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from gamechest._core.certificates import Certifier, Strategy
from gamechest._core.engine import Engine
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Position
from gamechest.core.progress import Progress
from gamechest.core.resources import MOST_TABLE_PIECES, Resources
from gamechest.core.solution import Outcome
from gamechest.proofs.claims import Claim
from gamechest.proofs.proof_file import MOST_ENTRIES
from gamechest.solvers.native import OUTCOMES
from gamechest.solvers.solver import Solver
from gamechest.tables.native import watching

# With the builder's other maps, at the moment when they double.
_BYTES_AN_ENTRY = 120

# Their distances take two seconds to build, and then lead straight to the end of the game.
_PIECES_PLAYED_OUT = 5

# Shrinking goes on while a pass leaves less than this share.
_WORTH_ANOTHER_PASS = 0.97


class TooLargeError(ValueError):
    """A proof has more entries than the solver's memory holds, or than a file may."""


class Certifying:
    """Searches of one game that remember how they proved things. For one thread at a time.

    Every call raises `TimeoutError`, with no message, once the deadline has passed.
    """

    def __init__(
        self, game: Game, core: Engine, resources: Resources, progress: Progress, limits: Limits
    ) -> None:
        self.nodes = 0
        self.most_entries = min(resources.memory // _BYTES_AN_ENTRY, MOST_ENTRIES)
        self.most_tables = resources.most_table_pieces
        self._start, self._core, self._progress = game.start(), core, progress
        self._limits = limits
        self._with_all_tables = Certifier(core, self._start, MOST_TABLE_PIECES, None)

    def bounds(self, position: Position) -> tuple[Outcome, Outcome]:
        """The least and the most that the side to move gets. They differ only if time ran out."""
        least, most, _, _, nodes = self._with_all_tables.search(
            position, self._limits, self._progress
        )
        self.nodes += nodes
        return OUTCOMES[least], OUTCOMES[most]

    def whole(self, claim: Claim) -> Strategy:
        """A strategy for a true claim, from what `bounds` has proven and from every table.

        Raises `TooLargeError`.
        """
        strategy = self.read_off(claim, None)
        assert strategy is not None
        return strategy

    def read_off(self, claim: Claim, nodes: int | None) -> Strategy | None:
        """The same, or `None` if it takes more than so many nodes."""
        return self._extracted(self._with_all_tables, claim, nodes)

    def search_anew(self, claim: Claim, nodes: int) -> Strategy | None:
        """The same from a new search, which aims for the claim's tables and not for larger ones."""
        is_played_out = claim.must_win and len(claim.position.pieces) > _PIECES_PLAYED_OUT
        trusted = max(claim.tables, _PIECES_PLAYED_OUT if is_played_out else 0)
        certifier = Certifier(self._core, self._start, trusted, claim)
        least, most, _, _, spent = certifier.search(
            claim.position, self._limits._replace(nodes=nodes), self._progress
        )
        self._note(spent)
        gets = least if claim.holder == claim.position.side_to_move else -most
        return self._extracted(certifier, claim, nodes) if gets >= claim.must_win else None

    def shrunk(self, strategy: Strategy, claim: Claim) -> Strategy:
        """The part of a sound strategy that the claim needs, made smaller while time allows."""
        strategy = strategy.reached(claim, self._core)
        while smaller := strategy.shrunk(claim, self._core, self._limits, self._progress):
            before, strategy = len(strategy), smaller
            if len(smaller) > before * _WORTH_ANOTHER_PASS:
                break
        return strategy

    @contextmanager
    def for_at_most(self, seconds: float) -> Iterator[None]:
        """Bring the deadline forward for a while."""
        whole, soon = self._limits, time.monotonic() + seconds
        self._limits = whole._replace(deadline=min(whole.deadline or soon, soon))
        try:
            yield
        finally:
            self._limits = whole

    def _extracted(self, certifier: Certifier, claim: Claim, nodes: int | None) -> Strategy | None:
        limits = self._limits._replace(nodes=nodes)
        strategy, spent = certifier.extract(claim, self.most_entries, limits, self._progress)
        if strategy is not None:
            self.nodes += spent
            return strategy
        self._note(spent)
        if nodes is None or spent < nodes:
            raise TooLargeError
        return None

    def _note(self, nodes: int) -> None:
        self.nodes += nodes
        if self._limits.seconds_left() == 0:
            raise TimeoutError


@contextmanager
def certifying(game: Game, solver: Solver, limits: Limits) -> Iterator[Certifying]:
    """Put a solver's engine to work on certificates."""
    with solver._core_at_work(game) as core, watching(core, solver.resources) as progress:
        yield Certifying(game, core, solver.resources, progress, limits)
