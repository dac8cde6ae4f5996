"""Writing users' files so that neither a failure nor a name used twice loses what was there."""

from __future__ import annotations

import errno
import io
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import BinaryIO, TextIO

FilePath = str | os.PathLike[str]

_MOST_LINKS = 40
_SECONDS_FOR_READERS = 5.0


@contextmanager
def replacing(path: FilePath, *, keep_old: bool = True) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` once the block has finished without an error.

    An old file with other contents is kept as `PATH.~1~`, `PATH.~2~` and so on, with a warning.
    `keep_old=False` is for a caller that was told to replace it. A link is followed and
    permissions are kept. A device, a pipe or an open descriptor is written directly.
    """
    name = os.fsdecode(path)
    descriptor = _descriptor(name)
    if descriptor is not None or (os.path.exists(name) and not os.path.isfile(name)):
        if sys.stdout is not None:
            sys.stdout.flush()
        # Opening a descriptor by name would empty the file that the shell sent it to, even by `>>`.
        where = name if descriptor is None else os.dup(descriptor)
        with open(where, "w", encoding="utf-8", newline="\n") as stream:
            yield stream
        return
    if not os.path.basename(name):
        raise ValueError(f"{name!r} is not the name of a file")
    if os.path.exists(name) and not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    target = os.path.realpath(name)
    # The block may run for hours. Until it ends the text has no name, so a kill leaves no litter.
    with ExitStack() as files:
        with blaming(name):
            spool = files.enter_context(_spool_beside(target))
        yield spool
        with blaming(name):
            spool.seek(0)
            _put_in_place(spool.buffer, target, keep_old)


def _draft_beside(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".gamechest-{os.urandom(6).hex()}.tmp")


def _spool_beside(target: str) -> TextIO:
    """A file that the system removes when it is closed."""
    if sys.platform == "win32":
        # In a folder that it may not write to, `TemporaryFile` would try two billion names.
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_BINARY | os.O_TEMPORARY
        return open(os.open(_draft_beside(target), flags), "w+", encoding="utf-8", newline="\n")
    from tempfile import TemporaryFile

    return TemporaryFile("w+", encoding="utf-8", newline="\n", dir=os.path.dirname(target))


def _descriptor(name: str) -> int | None:
    """The descriptor that a name such as `/dev/stdout` or `/dev/fd/3` leads to."""
    for _ in range(_MOST_LINKS):
        folder, last = os.path.split(name)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last) if os.path.exists(name) else None
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


def _put_in_place(source: BinaryIO, target: str, keep_old: bool) -> None:
    from shutil import copyfileobj, copymode

    draft = _draft_beside(target)
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                copymode(target, draft)
            copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        backup = _back_up(target, draft) if keep_old else None
        is_in_place = _replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    if not is_in_place:
        cause = f"another program has it open, so what was to replace it is in {draft}"
        raise PermissionError(errno.EACCES, cause, target)
    if backup:
        warnings.warn(f"{target} held something else, which is now in {backup}", stacklevel=2)


def _replace(draft: str, target: str) -> bool:
    """Windows won't replace a file that is open. A virus scanner, for one, soon lets go."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            os.replace(draft, target)
            return True
        except PermissionError:
            if os.name != "nt":
                raise
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.02)


def _back_up(target: str, draft: str) -> str | None:
    """The name of a copy of `target`, unless the draft can replace it with nothing lost."""
    from filecmp import cmp
    from shutil import copy2

    if not os.path.isfile(target) or not os.path.getsize(target) or cmp(target, draft, False):
        return None
    names = (f"{target}.~{number}~" for number in count(1))
    return copy2(target, next(name for name in names if not os.path.lexists(name)))


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Make an `OSError` name the user's file, where it would name a temporary one or none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def write_bytes(path: FilePath, data: bytes) -> None:
    """Write a whole regular file, or leave it untouched. An old one is kept, as by `replacing`."""
    _put_in_place(io.BytesIO(data), os.path.realpath(path), keep_old=True)


def same_file(one: FilePath, other: FilePath) -> bool:
    """Whether two names lead to one file, by any link, even if it doesn't exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
