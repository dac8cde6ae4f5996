"""Writing users' files so that a failure leaves the old one as it was."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TextIO, cast

FilePath = str | os.PathLike[str]

_MOST_LINKS = 40


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` once the block has finished without an error.

    A link is followed and permissions are kept. A stream (see `is_stream`) is written directly.
    """
    from tempfile import TemporaryFile

    name = os.fsdecode(path)
    if is_stream(name):
        with _opened_stream(name) as stream:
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
            _put_in_place(cast(BinaryIO, spool.buffer), target)


def is_stream(path: FilePath) -> bool:
    """Whether a name is a device, a pipe or an open descriptor, so that nothing may replace it."""
    name = os.fsdecode(path)
    return _descriptor(name) is not None or (os.path.exists(name) and not os.path.isfile(name))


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


def _opened_stream(name: str) -> TextIO:
    if (descriptor := _descriptor(name)) is None:
        return open(name, "w", encoding="utf-8", newline="\n")
    if sys.stdout is not None:
        sys.stdout.flush()
    # Opening it by name would empty the file that the shell sent it to, even after `>>`.
    return open(descriptor, "w", encoding="utf-8", newline="\n", closefd=False)


def _put_in_place(source: BinaryIO, target: str) -> None:
    from shutil import copyfileobj, copymode

    draft = os.path.join(os.path.dirname(target), f".gamechest-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.exists(target):
                copymode(target, draft)
            copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Make an error name the user's file, and not a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def write_text(path: FilePath, text: str) -> None:
    """Write a whole file, or leave it untouched."""
    with replacing(path) as stream:
        stream.write(text)


def write_bytes(path: FilePath, data: bytes) -> None:
    """Write a whole regular file, or leave it untouched."""
    _put_in_place(io.BytesIO(data), os.fsdecode(path))


def same_file(one: FilePath, other: FilePath) -> bool:
    """Whether two names lead to one file, by any link, even if it doesn't exist yet."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
