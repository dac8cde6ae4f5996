"""`gamechest tables status` and `clear`."""

import os
import shutil

import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from platforms import needs_links


@pytest.fixture
def cache(tmp_path):
    gc.tables.build("checkers", 3, cache=tmp_path / "cache")
    gc.tables.build("checkers", 3, cache=tmp_path / "cache", distances=False)
    gc.tables.build("help-yourself", 2, cache=tmp_path / "cache")
    return tmp_path / "cache"


def held(cache, *words):
    rows = json_output("tables", "status", "--cache", cache, *words)["tables"]
    return {(r["game"], r["kind"], r["pieces"]): (r["slices"], r["slices_in_all"]) for r in rows}


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_status_counts_the_slices_and_the_bytes(cache):
    (cache / "checkers/distances-v1/3-pieces/1.0-2.0.gct").unlink()
    assert held(cache, "checkers", "--kind", "distances") == {
        ("checkers", "distances", 2): (1, 1),
        ("checkers", "distances", 3): (5, 6),
    }
    size = sum(path.stat().st_size for path in files_in(cache))
    assert json_output("tables", "status", "--cache", cache)["size"] == size
    assert "5 of 6" in output("tables", "status", "--cache", cache)


def test_a_slice_in_both_versions_counts_once_and_both_are_cleared(cache):
    [built] = (cache / "checkers").glob("outcomes-v*")
    other = built.with_name("outcomes-v2")
    shutil.copytree(built, other)
    (built / "3-pieces/1.0-2.0.gct").unlink()
    assert held(cache)["checkers", "outcomes", 3] == (6, 6)
    assert json_output("tables", "clear", "--kind", "outcomes", "--cache", cache)["files"] == 13
    assert [path.name for path in (cache / "checkers").iterdir()] == ["distances-v1"]


@pytest.mark.parametrize(
    "words", [(), ("checkers",), (2,), ("--kind", "distances"), ("-g", "checkers", "--pieces", 3)]
)
def test_clear_removes_just_what_status_lists(cache, words):
    everything, listed = held(cache), held(cache, *words)
    output("tables", "clear", "--cache", cache, *words)
    assert listed
    assert held(cache).keys() == everything.keys() - listed.keys()
    assert bool(list(cache.iterdir())) == bool(words)


def test_clear_leaves_all_that_is_not_ours(cache):
    folder = cache / "checkers/distances-v1/3-pieces"
    table = (folder / "1.0-2.0.gct").read_bytes()
    others = {
        cache / "notes.txt": b"",
        cache / "chess/distances-v1/3-pieces/1.0-2.0.gct": table,
        cache / "checkers/backup/3-pieces/1.0-2.0.gct": table,
        cache / "checkers/distances-v1/1.0-2.0.gct": table,
        folder / "copy of 1.0-2.0.gct": table,
        folder / "1.0-2.1.gct": b"a thesis",
        folder / "9.9-9.9.gct/1.0-2.0.gct": table,
        folder / "film.part": b"",
    }
    ours = {folder / "1.0-2.0.123.part": b"GC", folder.parent / "build-0a1f.part": b""}
    for path, contents in (others | ours | {folder / "1.0-2.2.gct": b""}).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        os.utime(path, (0, 0))
    (being_written := folder / "1.0-2.0.456.part").touch()
    output("tables", "clear", "--cache", cache)
    assert files_in(cache) == {*others, being_written}


@needs_links
@pytest.mark.parametrize("depth", range(1, 5))
def test_clear_follows_no_link_inside_the_cache(cache, tmp_path, depth):
    link = cache.joinpath(*("checkers", "distances-v1", "3-pieces", "1.0-2.0.gct")[:depth])
    (outside := tmp_path / "outside").mkdir()
    link.symlink_to(link.rename(outside / link.name))
    before = set(outside.rglob("*"))
    cleared = json_output("tables", "clear", "--cache", cache)
    assert set(outside.rglob("*")) == before
    assert cleared["linked"] == len(files_in(outside))
    assert link.is_symlink()


@needs_links
def test_the_cache_itself_may_be_a_link(cache, tmp_path):
    (tmp_path / "link").symlink_to(cache)
    output("tables", "clear", "--cache", tmp_path / "link")
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("action", ["status", "clear"])
def test_a_missing_cache_is_empty_and_bad_arguments_cost_nothing(cache, action):
    assert json_output("tables", action, "--cache", cache / "none")["size"] == 0
    assert not (cache / "none").exists()
    before = files_in(cache)
    for words in (["chekers"], ["rodeo"], [9], [2, 3], ["--kind", "all"]):
        assert run("tables", action, "--cache", cache, *words).status == 2
    assert "is not a folder" in run("tables", action, "--cache", min(before)).err
    assert files_in(cache) == before
