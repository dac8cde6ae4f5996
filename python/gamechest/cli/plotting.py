"""`--plot`, which `odds` and `simulate` share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gamechest.core.checks import optional_module, quoted
from gamechest.core.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_plot_option(parser: argparse.ArgumentParser) -> None:
    """`--plot`, for `plotter`."""
    parser.add_argument(
        "--plot", metavar="FILE", help="also draw the chances and lengths: a .png, .svg or .pdf"
    )


@contextmanager
def plotter(path: str | None) -> Iterator[Callable[[Callable[[], Figure]], object]]:
    """A function that, if there is a path, asks for a figure and writes it there.

    The file is opened first, so that a bad name costs no work.
    """
    if path is None:
        yield lambda draw: None
        return
    optional_module("matplotlib", "plot")
    kind = os.path.splitext(path)[1].lower().lstrip(".")
    if kind not in ("png", "svg", "pdf"):
        raise ValueError(f"a plot's name must end in one of png, svg, pdf, not {quoted(path)}")
    with replacing(path) as file:
        yield lambda draw: draw().savefig(file.buffer, format=kind, dpi=150)
