"""A board that needs no Python: it holds every defence against a strategy, with its answer."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence

from gamechest.core.position import Move, Position
from gamechest.gui.assets import board_html, page_html
from gamechest.gui.defences import Defences, Strategy, claim_facts, claim_text, claimants
from gamechest.gui.scene import Json, Scene
from gamechest.render.text import seat_name, state_text
from gamechest.solvers.solver import Solver

MOST_POSITIONS = 100_000
"""Of the strategy's own, on one page."""

MOST_TABLE_POSITIONS = 20_000
"""Of those that it leaves to the tables, on one page."""


def proof_page(proof: Strategy, solver: Solver) -> str:
    """A whole page."""
    title = claim_text(proof)
    return page_html(title, "replay.js", _packed(proof, solver, title, claim_facts(proof), ()))


def defence_board(
    strategy: Strategy, solver: Solver, title: str, facts: list[str], line: Sequence[Move]
) -> str:
    """A board to go in another page. `line` is as for `Defences.explore`."""
    return board_html("replay.js", _packed(strategy, solver, title, facts, line))


class _Shelf:
    """Keeps each different value once, and gives its number."""

    def __init__(self) -> None:
        self.numbers: dict[object, int] = {}
        self.values: list[object] = []

    def put(self, key: object, value: object) -> int:
        number = self.numbers.setdefault(key, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def _packed(
    strategy: Strategy, solver: Solver, title: str, facts: list[str], line: Sequence[Move]
) -> str:
    """The data of `replay.js`, as gzip in base64."""
    root, seats = strategy.position, claimants(strategy)
    scene, shelf, claims = Scene(root.game), _Shelf(), []
    for seat in seats:
        defences = Defences(strategy, seat, solver)
        defences.explore(
            root, MOST_POSITIONS // len(seats), MOST_TABLE_POSITIONS // len(seats), line
        )
        claims.append(
            {
                "name": seat_name(root.game, seat),
                "longest": defences.longest_line,
                "nodes": list(_nodes(defences, scene, shelf)),
            }
        )
    data = {"title": title, "facts": facts, "scene": scene.description(), "claims": claims}
    text = json.dumps(data | {"shelf": shelf.values}, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _nodes(defences: Defences, scene: Scene, shelf: _Shelf) -> Iterable[list[object]]:
    """Each is its pieces, its state and its text, then a move, a value and a node for each branch.

    States, moves and values are numbers on the shelf. The text is there only where a line ends.
    """
    positions = [defences.strategy.position]
    numbers = {positions[0]: 0}
    for position in positions:
        branches, is_answer = defences.branches.get(position, []), position.turn == defences.seat
        state = {
            "status": state_text(position),
            "remark": _remark(defences, position),
            "answers": is_answer,
        }
        text = "" if branches else str(position)
        node: list[object] = [
            scene.spelled(position.pieces),
            shelf.put(tuple(state.values()), state),
            text,
        ]
        for move, after in branches:
            if after not in numbers:
                numbers[after] = len(positions)
                positions.append(after)
            value: Json = {"value": ""} if is_answer else defences.value(after)
            drawn = shelf.numbers.get(move)
            node += [
                shelf.put(move, scene.move(position, move)) if drawn is None else drawn,
                shelf.put(tuple(value.values()), value),
                numbers[after] - numbers[position],  # Differences compress better.
            ]
        yield node


def _remark(defences: Defences, position: Position) -> str:
    name = seat_name(position.game, defences.seat)
    claim = f"a win for {name}" if defences.is_win else f"at least a draw for {name}"
    is_end, is_left = not defences.branches.get(position), defences.is_in_tables(position)
    if position.is_over or not (is_end or is_left):
        return ""
    if not is_end:
        return "The endgame tables give the answers from here."
    if is_left and defences.is_refuted_by_tables(position):
        return f"The endgame tables say that this is not {claim}, so the proof is faulty."
    if is_left:
        return f"This is left to the endgame tables, as {claim}. gamechest board plays on from it."
    if position in defences.branches:
        return "The proof has no move here, so it is faulty."
    return "The proof goes on, but this page has no room for more. gamechest board FILE has it all."
