"""A proof as PDN, and the commands that make and check one."""

import io
from functools import cache

import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from gamechest.proofs import variations
from proof_files import entries_of

FIRST_POSITION = "W:WK19,K23:B12,K28"


def records_of(proof):
    records = list(gc.pdn.read(io.StringIO(proof.pdn())))
    assert not any(record.errors for record in records)
    return records


def lines_in(line):
    yield line
    for others in line.variations.values():
        for other in others:
            yield from lines_in(other)


def played_in(record):
    return {
        (at, move)
        for line in lines_in(record)
        for at, move in zip(line.positions(), line.moves, strict=False)
    }


@pytest.mark.parametrize(("root", "tables"), [(FIRST_POSITION, 3), ("B:WK14,K15:BK1", 0)])
def test_the_main_line_is_the_longest_defence(root, tables):
    proof = gc.prove(root, tables=tables)

    @cache
    def longest(at):
        if at.is_over or len(at.pieces) <= tables:
            return 0
        moves = [proof.move(at)] if at.turn == 1 else at.moves()
        return 1 + max(longest(at.play(move)) for move in moves)

    (record,) = records_of(proof)
    assert (record.start, record.winners) == (proof.position, (1,))
    assert len(record.moves) == longest(proof.position)


@pytest.mark.parametrize("root", [FIRST_POSITION, "B:WK1:BK32"])
def test_every_entry_and_every_defence_is_shown(root, tmp_path):
    proof, shown = gc.prove(root), {}
    for record in records_of(proof):
        holder = record.tags["Event"].startswith("Proof that White")
        played = played_in(record)
        for at, move in played:
            if at.turn == holder:
                shown[str(at)] = str(move)
            else:
                assert all((at, other) in played for other in at.moves())
        for line in lines_in(record):
            (ending,) = line.comments[len(line.moves)]
            assert ending in ("transposes", "in the tables", "Black has won", "White has won")
    assert shown == entries_of(proof, tmp_path)


def test_what_does_not_fit_is_left_out_and_said_to_be(monkeypatch):
    proof = gc.prove(FIRST_POSITION, tables=0)
    (whole,) = records_of(proof)
    monkeypatch.setattr(variations, "_ROOM", 3000)
    (part,) = records_of(proof)
    assert len(proof.pdn()) < 3500
    assert part.moves == whole.moves
    assert "defences are left out" in part.comments[0][0]


def test_only_checkers_has_pdn(tmp_path):
    with pytest.raises(ValueError, match="not tic-tac-toe"):
        gc.prove(gc.load("tic-tac-toe").start()).pdn()
    result = run("prove", "tic-tac-toe", "-o", tmp_path / "a", "--pdn", tmp_path / "b")
    assert (result.status, list(tmp_path.iterdir())) == (2, [])


def test_prove_and_then_verify(tmp_path):
    path = tmp_path / "first.proof"
    assert "Proven: White wins." in output("prove", FIRST_POSITION, "-o", path, "--tables", 0)
    pdn, page = tmp_path / "first.pdn", tmp_path / "first.html"
    assert "The proof holds: White wins." in output("verify", path, "--pdn", pdn, "--html", page)
    assert pdn.read_text("utf-8") == gc.Proof.load(path).pdn()
    assert "<html" in page.read_text("utf-8")
    facts = json_output("verify", path)
    assert facts.pop("checked") > facts["entries"] == len(gc.Proof.load(path))
    assert facts.items() >= {"holds": True, "outcome": "win", "tables": 0}.items()


def test_a_games_options_go_in_the_file(tmp_path):
    path = tmp_path / "a.proof"
    assert json_output("prove", "tic-tac-toe", "--option", "rows=4", "-o", path)["outcome"] == "win"
    assert gc.verify(path).position.game == gc.load("tic-tac-toe", rows=4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["prove", "tic-tac-toe", "-o", "rows=4"], "write --option rows=4"),
        (["prove", FIRST_POSITION], "with -o FILE"),
        (["prove", "checkers", "-o", "a.proof", "--time-limit", 0], "nothing is proven yet"),
        (["prove", "checkers", "-o", "no/such/folder"], "No such file"),
        (["prove", "checkers", "-o", "a", "--pdn", "a"], "named twice"),
        (["verify", "none.proof"], "No such file"),
    ],
)
def test_a_command_that_fails_leaves_no_file(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*words)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.err
