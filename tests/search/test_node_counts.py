"""The search's signature: any change to what it visits, or in what order, shows here.

After a change that is meant, and has won its match, run this file to write the counts again.
"""

import csv
import tempfile
from pathlib import Path

import pytest

import gamechest as gc

PINNED = Path(__file__).parents[1] / "data" / "node_counts.csv"
NODE_LIMIT = 300_000
OPTIONS = {
    "tic-tac-toe": {"rows": 4, "columns": 5, "in_a_row": 4},
    "shifting-pyramids": {"full_goal": True},
}


def pinned():
    with PINNED.open(newline="") as file:
        return list(csv.DictReader(file))


def searched(row, cache):
    game = gc.load(row["game"], **OPTIONS.get(row["game"], {}))
    pieces = int(row["table_pieces"])
    if pieces:
        gc.tables.build(game, pieces, cache=cache)
    solver = gc.Solver(cache=cache, table_pieces=pieces)
    found = solver.solve(game.position(row["position"]), node_limit=NODE_LIMIT)
    value = found.outcome or found.evaluation
    return row | {"nodes": str(found.nodes), "value": str(value), "move": str(found.best_move)}


@pytest.mark.parametrize("row", pinned(), ids=lambda row: "-".join(list(row.values())[:3]))
def test_the_search_visits_the_same_nodes(row, shared_cache):
    assert searched(row, shared_cache) == row


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = [searched(row, folder) for row in pinned()]
    with PINNED.open("w", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
