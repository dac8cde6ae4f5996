"""No command destroys a file whose name it is given for its output."""

import pytest

import gamechest as gc
from cli_runner import run
from gamechest.core.files import write_bytes
from platforms import needs_links

ENGINE = "depth=1 table_pieces=0 memory=8MB"
WRITERS = [
    ("show", "--svg"),
    ("solve", "tic-tac-toe", "--html"),
    ("odds", "rodeo", "--heat-map"),
    ("odds", "rodeo", "--plot"),
    ("odds", "tic-tac-toe", "--strategy"),
    ("simulate", "rodeo", "-n", 10, "--plot"),
    ("match", ENGINE, ENGINE, "--pairs", 1, "--max-plies", 2, "--pdn"),
    ("bench", "save"),
]


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.svg").write_text("a year's work")
    return path


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[-1]}")
def test_what_an_output_replaces_is_kept(words, mine, monkeypatch):
    if "--plot" in words:
        pytest.importorskip("matplotlib")
    monkeypatch.setattr("gamechest.bench.workloads.our_workloads", dict)
    status, _, err = run(*words, mine)
    assert (status, "now in" in err, "mine.svg.~1~" in err) == (0, True, True)
    assert mine.with_name("mine.svg.~1~").read_text() == "a year's work" != mine.read_text()


@pytest.mark.parametrize("words", [("play", "checkers"), ("match", ENGINE, ENGINE)])
def test_a_file_that_grows_as_play_goes_on_must_be_new(words, mine):
    status, _, err = run(*words, "--save", mine)
    assert (status, "exists" in err, mine.read_text()) == (2, True, "a year's work")


def test_the_same_output_again_leaves_no_copy(tmp_path):
    for _ in range(2):
        assert run("show", "--svg", tmp_path / "board.svg").err == ""
    assert len(list(tmp_path.iterdir())) == 1


@needs_links
def test_trained_weights_keep_the_old_ones_behind_a_link(mine):
    (link := mine.with_name("link")).symlink_to(mine)
    with pytest.warns(UserWarning, match="now in"):
        write_bytes(link, b"weights")
    assert (link.is_symlink(), mine.read_text()) == (True, "weights")
    assert mine.with_name("mine.svg.~1~").read_text() == "a year's work"


def test_the_library_replaces_the_file_that_it_is_told_to(mine):
    gc.pdn.write([], mine)
    assert [path.read_text() for path in mine.parent.iterdir()] == [""]
