"""Writing users' files so that neither a failure nor a name used twice loses what was there."""

from __future__ import annotations

import errno
import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import BinaryIO, TextIO, cast

FilePath = str | os.PathLike[str]

_MOST_LINKS = 40


@contextmanager
def replacing(path: FilePath, *, keep_old: bool = True) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` once the block has finished without an error.

    An old file with other contents is kept as `PATH.~1~`, `PATH.~2~` and so on, with a warning.
    `keep_old=False` is for a caller that was told to replace it. A link is followed and
    permissions are kept. A device, a pipe or an open descriptor is written directly.
    """
    from tempfile import TemporaryFile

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
        with _blaming(name):
            spool = files.enter_context(
                TemporaryFile("w+", encoding="utf-8", newline="\n", dir=os.path.dirname(target))
            )
        yield spool
        with _blaming(name):
            spool.seek(0)
            _put_in_place(cast(BinaryIO, spool.buffer), target, keep_old)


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

    draft = os.path.join(os.path.dirname(target), f".gamechest-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                copymode(target, draft)
            copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        backup = _back_up(target, draft) if keep_old else None
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    if backup:
        warnings.warn(f"{target} held something else, which is now in {backup}", stacklevel=2)


def _back_up(target: str, draft: str) -> str | None:
    """The name of a copy of `target`, unless the draft can replace it with nothing lost."""
    from filecmp import cmp
    from shutil import copy2

    if not os.path.isfile(target) or not os.path.getsize(target) or cmp(target, draft, False):
        return None
    names = (f"{target}.~{number}~" for number in count(1))
    return copy2(target, next(name for name in names if not os.path.lexists(name)))


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Make an error name the user's file, and not a temporary one."""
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
