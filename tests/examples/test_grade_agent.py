import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "examples" / "grade_agent.py"
WORST_AGENT = """
import gamechest as gc

def worst(position, rng):
    return str(gc.analyse(position)[-1][0])
"""


def run(*arguments, folder=None):
    command = [sys.executable, SCRIPT, "--positions", "40", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder)


def grade(*arguments, folder=None):
    result = run(*arguments, folder=folder)
    assert result.returncode == 0, result.stderr
    return int(re.search(r"kept the result in (\d+)% of 40 positions", result.stdout)[1])


@pytest.mark.parametrize("game", ["tic-tac-toe", "fox-and-geese", "checkers"])
def test_perfect_play_gets_full_marks_and_random_play_does_not(game):
    assert grade("--game", game, "--agent", "perfect") == 100
    assert 0 < grade("--game", game, "--agent", "random") < 90


def test_rollouts_beat_random_play():
    assert grade("--game", "tic-tac-toe") > grade("--game", "tic-tac-toe", "--agent", "random")


def test_a_users_agent_is_found_in_the_current_folder(tmp_path):
    (tmp_path / "mine.py").write_text(WORST_AGENT)
    assert grade("--game", "fox-and-geese", "--agent", "mine:worst", folder=tmp_path) == 0


def test_a_missing_agent_is_named():
    result = run("--agent", "nowhere:nothing")
    assert result.returncode == 2
    assert "no agent 'nowhere:nothing'" in result.stderr
