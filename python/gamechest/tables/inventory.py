"""What a cache holds, and removing it.

Tables are at `CACHE/GAME/KIND-vVERSION/N-pieces/SLICE.gct`. A file counts as ours only if its
place, its name and its first bytes all say so, since the cache may be any folder of the user's.
"""

from __future__ import annotations

import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gamechest._core import tables
from gamechest.core.checks import whole_number
from gamechest.core.resources import MOST_TABLE_PIECES
from gamechest.tables.native import game_with_tables

_FOLDERS = {
    "distances": ("distances-v1",),
    "outcomes": ("outcomes-v1", "outcomes-v2", "outcomes-v3"),
}
_MAGIC = b"GCTABLE\n"
_SLICE = r"[0-9]+\.[0-9]+-[0-9]+\.[0-9]+"
_TABLE = re.compile(rf"{_SLICE}\.gct")
_UNFINISHED = re.compile(rf"({_SLICE}(\.\w+)*|build-[0-9a-f]+)\.part")
# A younger unfinished file may belong to a build that is running. The core waits as long.
_ABANDONED_SECONDS = 30 * 60


class Scope(NamedTuple):
    """Which tables are meant: `None` is all. `pieces` is exact, and `kind` a key of `_FOLDERS`."""

    game: str | None = None
    pieces: int | None = None
    kind: str | None = None


class Holding(NamedTuple):
    """The tables of one game, kind and number of pieces. `size` is in bytes."""

    game: str
    kind: str
    pieces: int
    slices: int
    slices_in_all: int
    size: int


class Clearance(NamedTuple):
    """The files and bytes that were removed, and the tables left because a link leads to them."""

    files: int
    size: int
    linked: int


def holdings(cache: Path, scope: Scope) -> list[Holding]:
    """What is there, by file names and sizes: `verify` checks the contents."""
    found: dict[tuple[str, str, int], set[str]] = defaultdict(set)
    sizes: Counter[tuple[str, str, int]] = Counter()
    for game, kind, root in _roots(cache, scope):
        for pieces, folder in _folders(root, scope):
            for path in _entries(folder):
                if (size := _table_size(path)) is not None:
                    found[game, kind, pieces].add(path.name)  # Two versions may hold one slice.
                    sizes[game, kind, pieces] += size
    return [
        Holding(*key, len(names), tables.slice_count(key[0], key[2]), sizes[key])
        for key, names in sorted(found.items())
    ]


def clear(cache: Path, scope: Scope) -> Clearance:
    """Remove our own files, and the folders that they leave empty. No link is followed."""
    removed, linked = [], 0
    for _, _, root in _roots(cache, scope):
        folders = [folder for _, folder in _folders(root, scope)]
        for path in [path for folder in (*folders, root) for path in _entries(folder)]:
            size = _table_size(path) if path.parent != root else None
            if _is_behind_link(path, cache):
                linked += size is not None
            elif size is not None or (size := _abandoned_size(path)) is not None:
                path.unlink(missing_ok=True)
                removed.append(size)
        for folder in (*folders, root, root.parent):
            if folder.is_dir() and not _is_behind_link(folder, cache):
                with suppress(OSError):  # Unless it is empty.
                    folder.rmdir()
    return Clearance(len(removed), sum(removed), linked)


def _roots(cache: Path, scope: Scope) -> Iterator[tuple[str, str, Path]]:
    if cache.exists() and not cache.is_dir():
        raise ValueError(f"the cache {cache} is not a folder")
    for game in tables.game_ids() if scope.game is None else [game_with_tables(scope.game).id]:
        for kind in _FOLDERS if scope.kind is None else [scope.kind]:
            for name in _FOLDERS[kind]:
                yield game, kind, cache / game / name


def _folders(root: Path, scope: Scope) -> list[tuple[int, Path]]:
    counts: Iterable[int] = range(2, MOST_TABLE_PIECES + 1)
    if scope.pieces is not None:
        counts = [whole_number("pieces", scope.pieces, 2, MOST_TABLE_PIECES)]
    return [(pieces, root / f"{pieces}-pieces") for pieces in counts]


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def _table_size(path: Path) -> int | None:
    """`None` unless it is one of our tables, which a power cut may have left with few bytes."""
    if _TABLE.fullmatch(path.name) and path.is_file():
        with suppress(FileNotFoundError), path.open("rb") as file:
            if _MAGIC.startswith(file.read(len(_MAGIC))):
                return path.stat().st_size
    return None


def _abandoned_size(path: Path) -> int | None:
    if _UNFINISHED.fullmatch(path.name) and path.is_file():
        with suppress(FileNotFoundError):
            status = path.stat()
            if time.time() - status.st_mtime > _ABANDONED_SECONDS:
                return status.st_size
    return None


def _is_behind_link(path: Path, cache: Path) -> bool:
    """The cache itself may be a link. Resolving also sees through Windows' junctions."""
    return path.is_symlink() or path.resolve() != cache.resolve() / path.relative_to(cache)
