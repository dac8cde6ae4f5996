"""`--plot`, which `odds` and `simulate` share."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gamechest.files import replacing


def add_plot_option(parser: argparse.ArgumentParser) -> None:
    """`--plot`, for `plotter`."""
    parser.add_argument(
        "--plot", metavar="FILE", help="also draw the chances and lengths: a .png, .svg or .pdf"
    )


@contextmanager
def plotter(path: str | None) -> Iterator[Callable[..., object]]:
    """A function that takes the arguments of `odds_figure`, and draws it if there is a path.

    The file is opened first, so that a bad name costs no work.
    """
    if path is None:
        yield lambda *_: None
        return
    from gamechest.render.odds_plot import figure_bytes, odds_figure, plot_format

    kind = plot_format(path)
    with replacing(path) as file:
        yield lambda *results: file.buffer.write(figure_bytes(odds_figure(*results), kind))
