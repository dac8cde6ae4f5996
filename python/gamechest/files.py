"""Writing users' files so that a failure leaves the old one as it was."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` once the block has finished without an error.

    A link is followed and permissions are kept. A device or a pipe is written directly.
    """
    name = os.fsdecode(path)
    mode = os.stat(name).st_mode if os.path.exists(name) else None
    if mode is not None and not stat.S_ISREG(mode):
        with open(name, "w", encoding="utf-8", newline="\n") as stream:
            yield stream
        return
    if not os.path.basename(name):
        raise ValueError(f"{name!r} is not the name of a file")
    if mode is not None and not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    target = os.path.realpath(name)
    draft = os.path.join(os.path.dirname(target), f".gamechest-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as stream:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            error.filename, error.filename2 = name, None
        raise


def write_text(path: FilePath, text: str) -> None:
    """Write a whole file, or leave it untouched."""
    with replacing(path) as stream:
        stream.write(text)


def same_file(one: FilePath, other: FilePath) -> bool:
    """Whether two names lead to one file, by any link, even if it doesn't exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
