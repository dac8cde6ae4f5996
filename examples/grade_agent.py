"""Grade an agent against perfect play.

    python examples/grade_agent.py --game checkers --agent rollouts
    python examples/grade_agent.py --game tic-tac-toe --agent my_module:my_agent

An agent is a function `agent(position, rng) -> move`. It is shown positions from random games in
which every move has a proven value and at least one move is a mistake.
"""

from __future__ import annotations

import argparse
import pkgutil
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import gamechest as gc

Agent = Callable[[gc.Position, random.Random], Any]
Values = dict[Any, gc.Solution]

# Checkers is graded on endings, whose tables take a moment to build.
MOST_PIECES = {"checkers": 4, "help-yourself": 4, "fox-and-geese": 5, "tic-tac-toe": 9}
GAMES_SAMPLED = 3000


def random_agent(position: gc.Position, rng: random.Random) -> Any:
    return rng.choice(position.moves())


def rollout_agent(position: gc.Position, rng: random.Random) -> Any:
    """The move that does best in a few short random games."""

    def result(move: Any) -> int:
        after = position.play(move)
        for _ in range(40):
            if after.is_over:
                break
            after = after.play(random_agent(after, rng))
        return sum(1 if seat == position.turn else -1 for seat in after.winners)

    return max(position.moves(), key=lambda move: sum(result(move) for _ in range(10)))


def perfect_agent(position: gc.Position, rng: random.Random) -> Any:
    return gc.solve(position).best_move


AGENTS = {"random": random_agent, "rollouts": rollout_agent, "perfect": perfect_agent}


def decisions(game: gc.Game, rng: random.Random) -> Iterator[tuple[gc.Position, Values]]:
    """Different positions where the choice matters, each with its moves' values, best first."""
    seen = set()
    for _ in range(GAMES_SAMPLED):
        match, small = gc.Match(game), []
        while not match.is_over:
            if len(match.position.pieces) <= MOST_PIECES[game.id] and match.position not in seen:
                small.append(match.position)
            match.play(random_agent(match.position, rng))
        for position in rng.sample(small, min(len(small), 1)):
            seen.add(position)
            values = dict(gc.analyse(position))
            outcomes = {solution.outcome for solution in values.values()}
            if None not in outcomes and len(outcomes) > 1:
                yield position, values


def report(agent: Agent, game: gc.Game, positions: int, seed: int) -> Iterator[str]:
    """The lines of the agent's grades."""
    agent_rng = random.Random(seed)
    tally: Counter[str] = Counter()
    mistakes = []
    graded = list(islice(decisions(game, random.Random(seed)), positions))
    for position, values in graded:
        move = position.parse_move(agent(position, agent_rng))
        best, chosen = next(iter(values.values())), values[move]
        if chosen.outcome != best.outcome:
            tally[f"turned a {best.outcome} into a {chosen.outcome}"] += 1
            mistakes.append(
                f"  {position}: {move} is a {chosen.outcome}, {best.best_move} a {best.outcome}"
            )
        elif chosen.distance != best.distance:
            tally["kept the win, but slowed it"] += 1
        else:
            tally["played a best move"] += 1
    kept = 1 - len(mistakes) / len(graded)
    yield f"{game.info.title}: the agent kept the result in {kept:.0%} of {len(graded)} positions"
    yield from (f"{count:6}  {grade}" for grade, count in tally.most_common())
    if mistakes:
        yield "Some of its mistakes:"
        yield from mistakes[:3]


def main() -> None:
    parser = argparse.ArgumentParser(description="Grade an agent against perfect play.")
    parser.add_argument("--game", choices=MOST_PIECES, default="checkers")
    parser.add_argument("--agent", default="rollouts", help=f"{', '.join(AGENTS)} or MODULE:NAME")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.positions < 1:
        parser.error("--positions must be 1 or more")
    sys.path.append(str(Path.cwd()))
    try:
        agent = AGENTS.get(args.agent) or pkgutil.resolve_name(args.agent)
    except (ImportError, AttributeError, ValueError) as error:
        parser.error(f"there is no agent {args.agent!r}: {error}")
    if not callable(agent):
        parser.error(f"{args.agent!r} is not a function: name one as MODULE:NAME")
    print(*report(agent, gc.load(args.game), args.positions, args.seed), sep="\n")


if __name__ == "__main__":
    main()
