"""Damaged files, full disks, and builds that are too large or are cut off."""

import random
import shutil
import signal
import time
import warnings

import pytest

import gamechest as gc
from gamechest.tables import native
from platforms import posix_only
from table_files import digest, files_in, relabelled, start_python

FIRST_POSITION = "W:WK19,K23:B12,K28"
SIX_MEN = "B:W29,30,31:B1,2,3"
BUILD = (
    "import sys, gamechest as gc; gc.tables.build('checkers', int(sys.argv[2]), cache=sys.argv[1])"
)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 16]) + data[at:][1:]


DAMAGE = {
    "empty": (lambda data: b"", "cut short"),
    "half": (lambda data: data[: len(data) // 2], "cut short"),
    "one byte short": (lambda data: data[:-1], "cut short"),
    "longer": (lambda data: data + b"\0", "after its end"),
    "zeros": (lambda data: bytes(len(data)), "not a table file"),
    "format version": (lambda data: flipped(data, 8), "format version"),
    "another game": (lambda data: relabelled(data, "help-yourself"), "another game"),
    "rules version": (lambda data: flipped(data, 36), "version of the rules"),
    "another slice": (lambda data: flipped(data, 44), "another table"),
    "directory": (lambda data: flipped(data, 57), "checksum"),
    "last page": (lambda data: flipped(data, -1), "checksum"),
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    gc.tables.build("checkers", 4, cache=folder)
    return folder


@pytest.fixture
def cache(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "cache")


def assert_solves_first_position(solver):
    solution = solver.solve(FIRST_POSITION)
    assert (solution.outcome, solution.distance, len(solution.line)) == ("win", 61, 61)


def spread_of_endings():
    rng = random.Random(5)
    for _ in range(150):
        a, b, c, d = (rng.choice(["", "K"]) + str(each) for each in rng.sample(range(5, 29), 4))
        yield f"B:W{a},{b}:B{c},{d}"


def wait_for_files(process, cache, count):
    while len(files_in(cache)) < count and process.poll() is None:
        time.sleep(0.001)


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_damaged_files_are_named_and_rebuilt(damage, cause, cache, sound):
    for path in files_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(gc.TableError, match=rf"1\.0-1\.0\.gct is damaged.*{cause}"):
        gc.tables.verify("checkers", 4, cache=cache)
    with pytest.warns(gc.TableWarning, match=cause):
        assert gc.Solver(cache=cache).probe(FIRST_POSITION) is None
    with pytest.warns(gc.TableWarning, match="damaged"):
        assert_solves_first_position(gc.Solver(cache=cache))
    with pytest.warns(gc.TableWarning, match="damaged"):
        gc.tables.build("checkers", 4, cache=cache)
    assert digest(cache) == digest(sound)


def test_any_one_damaged_file_leaves_the_answer_right(cache):
    rng, repaired = random.Random(3), 0
    for path in files_in(cache):
        data = path.read_bytes()
        path.write_bytes(flipped(data, rng.randrange(len(data))))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert_solves_first_position(gc.Solver(cache=cache))
        assert bool(caught) == (path.read_bytes() == data)
        repaired += bool(caught)
        path.write_bytes(data)
    assert repaired >= 4


@pytest.mark.filterwarnings("ignore::gamechest.TableWarning")
@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"x")])
def test_files_may_change_under_a_solver(spoil, cache):
    solver = gc.Solver(cache=cache)
    solution = solver.solve(FIRST_POSITION)
    for path in files_in(cache):
        spoil(path)
    assert len(solution.line) == 61
    assert solver.solve("B:W30,K31:B3,4").outcome == gc.solve("B:W30,K31:B3,4").outcome


def test_files_may_be_overwritten_in_place_while_they_are_read(cache):
    """As `cp -r` does: it cuts each file to nothing, and then writes it again."""
    code = f"""
import sys, threading, warnings, gamechest as gc
from pathlib import Path
files = {{path: path.read_bytes() for path in Path(sys.argv[1]).rglob("*.gct")}}
def overwrite():
    while True:
        for path, data in files.items():
            path.write_bytes(data)
threading.Thread(target=overwrite, daemon=True).start()
warnings.simplefilter("ignore", gc.TableWarning)
answers = set()
for _ in range(60):
    _, plies = gc.Solver(sys.argv[1]).solve_many([{FIRST_POSITION!r}] * 99, build=False)
    answers.update(plies.tolist())
    answers.add(gc.Solver(sys.argv[1]).solve({FIRST_POSITION!r}).distance)
print(answers - {{-1}})
"""
    process = start_python(code, cache)
    assert (*process.communicate(), process.returncode) == ("{61}\n", "", 0)


def test_a_node_limit_of_zero_builds_nothing(tmp_path):
    solver = gc.Solver(cache=tmp_path)
    assert solver.solve(FIRST_POSITION, node_limit=0).status != "proven"
    assert solver.analyse(FIRST_POSITION, node_limit=0)[0][1].status != "proven"
    assert solver.solve("B:W21,22,23:B9,10,11,12", node_limit=0).status != "proven"
    assert files_in(tmp_path) == []


def test_all_games_share_the_memory_of_a_solver(tmp_path):
    """Without its file a table answers only from memory, which shows whether it is still there."""
    games = [gc.load(each) for each in ("checkers", "help-yourself", "corner-checkers")]
    positions = {game: [game.position(text) for text in spread_of_endings()] for game in games}
    for game in games:
        gc.tables.build(game, 4, cache=tmp_path / "all")

    def still_in_memory(memory, probed):
        cache = shutil.copytree(tmp_path / "all", tmp_path / f"{memory} {len(probed)}")
        solver = gc.Solver(cache=cache, memory=memory)
        assert all(solver.probe(each) for game in probed for each in positions[game])
        shutil.rmtree(cache)
        return sum(solver.probe(each) is not None for each in positions[games[0]])

    assert still_in_memory("4 MB", games[:1]) == len(positions[games[0]])
    assert still_in_memory("1 GB", games) == len(positions[games[0]])
    assert still_in_memory("4 MB", games) == 0


def test_verify_finds_wrong_values_behind_right_checksums(cache):
    gc.tables.build("help-yourself", 2, cache=cache)
    name = "distances-v1/2-pieces/1.0-1.0.gct"
    wrong = relabelled((cache / "help-yourself" / name).read_bytes(), "checkers")
    (cache / "checkers" / name).write_bytes(wrong)
    with pytest.raises(gc.TableError, match=r"value of B:W.* doesn't follow from its successors"):
        gc.tables.verify("checkers", 2, cache=cache)


def test_verify_builds_nothing(tmp_path):
    with pytest.raises(gc.TableError, match="has not been built"):
        gc.tables.verify("checkers", 3, cache=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_written_warns_once(tmp_path):
    (tmp_path / "file").write_text("in the way")
    solver = gc.Solver(cache=tmp_path / "file" / "cache", memory="6 MB")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_solves_first_position(solver)
        assert solver.solve("B:W30,K31:B3,4").status == "proven"
    assert ["can't be saved" in str(each.message) for each in caught] == [True]
    with pytest.raises(gc.TableError, match="can't be saved"):
        gc.tables.build("checkers", 3, cache=tmp_path / "file" / "cache")


@posix_only("limit on the size of a file")
def test_a_disk_that_fills_up_warns_once_and_keeps_no_scraps(tmp_path):
    code = f"""
import resource, sys, gamechest as gc
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
print(len(gc.Solver(cache=sys.argv[1]).solve({FIRST_POSITION!r}).line))
"""
    output, errors = start_python(code, tmp_path).communicate()
    assert (output, errors.count("TableWarning: tables can't be saved")) == ("61\n", 1)
    assert list(tmp_path.rglob("*.part")) == []


def test_a_build_too_large_for_memory_is_refused_with_its_size(tmp_path):
    with pytest.raises(gc.TableError, match=r"need \d+ MB of memory.*20 MB is allowed"):
        gc.tables.build("checkers", 6, cache=tmp_path, memory="20 MB")
    with pytest.raises(gc.TableError, match=r"need [\d.]+ GB of memory"):
        gc.Solver(cache=tmp_path, table_pieces=8).solve("B:WK1,K2,K3,K4:BK29,K30,K31,K32")
    assert files_in(tmp_path) == []


def test_a_build_too_large_for_the_disk_is_refused_with_its_size(tmp_path, monkeypatch):
    settings = native.settings_of(gc.Solver(cache=tmp_path).resources)
    settings.most_disk = 0
    monkeypatch.setattr(native, "settings_of", lambda resources: settings)
    with pytest.raises(gc.TableError, match=r"about \d+ MB of disk.*has 0 MB free"):
        gc.tables.build("checkers", 5, cache=tmp_path)
    assert files_in(tmp_path) == []
    assert_solves_first_position(gc.Solver(cache=tmp_path))


def test_two_processes_build_into_one_cache(tmp_path, sound):
    processes = [start_python(BUILD, tmp_path, 4) for _ in range(2)]
    assert [process.communicate() for process in processes] == [("", "")] * 2
    assert digest(tmp_path) == digest(sound)


@pytest.mark.parametrize("kills", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_a_killed_build_resumes(kills, tmp_path, sound):
    rng, cut_short = random.Random(4), 0
    for kill in range(kills):
        cache = tmp_path / str(kill)
        process = start_python(BUILD, cache, 5)
        wait_for_files(process, cache, rng.randrange(1, 40))
        time.sleep(rng.random() / 200)
        process.kill()
        process.communicate()
        shutil.rmtree(cache / "checkers" / "distances-v1" / "5-pieces", ignore_errors=True)
        finished = {path: path.stat().st_ino for path in files_in(cache)}
        cut_short += len(finished) < len(files_in(sound))
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            gc.tables.build("checkers", 4, cache=cache)
        assert {path: path.stat().st_ino for path in finished} == finished
        gc.tables.verify("checkers", 4, cache=cache)
        assert digest(cache) == digest(sound)
    assert cut_short > 0


@posix_only("signals between processes")
def test_ctrl_c_stops_a_build(tmp_path):
    process = start_python(BUILD, tmp_path, 6)
    wait_for_files(process, tmp_path, 10)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].endswith("KeyboardInterrupt\n")
    assert gc.tables.estimate("checkers", 6, cache=tmp_path).files > 500


def test_a_time_limit_covers_the_build(tmp_path):
    solver = gc.Solver(cache=tmp_path)
    assert solver.solve(FIRST_POSITION, time_limit=0).status != "proven"
    assert solver.probe(FIRST_POSITION) is None
    assert solver.solve(FIRST_POSITION, time_limit=600).method == "endgame tables"


def test_a_time_limit_stops_a_build_that_has_begun(tmp_path):
    solver = gc.Solver(cache=tmp_path, threads=1)
    # The limit grows until a file gets written, so a busy machine only takes more rounds.
    for seconds in (0.1, 0.2, 0.4, 0.8, 1.6, 3.2):
        solution = solver.solve(SIX_MEN, time_limit=seconds)
        if files_in(tmp_path):
            break
    assert files_in(tmp_path)
    assert solution.method != "endgame tables"
    assert solver.probe(SIX_MEN) is None
