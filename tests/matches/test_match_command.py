import json
import shlex
import sys
from pathlib import Path

import psutil
import pytest

import gamechest as gc
from cli_runner import json_output, output, run

QUICK = ("--node-limit", 200, "--adjudicate", 0)
WEAK = "depth=1 table_pieces=0 memory=8MB"
STRONG = "nodes=2000 table_pieces=0 memory=8MB"


def scripted(conduct, settings=""):
    script = Path(__file__).with_name("scripted_engine.py")
    return f"{settings} {shlex.join([sys.executable, str(script), conduct])}"


def test_ballots_are_the_three_decks_of_legal_openings():
    decks = [gc.ballots(deck) for deck in ("standard", "mail", "barred")]
    assert [len(deck) for deck in decks] == [144, 12, 18]
    assert gc.ballots()[0] == ("9-13", "21-17", "5-9")
    start = gc.load("checkers").start()
    assert len({start.play(a).play(b).play(c) for deck in decks for a, b, c in deck}) == 174
    with pytest.raises(ValueError, match="standard, mail, barred"):
        gc.ballots("postal")


def test_each_ballot_is_played_with_both_colours_and_scored_as_the_pdn_says(tmp_path):
    pdn = tmp_path / "games.pdn"
    found = json_output("match", f"name=A {STRONG}", WEAK, "--pairs", 3, "--pdn", pdn, *QUICK)
    records = list(gc.pdn.read(pdn))
    assert [record.tags["Black"] == "A" for record in records] == [True, False] * 3
    stems = [tuple(map(str, record.moves[:3])) for record in records]
    assert stems[::2] == stems[1::2]
    assert len(set(stems) & set(gc.ballots())) == 3
    wins = 0
    for number, record in enumerate(records):
        match = gc.Match(record.start, max_plies=403)
        for move in record.moves:
            match.play(move)
        assert match.is_over
        assert match.winners == record.winners
        wins += record.winners == (number % 2,)
    assert found["wins"] == wins > found["losses"]
    assert sum(found["pairs"]) == 3


def test_a_match_that_was_cut_short_resumes_to_the_same_games(tmp_path):
    words = ("match", STRONG, WEAK, "--max-plies", 20, *QUICK)
    whole, resumed, saved = (tmp_path / name for name in ("whole", "resumed", "saved"))
    output(*words, "--pairs", 3, "--pdn", whole, "--workers", 2)
    output(*words, "--pairs", 2, "--save", saved)
    saved.write_bytes(saved.read_bytes()[:-40])
    kept = saved.read_text()
    output(*words, "--pairs", 3, "--resume", saved, "--pdn", resumed)
    assert resumed.read_text() == whole.read_text()
    assert saved.read_text().startswith(kept)
    assert saved.read_text().count("\n") == 7
    assert "its --seed was 0, not 1" in run(*words, "--resume", saved, "--seed", 1).err
    assert "exists" in run(*words, "--save", saved).err
    assert "not a match" in run(*words, "--resume", whole).err


@pytest.mark.parametrize(
    ("conduct", "reason"),
    [("crash", "exited with status 7"), ("hang", "hung"), ("cheat", "illegal move: 1-32")],
)
def test_misconduct_loses_the_game_and_leaves_no_process(conduct, reason):
    before = set(psutil.Process().children())
    patience = 1 if conduct == "hang" else 30
    found = json_output("match", scripted(conduct), WEAK, "--pairs", 1, "--patience", patience)
    assert found["losses"] == 2
    assert [reason in each["reason"] for each in found["forfeits"]] == [True, True]
    assert set(psutil.Process().children()) <= before


def test_a_hub_engine_is_charged_its_own_cpu_time_in_another_game():
    words = ("-g", "fox-and-geese", "-o", "fox=31", "--pairs", 1, "--max-plies", 6)
    found = json_output("match", scripted("busy", "book=false"), WEAK, *words)
    assert found["endings"] == {"the limit of 10 plies is reached": 2}
    assert found["engines"][0]["moves"] == 6
    assert 0.02 < found["engines"][0]["cpu_per_searched_move"] < 0.06


def test_the_referee_ends_a_game_with_the_value_in_its_own_tables(tmp_path):
    gc.tables.build("checkers", 4)
    saved = tmp_path / "saved"
    output("match", WEAK, WEAK, "--pairs", 12, "--adjudicate", 4, "--save", saved)
    games = [json.loads(line) for line in saved.read_text().splitlines()[1:]]
    judged = [game for game in games if "tables" in game["reason"]]
    assert judged
    for game in judged:
        position = gc.load("checkers").start()
        for move in game["moves"]:
            position = position.play(move)
        mover = position.turn ^ game["number"] % 2
        winner = {"win": mover, "loss": 1 - mover, "draw": None}[gc.solve(position).outcome]
        assert game["winner"] == winner


def test_the_sequential_test_stops_the_match():
    found = json_output("match", STRONG, WEAK, "--sprt", 0, 200, *QUICK)
    assert found["sprt"]["accepted"] == "H1"
    assert found["games"] < 60


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["speed=9", WEAK], "no setting 'speed'"),
        (["nodes=many", WEAK], "nodes must be a whole number"),
        (["time=-1", WEAK], "0 or more seconds"),
        (["networks=nowhere", WEAK], "must be a folder"),
        (["./no-such-engine", WEAK], "no-such-engine"),
        ([scripted("plain", "bok=true"), WEAK], "no parameter 'bok' (it has book)"),
        ([WEAK, WEAK, "-g", "rodeo"], "without chance"),
        ([WEAK, WEAK, "-g", "goban", "--pdn", "x"], "only checkers"),
        ([WEAK, WEAK, "-g", "tic-tac-toe", "--random-plies", 9], "use fewer"),
        ([WEAK, WEAK, "--sprt", 5, 0], "the lesser first"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(words, cause, tmp_path):
    result = run("match", *words, "--save", tmp_path / "saved")
    assert result.status == 2
    assert cause in result.err
    assert not list(tmp_path.iterdir())
