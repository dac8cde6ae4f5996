"""`gamechest explore`."""

import pytest

from cli_runner import json_output, output, run


@pytest.fixture(autouse=True)
def club(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.pdn").write_text("1. 11-15 23-19 1-0\n1. 11-15 22-18 1/2-1/2\n1. 9-13 *\n")
    return tmp_path / "club.pdn"


def test_a_pdn_file_as_a_table(club):
    assert output("explore", club).splitlines()[1:] == [
        "Black to move, in 3 of 3 games.",
        "",
        "Move   Games  Wins  Draws  Losses  Unknown  Score",
        "11-15      2     1      1       0        0    75%",
        "9-13       1     0      0       0        1      -",
    ]
    assert list(club.parent.iterdir()) == [club]


@pytest.mark.parametrize("moves", [["11-15", "23-19"], ["1. 11-15, 23-19"]])
def test_moves_in_one_argument_or_many(moves):
    assert output("explore", "club.pdn", *moves).endswith("Black to move, in 1 of 3 games.\n")


def test_an_index_answers_as_its_pdn_does():
    assert "club.pdn: 3 new games." in output("explore", "club.db", "--add", "club.pdn")
    assert "club.pdn: 0 new games." in output("explore", "club.db", "--add", "club.pdn")
    assert output("explore", "club.db", "11-15") == output("explore", "club.pdn", "11-15")
    fields = json_output("explore", "club.db", "11-15")
    assert fields == json_output("explore", "club.db", "--position", fields["position"])
    lost = {"move": "23-19", "games": 1, "wins": 0, "draws": 0, "losses": 1, "score": 0}
    assert lost in fields["moves"]


def test_a_bad_record_is_reported_beside_the_table(club):
    club.write_text(club.read_text() + "1. 9-18 *")
    status, out, err = run("explore", "club.pdn")
    assert (status, "3 of 3 games" in out, "club.pdn, line 4" in err) == (0, True, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.db"], "missing.db"),
        (["new.db", "--add", "missing.pdn"], "missing.pdn"),
        (["club.pdn", "--add", "club.pdn"], "not a gamechest index"),
        (["club.pdn", "9-18"], "9-18"),
        (["club.pdn", "W:W32:B4"], "--position"),
    ],
)
def test_bad_input_changes_no_file(club, words, cause):
    before = club.read_bytes()
    status, out, err = run("explore", *words)
    assert (status, out, cause in err) == (2, "", True)
    assert (list(club.parent.iterdir()), club.read_bytes()) == ([club], before)


@pytest.mark.parametrize("text", ["Dear Ann,", "1. cd4 fg5"])
def test_a_file_with_no_game(club, text):
    club.write_text(text)
    assert run("explore", club).status == 2
    assert "holds no PDN record" in run("explore", club).err
