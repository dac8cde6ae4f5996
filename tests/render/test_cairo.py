"""Every kind of picture, drawn by CairoSVG, which knows less of SVG and CSS than a browser."""

import io
import random
from pathlib import Path

import numpy as np
import pytest

import gamechest as gc
from cli_runner import output
from gamechest.core.plain_states import text_as_svg
from gamechest.render.marked_svg import marked_svg

cairosvg = pytest.importorskip("cairosvg")
Image = pytest.importorskip("PIL.Image")

DOCS = Path(__file__).parents[2] / "docs"


def pixels(svg):
    png = cairosvg.svg2png(svg.encode())
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")).astype(int)


def assert_is_drawn(svg):
    inside = pixels(svg)[4:-4, 4:-4]  # The corners are rounded.
    assert (inside[..., 3] == 255).all()
    assert np.ptp(inside[..., :3].mean(axis=2)) > 100


@pytest.mark.parametrize("game", [info.id for info in gc.games()])
def test_a_games_start_and_a_later_position_are_drawn(game):
    start = position = gc.load(game).start()
    move, rng = None, random.Random(1)
    for _ in range(7):
        if not position.is_over:
            position = position.play(move := rng.choice(position.moves()))
    assert_is_drawn(start.svg(size=200))
    assert_is_drawn(marked_svg(position, move, next(iter(position.moves()), None), flipped=True))


def test_a_heat_map_and_the_card_of_a_users_game_are_drawn():
    assert_is_drawn(gc.statistics("rodeo").svg())
    assert_is_drawn(text_as_svg("Nim", "heap: 3"))


def test_a_plot_is_drawn(tmp_path):
    pytest.importorskip("matplotlib")
    output("simulate", "regatta", "-n", 50, "--plot", tmp_path / "plot.svg")
    assert_is_drawn((tmp_path / "plot.svg").read_text("utf-8"))


def test_the_numbers_of_the_squares_are_not_hidden_by_their_halo():
    position = gc.load("checkers").position("B:W32:B1")
    plain, numbered = (pixels(position.svg(numbers=each, size=1188)) for each in (False, True))
    is_white = [(each[..., :3] == 255).all(axis=2).sum() for each in (plain, numbered)]
    assert is_white[1] - is_white[0] > 32 * 50


def test_the_readmes_picture_is_what_the_library_draws():
    svg = gc.load("checkers").position("W:WK19,K23:B12,K28").svg(arrows=["23-27"])
    assert (DOCS / "first-position.svg").read_text().strip() == svg
    assert_is_drawn(svg)
