"""A matplotlib figure of each seat's chances and of how long a game lasts."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING

import numpy as np

from gamechest.builtin.parts.drawing import INK, seat_paints
from gamechest.core.checks import listed, optional_module, quoted
from gamechest.core.solution import Solution, Status
from gamechest.render.text import counted, seat_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from gamechest.solvers.simulation import Simulation

_FORMATS = ("png", "svg", "pdf")
_MOST_BARS = 60
_SHARE_OF_GAMES_SHOWN = 0.999


def odds_figure(simulation: Simulation, solution: Solution | None = None) -> Figure:
    """The chances are those of `solution` if it has any, and otherwise the sampled ones."""
    # Not pyplot, which would keep the figure alive and might open a window.
    figure: Figure = optional_module("matplotlib.figure", "plot").Figure(
        figsize=(10, 3.8), layout="constrained"
    )
    game = simulation.position.game
    figure.suptitle(f"{game.info.title}, {counted(game.players, 'player')}", parse_math=False)
    chances, lengths = figure.subplots(1, 2, width_ratios=(2, 3))
    _draw_chances(chances, simulation, solution)
    _draw_lengths(lengths, simulation)
    for axes in (chances, lengths):
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def plot_format(path: str) -> str:
    """The kind of picture that a file's name asks for. Raises before any work is wasted."""
    optional_module("matplotlib", "plot")
    kind = os.path.splitext(path)[1].lower().lstrip(".")
    if kind not in _FORMATS:
        raise ValueError(f"a plot's name must end in one of {listed(_FORMATS)}, not {quoted(path)}")
    return kind


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """The figure as the contents of a file."""
    contents = io.BytesIO()
    figure.savefig(contents, format=kind, dpi=150)
    return contents.getvalue()


def _draw_chances(axes: Axes, simulation: Simulation, solution: Solution | None) -> None:
    game = simulation.position.game
    chances, error, source = simulation.win_chances, simulation.error, "sampled"
    if solution is not None and solution.win_chances is not None:
        chances, error = solution.win_chances, solution.error or 0
        source = "estimated" if solution.status is Status.ESTIMATED else "exact"
    seats, percents = range(game.players), 100 * np.array(chances)
    paints = seat_paints(game.seat_names)
    is_exact = source == "exact"
    bars = axes.barh(
        seats, percents, 0.7, color=paints, edgecolor=INK, xerr=None if is_exact else 100 * error
    )
    backing = {"facecolor": axes.get_facecolor(), "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, [f"{percent:.2f}%" for percent in percents], padding=4, bbox=backing)
    axes.axvline(100 / game.players, color=INK, linestyle=":", linewidth=1, zorder=0)
    axes.set_yticks(seats, [seat_name(game, seat) for seat in seats], parse_math=False)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.3 * (percents.max() + 100 * error))
    axes.set_xlabel("percent; the dotted line is an even share")
    axes.set_title(f"Share of the win, {source}" + ("" if is_exact else ", with 95% intervals"))


def _draw_lengths(axes: Axes, simulation: Simulation) -> None:
    lengths = simulation.lengths
    shortest, longest = int(lengths.min()), int(np.quantile(lengths, _SHARE_OF_GAMES_SHOWN))
    # Every bar spans the same whole number of plies, or their heights would ripple.
    width = (longest - shortest) // _MOST_BARS + 1
    edges = np.arange(shortest, longest + width + 1, width) - 0.5
    counts, _ = np.histogram(lengths, edges)
    axes.bar(edges[:-1], 100 * counts / len(lengths), 0.9 * width, align="edge", color="#6b7f99")
    axes.axvline(float(lengths.mean()), color=INK, linewidth=1, label=f"mean {lengths.mean():,.1f}")
    axes.legend(frameon=False)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.set_xlabel("plies: rolls and moves")
    axes.set_ylabel("percent of games")
    play = " and ".join(dict.fromkeys(simulation.policies))
    axes.set_title(f"Length of {counted(simulation.games, 'game')}, {play} play", parse_math=False)
