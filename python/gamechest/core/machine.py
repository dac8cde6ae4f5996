"""The cores and memory that this process may use, inside a container too."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MOST_DEFAULT_MEMORY = 8 * 10**9
_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores that this process may run on, or its CPU quota, rounded up, if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [_numbers(group, "cpu.max") for group in _groups("")]
    quotas += [_numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu")]
    return min([cores or 1, *(math.ceil(each[0] / each[1]) for each in quotas if len(each) == 2)])


def usable_memory() -> int:
    """The bytes of memory that this machine has, or its container if that has less."""
    if sys.platform == "win32":
        import psutil

        return psutil.virtual_memory().total
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for controller, name in (("", "memory.max"), ("memory", "memory.limit_in_bytes")):
        for group in _groups(controller):
            limits += _numbers(group, name)
    return min(limits)


def default_memory() -> int:
    """The default limit in bytes: a quarter of `usable_memory()`, and at most 8 GB."""
    return min(usable_memory() // 4, _MOST_DEFAULT_MEMORY)


def processor_name() -> str:
    """The processor's model, or failing that its architecture."""
    import platform
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            command = ["sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True).strip()
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of those above it, whose limits bind it too.

    Version 1 has a tree for each controller. The one tree of version 2 has the controller "".
    A container often sees only its own group, as the root, so some folders won't exist.
    """
    try:
        memberships = _MEMBERSHIPS.read_text(errors="surrogateescape").splitlines()
    except OSError:
        return
    for line in memberships:
        controllers, _, path = line.partition(":")[2].partition(":")
        if controller in controllers.split(","):
            group = PurePosixPath(path.lstrip("/"))
            yield from (_CGROUPS / controller / each for each in (group, *group.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The positive numbers in some files of a cgroup. No limit is written as `max` or -1."""
    try:
        words = [word for name in names for word in (group / name).read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words if word.isdecimal() and int(word)]
