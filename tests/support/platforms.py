"""Marks for tests of what only some systems have."""

import ctypes
import os
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory

import pytest

ON_WINDOWS = sys.platform == "win32"
UNDER_WINE = ON_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")

windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="is about Windows")


def posix_only(what):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows has no {what}")


def _can_link():
    """Windows asks for a privilege, and Wine only pretends."""
    with TemporaryDirectory() as folder:
        with suppress(OSError):
            os.symlink("target", os.path.join(folder, "link"))
        return os.listdir(folder) == ["link"]


needs_links = pytest.mark.skipif(not _can_link(), reason="can't make a symbolic link")
