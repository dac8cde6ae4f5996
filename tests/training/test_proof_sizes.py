"""The trainer of the network that guesses how large a proof is."""

import shutil

import numpy as np
import pytest

import gamechest as gc
from gamechest.training import proof_sizes
from gamechest.training.proof_lessons import Attempt, Teacher, attempts_in_game

NETWORKS = gc.Solver().resources.networks
NAME = "checkers-proofs.nnue"
CHECKERS = gc.load("checkers")


def train(folder, *more):
    small = ["--games=2", "--nodes=3000", f"--cache={folder / 'cache'}", "--threads=1"]
    proof_sizes.main(["checkers", str(folder), *small, *more])
    return (folder / NAME).read_bytes()


def first_network(folder):
    return (folder / "checkers-proofs" / "000" / NAME).read_bytes()


def test_trained_proof_sizes_are_read_and_damaged_ones_refused(tmp_path, monkeypatch, capsys):
    trained = train(tmp_path, "--generations=1")
    assert NAME in capsys.readouterr().out
    assert trained not in ((NETWORKS / NAME).read_bytes(), first_network(tmp_path))
    shutil.copy(NETWORKS / "checkers.nnue", tmp_path)
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(tmp_path))
    assert gc.Solver(table_pieces=0).solve("B:WK1,K5:BK28,K32", node_limit=2000).nodes == 2000
    (tmp_path / NAME).write_bytes(trained[:-1])
    with pytest.raises(ValueError, match=r"checkers-proofs\.nnue is cut short"):
        gc.Solver(table_pieces=0).solve("B:WK1,K5:BK28,K32", node_limit=2000)


def test_a_run_goes_on_from_a_network_alike_when_resumed_and_on_more_threads(tmp_path):
    start, whole, resumed = f"--start={NETWORKS}", tmp_path / "whole", tmp_path / "resumed"
    result = train(whole, start, "--generations=2")
    assert first_network(whole) == (NETWORKS / NAME).read_bytes() != result
    train(resumed, start, "--generations=1")
    (resumed / NAME).unlink()
    assert train(resumed, start, "--generations=2", "--threads=2") == result


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("--games=0", "--games"), ("--nodes=-1", "--nodes"), ("--start=nowhere", NAME)],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, setting, cause):
    with pytest.raises(SystemExit, match=cause):
        train(tmp_path, setting)
    assert not list(tmp_path.iterdir())


def test_attempts_vary_in_pieces_nodes_and_tables():
    attempts = [each for game in range(12) for each in attempts_in_game(CHECKERS, 10, str(game))]
    assert {8, 12, 16} <= {len(each.position.pieces) for each in attempts} <= set(range(7, 17))
    assert {10, 40} <= {each.nodes for each in attempts} <= {10, 40, 160, 640}
    assert {each.table_pieces for each in attempts if len(each.position.pieces) <= 8} == {6, 7}
    assert {each.table_pieces for each in attempts if len(each.position.pieces) > 10} == {8}


def test_a_search_with_small_tables_teaches_only_of_eight_pieces_or_fewer(tmp_path):
    teacher = Teacher(CHECKERS, gc.Solver(tmp_path, threads=1).resources)
    position = CHECKERS.position("W:W19,21,23,26,30:B3,7,10,12,14")

    def most_pieces(table_pieces):
        samples = teacher.lessons(NETWORKS, [Attempt(position, 50_000, table_pieces)])
        return np.unpackbits(samples["inputs"].copy().view(np.uint8), 1).sum(1).max()

    assert (most_pieces(6), most_pieces(8)) == (8, 10)


def test_a_claim_that_cannot_be_proven_teaches_no_huge_size(tmp_path):
    teacher = Teacher(CHECKERS, gc.Solver(tmp_path, threads=1).resources)
    samples = teacher.lessons(NETWORKS, [Attempt(CHECKERS.start(), 100_000, 8)])
    assert samples["value"].max() == 5
