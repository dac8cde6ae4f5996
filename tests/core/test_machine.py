"""The limits of a container, read from a copy of the files that the kernel shows."""

import os

import psutil
import pytest

import gamechest as gc
from gamechest.core import machine
from platforms import posix_only

V1 = "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n2:cpuset:/\n0::/\n"
V2 = "0::/pods/one\n"
MEMORY = psutil.virtual_memory().total

pytestmark = posix_only("cgroups")


@pytest.fixture
def container(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)

    def enter(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return enter


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cgroup": "0::/", "cpu.max": "250000 100000"}, 3),
        ({"cgroup": V2, "pods/one/cpu.max": "max 100000"}, 64),
        ({"cgroup": V2, "pods/one/cpu.max": "800000 100000", "pods/cpu.max": "5000 100000"}, 1),
        ({"cgroup": V2, "pods/one/cpu.max": "9900000 100000"}, 64),
        ({"cgroup": V1, "cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        ({"cgroup": V1, "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
    ],
)
def test_a_solver_keeps_to_the_cpu_quota(container, files, cores):
    container(files)
    assert gc.Solver().resources.threads == cores


@pytest.mark.parametrize(
    ("files", "memory"),
    [
        ({}, MEMORY),
        ({"cgroup": V2, "pods/one/memory.max": "max"}, MEMORY),
        ({"cgroup": V2, "pods/one/memory.max": "max", "pods/memory.max": 5000}, 5000),
        ({"cgroup": V1, "memory/memory.limit_in_bytes": 7000}, 7000),
        ({"cgroup": V1, "memory/docker/abc/memory.limit_in_bytes": 6000}, 6000),
        ({"cgroup": V1, "memory/memory.limit_in_bytes": 9223372036854771712}, MEMORY),
    ],
)
def test_the_memory_limit(container, files, memory):
    container(files)
    assert machine.usable_memory() == memory


@pytest.mark.parametrize(
    ("machine_has", "limit", "default"),
    [(16e9, "max", 4e9), (16e9, 2 * 10**9, 5e8), (512e9, "max", 8e9), (512e9, 64 * 10**9, 8e9)],
)
def test_the_default_memory(container, monkeypatch, machine_has, limit, default):
    pages = {"SC_PAGE_SIZE": 1000, "SC_PHYS_PAGES": int(machine_has / 1000)}
    monkeypatch.setattr(os, "sysconf", pages.get)
    container({"cgroup": V2, "pods/one/memory.max": limit})
    assert machine.default_memory() == gc.Solver().resources.memory == default


def test_a_build_that_the_container_cant_hold_is_refused(container, tmp_path):
    container({"cgroup": V1, "memory/memory.limit_in_bytes": 10**6})
    with pytest.raises(gc.TableError, match="this machine has 1 MB"):
        gc.tables.build("checkers", 5, cache=tmp_path / "cache")
