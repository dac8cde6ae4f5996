"""Progress bars for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

from gamechest.core.late_imports import no_fork

ProgressCallback = Callable[[str, float, float], None]
"""Called with what is being done, how much is done, and how much there is, or 0 if that is open."""


_QUIET_SECONDS = 1.0


def _someone_is_watching() -> bool:
    in_notebook = "ipykernel" in sys.modules
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def _layout(total: float) -> str:
    return "{desc} {percentage:3.0f}%|{bar}| {remaining} left" if total else "{desc} for {elapsed}"


class Progress:
    """A context manager to call with `(done, total)` as work goes on.

    With `setting=None`, a bar appears after a second on a terminal or in a notebook. `True` shows
    it anywhere, `False` nowhere, and a function gets every report in place of the bar.
    """

    def __init__(self, label: str, setting: bool | ProgressCallback | None = None) -> None:
        self._label = label
        self._setting = setting
        self._shown = setting is True or (setting is None and _someone_is_watching())
        self._began = time.monotonic()
        self._bar: Any = None

    def __call__(self, done: float, total: float) -> None:
        if callable(self._setting):
            self._setting(self._label, done, total)
        elif self._shown and (done or total) and time.monotonic() - self._began >= _QUIET_SECONDS:
            if self._bar is None:
                with no_fork:
                    from tqdm import tqdm

                self._bar = tqdm(
                    miniters=0,
                    desc=self._label,
                    total=total,
                    initial=done,
                    leave=False,
                    bar_format=_layout(total),
                )
            self._bar.total, self._bar.bar_format = total, _layout(total)
            self._bar.update(min(done, total or done) - self._bar.n)

    def report(self, label: str, done: float, total: float) -> None:
        """The same for work of several parts, each with a label and a bar of its own."""
        if label != self._label:
            self.__exit__()
            self._label, self._bar = label, None
        self(done, total)

    def announce(self, message: str) -> None:
        """Say something at once, wherever a bar would be shown."""
        if callable(self._setting):
            self._setting(message, 0, 0)
        elif self._shown:
            print(message, file=sys.stderr)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()
