import runpy
from pathlib import Path


def test_the_network_comes_between_random_and_perfect_play():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "learn_an_ending.py"))
    shares = example["main"](steps=3000)
    assert shares["random"] + 0.1 < shares["network"] < shares["tables"] == 1
