"""Damaged journals, and those that earlier releases wrote."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

import gamechest as gc
from cli_runner import json_output, output, run
from gamechest.matches import journal
from gamechest.matches.referee import Played

RELEASED = Path(__file__).parents[1] / "promises" / "released"
ENGINES = ("name=A nodes=300 table_pieces=0 memory=8MB", "name=B depth=1 table_pieces=0 memory=8MB")
MATCH = ("match", *ENGINES, "--adjudicate", 0)


def released(tmp_path, deck="standard", **changes):
    """Format 1, as `gamechest match` wrote it with `MATCH --deck DECK --pairs 2 --save FILE`."""
    header, first, *rest = (RELEASED / f"match_{deck}.jsonl").read_text().splitlines()
    path = tmp_path / "saved"
    path.write_text("\n".join([header, json.dumps(json.loads(first) | changes), *rest]))
    return path


@pytest.mark.parametrize(
    ("deck", "third_opening"), [("standard", "9-13 23-18 11-15"), ("all", "9-13 23-18 11-15")]
)
def test_format_1_goes_on_with_the_openings_that_it_was_dealt(tmp_path, deck, third_opening):
    words = (*MATCH, "--deck", deck, "--resume", released(tmp_path, deck))
    found = json_output(*words, "--pairs", 2)
    assert (found["wins"], found["draws"], found["losses"]) == (2, 1, 1)
    assert [round(each) for each in (found["elo"], *found["elo_interval"])] == [89, -206, 323]
    longer = json_output(*words, "--pairs", 3)
    assert longer["games"] == 6
    assert json_output(*words, "--pairs", 3) == longer
    output(*words, "--pairs", 3, "--pdn", tmp_path / "games")
    assert list(gc.pdn.read(tmp_path / "games"))[-1].tags["Opening"] == third_opening


@pytest.mark.parametrize(
    "change",
    [
        {"reason": None},
        {"winner": 1},
        {"winner": 0.0},
        {"number": 1},
        {"number": True},
        {"moves": None},
        {"moves": ["11-15", 7]},
        {"moves": ["11-15", "11-15"]},
        {"moves": []},
        {"forfeit": "no"},
        {"opening_plies": "3"},
        {"efforts": [{"seconds": float("nan")}, {}]},
        {"efforts": None},
    ],
    ids=str,
)
def test_a_game_of_format_1_that_can_not_have_happened_is_refused(tmp_path, change):
    status, out, err = run(*MATCH, "--pairs", 2, "--resume", released(tmp_path, **change))
    assert (status, out, "line 2 is damaged" in err) == (2, "", True)


@pytest.fixture
def saved(tmp_path):
    path, games = tmp_path / "saved", [Played(n, 1, ["11-15"], n, "why") for n in range(2)]
    journal.begin(path, {"--seed": 0})
    for played in games:
        journal.append(path, played)
    return path, games, lambda: journal.resume(path, {"--seed": 0}, None)


def test_no_flipped_bit_changes_a_game(saved):
    path, games, resume = saved
    whole, unnoticed = path.read_bytes(), 0
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        path.unlink()  # Some file systems flush to disk when a file is emptied and written again.
        path.write_bytes(damaged)
        with suppress(ValueError):
            # Damage to the very end of a line looks like a kill, and its game is played again.
            assert resume() in (games, games[:1], games[1:])
            unnoticed += 1
    assert unnoticed < 8 * len(whole) / 25


def test_a_journal_cut_anywhere_keeps_its_whole_games_and_takes_more(saved):
    path, games, resume = saved
    whole = path.read_bytes()
    for length in range(whole.rindex(b"\n"), len(whole)):
        path.write_bytes(whole[:length])
        assert resume() == games[:1]
        journal.append(path, games[1])
        assert resume() == games


def test_a_journal_saved_again_by_an_editor_reads_the_same(saved):
    path, games, resume = saved
    lines = (json.dumps(json.loads(line), sort_keys=True) for line in path.read_text().split("\n"))
    path.write_text("\n".join(lines) + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert resume() == games
