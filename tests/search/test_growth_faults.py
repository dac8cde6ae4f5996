"""Tables that grow in `solve` keep to its limits, and survive kills, full disks and each other."""

import random
import sys
import time
import warnings
from pathlib import Path

import pytest

import gamechest as gc
from platforms import posix_only
from table_files import UNDER_ASAN, building_nothing_unasked, files_in, start_python

GAMES = ["checkers", "help-yourself", "corner-checkers"]
FIRST_POSITION = "W:WK19,K23:B12,K28"
KINGS = "B:WK1,K5:BK28,K32"

# No search settles this without large tables, so a call builds for as long as it is let.
HARD = "B:WK19,K23,26,30:B3,7,K10,K14"
GROW = f"""
import sys, gamechest as gc
gc.Solver(sys.argv[1], threads=1).solve({HARD!r}, time_limit=3600)
"""


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The bytes of every outcome table of up to five pieces, by name."""
    folder = tmp_path_factory.mktemp("sound")
    gc.tables.build("checkers", 5, cache=folder, distances=False, threads=1)
    return {path.relative_to(folder): path.read_bytes() for path in files_in(folder)}


def assert_sound(cache, sound):
    names = [path.relative_to(cache) for path in files_in(cache)]
    small = [name for name in names if name.parent.name < "6"]
    assert small
    assert [name for name in small if (cache / name).read_bytes() != sound[name]] == []


def bytes_in(cache):
    return sum(path.stat().st_size for path in files_in(cache))


def wait_for_files(processes, cache, count):
    while len(files_in(cache)) < count:
        assert [process.poll() for process in processes] == [None] * len(processes)
        time.sleep(0.01)


def grow_until(is_done, cache, game="checkers", **options):
    """Solve the hard position until `is_done(what the solver has announced)`."""
    said = []

    def watch(label, done, total):
        said.append(label)
        if is_done(said):
            raise InterruptedError

    solver = gc.Solver(cache, threads=1, progress=watch, **options)
    with pytest.raises(InterruptedError):
        solver.solve(gc.load(game).position(HARD), time_limit=3600)


@pytest.mark.parametrize("game", GAMES)
def test_each_call_goes_on_from_the_files_of_the_last(game, tmp_path):
    grow_until(lambda said: len(files_in(tmp_path)) >= 10, tmp_path, game)
    first = {path: path.stat().st_ino for path in files_in(tmp_path)}
    grow_until(lambda said: len(files_in(tmp_path)) > len(first), tmp_path, game)
    assert {path: path.stat().st_ino for path in first} == first
    assert {path.parents[2].name for path in files_in(tmp_path)} == {game}
    gc.tables.verify(game, 3, cache=tmp_path, distances=False)


@pytest.mark.skipif(UNDER_ASAN, reason="the work between two looks at the clock takes far longer")
def test_a_time_limit_ends_the_building_and_nothing_goes_on_after_it(tmp_path):
    solver = gc.Solver(tmp_path, threads=1)
    for seconds in (0.3, 1, 3, 9, 27):  # Only a slow machine needs more than the first.
        began = time.process_time()
        assert solver.solve(HARD, time_limit=seconds).status == "estimated"
        # One thread can't use more of the processor than the time that passes.
        assert time.process_time() - began < seconds + 0.5
        if files_in(tmp_path):
            break
    built = files_in(tmp_path)
    time.sleep(0.2)
    assert files_in(tmp_path) == built != []


@pytest.mark.parametrize("kills", [2, pytest.param(30, marks=pytest.mark.slow)])
def test_a_kill_at_any_moment_loses_no_finished_file(kills, tmp_path, sound):
    rng = random.Random(20)
    for kill in range(kills):
        cache = tmp_path / str(kill)
        process = start_python(GROW, cache)
        wait_for_files([process], cache, rng.randrange(1, 100))
        time.sleep(rng.random() / 100)
        process.kill()
        process.communicate()
        assert_sound(cache, sound)
        finished = {path: path.stat().st_ino for path in files_in(cache)}
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            solution = building_nothing_unasked(cache).solve(FIRST_POSITION, time_limit=3600)
        assert solution.outcome == "win"
        assert {path: path.stat().st_ino for path in finished} == finished


def test_two_processes_grow_one_cache(tmp_path, sound):
    processes = [start_python(GROW, tmp_path) for _ in range(2)]
    try:
        wait_for_files(processes, tmp_path, 150)
    finally:
        for process in processes:
            process.kill()
    assert [process.communicate() for process in processes] == [("", "")] * 2
    assert_sound(tmp_path, sound)


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"spoilt")])
def test_a_gap_below_finished_tables_is_filled(spoil, tmp_path, sound):
    gc.tables.build("checkers", 3, cache=tmp_path, distances=False)
    for path in files_in(tmp_path / "checkers" / "outcomes-v3" / "2-pieces"):
        spoil(path)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gc.TableWarning)
        grow_until(lambda said: len(files_in(tmp_path)) >= 30, tmp_path)
    assert_sound(tmp_path, sound)


@posix_only("limit on a file's size")
def test_a_full_disk_costs_one_warning_and_no_answer(tmp_path):
    code = f"""
import resource, sys, gamechest as gc
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
solver = gc.Solver(sys.argv[1], threads=1, memory="30 MB", progress=lambda *all: print(all[0]))
solver.resources = solver.resources._replace(table_pieces=0)
print(solver.solve({KINGS!r}, time_limit=3600).outcome)
"""
    output, errors = start_python(code, tmp_path).communicate()
    assert output.endswith("draw\n")
    assert errors.count("TableWarning: tables can't be saved") == 1
    assert list(tmp_path.rglob("*.part")) == []


def test_what_cannot_be_saved_takes_only_a_share_of_the_memory(tmp_path):
    (tmp_path / "file").write_text("in the way")
    with pytest.warns(gc.TableWarning, match="can't be saved"):
        grow_until(
            lambda said: any("their share of the memory" in text for text in said),
            tmp_path / "file" / "cache",
            "help-yourself",
            memory="30 MB",
        )


@pytest.mark.parametrize("game", GAMES)
def test_growth_stops_at_the_limit_on_disk(game, tmp_path):
    other = tmp_path / "other" / "distances-v1" / "2-pieces"
    other.mkdir(parents=True)
    (other / "1.0-1.0.gct").write_bytes(bytes(950_000))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gc.TableWarning)  # A file may outgrow its estimate.
        grow_until(
            lambda said: any("past disk=1 MB" in text for text in said), tmp_path, game, disk="1 MB"
        )
    assert 950_000 < bytes_in(tmp_path) <= 1_000_000


def test_distance_tables_past_the_limit_on_disk_stay_in_memory(tmp_path):
    position = "B:W17,26:B13,K14,K15"
    with pytest.warns(gc.TableWarning, match="as large as disk= allows"):
        solution = gc.Solver(tmp_path, disk="1 MB").solve(position)
    assert (solution.outcome, solution.distance) == ("win", gc.solve(position).distance)
    assert 0 < bytes_in(tmp_path) <= 1_000_000


@pytest.mark.skipif(sys.platform != "linux" or UNDER_ASAN, reason="reads /proc")
def test_the_search_and_the_building_share_one_limit_on_memory(tmp_path):
    code = f"""
import pathlib, re, sys, gamechest as gc
peak = lambda: 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
def watch(*all):
    if len(list(pathlib.Path(sys.argv[1]).rglob("*.gct"))) >= 500:
        raise InterruptedError
solver = gc.Solver(sys.argv[1], threads=2, memory="120 MB", progress=watch)
solver.solve({HARD!r}, node_limit=1)
before = peak()
try:
    solver.solve({HARD!r}, time_limit=3600)
except InterruptedError:
    print(peak() - before)
"""
    output, errors = start_python(code, tmp_path).communicate()
    assert errors == ""
    assert 60e6 < int(output) < 120e6
