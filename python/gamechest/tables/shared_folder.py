"""Seeing what other machines write to a shared folder.

An NFS client remembers that a file was absent until its copy of the folder's attributes expires,
which by default takes up to a minute: see `lookupcache` and `acdirmax` in nfs(5).
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE_SECONDS = 70.0


def look_again(folder: Path) -> None:
    """Open the folder, those above it and those in it, which has NFS fetch their attributes."""
    for each in (*reversed(folder.parents), folder):
        _open(each)
    for each in folder.glob("*-pieces"):
        _open(each)


def _open(folder: Path) -> None:
    with suppress(OSError):
        os.scandir(folder).close()


def wait_until(has_appeared: Callable[[], bool], folder: Path) -> bool:
    """Ask until the answer is yes, or until even a client that ignores `look_again` would know."""
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.0
    while not has_appeared():
        if time.monotonic() >= deadline:
            return False
        time.sleep(pause)
        pause = min(2 * pause + 0.05, 5.0)
        look_again(folder)
    return True


@contextmanager
def marked(folder: Path, token: str) -> Iterator[Path | None]:
    """An empty file in the folder, or `None` if that can't be written.

    Its name is new, so no machine remembers it as absent: one that can't see it has another folder.
    """
    marker = folder / f"build-{token}.part"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        marker.touch()
    try:
        yield marker if os.path.exists(marker) else None
    finally:
        with suppress(OSError):
            marker.unlink()
