"""The defaults and checks for a solver's cache, threads, memory and disk."""

from __future__ import annotations

import math
import os
import re
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from gamechest.core.checks import quoted, whole_number
from gamechest.core.late_imports import no_fork
from gamechest.core.machine import default_memory, usable_cores
from gamechest.core.progress import ProgressCallback

DEFAULT_MEMORY = min(10**9, default_memory())
"""For calls without a `memory`. The same on all but small machines, so their results are too."""
DEFAULT_DISK = 10**10
LEAST_MEMORY = 10**6
MOST_THREADS = 1024
MOST_TABLE_PIECES = 8
PIECES_BUILT_UNASKED = 6
_NETWORKS = Path(__file__).parents[1] / "networks"
_SIZE = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)


class Resources(NamedTuple):
    """What one `Solver` may use.

    Attributes:
        table_pieces: The most pieces for which distance tables are built unasked.
        most_table_pieces: The most pieces for which tables are read, or built for a search.
        disk: The most bytes that searches may grow the cache to.
        build: Whether it may write to the cache at all.
    """

    cache: Path
    threads: int
    memory: int
    table_pieces: int
    progress: bool | ProgressCallback | None
    networks: Path
    most_table_pieces: int = MOST_TABLE_PIECES
    disk: int = DEFAULT_DISK
    build: bool = True


def cache_folder(cache: str | os.PathLike[str] | None) -> Path:
    """The folder given, else `GAMECHEST_CACHE`, else the user's cache folder."""
    if cache is None:
        with no_fork:
            from gamechest._core import default_cache_folder

        return default_cache_folder().absolute()
    if not isinstance(cache, (str, os.PathLike)) or "\0" in str(cache):
        raise ValueError(f"cache must be the path of a folder, not {quoted(cache)}")
    path = Path(cache)
    first = "".join(path.parts[:1])
    with suppress(RuntimeError):
        # For `~name`, Windows guesses a folder whether or not there is such a user.
        if not re.fullmatch("~.+", first) or Path(first).expanduser().is_dir():
            return path.expanduser().absolute()
    raise ValueError(f"cache {quoted(str(cache))} is in an unknown home folder")


def thread_count(threads: int | None) -> int:
    """The number given, else the number of cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MOST_THREADS)
    return usable_cores()


def memory_bytes(
    memory: float | str | None, default: int | None = None, name: str = "memory"
) -> int:
    """A size in bytes, given as a number or as text such as `"512 MB"` or `"2GiB"`."""
    if memory is None:
        return default or default_memory()
    size = math.nan
    if isinstance(memory, str) and (match := _SIZE.fullmatch(memory)):
        number, prefix, binary = match.groups()
        size = float(number) * (1024 if binary else 1000) ** " kmgt".index((prefix or " ").lower())
    elif isinstance(memory, Real):
        size = float(min(memory, 2**62))
    if not size >= LEAST_MEMORY:
        raise ValueError(
            f"{name} must be 1 MB or more, in bytes or as text such as '2 GB', not {quoted(memory)}"
        )
    return int(min(size, 2**62))


def checked_resources(
    cache: str | os.PathLike[str] | None,
    threads: int | None,
    memory: float | str | None,
    table_pieces: int | None,
    progress: bool | ProgressCallback | None,
    disk: float | str | None = None,
    build: bool = True,
) -> Resources:
    """The arguments of `Solver`, checked and with their defaults."""
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise ValueError(f"progress must be True, False or a function, not {quoted(progress)}")
    if not isinstance(build, bool):
        raise ValueError(f"build must be True or False, not {quoted(build)}")
    if table_pieces is not None:
        table_pieces = whole_number("table_pieces", table_pieces, 0, MOST_TABLE_PIECES)
    return Resources(
        cache_folder(cache),
        thread_count(threads),
        memory_bytes(memory),
        PIECES_BUILT_UNASKED if table_pieces is None else table_pieces,
        progress,
        Path(os.environ.get("GAMECHEST_NETWORKS") or _NETWORKS).absolute(),
        MOST_TABLE_PIECES if table_pieces is None else table_pieces,
        memory_bytes(disk, DEFAULT_DISK, "disk"),
        build,
    )
