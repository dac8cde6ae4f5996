"""The rules are stated for any board, which only C++ can show, since every game has 32 squares."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_the_rules_agree_with_a_plain_model_on_18_32_and_50_squares(tmp_path):
    source, program = ROOT / "tests" / "native" / "geometry.cpp", tmp_path / "geometry"
    options = ["-std=c++20", "-Og", "-DGAMECHEST_CHECKS", f"-I{ROOT / 'cpp'}"]
    subprocess.run(["c++", *options, source, "-o", program], check=True)
    run = subprocess.run([program], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout.count("ok: ")) == (0, 18), run.stdout + run.stderr
