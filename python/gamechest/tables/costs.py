"""What a build takes."""

from __future__ import annotations

import os
from pathlib import Path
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


def machine_memory() -> int:
    """The memory of this machine, or of its container if that has less."""
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    try:
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    except (OSError, ValueError):
        return total
