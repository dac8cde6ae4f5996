"""What a build takes, and refusing one that can't fit."""

from __future__ import annotations

import math
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from gamechest.core.errors import TableError

# An entry is a position or the padding beside one. These are rounded from six-piece checkers.
_ENTRIES_A_SECOND = 70e6
_BYTES_AN_ENTRY = {True: 0.14, False: 0.008}


class Cost(NamedTuple):
    """What is left to build. `seconds` and `disk` are estimates; `memory` is the least needed."""

    files: int
    seconds: float
    disk: int
    memory: int

    def __str__(self) -> str:
        return (
            f"{self.files:,} files: about {duration_text(self.seconds)}, "
            f"{size_text(self.disk)} of disk and at least {size_text(self.memory)} of memory"
        )


def seconds_to_build(entries: int, threads: int) -> float:
    """Roughly how long that many entries take."""
    return entries / _ENTRIES_A_SECOND / min(threads, os.cpu_count() or 1)


def cost_of(files: int, entries: int, memory: int, distances: bool, threads: int) -> Cost:
    """The cost of a plan."""
    disk = int(entries * _BYTES_AN_ENTRY[distances])
    return Cost(files, seconds_to_build(entries, threads), disk, memory)


def size_text(size: float) -> str:
    """A number of bytes, rounded up."""
    if size >= 1e9:
        return f"{math.ceil(size / 1e8) / 10:,.1f} GB"
    return f"{math.ceil(size / 1e6)} MB"


def duration_text(seconds: float) -> str:
    """A time in the unit that suits it."""
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


def free_disk(folder: Path) -> int:
    """The bytes that could be written to a folder, which need not exist yet."""
    for place in (folder, *folder.parents):
        try:
            return shutil.disk_usage(place).free
        except OSError:
            continue
    return 0


def machine_memory() -> int:
    """The memory of this machine, or of its container if that has less."""
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    try:
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    except (OSError, ValueError):
        return total


def refuse_unless_it_fits(cost: Cost, memory: int, folder: Path, must_save: bool) -> None:
    """Raise `TableError`, with the size needed, if the build would run out of memory or disk."""
    needs = f"these tables need {size_text(cost.memory)} of memory to build"
    if cost.memory > (present := machine_memory()):
        raise TableError(f"{needs}, and this machine has {size_text(present)}")
    if cost.memory > memory:
        raise TableError(f"{needs}, and {size_text(memory)} is allowed: raise memory=")
    free = free_disk(folder)
    if cost.disk > free and (must_save or cost.memory + cost.disk - free > memory):
        raise TableError(
            f"these tables need about {size_text(cost.disk)} of disk, "
            f"and {folder} has {size_text(free)} free"
        )
