"""From an outcome to its certificate."""

from __future__ import annotations

from contextlib import suppress

from gamechest._core.certificates import Strategy
from gamechest._core.tables import game_ids
from gamechest.core.errors import InvalidProofError
from gamechest.core.limits import Limits
from gamechest.core.position import Position
from gamechest.core.resources import MOST_TABLE_PIECES, PIECES_BUILT_UNASKED
from gamechest.core.solution import Outcome
from gamechest.proofs.certifying import Certifying, TooLargeError, certifying
from gamechest.proofs.claims import Claim, claims_of
from gamechest.proofs.proof import Proof
from gamechest.proofs.verifier import walk
from gamechest.render.text import seat_name
from gamechest.solvers.solver import Solver

_FIRST_NODES = 1 << 20
_SMALL_ENOUGH = 1000
_FEWEST_TABLES_A_SEARCH_REACHES = 4

# What a proof may spend on needing fewer tables than its search did, when none were asked for.
_NODES_FOR_FEWER_TABLES = 1 << 21
_SECONDS_FOR_FEWER_TABLES = 10


def prove_at_once(position: Position, solver: Solver, limits: Limits, tables: int | None) -> Proof:
    """`prove` in one search, with arguments that are checked."""
    with certifying(position.game, solver, limits) as work:
        least, most = work.bounds(position)
        if least is not most:
            raise TimeoutError(f"the time ran out, and {_standing(position, least, most)}")
        try:
            proof = certificate(work, position, least, tables)
        except TimeoutError:
            raise TimeoutError(
                f"the time ran out: the position is a proven {least} for the side to move, but "
                f"its proof was not written out{_advice(position, tables)}"
            ) from None
        except TooLargeError:
            raise ValueError(
                f"the position is a proven {least} for the side to move, but its proof passed "
                f"{work.most_entries:,} entries, the most that fit in the solver's memory or in "
                f"a file{_advice(position, tables)}"
            ) from None
    return self_checked(proof, solver, tightens=tables is None)


def certificate(
    work: Certifying, position: Position, outcome: Outcome, tables: int | None
) -> Proof:
    """The proof of an outcome that is known. `tables` is as for `prove`."""
    if tables is None:
        tables, strategies = _with_few_tables(work, position, outcome)
    else:
        strategies = [strategy_for(work, claim) for claim in claims_of(position, outcome, tables)]
    whole, *others = map(work.shrunk, strategies, claims_of(position, outcome, tables))
    for other in others:
        whole.merge(other)
    proof = Proof(position, outcome, tables, whole)
    proof.nodes = work.nodes
    return proof


def strategy_for(work: Certifying, claim: Claim) -> Strategy:
    """A strategy for a true claim, however long that takes. It raises as `work` does."""
    if claim.tables == MOST_TABLE_PIECES or claim.position.game.id not in game_ids():
        return work.whole(claim)
    nodes = _FIRST_NODES
    while (strategy := _within(work, claim, nodes)) is None:
        nodes *= 4
    return strategy


def self_checked(proof: Proof, solver: Solver, *, tightens: bool) -> Proof:
    """A new proof, verified by the tables at hand. It `tightens` its `tables` to those it uses."""
    try:
        walked = walk(proof, solver, trusts_missing_tables=True)
    except InvalidProofError as error:
        raise RuntimeError(
            f"{error}: check the tables with `gamechest tables verify`, and if they are sound, "
            "report this fault"
        ) from error
    if tightens:
        proof.tables = walked.pieces
    return proof


def _within(work: Certifying, claim: Claim, nodes: int) -> Strategy | None:
    """Reading a strategy off the tables is quicker, but a search mostly finds a smaller one."""
    has_distances = claim.must_win and len(claim.position.pieces) <= PIECES_BUILT_UNASKED
    is_likely = has_distances or claim.tables < _FEWEST_TABLES_A_SEARCH_REACHES
    found = too_large = None
    try:
        found = work.read_off(claim, nodes if is_likely else nodes // 4)
    except TooLargeError as error:
        too_large = error
    if found is None:
        if (found := work.search_anew(claim, nodes)) is None and too_large:
            raise too_large
    elif len(found) > _SMALL_ENOUGH:
        with suppress(TimeoutError, TooLargeError):
            searched = work.search_anew(claim, nodes)
            found = found if searched is None else min(found, searched, key=len)
    return found


def _with_few_tables(
    work: Certifying, position: Position, outcome: Outcome
) -> tuple[int, list[Strategy]]:
    """The tables to rest on, and a strategy for each claim."""
    pieces = len(position.pieces)
    most = min(pieces, work.most_tables)
    # This is what the search has proven, so it comes first, in case the time runs out.
    at_hand = [work.whole(claim) for claim in claims_of(position, outcome, most)]
    fewer = min(pieces - 1, PIECES_BUILT_UNASKED)
    tries = [(fewer, _NODES_FOR_FEWER_TABLES)] if fewer < most else []
    if most == pieces:
        # A proof with no entries shows nothing, so it is worth more to avoid.
        if pieces - 1 > PIECES_BUILT_UNASKED:
            tries.append((pieces - 1, _NODES_FOR_FEWER_TABLES))
        if outcome is not Outcome.DRAW:
            tries.append((pieces - 1, 4 * _NODES_FOR_FEWER_TABLES))
    # The side that has more to do is the likelier to fail, and then the other needn't try.
    order = sorted(range(len(at_hand)), key=lambda at: -len(at_hand[at]))
    with suppress(TimeoutError, TooLargeError), work.for_at_most(_SECONDS_FOR_FEWER_TABLES):
        for tables, nodes in tries:
            claims, found = claims_of(position, outcome, tables), list(at_hand)
            for at in order:
                if (strategy := _within(work, claims[at], nodes)) is None:
                    break
                found[at] = strategy
            else:
                return tables, found
    return most, at_hand


def _standing(position: Position, least: Outcome, most: Outcome) -> str:
    mover = seat_name(position.game, position.side_to_move or 0)
    if least is Outcome.DRAW:
        return f"it is proven only that {mover} does not lose"
    return (
        f"it is proven only that {mover} does not win"
        if most is Outcome.DRAW
        else ("nothing is proven yet")
    )


def _advice(position: Position, tables: int | None) -> str:
    can_be_more = tables is not None and tables < MOST_TABLE_PIECES
    has_tables = position.game.id in game_ids()
    return "; it is smaller with more tables" if can_be_more and has_tables else ""
