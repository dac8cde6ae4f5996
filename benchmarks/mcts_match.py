"""Play checkers against OpenSpiel's MCTS bot, with the same time for each move.

    python benchmarks/mcts_match.py --games 40 --seconds 0.1

The bot is OpenSpiel's C++ `MCTSBot` with random rollouts, on OpenSpiel's own checkers, where each
hop of a jump is an action. Our side has one thread and no tables.
"""

from __future__ import annotations

import argparse
import re
import sys
import time
from collections import Counter
from statistics import mean
from typing import Any

import pyspiel

import gamechest as gc

EXPLORATION = 2.0
BOT_MEMORY_MB = 1000


def square_of(name: str) -> int:
    """OpenSpiel's first player starts at the bottom, on a1, which is Black's square 4."""
    column, row = ord(name[0]) - ord("a"), int(name[1]) - 1
    return row * 4 + (7 - column) // 2 + 1


def hop_of(state: Any, action: int) -> tuple[int, ...]:
    text = state.action_to_string(state.current_player(), action)
    return tuple(map(square_of, re.findall(r"[a-h][1-8]", text)))


def follow(state: Any, move: Any) -> None:
    for hop in zip(move.path, move.path[1:], strict=False):
        state.apply_action(next(a for a in state.legal_actions() if hop_of(state, a) == hop))


def bots_move(bot: Any, state: Any) -> str:
    player, squares = state.current_player(), []
    while state.current_player() == player:
        actions = state.legal_actions()
        action = bot.step(state) if len(actions) > 1 else actions[0]
        start, end = hop_of(state, action)
        squares = [*(squares or [start]), end]
        state.apply_action(action)
    is_jump = abs((squares[0] - 1) // 4 - (squares[1] - 1) // 4) == 2
    return ("x" if is_jump else "-").join(map(str, squares))


def play_game(number: int, seconds: float, clocks: dict[str, list[float]]) -> str:
    game, seat = pyspiel.load_game("checkers"), number % 2
    rollouts = pyspiel.RandomRolloutEvaluator(1, number)
    bot = pyspiel.MCTSBot(
        game, rollouts, EXPLORATION, 10**9, BOT_MEMORY_MB, True, number, False,
        max_wall_clock_time=seconds,
    )  # fmt: skip
    state, match = game.new_initial_state(), gc.Match("checkers")
    solver = gc.Solver(threads=1, table_pieces=0)
    # OpenSpiel calls a game drawn after 40 plies without a capture, sooner than a Match does.
    while not match.is_over and not state.is_terminal():
        position, began = match.position, time.perf_counter()
        if position.turn == seat:
            move = solver.solve(position, time_limit=seconds).best_move
            follow(state, move)
        else:
            move = bots_move(bot, state)
        if len(position.moves()) > 1:
            clocks["gamechest" if position.turn == seat else "MCTS"].append(
                time.perf_counter() - began
            )
        match.play(move)
    return "drawn" if not match.winners else "won" if match.winners == (seat,) else "lost"


def main() -> int:
    parser = argparse.ArgumentParser(description="Play checkers against OpenSpiel's MCTS bot.")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each move")
    args = parser.parse_args()
    clocks: dict[str, list[float]] = {"gamechest": [], "MCTS": []}
    results = Counter(play_game(number, args.seconds, clocks) for number in range(args.games))
    print(", ".join(f"{results[result]} {result}" for result in ("won", "drawn", "lost")))
    for name, times in clocks.items():
        print(f"{name}: {mean(times or [0]):.3f} s a move, where there was a choice")
    return 1 if results["lost"] else 0


if __name__ == "__main__":
    sys.exit(main())
