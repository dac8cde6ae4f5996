"""The Dask cluster that `--scheduler` names."""

from __future__ import annotations

from typing import Any

from gamechest.core.checks import optional_module

_SCHEDULER_SECONDS = 10


def connected(address: str) -> Any:
    """A client, which is a context manager. Raises `OSError` if no scheduler answers."""
    return optional_module("distributed", "dask").Client(address, timeout=_SCHEDULER_SECONDS)
