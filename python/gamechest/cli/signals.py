"""Letting a command clean up when the process is told to end."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


class _Terminated(BaseException):
    """Not a `KeyboardInterrupt`, which `play` takes for leaving the game."""


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """SIGTERM, SIGHUP and Ctrl-Break unwind the block, as Ctrl-C does, and then end the process.

    That removes half-written files and stops worker processes. A second signal ends it at once.
    """
    process, received = os.getpid(), []

    def unwind(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        if os.getpid() != process:  # A forked worker has nothing to clean up.
            signal.raise_signal(number)
        received.append(number)
        raise _Terminated

    is_main = threading.current_thread() is threading.main_thread()
    # A signal that is ignored, as under nohup, or handled by a calling program, stays so.
    taken = [each for each in _ENDINGS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    for each in taken:
        signal.signal(each, unwind)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
            # Process 1, as in a container, is not ended by a signal that it doesn't handle.
            sys.exit(128 + received[0])
