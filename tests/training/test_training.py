"""The trainer, on a run of a few seconds."""

import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import gamechest as gc
from gamechest._core import training
from gamechest.tables.native import open_engine
from gamechest.training import calibration, weights
from gamechest.training.__main__ import main
from network_inputs import SQUARE_OF_BIT
from platforms import posix_only

NETWORKS = gc.Solver().resources.networks
SMALL = [
    "--samples",
    "12000",
    "--nodes",
    "80",
    "--batch",
    "256",
    "--table-pieces",
    "3",
    "--final-passes",
    "0",
]


def train(folder, generations, *more):
    main(["checkers", str(folder), "--generations", str(generations), *SMALL, *more])
    return folder / f"{generations:03}"


def layers_in(path):
    return weights.merged(weights.weights_in_file(path.read_bytes(), 128))


def positions_of(samples):
    def squares(word, mark=""):
        return [f"{mark}{SQUARE_OF_BIT[bit]}" for bit in range(32) if word >> bit & 1]

    return [
        gc.load("checkers").position(
            f"B:W{','.join(squares(their_men) + squares(their_kings, 'K'))}"
            f":B{','.join(squares(men) + squares(kings, 'K'))}"
        )
        for men, their_men, kings, their_kings in samples["inputs"].tolist()
    ]


@pytest.fixture(scope="module")
def last(tmp_path_factory):
    return train(tmp_path_factory.mktemp("run"), 2, "--threads", "1")


def test_a_run_is_the_same_when_resumed_and_on_more_threads(last, tmp_path):
    made_first = (train(tmp_path, 1, "--threads", "3") / "checkers.nnue").stat().st_ino
    resumed = train(tmp_path, 2, "--threads", "3")
    assert (tmp_path / "001" / "checkers.nnue").stat().st_ino == made_first
    for name in ("samples.npy", "checkers.nnue"):
        assert (resumed / name).read_bytes() == (last / name).read_bytes()


def test_a_folder_with_another_recipe_is_refused(last):
    with pytest.raises(SystemExit, match="other settings"):
        train(last.parent, 3, "--seed", "1")


def test_a_released_run_goes_on(last, tmp_path):
    shutil.copytree(last.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "recipe.json").write_text(
        '{"game": "checkers", "seed": 0, "samples": 12000, "nodes": 80, "passes": 6,'
        ' "batch": 256, "rate": 0.002, "table_pieces": 3}'
    )
    assert (train(tmp_path, 3) / "checkers.nnue").exists()


@pytest.fixture(scope="module")
def improved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("improved")
    more = ["--samples=6000", "--keep=0.75", "--outcome-pieces=5", f"--cache={folder / 'tables'}"]
    return train(folder, 1, f"--start={NETWORKS}", *more)


def test_a_run_starts_from_the_network_given(improved, last):
    given = (NETWORKS / "checkers.nnue").read_bytes()
    assert (improved.with_name("000") / "checkers.nnue").read_bytes() == given
    assert (improved / "checkers.nnue").read_bytes() != given
    recipe = json.loads((improved.parent / "recipe.json").read_text())
    same = [f"--{name.replace('_', '-')}={recipe[name]}" for name in ("samples", "outcome_pieces")]
    for other in ([], [f"--start={last}"]):
        with pytest.raises(SystemExit, match="other settings"):
            train(improved.parent, 2, *same, *other)


def test_the_result_keeps_its_share_of_the_first_weights(improved):
    first, fitted, final = (
        layers_in(folder / "checkers.nnue")["input"]
        for folder in (NETWORKS, improved, improved.with_name("final"))
    )
    assert 0 < np.std(final - first) < np.std(final - fitted) * 0.6


def test_a_run_starts_from_another_game_and_ends_at_another_width(tmp_path, monkeypatch):
    start = NETWORKS / "corner-checkers.nnue"
    final = train(tmp_path, 1, "--samples=2000", f"--start={start}", "--width=512").with_name(
        "final"
    )
    assert (
        layers_in(tmp_path / "000" / "checkers.nnue")["input"] == layers_in(start)["input"]
    ).all()
    layers, samples = layers_in(final / "checkers.nnue"), np.load(tmp_path / "001" / "samples.npy")
    assert weights.Shape.of(layers) == (128, 512)
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(final))
    engine = open_engine(gc.load("checkers"), gc.Solver().resources)
    _, scores = zip(*training.evaluate(engine, positions_of(samples[::10])), strict=True)
    fitted = calibration.scores(layers, samples["inputs"][::10], samples["phase"][::10])
    assert np.abs(np.array(scores) / 100 - fitted).mean() < 0.03 < fitted.std() / 10


def test_endings_are_labelled_by_the_outcome_tables(improved):
    samples = np.load(improved / "samples.npy")
    solver, found = gc.Solver(table_pieces=5), []
    for position, value in zip(positions_of(samples), samples["value"], strict=True):
        seats = [piece.seat for piece in position.pieces.values()]
        if len(seats) == 4 and sum(seats) == 2:
            found.append((solver.solve(position).outcome, value))
    values = {each: {value for outcome, value in found if outcome is each} for each in gc.Outcome}
    assert values[gc.Outcome.DRAW] == {0}
    assert min(values[gc.Outcome.WIN]) > 0.85
    assert max(values[gc.Outcome.LOSS]) < -0.85


def test_bad_settings_are_refused_before_anything_is_written(tmp_path):
    (tmp_path / "checkers.nnue").write_bytes((NETWORKS / "checkers.nnue").read_bytes()[:-1])
    for setting, words in [
        (f"--start={tmp_path}", "checkers.nnue is cut short"),
        (f"--start={tmp_path / 'checkers.nnue'}", "checkers.nnue is cut short"),
        (f"--start={tmp_path / 'nowhere'}", "or a folder that holds checkers.nnue"),
        ("--outcome-pieces=99", "--outcome-pieces"),
        ("--keep=0.5", "needs --start"),
        ("--rate=nan", "--rate"),
        ("--passes=-1", "--passes"),
    ]:
        with pytest.raises(SystemExit, match=words):
            train(tmp_path / "run", 1, setting)
    assert not (tmp_path / "run").exists()


def test_it_learns_that_pieces_count(last, monkeypatch):
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(last))
    game = gc.load("checkers")
    ahead, behind = game.position("B:W27-32:B1-10"), game.position("W:W27-32:B1-10")
    scored = training.evaluate(open_engine(game, gc.Solver().resources), [ahead, behind])
    assert scored[0][1] > 10 > -10 > scored[1][1]


def test_the_integer_network_is_the_one_that_was_fitted(last, monkeypatch):
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(last))
    game, samples = gc.load("checkers"), np.load(last / "samples.npy")[::10]
    with np.load(last / "weights.npz") as arrays:
        layers = {name: arrays[f"own.{name}"] + arrays[f"shared.{name}"] for name in weights.LAYERS}
    fitted = calibration.scores(layers, samples["inputs"], samples["phase"])
    positions = positions_of(samples)
    phases, scores = zip(
        *training.evaluate(open_engine(game, gc.Solver().resources), positions), strict=True
    )
    assert list(phases) == samples["phase"].tolist()
    assert fitted.std() > 0.3
    assert np.abs(np.array(scores) / 100 - fitted).mean() < 0.02


def test_it_learns_that_pieces_count_on_the_large_board(tmp_path, monkeypatch):
    game = gc.load("international-draughts")
    main([game.id, str(tmp_path), *SMALL, "--generations=4", "--table-pieces=2", "--samples=20000"])
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(tmp_path / "final"))
    ahead, behind = game.position("W:W33-50:B1-10"), game.position("B:W33-50:B1-10")
    scored = training.evaluate(open_engine(game, gc.Solver().resources), [ahead, behind])
    assert scored[0][1] > 10 > -10 > scored[1][1]
    with pytest.raises(SystemExit, match="with the board and phases of international"):
        main([game.id, str(tmp_path / "other"), f"--start={NETWORKS / 'checkers.nnue'}"])


def test_a_game_without_a_network_is_refused(tmp_path):
    for game in ("goban", "pachisi"):
        with pytest.raises(SystemExit, match="no learned evaluation"):
            main([game, str(tmp_path)])


RUN = """
import runpy, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("gamechest.training", run_name="__main__")
"""


@posix_only("signals between processes")
def test_ctrl_c_stops_a_fit(tmp_path):
    words = ["checkers", tmp_path, "--generations=1", *SMALL, "--final-passes=1e9"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUN, *words], **pipes) as run:
        try:
            assert run.stdout.readline().startswith("generation 1")
            run.send_signal(signal.SIGINT)
            errors = run.communicate(timeout=120)[1]
        finally:
            run.kill()
    assert (run.returncode, "the same command goes on" in errors) == (130, True), errors
