import re
import subprocess
import sys
from pathlib import Path

import gamechest as gc

SCRIPT = Path(__file__).parents[2] / "examples" / "weigh_the_openings.py"


def test_it_confirms_the_lost_man_and_ranks_every_first_move():
    printed = subprocess.check_output([sys.executable, SCRIPT, "--nodes", "200000"], text=True)
    assert "After 9-14, 21-17 loses a man." in printed
    assert "After 10-14, 21-17 loses a man." in printed
    ranking = re.findall(r"\d\. (\S+) +([-+][\d.]+) men \(estimated\)", printed)
    assert {move for move, _ in ranking} == set(map(str, gc.load("checkers").start().moves()))
    worths = [float(worth) for _, worth in ranking]
    assert worths == sorted(worths, reverse=True)
