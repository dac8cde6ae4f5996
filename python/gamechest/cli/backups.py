"""Replacing an output file without losing what a user has edited in it."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from gamechest.cli.terminal import complain
from gamechest.core.files import is_stream, replacing


@contextmanager
def replacing_with_backup(path: str) -> Iterator[Callable[[str], None]]:
    """A function that writes to `path`. An old file that differs is kept as `PATH.~1~`, or 2..."""
    written = hashlib.sha256()
    with replacing(path) as stream:

        def write(text: str) -> None:
            written.update(text.encode())
            stream.write(text)

        yield write
        if _is_users_file(path) and _digest(path) != written.digest():
            complain(f"{path} was there with other contents, which are now in {_back_up(path)}")


def _is_users_file(path: str) -> bool:
    return not is_stream(path) and os.path.isfile(path) and os.path.getsize(path) > 0


def _digest(path: str) -> bytes:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.digest()


def _back_up(path: str) -> str:
    names = (f"{path}.~{number}~" for number in count(1))
    name = next(name for name in names if not os.path.lexists(name))
    shutil.copy2(path, name)
    return name
