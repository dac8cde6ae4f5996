"""Outcome tables: their format versions, their faults, and playing by them."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import gamechest as gc
from cli_runner import output
from table_files import building_nothing_unasked, digest, files_in, relabelled, start_python

GAMES = ["checkers", "help-yourself", "corner-checkers"]
FIRST_POSITION = "W:WK19,K23:B12,K28"
RELEASED = Path(__file__).parents[1] / "promises" / "released" / "tables" / "checkers"
FOUR_PIECES = [(men, 2 - men, others, 2 - others) for men in range(3) for others in range(3)]
MATERIALS = [*FOUR_PIECES, (1, 2, 1, 0), (0, 1, 2, 1)]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outcomes")
    for game in GAMES:
        gc.tables.build(game, 4, cache=folder, distances=False)
    return folder


@pytest.fixture
def cache(outcomes, tmp_path):
    shutil.copytree(outcomes / "checkers", tmp_path / "checkers")
    return tmp_path


def samples(game, size):
    return np.vstack([gc.tables.sample(game, each, size, seed=1) for each in MATERIALS])


@pytest.mark.parametrize("memory", ["1 MB", "1 GB"])
@pytest.mark.parametrize("game", GAMES)
def test_they_agree_with_the_distance_tables(game, memory, outcomes):
    rows = samples(game, 400)
    found, plies = gc.Solver(cache=outcomes, memory=memory).solve_many(rows, game, build=False)
    assert found.tolist() == gc.solve_many(rows, game)[0].tolist()
    assert plies.max() <= 0


@pytest.mark.filterwarnings("error::gamechest.TableWarning")
@pytest.mark.parametrize("kind", ["outcomes-v1", "outcomes-v2"])
def test_older_files_are_built_on_and_left_alone(kind, outcomes, tmp_path):
    old = shutil.copytree(RELEASED / kind, tmp_path / "checkers" / kind)
    # A gap among them is filled in the new version, so steps lead from each kind to the other.
    (old / "3-pieces" / "2.1-1.0.gct").unlink()
    before = digest(old)
    gc.tables.build("checkers", 4, cache=tmp_path, distances=False)
    new, whole = (each / "checkers" / "outcomes-v3" for each in (tmp_path, outcomes))
    assert digest(old) == before
    assert [path.name for path in files_in(new / "3-pieces")] == ["2.1-1.0.gct"]
    assert digest(new / "4-pieces") == digest(whole / "4-pieces")
    gc.tables.verify("checkers", 4, cache=tmp_path, distances=False)
    rows = np.vstack([samples("checkers", 50), gc.tables.sample("checkers", (2, 0, 0, 1), 500)])
    found = gc.Solver(cache=tmp_path).solve_many(rows, build=False)[0]
    assert found.tolist() == gc.solve_many(rows)[0].tolist()


@pytest.mark.parametrize("at", [8, 57, -1])
def test_a_damaged_file_never_answers_and_is_rebuilt(at, cache):
    sound, rows = digest(cache), samples("checkers", 100)
    for path in files_in(cache):
        data = bytearray(path.read_bytes())
        data[at] ^= 16
        path.write_bytes(data)
    with pytest.warns(gc.TableWarning, match="damaged"):
        found = gc.Solver(cache=cache).solve_many(rows, build=False)[0]
    assert ((found == -128) | (found == gc.solve_many(rows)[0])).all()
    with pytest.raises(gc.TableError, match="is damaged"):
        gc.tables.verify("checkers", 4, cache=cache, distances=False, sample=1)
    with pytest.warns(gc.TableWarning, match="damaged"):
        gc.tables.build("checkers", 4, cache=cache, distances=False)
    assert digest(cache) == sound


@pytest.mark.parametrize("sample", [None, 2000])
def test_verify_finds_wrong_outcomes_behind_right_checksums(sample, cache, outcomes):
    options = {"cache": cache, "distances": False, "sample": sample}
    gc.tables.verify("checkers", 3, **options)
    name = "outcomes-v3/3-pieces/2.1-1.0.gct"
    wrong = relabelled((outcomes / "help-yourself" / name).read_bytes(), "checkers")
    (cache / "checkers" / name).write_bytes(wrong)
    with pytest.raises(gc.TableError, match="doesn't follow from its successors"):
        gc.tables.verify("checkers", 3, **options)


def test_distance_tables_can_be_sampled_too():
    gc.tables.build("checkers", 4)
    assert "are sound" in output("tables", "verify", "4", "--sample", "5000", "--seed", "3")
    with pytest.raises(ValueError, match="sample"):
        gc.tables.verify("checkers", 4, sample=0)


def test_a_killed_build_resumes(tmp_path, outcomes):
    build = "gc.tables.build('checkers', 6, cache=sys.argv[1], distances=False)"
    process = start_python(f"import sys, gamechest as gc; {build}", tmp_path)
    while len(files_in(tmp_path)) < 12 and process.poll() is None:
        continue
    process.kill()
    process.communicate()
    finished = {path: path.stat().st_ino for path in files_in(tmp_path)}
    gc.tables.build("checkers", 4, cache=tmp_path, distances=False)
    assert {path: path.stat().st_ino for path in finished} == finished
    name = "checkers/outcomes-v3/4-pieces"
    assert digest(tmp_path / name) == digest(outcomes / name)


def test_balanced_leaves_out_only_lopsided_eight_piece_tables(tmp_path):
    def estimate(pieces, **options):
        return gc.tables.estimate("checkers", pieces, cache=tmp_path, distances=False, **options)

    assert estimate(6, balanced=True) == estimate(6)
    # Four pieces have 77 rank bands.
    assert estimate(8, balanced=True).files == 5401 + 77 * 77


def test_a_build_too_large_for_memory_is_refused_with_its_size(tmp_path):
    with pytest.raises(gc.TableError, match=r"need \d+ MB of memory.*5 MB is allowed"):
        gc.tables.build("checkers", 6, cache=tmp_path, distances=False, memory="5 MB")
    assert files_in(tmp_path) == []


def won_endings(game, size):
    """The longest wins of some materials, which no short search finishes."""
    rows = np.vstack(
        [gc.tables.find(game, each, "longest", limit=size) for each in FOUR_PIECES[::2]]
    )
    return gc.unpack(rows, game)


@pytest.mark.parametrize("choose", [lambda solver, at: solver.solve(at).best_move, gc.Solver.play])
@pytest.mark.parametrize("game", GAMES)
def test_best_move_finishes_a_win_against_the_best_defence(game, choose, outcomes):
    before, rng = digest(outcomes), random.Random(1)
    for position in won_endings(game, 1):
        winner, seen = position.turn, set()
        while not position.is_over and position.game.stall_winners(position) != (winner,):
            assert position not in seen
            seen.add(position)
            if position.turn == winner:
                # A new solver each time, so that nothing rests on what the last one found.
                position = position.play(choose(building_nothing_unasked(outcomes), position))
            else:
                position = position.play(rng.choice(gc.solve(position).best_moves))
        assert position.winners == (winner,) or not position.is_over
    assert digest(outcomes) == before


@pytest.mark.parametrize("game", GAMES)
def test_best_moves_are_all_that_keep_the_outcome_or_else_the_quickest(game, outcomes):
    solver = building_nothing_unasked(outcomes)
    for position in gc.unpack(samples(game, 6), game):
        found, exact = solver.solve(position), gc.solve(position)
        assert (found.status, found.outcome) == ("proven", exact.outcome)
        if found.distance is None and game != "corner-checkers":
            keeping = {move for move, each in gc.analyse(position) if each.outcome == exact.outcome}
            assert (set(found.best_moves), found.best_moves_complete) == (keeping, True)
        elif game != "corner-checkers":
            assert found.distance == exact.distance


def test_a_line_by_outcomes_wins_the_game(outcomes):
    position = gc.load("checkers").position(FIRST_POSITION)
    solution = building_nothing_unasked(outcomes).solve(position)
    assert (solution.method, solution.distance) == ("outcome tables", None)
    for move in solution.line:
        position = position.play(move)
    assert position.winners == (1,)
