"""`gc.pdn.check` and `gamechest check`."""

import io
import json
import random
from collections import Counter

import pytest

import gamechest as gc
from cli_runner import run
from seeded_positions import random_positions

ORDER = {"loss": -1, "draw": 0, "win": 1}
ONE_KEY = "W:W14,K25:B5,K30"
FIRST_POSITION = "W:WK19,K23:B12,K28"


def problem(fen, moves="", result="0-1"):
    return f'[Event "A problem"]\n[Result "{result}"]\n[FEN "{fen}"]\n{moves} {result}\n\n'


def record_of(*parts):
    [record] = gc.pdn.read(io.StringIO(problem(*parts)))
    return record


@pytest.fixture(scope="module")
def seeded():
    """Lines that are mostly good, each with its key moves, duals and mistakes by the tables."""
    rng, cases = random.Random(1), []
    for start in random_positions(120, pieces=4):
        if start.is_over:
            continue
        outcome = ORDER[gc.solve(start).outcome]
        side = start.turn ^ (outcome < 0)
        position, moves, keys, duals, mistakes = start, [], set(), set(), set()
        for ply in range(1, 7):
            if position.is_over:
                break
            worth = {move: ORDER[each.outcome] for move, each in gc.analyse(position)}
            best = max(worth.values())
            good = {move for move in worth if worth[move] == best >= 0}
            move = rng.choice(list(worth)) if rng.random() < 0.4 else next(iter(worth))
            if ply == 1:
                keys = good
            if worth[move] < best:
                mistakes.add(ply)
            elif position.turn == side:
                duals |= {(ply, other) for other in good - {move}}
            position = position.play(move)
            moves.append(move)
        cases.append((gc.pdn.Record(start=start, moves=moves), keys, duals, mistakes))
    return cases


def findings(checked):
    duals = {(each.ply, each.move) for each in checked.duals}
    return set(checked.key_moves), duals, {each.ply for each in checked.mistakes}


def test_with_tables_everything_is_found(seeded):
    for record, *expected in seeded:
        checked = gc.pdn.check(record)
        assert list(findings(checked)) == expected, record.start
        assert (checked.unproven, checked.key_moves_complete) == ([], True)
    assert all(sum(bool(case[part]) for case in seeded) > 10 for part in (1, 2, 3))


@pytest.mark.parametrize("nodes", [0, 3000, 60_000])
def test_a_short_search_claims_nothing_false_and_owns_up_to_what_it_missed(seeded, nodes):
    seen = Counter()
    for record, keys, duals, mistakes in seeded:
        solver = gc.Solver(table_pieces=3, memory="8 MB")
        checked, truth = (
            gc.pdn.check(record, solver=solver, node_limit=nodes),
            gc.solve(record.start),
        )
        found_keys, found_duals, found_mistakes = findings(checked)
        unproven = {(ply, move) for ply, moves in checked.unproven for move in moves}
        assert checked.solution.outcome in (None, truth.outcome)
        assert found_keys <= keys, record.start
        assert {(1, move) for move in keys - found_keys} <= unproven, record.start
        assert found_keys == keys or not checked.key_moves_complete
        assert found_mistakes <= mistakes, record.start
        assert mistakes - found_mistakes <= {ply for ply, _ in unproven}, record.start
        # Until the verdict is known, nor is the side whose duals count.
        if checked.solution.outcome is not None:
            assert {ply for ply, _ in found_duals - duals} <= mistakes, record.start
            assert duals <= found_duals | unproven, record.start
        seen[bool(unproven)] += 1
    assert seen[True]
    assert seen[False]


@pytest.mark.parametrize(
    ("result", "claimed", "agrees"),
    [("0-1", "win", True), ("1-0", "loss", False), ("1/2-1/2", "draw", False), ("*", None, None)],
)
def test_the_verdict_is_set_against_the_files(result, claimed, agrees):
    checked = gc.pdn.check(record_of(ONE_KEY, "", result))
    assert (checked.solution.outcome, checked.claimed, checked.agrees) == ("win", claimed, agrees)


def test_prove_leaves_nothing_open():
    record = record_of("W:WK10,7:BK32", "1... 10-15")
    checked = gc.pdn.check(record, solver=gc.Solver(table_pieces=0), prove=True)
    assert checked.unproven == []
    assert findings(checked) == findings(gc.pdn.check(record))


def test_a_finished_position_has_a_verdict_and_no_key():
    checked = gc.pdn.check(record_of("B:W5:B", ""))
    assert (checked.agrees, checked.key_moves, checked.unproven) == (True, (), [])


def test_what_is_not_a_problem_is_refused():
    with pytest.raises(TypeError, match="one Record"):
        gc.pdn.check(ONE_KEY)
    with pytest.raises(ValueError, match="no position to check: line"):
        gc.pdn.check(record_of("W:W99:B1"))
    with pytest.raises(TypeError, match="solver must be"):
        gc.pdn.check(record_of(ONE_KEY), solver=1)


@pytest.fixture
def book(tmp_path):
    problems = [
        problem(ONE_KEY, "1... 25-22"),
        problem(ONE_KEY, "1... 25-21"),
        problem(ONE_KEY, "", "1/2-1/2"),
        problem("W:W99:B1"),
        problem(ONE_KEY, "1... 25-22 2. 5-14"),
        problem("W:WK10,7:BK32", "1... 10-15"),
    ]
    (path := tmp_path / "book.pdn").write_text("".join(problems))
    return path


@pytest.mark.parametrize(
    ("games", "status", "words"),
    [
        ("1", 0, "as the file says. Key 25-22 is the only move that wins."),
        ("2", 1, "Ply 1: 25-21 draws, but 25-22 wins in"),
        ("3", 1, "but the file says that it is a draw."),
        ("4", 1, "faulty Error line"),
        ("5", 1, "ply 2 (5-14)"),
        ("6", 0, "Duals Ply 1, besides 10-15:"),
        ("1-", 1, "6 problems: 2 correct, 4 faulty, 0 unproven."),
    ],
)
def test_the_command_says_what_it_found(book, games, status, words):
    result = run("check", book, "--games", games)
    assert (result.status, result.err) == (status, "")
    assert words in " ".join(result.out.split())


def test_the_command_says_what_is_unproven(book):
    result = run("check", book, "--games", 1, "--table-pieces", 0, "--node-limit", 50)
    assert result.status == 3
    assert all(words in result.out for words in ("Unproven", "The file says", "add --prove"))
    assert "only move" not in result.out


def test_the_command_prints_json(book):
    reports = json.loads(run("check", book, "--json").out)
    assert [each["finding"] for each in reports] == ["correct", *["faulty"] * 4, "correct"]
    assert (reports[0]["key_moves"], reports[2]["agrees"]) == (["25-22"], False)
    assert reports[1]["mistakes"][0]["after"]["outcome"] == "draw"
    assert reports[5]["duals"][0]["printed"] == "10-15"


def test_the_command_refuses_a_file_with_no_problem(tmp_path):
    (tmp_path / "empty.pdn").touch()
    assert "holds no PDN record" in run("check", tmp_path / "empty.pdn").err
    assert run("check", tmp_path / "missing.pdn").status == 2


DRAWN = "W:WK5:BK28"


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("White to play and win\n{fen}", "win"),
        ("{fen}\nWhite to move and draw.", "draw"),
        ("Problem 3. White to play, Black wins: {fen}", "loss"),
        ("Black: K28. White: K5. White to play and win", "win"),
        ("Red to play\nand force a win\n\n{tag}", "win"),
        ("White wins. So said the preface.\n\nWhite to play and draw\n{tag}", "draw"),
        ('[Event "No. 3 - White to play and win"] {tag}', "win"),
        ("{tag} {{White to play and Black to draw}}", "draw"),
        ("{tag} {{Win for Black}} 5-1", "loss"),
        ("{tag} 5-1 {{White wins.}}", "win"),
        ("{tag} 5-1 28-24 Drawn", "draw"),
        ("{tag} *\nWhite to play and win", "win"),
        ("To play and win, by J. Smith\n{fen}", "win"),
        ("White to play & draw\n{fen}", "draw"),
        ("{tag} {{White wins by 5-1}} 5-1", "win"),
        ("{tag} 5-1 {{White wins a piece}}", None),
        ("White has a win\n{fen}", "win"),
        ("\u201cWhite to go and win, 1890\u201d\n{fen}", "win"),
        ("{tag} {{Find the win for White}}", "win"),
        ("{tag} {{White's draw is Wyllie's}} 1/2-1/2", "draw"),
        ("White wins.\nBlack's loss in this draws the eye\n{fen}", "win"),
        ("{tag} 5-1 0:1", "win"),
        ('{tag} [Result "Draw"]', "draw"),
        ('{tag} [Result "0:1"]', "win"),
        ('{tag} [Result "0.5 - 0.5"]', "draw"),
        ('{tag} [Result "Black wins"]', "loss"),
        ('{tag} [Black "Red"] [Result "Red wins"]', "loss"),
        ("{tag} {{White to play. Can White win?}}", None),
        ("{tag} 5-1 {{If 5-9, Black wins}}", None),
    ],
)
def test_terms_in_words_are_checked(text, claimed):
    [record] = gc.pdn.read(io.StringIO(text.format(fen=DRAWN, tag=f'[FEN "{DRAWN}"]')))
    checked = gc.pdn.check(record)
    assert (record.errors, checked.faults_in_terms) == ([], ())
    assert (checked.claimed, checked.agrees) == (claimed, claimed and claimed == "draw")


@pytest.mark.parametrize("layout", ["{terms}\n{fen}", "{fen}\n{terms}"])
@pytest.mark.parametrize("fen", [DRAWN, f'[FEN "{DRAWN}"] *'])
def test_each_problem_gets_its_own_terms(layout, fen):
    aims = ["win", "draw", "win"]
    problems = (layout.format(terms=f"White to play and {aim}", fen=fen) for aim in aims)
    records = gc.pdn.read(io.StringIO("\n\n".join(problems)))
    assert [gc.pdn.check(record).claimed for record in records] == aims


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("White to play and win", "but the file says that White wins"),
        ("Black to play and draw", "disagrees with the position on who is to play"),
        ("White to play cannot win", "can't be read"),
        ("Wh1te to play and win", "can't be read"),
        ("White mates in 3", "can't be read"),
        ("How does White win?", "can't be read"),
        ('[Result "pending?!x"]', "can't be read"),
        ('[Result "Red wins"]', "Red could be either side"),
        ('White to play and win\n[Result "1/2-1/2"]', "the terms disagree"),
    ],
)
def test_terms_that_are_wrong_or_unclear_are_a_fault(tmp_path, terms, words):
    (path := tmp_path / "book.pdn").write_text(f"{terms}\n{DRAWN}\n")
    result = run("check", path)
    assert result.status == 1
    assert words in " ".join(result.out.split())


@pytest.mark.parametrize(("moves", "agrees"), [("one", False), ("2", True)])
def test_the_length_of_a_win_is_checked(moves, agrees):
    # 30-26 leaves Black only 18-22 or 18-23, and either is taken.
    [record] = gc.pdn.read(io.StringIO(f"White to play and win in {moves}\nW:W30:B18"))
    assert gc.pdn.check(record).agrees is agrees
