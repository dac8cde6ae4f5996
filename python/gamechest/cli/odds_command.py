"""`gamechest odds`."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any, NamedTuple

import gamechest
from gamechest.cli import common
from gamechest.cli.descriptions import describe_lengths, describe_solution
from gamechest.cli.plotting import add_plot_option, plotter
from gamechest.cli.terminal import columns, filled
from gamechest.core.position import Position
from gamechest.core.solution import Solution, Status

if TYPE_CHECKING:
    from gamechest.solvers.simulation import Simulation
    from gamechest.solvers.solver import Solver

HELP = "Say how fair a game of chance is and how long it lasts, or list that for every one."

_SECONDS_FOR_A_ROW = 5.0
_TRIAL_GAMES = 20
_PLIES_FOR_A_ROW, _PLIES_FOR_ONE_GAME = 100_000, 500_000
_NOTE = (
    "A seat's figure is its share of the win in percent: with best play, or where estimated with "
    "the policy that `gamechest odds GAME` names. Plies are rolls and moves: the mean of sampled "
    "games in which any choices are random."
)


class _Odds(NamedTuple):
    solution: Solution
    sample: Simulation

    def to_dict(self) -> dict[str, Any]:
        lengths = {"mean_length": float(self.sample.lengths.mean()), "sampled": self.sample.games}
        return self.solution.to_dict() | {"players": self.sample.position.game.players} | lengths


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_game_arguments(parser, "an id from `gamechest games` (default: all, in one table)")
    add_plot_option(parser)
    common.add_json_option(parser)
    common.add_solver_options(
        parser, f"seconds for each game (default in the table: {_SECONDS_FOR_A_ROW:g})"
    )


def run(args: argparse.Namespace) -> int:
    if not args.game:
        return _run_for_every_game(args)
    position = common.game_position(args)
    with plotter(args.plot) as plot:
        odds = _odds(position, common.make_solver(args), common.limits(args), _PLIES_FOR_ONE_GAME)
        plot(odds.sample.plot)
    if args.json:
        common.print_json(odds.to_dict())
    else:
        print(f"{describe_solution(odds.solution)}\n{describe_lengths(odds.sample)}")
    return 0


def _odds(position: Position, solver: Solver, limits: dict[str, Any], plies: int) -> _Odds:
    """The lengths come from about so many plies of seeded play, so they are the same every time."""
    solution = solver.solve(position, **limits)
    trial = gamechest.simulate(position, _TRIAL_GAMES, seed=0)
    games = max(int(float(f"{plies / max(trial.lengths.mean(), 10):.0e}")), _TRIAL_GAMES)
    return _Odds(solution, gamechest.simulate(position, games, seed=1))


def _run_for_every_game(args: argparse.Namespace) -> int:
    from gamechest.core.progress import Progress

    if args.option or args.position or args.plot:
        raise ValueError("--option, --position and --plot need a game: gamechest odds GAME ...")
    players = 2 if args.players is None else args.players
    ids = [
        info.id
        for info in gamechest.games()
        if info.kind in ("luck", "dexterity") and players in info.players
    ]
    if not ids:
        raise ValueError(f"no game of chance is for {players} players: they take 1 to 12")
    if args.time_limit is None and args.node_limit is None:
        args.time_limit = _SECONDS_FOR_A_ROW
    solver, found = common.make_solver(args, progress=False), []
    with Progress("Solving every game") as progress:
        for game_id in ids:
            start = common.load_game(game_id, args).start()
            found.append(_odds(start, solver, common.limits(args), _PLIES_FOR_A_ROW))
            progress(len(found), len(ids))
    if args.json:
        common.print_json([odds.to_dict() for odds in found])
        return 0
    heading = ["Game", *(f"Seat {seat}" for seat in range(players)), "Plies", "Status"]
    print(columns([heading, *map(_row, found)], right=range(1, players + 2)))
    print(f"\n{filled(_NOTE.split())}")
    return 0


def _row(odds: _Odds) -> list[str]:
    solution, game = odds.solution, odds.sample.position.game
    shares = [f"{100 * chance:.2f}" for chance in solution.win_chances or ()]
    status = str(solution.status)
    if solution.status is Status.ESTIMATED and solution.error is not None:
        status += f" ±{100 * solution.error:.2f}"
    return [game.id, *(shares or "?" * game.players), f"{odds.sample.lengths.mean():.0f}", status]
