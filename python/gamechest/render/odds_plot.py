"""A matplotlib figure of each seat's chances and of how long a game lasts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gamechest.core.checks import optional_module
from gamechest.core.game import Game
from gamechest.render.drawing import INK, seat_paints
from gamechest.render.text import counted, seat_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import NDArray

_FEWEST_BARS, _MOST_BARS = 15, 60
_SHARE_OF_GAMES_SHOWN = 0.999


class Shares(NamedTuple):
    """Each seat's share of the win, its 95% half-width if sampled, and whose play it describes."""

    chances: Sequence[float]
    error: float | None
    play: str


class Lengths(NamedTuple):
    """The chance of each number of plies, from 0, and whose play it describes."""

    chances: NDArray[np.float64]
    play: str


def odds_figure(game: Game, lengths: Lengths, shares: Shares | None = None) -> Figure:
    """A histogram of the lengths, beside the shares if there are any."""
    # Not pyplot, which would keep the figure alive and might open a window.
    figure: Figure = optional_module("matplotlib.figure", "plot").Figure(
        figsize=(10 if shares else 6.5, 3.8), layout="constrained"
    )
    figure.suptitle(f"{game.info.title}, {counted(game.players, 'player')}", parse_math=False)
    if shares is None:
        _draw_lengths(figure.subplots(), lengths)
    else:
        left, right = figure.subplots(1, 2, width_ratios=(2, 3))
        _draw_shares(left, game, shares)
        _draw_lengths(right, lengths)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _draw_shares(axes: Axes, game: Game, shares: Shares) -> None:
    seats, percents = range(game.players), 100 * np.array(shares.chances)
    error = None if shares.error is None else 100 * shares.error
    paints = seat_paints(game.seat_names)
    bars = axes.barh(seats, percents, 0.7, color=paints, edgecolor=INK, xerr=error)
    backing = {"facecolor": axes.get_facecolor(), "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, [f"{percent:.2f}%" for percent in percents], padding=4, bbox=backing)
    axes.axvline(100 / game.players, color=INK, linestyle=":", linewidth=1, zorder=0)
    axes.set_yticks(seats, [seat_name(game, seat) for seat in seats], parse_math=False)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.3 * (percents.max() + (error or 0)))
    axes.set_xlabel("percent; the dotted line is an even share")
    source = "exact" if error is None else "with 95% intervals"
    axes.set_title(f"Share of the win, {source}\n{shares.play}", parse_math=False)


def _draw_lengths(axes: Axes, lengths: Lengths) -> None:
    chances = lengths.chances
    unshown = 1 - _SHARE_OF_GAMES_SHOWN
    shortest, longest = np.searchsorted(chances.cumsum(), [unshown / 100, 1 - unshown]).tolist()
    # Every bar spans the same whole number of plies, or their heights would ripple.
    width = (longest - shortest) // _MOST_BARS + 1
    firsts = np.arange(shortest, longest + 1, width)
    heights = [100 * chances[first : first + width].sum() for first in firsts]
    axes.bar(firsts - 0.5 + width / 2, heights, 0.9 * width, color="#6b7f99")
    if shortest == longest:
        summary = f"always {counted(shortest, 'ply', 'plies')}"
    else:
        mean = float(chances @ np.arange(len(chances)))
        axes.axvline(mean, color=INK, linewidth=1)
        summary = f"{mean:,.1f} plies on average (the line)"
    if (spare := _FEWEST_BARS - len(firsts)) > 0:
        axes.set_xlim(max(shortest - spare / 2, 0) - 1, longest + spare / 2 + 1)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    axes.set_xlabel("plies: rolls and moves")
    axes.set_ylabel("percent of games")
    axes.set_title(f"Length: {summary}\n{lengths.play}", parse_math=False)
