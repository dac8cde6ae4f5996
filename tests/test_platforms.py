"""What differs between systems: names, pipes, open files, memory and compilers."""

import ctypes
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import gamechest as gc
from cli_runner import json_output
from gamechest.cli.own_rules import looks_like_rules
from gamechest.core import files
from gamechest.core.checks import command_words
from platforms import ON_WINDOWS, posix_only, windows_only
from table_files import digest, files_in, start_python

ROOT = Path(__file__).parents[1]
GAMECHEST = [sys.executable, "-m", "gamechest"]
FOREIGN = "Шашки é 棋"  # No one code page has all of these.


def test_tables_and_networks_may_be_in_a_folder_of_any_name(tmp_path, monkeypatch):
    start, folder = gc.load("checkers").start(), tmp_path / FOREIGN
    usual = gc.Solver(table_pieces=0, threads=1).play(start, node_limit=2000)
    shutil.copytree(gc.Solver().resources.networks, folder / "networks")
    monkeypatch.setenv("GAMECHEST_NETWORKS", str(folder / "networks"))
    assert gc.Solver(table_pieces=0, threads=1).play(start, node_limit=2000) == usual

    gc.tables.build("checkers", 2, cache=folder)
    assert gc.Solver(cache=folder, build=False).probe("B:WK32:BK1")[0] == "draw"
    assert os.listdir(tmp_path) == [FOREIGN]
    files_in(folder)[0].write_bytes(b"spoilt")
    with pytest.warns(gc.TableWarning, match=FOREIGN):
        gc.tables.build("checkers", 2, cache=folder)


def test_a_game_may_be_named_by_its_whole_path():
    assert looks_like_rules(r"C:\games\pig.py:Pig")
    assert looks_like_rules("c:/games/pig.py:Pig")
    assert not looks_like_rules("W:WK19:BK28")


def test_a_command_is_split_as_this_systems_shell_would():
    assert command_words("a #b 'c d' \"e's\"") == ["a", "#b", "c d", "e's"]
    words = command_words(r""" C:\x\scan.exe 'C:\x y' """)
    assert words == [r"C:\x\scan.exe" if ON_WINDOWS else "C:xscan.exe", r"C:\x y"]


def test_a_name_survives_a_pipe(tmp_path):
    (tmp_path / FOREIGN).mkdir()
    asked = f'set-param name=cache value="{tmp_path / FOREIGN}"\nhub\nquit\n'
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    said = subprocess.check_output([*GAMECHEST, "engine"], input=asked.encode(), env=environment)
    assert FOREIGN in said.decode()
    assert b"error" not in said


def test_a_reader_that_has_gone_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*GAMECHEST, "games"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_ctrl_c_stops_a_search():
    code = """
import signal, gamechest as gc
signal.signal(signal.SIGINT, signal.default_int_handler)
solver = gc.Solver(table_pieces=0, progress=lambda *_: signal.raise_signal(signal.SIGINT))
solver.solve("B:W21-32:B1-12", time_limit=600)
"""
    assert start_python(code).communicate(timeout=300)[1].endswith("KeyboardInterrupt\n")


def test_a_table_is_replaced_while_another_program_reads_it(tmp_path):
    gc.tables.build("checkers", 2, cache=tmp_path)
    sound, path = digest(tmp_path), files_in(tmp_path)[0]
    path.write_bytes(b"spoilt")
    with path.open("rb") as reader, pytest.warns(gc.TableWarning, match="damaged"):  # noqa: PT031
        threading.Timer(0.3, reader.close).start()
        gc.tables.build("checkers", 2, cache=tmp_path)
    assert digest(tmp_path) == sound


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (path := tmp_path / "games.pdn").write_text("old")
    with path.open() as reader, files.replacing(path, keep_old=False) as file:
        file.write("new\n")
        threading.Timer(0.3, reader.close).start()
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {path.name: b"new\n"}


@windows_only
def test_nothing_is_lost_if_the_reader_never_lets_go(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SECONDS_FOR_READERS", 0)
    (path := tmp_path / "games.pdn").write_text("old")
    with (
        path.open(),
        pytest.raises(PermissionError, match="another program has it open") as caught,
        files.replacing(path, keep_old=False) as file,
    ):
        file.write("new")
    draft = Path(caught.value.strerror.partition(" is in ")[2])
    assert (path.read_text(), draft.read_text()) == ("old", "new")


@windows_only
def test_a_picture_can_be_sent_to_nul(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json_output("show", "--svg", "NUL")
    assert os.listdir() == []


def committed_bytes():
    """What Windows has set aside for this process, whether it was touched or not."""

    class Region(ctypes.Structure):
        _fields_ = (
            ("addresses", ctypes.c_size_t * 3),
            ("size", ctypes.c_size_t),
            ("state", ctypes.c_uint32),
            ("protection_and_type", ctypes.c_uint32 * 3),
        )

    mem_commit, region, address, total = 0x1000, Region(), 0, 0
    query, size = ctypes.windll.kernel32.VirtualQuery, ctypes.c_size_t(ctypes.sizeof(Region))
    while query(ctypes.c_void_p(address), ctypes.byref(region), size):
        total += region.size * (region.state == mem_commit)
        address += region.size
    return total


@windows_only
def test_an_easy_position_commits_little_of_a_large_limit(tmp_path):
    gc.tables.build("checkers", 4, cache=tmp_path, distances=False)
    solver = gc.Solver(cache=tmp_path, memory="8 GB", threads=1, build=False)
    before, seen = committed_bytes(), []
    solver.resources = solver.resources._replace(progress=lambda *_: seen.append(committed_bytes()))
    assert solver.solve("B:W21,22,28:B1,4,6,11,12,K30", node_limit=10**6).outcome == "win"
    solver.solve("W:W19,20,27,30:B5,10,12,18", node_limit=500_000)
    solver.play(gc.load("checkers").start(), node_limit=50_000)
    assert max([*seen, committed_bytes()]) - before < 100e6


@posix_only("way to disguise its compiler")
@pytest.mark.skipif(
    not (shutil.which("cmake") and shutil.which("g++")), reason="needs CMake and GCC"
)
@pytest.mark.parametrize(
    ("disguise", "cause"),
    [("-D__GNUC__=9", "(GNU 9."), ("-U__GNUG__ -D_MSC_VER=1940", "(MSVC 19.40) is not supported")],
)
def test_a_compiler_that_will_not_do_is_refused_with_one_that_will(tmp_path, disguise, cause):
    settings = ["COMPILER=g++", "COMPILER_FORCED=ON", f"FLAGS=-U__GNUC__ {disguise}"]
    command = ["cmake", "-S", ROOT, "-B", tmp_path, *(f"-DCMAKE_CXX_{each}" for each in settings)]
    run = subprocess.run(command, capture_output=True, text=True)
    said = " ".join(run.stderr.split())
    assert run.returncode
    assert cause in said
    assert "Use GCC 11" in said
