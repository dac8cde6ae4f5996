"""The trainer, on a run of a few seconds."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import gamechest as gc
from gamechest._core import training
from gamechest.tables.native import open_engine
from network_inputs import SQUARE_OF_BIT
from platforms import posix_only

pytest.importorskip("jax")
pytest.importorskip("optax")

from gamechest.training import fitting, proof_sizes, weights
from gamechest.training.__main__ import main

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
    inputs = np.broadcast_to(samples["inputs"], (8, len(samples), 4))
    fitted = np.asarray(fitting.scores(layers, inputs))[samples["phase"], np.arange(len(samples))]

    def squares(word, mark=""):
        return [f"{mark}{SQUARE_OF_BIT[bit]}" for bit in range(32) if word >> bit & 1]

    positions = [
        game.position(
            f"B:W{','.join(squares(their_men) + squares(their_kings, 'K'))}"
            f":B{','.join(squares(men) + squares(kings, 'K'))}"
        )
        for men, their_men, kings, their_kings in samples["inputs"].tolist()
    ]
    phases, scores = zip(
        *training.evaluate(open_engine(game, gc.Solver().resources), positions), strict=True
    )
    assert list(phases) == samples["phase"].tolist()
    assert fitted.std() > 0.3
    assert np.abs(np.array(scores) / 100 - fitted).mean() < 0.02


def test_a_game_without_a_network_is_refused(tmp_path):
    for game in ("goban", "pachisi"):
        with pytest.raises(SystemExit, match="no learned evaluation"):
            main([game, str(tmp_path)])


CTRL_C_WHILE_COMPILING = """
import os, runpy, signal, threading, jax.monitoring

def listen(event, *_, fun_name="", **__):
    if event.endswith("jaxpr_to_mlir_module_duration") and "_descend" in fun_name:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()

signal.signal(signal.SIGINT, signal.default_int_handler)
jax.monitoring.register_event_duration_secs_listener(listen)
runpy.run_module("gamechest.training", run_name="__main__")
"""


@posix_only("signals between processes")
def test_ctrl_c_while_jax_compiles_is_no_crash(tmp_path):
    words = ["checkers", tmp_path, "--generations=1", *SMALL, "--samples=2000", "--nodes=20"]
    command = [sys.executable, "-c", CTRL_C_WHILE_COMPILING, *words]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (run.returncode, "the same command goes on" in run.stderr) == (130, True), run.stderr


def test_trained_proof_sizes_are_read_and_damaged_ones_refused(tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(gc.Solver().resources.networks, tmp_path / "networks")
    network = folder / "checkers-proofs.nnue"
    shipped = network.read_bytes()
    recipe = ["--games=2", "--generations=1", "--nodes=3000", f"--cache={tmp_path}"]
    proof_sizes.main(["checkers", str(folder), *recipe])
    assert network.name in capsys.readouterr().out
    trained = network.read_bytes()
    untrained = (folder / "checkers-proofs" / "000" / network.name).read_bytes()
    assert len(trained) == len(shipped)
    assert trained not in (shipped, untrained)
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(folder))
    assert gc.Solver(table_pieces=0).solve("B:WK1,K5:BK28,K32", node_limit=2000).nodes == 2000
    network.write_bytes(trained[:-1])
    with pytest.raises(ValueError, match=r"checkers-proofs\.nnue is cut short"):
        gc.Solver(table_pieces=0).solve("B:WK1,K5:BK28,K32", node_limit=2000)
