"""Right answers from an independent implementation, kept in tests/data."""

import csv
from pathlib import Path


def rows(name, *games):
    """The rows of one file as dicts, for the given games or for all."""
    with (Path(__file__).parents[1] / "data" / f"{name}.csv").open(newline="") as file:
        return [row for row in csv.DictReader(file) if not games or row["game"] in games]
