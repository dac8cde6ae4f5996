"""What a build takes."""

from __future__ import annotations

from typing import NamedTuple

from gamechest._core import tables


class Cost(NamedTuple):
    """What is left to build. `seconds` and `disk` are estimates; `memory` is the least needed."""

    files: int
    seconds: float
    disk: int
    memory: int

    def __str__(self) -> str:
        return tables.describe_cost(*self)
