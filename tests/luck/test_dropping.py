"""The dropping games: their geometry against counting points, and how they keep score."""

import numpy as np
import pytest

import gamechest as gc
from luck_games import at, played

DROPS = 40_000


def spread_over_disc(count):
    """Evenly spaced points of the unit disc, as complex numbers."""
    steps = np.arange(count)
    return np.sqrt((steps + 0.5) / count) * np.exp(1j * steps * np.pi * (3 - np.sqrt(5)))


def spread_over_star(count):
    """The points of the disc that are in the five-pointed star drawn in it, tip upward."""
    points = spread_over_disc(count)
    normals = 1j * np.exp(2j * np.pi * np.arange(5) / 5)
    within_lines = (points[:, None] * normals.conj()).real <= np.cos(2 * np.pi / 5)
    return points[within_lines.sum(axis=1) >= 4]


def mostly_covered(shape, centre, landings, marker_radius):
    covered = np.zeros(len(landings), bool)
    near = np.flatnonzero(abs(landings - centre) < marker_radius)
    covered[near] = (abs(centre + shape - landings[near, None]) < marker_radius).mean(axis=1) > 0.5
    return covered


def judged(game, board, landings):
    """The rulebook's test for each landing of the marker's centre."""
    radius, field = board["marker"] / 2, board["field"]
    if "diamond" in field:
        is_on = abs(landings.real) + abs(landings.imag) < field["diamond"] / np.sqrt(2)
    else:
        is_on = (2 * abs(landings.real) < field["width"]) & (
            2 * abs(landings.imag) < field["height"]
        )
    results = np.where(is_on, *(("ball", "out") if game == "baseball" else ("miss", "off")))
    results = results.astype(object)
    for each in board.get("circles", []) + board.get("stars", []):
        shape = spread_over_disc(600) if "circles" in board else spread_over_star(2000)
        hit = mostly_covered(each["radius"] * shape, each["x"] + 1j * each["y"], landings, radius)
        results[hit] = each["play" if game == "baseball" else "colour"]
    for duck in board.get("ducks", []):
        hit = abs(landings - (duck["x"] + 1j * duck["y"])) + board["eye"] < radius
        results[hit] = f"duck {duck['points']}"
    if "rings" in board:
        reach = abs(abs(landings).astype(np.float32)[:, None] + radius * spread_over_disc(300))
        inner = board["bullseye"]
        for ring in board["rings"]:
            in_ring = ((inner < reach) & (reach <= ring["radius"])).mean(axis=1) >= 0.5
            results[in_ring], inner = f"ring {ring['points']}", ring["radius"]
        results[abs(landings) + radius < board["bullseye"]] = "bullseye"
    return results


@pytest.mark.parametrize(
    "game", ["baseball", "lucky-drop", "bullseye", "call-your-shots", "bang-bang"]
)
@pytest.mark.parametrize(("scatter", "aim"), [(0.6, (0.3, -0.4)), (2.0, (-1.0, 1.2))])
def test_the_chances_follow_from_the_shapes(game, scatter, aim):
    start = gc.load(game, scatter=scatter, aim=aim).start()
    chances = dict((start if start.turn == gc.CHANCE else start.play("pass")).chances())
    x, y = np.random.default_rng(1).normal(aim, scatter, (DROPS, 2)).T
    results = judged(game, start.game.rules.board, x + 1j * y)
    assert set(results) <= set(chances)
    for result, chance in chances.items():
        allowed = 4 * np.sqrt(chance * (1 - chance) / DROPS) + 0.002
        assert (results == result).mean() == pytest.approx(chance, abs=allowed), result


@pytest.mark.parametrize("game", ["baseball", "lucky-drop", "bullseye", "bang-bang"])
def test_every_result_happens_at_the_default_skill(game):
    assert min(chance for _, chance in gc.load(game).start().chances()) > 0.001


@pytest.mark.parametrize("game", ["lucky-drop", "bullseye"])
def test_no_other_aim_scores_more_than_the_default(game):
    def score(**options):
        return gc.solve(gc.load(game, scatter=0.5, **options).start()).expected_scores[0]

    others = np.random.default_rng(2).uniform(-3, 3, (25, 2))
    assert score() >= max(score(aim=aim) for aim in others)


@pytest.mark.parametrize(
    "game", ["baseball", "lucky-drop", "bullseye", "call-your-shots", "bang-bang"]
)
def test_the_steadier_hand_wins_more(game):
    assert gc.solve(gc.load(game, scatter=[1.5, 0.4]).start()).win_chances[1] > 0.7


def test_runners_advance_as_far_as_the_batter():
    position = played(gc.load("baseball").start(), "single", "2 base hit")
    assert str(position) == "inning=1 half=top runs=0,0 runners=2+3"
    assert position.play("single").scores == (1, 0)
    assert position.play("home run").scores == (3, 0)


def test_a_walk_moves_only_those_who_are_forced():
    walk = ["ball"] * 4
    position = played(at("baseball", "inning=1 half=top runs=0,0 runners=1+3"), *walk)
    assert str(position) == "inning=1 half=top runs=0,0 runners=1+2+3"
    assert played(position, *walk).scores == (1, 0)


def test_three_strikes_are_an_out_and_three_outs_change_sides():
    position = played(gc.load("baseball").start(), "triple", *["strike"] * 3)
    assert str(position) == "inning=1 half=top runs=0,0 outs=1 runners=3"
    assert str(played(position, "out", "out")) == "inning=1 half=bottom runs=0,0"


def test_baseball_ends_as_soon_as_it_is_decided():
    assert at("baseball", "inning=9 half=top runs=1,2 outs=2").play("out").winners == (1,)
    last = at("baseball", "inning=9 half=bottom runs=2,2 outs=2")
    assert last.play("home run").winners == (1,)
    assert str(last.play("out")) == "inning=10 half=top runs=2,2"
    assert at("baseball", "inning=9 half=bottom runs=3,2 outs=2").play("out").winners == (0,)


def test_lucky_drop_takes_a_point_for_leaving_the_field():
    drops = ["red", "black", "yellow", "off", "miss", "off"]
    assert played(gc.load("lucky-drop").start(), *drops).scores == (6, -2)


def test_a_call_doubles_its_colour_and_halves_the_others():
    start = gc.load("call-your-shots").start()
    assert [
        played(start, call, "blue").scores[0] for call in ("pass", "call blue", "call red")
    ] == [6, 12, 3]


def test_bang_bang_ends_at_its_target():
    shots = ["duck 15", "miss"] * 3 + ["duck 5"]
    assert played(gc.load("bang-bang").start(), *shots).winners == (0,)
    assert not played(gc.load("bang-bang", target=75).start(), *shots).is_over


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scatter": 0}, "scatter must be a number from 0.05"),
        ({"scatter": float("nan")}, "scatter must be a number"),
        ({"scatter": [1, 1, 1]}, "scatter must have 2 items"),
        ({"aim": [1]}, "aim must have 2 items"),
        ({"aim": [90, 90]}, "can't be finished"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        gc.load("bang-bang", **options)
