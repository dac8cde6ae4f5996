"""What each level scores against the one below, by `gamechest match`.

    python benchmarks/levels.py checkers --pairs 100
    python benchmarks/levels.py tic-tac-toe -o rows=8 -o columns=8 -o in_a_row=5 --levels 2 5

Other options go to `gamechest match`. The levels were tuned with seeds from 1000 up. No game is
adjudicated, since a weak level may well throw away a won ending.
"""

import argparse
import io
import json
import time
from contextlib import redirect_stdout

from gamechest.cli import main as gamechest

TARGET = 0.65, 0.85


def report_of(game: str, level: int, seed: int, options: list[str]) -> dict:
    """Checkers deals its ballots. In the other games, the levels vary the openings themselves."""
    words = ["match", f"level={level}", f"level={level - 1}", "--game", game, "--json"]
    words += ["--seed", str(seed + level), "--adjudicate", "0", "--random-plies", "0", *options]
    with redirect_stdout(io.StringIO()) as output:
        if status := gamechest(words):
            raise SystemExit(status)
    return json.loads(output.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("game")
    parser.add_argument("--levels", nargs=2, type=int, default=(2, 10), metavar=("FROM", "TO"))
    parser.add_argument("--seed", type=int, default=0)
    args, options = parser.parse_known_args()
    print("level  score   won  drawn  lost  ms a move")
    for level in range(args.levels[0], args.levels[1] + 1):
        found = report_of(args.game, level, args.seed, options)
        cost = 1000 * found["engines"][0]["cpu_per_searched_move"]
        miss = "" if TARGET[0] <= found["score"] <= TARGET[1] else "  outside 65% to 85%"
        counts = "{score:6.1%} {wins:5} {draws:6} {losses:5}".format_map(found)
        print(f"{level:5} {counts} {cost:10.1f}{miss}", flush=True)
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
