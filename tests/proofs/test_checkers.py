"""Both checkers accept true proofs and refuse false ones, and files past the limits."""

import gzip
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gamechest as gc
from cli_runner import run
from gamechest.proofs import check_proof, proof_file
from proof_files import entries_of, holds, proof_text, write_text

CHECKERS = gc.load("checkers")
HOLDS, FALSE, UNREADABLE = range(3)
SMALLEST = proof_text("B:W18:B14", "win", {"B:W18:B14": "14x23"})

CLAIMS = {
    "win": ("W:WK14,K15:BK1", 0),
    "loss": ("B:WK14,K15:BK1", 0),
    "draw": ("B:WK1:BK32", 0),
    "win by tables": ("W:WK14,K15,K23:BK1,K28", 4),
    "draw by tables": ("B:W7,K14:BK6", 2),
}


@pytest.fixture
def both(tmp_path, capsys):
    """The exit status that both checkers give to a text or to bytes, and what each says."""

    def verdicts(contents):
        path = tmp_path / "given.proof"
        write_text(path, contents) if isinstance(contents, str) else path.write_bytes(contents)
        native = run("verify", path)
        status = check_proof.main([str(path)])
        assert native.status == status, (native, capsys.readouterr())
        return status, native.out + native.err, "".join(capsys.readouterr())

    return verdicts


@pytest.fixture(scope="module", params=CLAIMS)
def made(request, tmp_path_factory):
    root, tables = CLAIMS[request.param]
    proof = gc.prove(root, tables=tables)
    assert request.param.startswith(proof.outcome)
    return root, str(proof.outcome), entries_of(proof, tmp_path_factory.mktemp("made")), tables


def is_true(root, outcome, entries, tables):
    return holds(gc.Proof(root, outcome, tables, entries))


def test_a_true_proof_is_accepted(made, both):
    status, native, plain = both(proof_text(*made))
    assert status == HOLDS
    assert "The proof holds" in native
    assert "The proof holds" in plain


def test_a_dropped_line_is_named(made, both):
    root, outcome, entries, tables = made
    for dropped in random.Random(1).sample(sorted(entries), min(len(entries), 8)):
        rest = {at: move for at, move in entries.items() if at != dropped}
        status, *messages = both(proof_text(root, outcome, rest, tables))
        assert status == FALSE
        assert all(f"fails at {dropped}: no move is given" in text for text in messages)


def test_another_move_is_accepted_only_if_the_proof_stays_true(made, both):
    root, outcome, entries, tables = made
    changes = [
        (at, str(other))
        for at, move in entries.items()
        for other in CHECKERS.position(at).moves()
        if str(other) != move
    ]
    statuses = []
    for at, other in random.Random(2).sample(changes, min(len(changes), 12)):
        changed = (root, outcome, entries | {at: other}, tables)
        statuses.append(both(proof_text(*changed))[0])
        assert statuses[-1] == (HOLDS if is_true(*changed) else FALSE)
    assert FALSE in statuses


def test_another_outcome_is_refused(made, both):
    root, outcome, entries, tables = made
    for other in {"win", "loss", "draw"} - {outcome}:
        assert both(proof_text(root, other, entries, tables))[0] == FALSE


def test_another_root_is_refused(made, both):
    _, outcome, entries, tables = made
    for other in ("B:W21-32:B1-12", "W:W29,30,31:B1,2,K20"):
        other = str(CHECKERS.position(other))
        assert both(proof_text(other, outcome, entries, tables))[0] == FALSE


def test_a_cut_file_is_refused(made, both):
    text = proof_text(*made)
    packed = gzip.compress(text.encode())
    for size in (0, 1, 9, len(packed) // 2, len(packed) - 8, len(packed) - 1):
        assert both(packed[:size])[0] == UNREADABLE
    for size in (10, text.index("tables"), text.index("\n\n") + 2, len(text) - 4):
        assert both(text[:size])[0] != HOLDS


def test_a_win_may_not_go_round_as_a_draw_may(both, tmp_path):
    entries = entries_of(gc.prove("B:WK1:BK32"), tmp_path)
    status, *messages = both(proof_text("B:WK1:BK32", "win", entries))
    assert status == FALSE
    assert all("play can come back here for ever" in text for text in messages)


def test_a_cycle_of_winning_moves_is_no_win(both):
    """Every position has an entry that keeps the win, but the winner puts off the end."""
    entries, waiting = {}, [CHECKERS.position("W:WK14,K15:BK1")]
    while waiting:
        if not (at := waiting.pop()).is_over and str(at) not in entries:
            move = [move for move, after in gc.analyse(at) if after.outcome == "win"][-1]
            entries[str(at)] = move
            waiting += map((then := at.play(move)).play, then.moves())
    status, *messages = both(proof_text("W:WK14,K15:BK1", "win", entries))
    assert status == FALSE
    assert all("play can come back here for ever" in text for text in messages)


@pytest.mark.parametrize(
    ("root", "outcome", "entries", "tables", "where", "why"),
    [
        ("B:W18:B9", "win", {"B:W18:B9": "9-14"}, 0, "B:W9:B", "the game is over"),
        ("B:W18:B9", "win", {"B:W18:B9": "9-14"}, 2, "B:W18:B9", "the tables say"),
        ("B:W18,29:B9", "win", {"B:W18,29:B9": "9-13"}, 2, "B:W14,29:B13", "no move"),
        ("B:W18:B14", "win", {"B:W18:B14": "14-17"}, 0, "B:W18:B14", "'14-17'"),
        ("B:W18:B", "draw", {}, 0, "B:W18:B", "the game is over"),
    ],
)
def test_the_failing_position_is_named(root, outcome, entries, tables, where, why, both, tmp_path):
    text = proof_text(root, outcome, entries, tables)
    status, *messages = both(text)
    assert status == FALSE
    assert all(why in message for message in messages)
    with pytest.raises(gc.InvalidProofError, match=why) as refusal:
        gc.verify(write_text(tmp_path / "false.proof", text))
    assert str(refusal.value.position) == where


def test_in_corner_checkers_going_round_is_no_draw_for_the_side_behind(tmp_path):
    """White's two kings stay far from Black's one, which would be a draw in checkers."""
    game, entries = gc.load("corner-checkers"), {}
    root = game.position("B:WK29,K30:BK4")
    waiting = [root]
    while waiting:
        if not (at := waiting.pop()).is_over and at not in entries:
            entries[at] = at.moves()[0]
            waiting += map((then := at.play(entries[at])).play, then.moves())
    with pytest.raises(gc.InvalidProofError, match=r"Black does not lose.*is a loss"):
        gc.verify(gc.Proof(root, "draw", 0, entries))


def test_a_file_as_people_save_it(both):
    assert both("\ufeff" + SMALLEST.replace("\n", "\r\n") + "\r\n")[0] == HOLDS
    assert both(SMALLEST.rstrip())[0] == HOLDS
    halves = (gzip.compress(part.encode()) for part in (SMALLEST[:30], SMALLEST[30:]))
    assert both(b"".join(halves))[0] == HOLDS


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (SMALLEST.encode(), "not compressed with gzip"),
        (gzip.compress(SMALLEST.encode("utf-16")), "not UTF-8"),
        (SMALLEST.replace("proof 1", "proof 2"), "version '2'"),
        (SMALLEST.replace("checkers", "snake-dice board=/etc/passwd"), "not for snake-dice"),
        (SMALLEST.replace("checkers", "checkers rows"), "name=value"),
        (SMALLEST.replace("win", "won"), "not 'won'"),
        (SMALLEST.replace("tables 0", "tables 99"), "tables"),
        (SMALLEST.replace("\n\n", "\n"), "an empty line"),
        (SMALLEST.replace("\t", " "), "line 7: expected a position, a tab and a move"),
        (SMALLEST + "B:W18:B33\t1-5\n", "line 8: there is no square 33"),
        (SMALLEST + "B:W18:B14\t14x23\n" * 50_000, "line 8: B:W18:B14 has an entry already"),
        (SMALLEST + "B" * 300 + "\n", "limit of 256 characters"),
        ("g" * 1_000_000, "limit of 256 characters"),
        (SMALLEST + (" " * 250 + "\n") * 20_000, "limit of 100 times"),
        (gzip.compress(SMALLEST.encode()) + bytes(300_000), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "file",
)
def test_a_file_that_is_no_proof_says_why(contents, cause, both):
    status, native, _ = both(contents)
    assert status == UNREADABLE
    assert cause in native


def test_the_limits_of_size_hold(both, monkeypatch, tmp_path):
    text = proof_text("B:WK1:BK32", "draw", entries_of(gc.prove("B:WK1:BK32"), tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(proof_file, "MOST_ENTRIES", 10)
        patch.setattr(check_proof, "MOST_LINES", 16)
        status, *messages = both(text)
    assert status == UNREADABLE
    assert all(re.search(r"limit of 1\d lines", message) for message in messages)
    for module in (proof_file, check_proof):
        monkeypatch.setattr(module, "MOST_BYTES", 100)
    status, *messages = both(text)
    assert status == UNREADABLE
    assert all("limit of 2 GB" in message for message in messages)


def test_an_unreadable_file_has_no_position(tmp_path):
    with pytest.raises(gc.InvalidProofError, match="can't be read as a proof") as refusal:
        gc.verify(write_text(tmp_path / "a.proof", "hello"))
    assert refusal.value.position is None
    with pytest.raises(FileNotFoundError):
        gc.verify(tmp_path / "none.proof")
    with pytest.raises(TypeError, match="a Proof or a file's path"):
        gc.verify(3)


def test_a_file_can_not_order_hours_of_building(tmp_path):
    path = write_text(tmp_path / "a.proof", proof_text("B:W28,29,30,31,32:B1,2,3", "loss", {}, 8))
    result = run("verify", path, "--cache", tmp_path / "cache", "--threads", 1)
    assert result.status == UNREADABLE
    assert re.search("tables of 8 pieces that the cache lacks .*--table-pieces", result.err)


def test_missing_tables_are_built_unless_that_is_turned_off(tmp_path):
    proof = gc.prove("W:WK19,K23:B12,K28", tables=3)
    with pytest.raises(gc.TableError, match="building is turned off"):
        gc.verify(proof, solver=gc.Solver(tmp_path, build=False))
    with pytest.raises(gc.TableError, match="table_pieces is 2"):
        gc.verify(proof, solver=gc.Solver(tmp_path, table_pieces=2))
    gc.verify(proof, solver=gc.Solver(tmp_path))
    gc.verify(proof, solver=gc.Solver(tmp_path, build=False))


def test_the_plain_checker_has_the_published_counts_of_moves():
    positions, counts = [check_proof.read_position(str(CHECKERS.start()))], []
    for _ in range(5):
        positions = [after for at in positions for after in check_proof.legal_moves(at).values()]
        counts.append(len(positions))
    assert counts == [7, 49, 302, 1469, 7361]


def test_the_plain_checker_plays_as_the_core_does():
    rng = random.Random(4)
    starts = [CHECKERS.start()] * 6 + [CHECKERS.position("B:W6,7,14,15,22,23:BK2")]
    for position in starts:
        for _ in range(120):
            moves = check_proof.legal_moves(check_proof.read_position(str(position)))
            theirs = {(str(move), str(position.play(move))) for move in position.moves()}
            ours = {(move, check_proof.fen(after)) for move, after in moves.items()}
            assert ours >= theirs  # A loop of jumps can be spelled both ways round.
            assert {after for _, after in ours} == {after for _, after in theirs}
            if not position.is_over:
                position = position.play(rng.choice(position.moves()))


def test_the_plain_checker_is_short_and_stands_alone(tmp_path):
    source = Path(check_proof.__file__).read_text("utf-8")
    assert source.count("\n") < 300
    (tmp_path / "check_proof.py").write_text(source, "utf-8")
    gc.prove("W:WK19,K23:B12,K28", tables=0).save(tmp_path / "first.proof")
    # With -I and -S, Python sees neither PYTHONPATH nor any installed package.
    command = [sys.executable, "-I", "-S", "check_proof.py", "first.proof"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "W:WK19,K23:B12,K28 is a win" in done.stdout
