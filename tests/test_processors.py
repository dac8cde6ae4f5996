"""The choice of vector code, on processors that QEMU emulates."""

import platform
import shutil
import subprocess
import sys

import pytest

from table_files import UNDER_ASAN


@pytest.mark.skipif(
    UNDER_ASAN or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="needs qemu-user",
)
@pytest.mark.parametrize(
    ("processor", "widest"),
    [
        ("Haswell,vendor=HygonGenuine", "avx2"),
        ("Haswell,vendor=CentaurHauls", "avx2"),
        ("Nehalem,vendor=  Shanghai  ", "plain"),
        ("Haswell,-xsave", "plain"),
    ],
)
def test_features_count_whoever_made_the_processor(processor, widest):
    code = "from gamechest import _core; print(_core.instruction_set())"
    command = ["qemu-x86_64", "-cpu", processor, sys.executable, "-c", code]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert run.stdout.strip() == widest, run.stderr
