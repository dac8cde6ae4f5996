import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from platforms import needs_links

FIRST_POSITION = "W:WK19,K23:B12,K28"


def record_with(outcome):
    """First Position, and White's worst move that leaves that outcome."""
    move = next(m for m, each in reversed(gc.analyse(FIRST_POSITION)) if each.outcome == outcome)
    return move, f'[White "Ann"]\n[FEN "{FIRST_POSITION}"]\n1... {move} {{Hm.}} *\n'


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "games.pdn"
    path.write_text(record_with("loss")[1] + record_with("win")[1])
    return path


def test_only_the_move_that_threw_away_the_win_is_marked(source):
    before, (mistake, _) = source.read_bytes(), record_with("loss")
    summary = output("annotate", source)
    assert "2 records, 2 moves: 1 proven mistake (1 win and 0 draws thrown away)." in summary
    assert source.read_bytes() == before
    marked, sound = gc.pdn.read(source.with_name("games.annotated.pdn"))
    assert (marked.moves, marked.annotations) == ([mistake], {1: ["??"]})
    assert marked.comments[1][0] == "Hm."
    assert marked.variations[1][0].positions()[-1].winners == (1,)
    assert sound.notes == {1: ["Hm."]}


def test_estimates_are_marked_unless_refused(tmp_path):
    (path := tmp_path / "a.pdn").write_text("1. 9-13 22-18 2. 5-9 23-19 3. 13-17 21x5 *")
    words = ("annotate", path, "--node-limit", 100_000, "--table-pieces", 0, "--threads", 1)
    rows = [line.split()[1:] for line in output(*words).splitlines()]
    assert any(row[:4] == ["5", "black", "13-17", "likely"] and "21x14x5" in row for row in rows)
    assert "likely" not in run(*words, "--no-estimates").out


def test_a_draw_thrown_away(tmp_path):
    start = gc.load("checkers").position("B:WK19:BK10")
    (tmp_path / "a.pdn").write_text(f'[FEN "{start}"] 1. 10-15 19x10 *')
    (mistake,) = json_output("annotate", tmp_path / "a.pdn")["mistakes"]
    assert (mistake["move"], mistake["before"], mistake["after"]) == ("10-15", "draw", "loss")


def test_annotating_again_adds_nothing(source, tmp_path):
    output("annotate", source, "-o", tmp_path / "once.pdn")
    output("annotate", tmp_path / "once.pdn", "-o", tmp_path / "twice.pdn")
    assert (tmp_path / "twice.pdn").read_text() == (tmp_path / "once.pdn").read_text()


@pytest.mark.parametrize("option", ["--output", "--html"])
@pytest.mark.parametrize("alias", [pytest.param("symlink_to", marks=needs_links), "hardlink_to"])
def test_the_input_is_never_overwritten(source, option, alias):
    before, other_name = source.read_bytes(), source.with_name("other.pdn")
    getattr(other_name, alias)(source)
    status, _, err = run("annotate", source, option, other_name)
    assert (status, source.read_bytes()) == (2, before)
    assert "never overwritten" in err


def test_a_bad_record_is_reported_and_kept(source):
    source.write_text('[Event "Bad"]\n1. 11-15 9-13 *\n' + source.read_text())
    status, out, err = run("annotate", source)
    assert (status, "record 1, line 2" in err, "1 proven mistake" in out) == (0, True, True)
    assert "9-13" in source.with_name("games.annotated.pdn").read_text()


@pytest.mark.parametrize("name", ["games.annotated.pdn", "page.html"])
def test_an_edited_output_is_moved_aside(source, name):
    command, path = (
        ("annotate", source, "--html", source.with_name("page.html")),
        source.with_name(name),
    )
    assert run(*command)[2] == run(*command)[2] == ""
    fresh = path.read_text()
    for number in (1, 2):
        path.write_text(f"my notes {number}")
        status, _, err = run(*command)
        assert (status, f"{name}.~{number}~" in err, path.read_text()) == (0, True, fresh)
    backups = sorted(source.parent.glob("*~"))
    assert [each.read_text() for each in backups] == ["my notes 1", "my notes 2"]


def test_an_oversized_record_costs_no_other(source):
    huge = '[Event "Huge"]\n1. 11-15 ' + ("{" + "x" * 50_000 + "}") * 30 + " *\n"
    source.write_text(huge + source.read_text())
    status, _, err = run("annotate", source, "--node-limit", "1000")
    first, marked, _ = gc.pdn.read(source.with_name("games.annotated.pdn"))
    assert (status, "record 1 is left out" in err, marked.annotations) == (0, True, {1: ["??"]})
    assert (first.tags["Event"], "line 1 of the input" in first.comments[0][0]) == ("Huge", True)


@pytest.mark.parametrize(
    ("games", "rounds"), [("2", "2"), ("4, 1-2", "124"), ("3-", "345"), ("2 - 3,3", "23")]
)
def test_games_picks_records(tmp_path, games, rounds):
    record = record_with("loss")[1]
    (path := tmp_path / "a.pdn").write_text("".join(f'[Round "{n}"]\n{record}' for n in "12345"))
    mistakes = json_output("annotate", path, "--games", games)["mistakes"]
    assert "".join(str(each["record"]) for each in mistakes) == rounds
    assert (
        "".join(each.tags["Round"] for each in gc.pdn.read(tmp_path / "a.annotated.pdn")) == rounds
    )


@pytest.mark.parametrize("games", ["0", "2-1", "x", "", "1,3", "3-"])
def test_games_that_are_not_there(source, games):
    status, _, err = run("annotate", source, "--games", games)
    assert (status, "--games" in err, list(source.parent.iterdir())) == (2, True, [source])
