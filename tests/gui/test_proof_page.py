"""`Proof.html`, and the defences on the page of `solve --html`."""

import base64
import gzip
import json
import re

import pytest

import gamechest as gc
from board_user import FIRST_POSITION, entries_by_solving, proof_by_solving, small_solver
from cli_runner import output
from gamechest.gui.scene import Scene

TIC_TAC_TOE = gc.load("tic-tac-toe")
CORNER = TIC_TAC_TOE.position("X.O/.../...")


def walk(html, root, claim=0):
    """Each position on a page, found by playing its moves, with its state and its branches."""
    data = json.loads(gzip.decompress(base64.b64decode(re.search('data-board="(.*?)"', html)[1])))
    shelf, nodes, scene = data["shelf"], data["claims"][claim]["nodes"], Scene(root.game)
    found, waiting = {}, [(0, root)]
    while waiting:
        number, position = waiting.pop()
        pieces, state, _, *rest = nodes[number]
        assert pieces == scene.spelled(position.pieces)
        if position not in found:
            moves = [shelf[move]["move"] for move in rest[::3]]
            values = [shelf[value]["value"] for value in rest[1::3]]
            found[position] = shelf[state], dict(zip(moves, values, strict=True))
            steps = zip(rest[2::3], moves, strict=True)
            waiting += [(number + step, position.play(move)) for step, move in steps]
    return found


@pytest.mark.parametrize(
    ("root", "claim", "seat"),
    [
        (CORNER, 0, 0),
        (CORNER.play("a1"), 0, 0),
        (TIC_TAC_TOE.start(), 0, 1),
        (TIC_TAC_TOE.start(), 1, 0),
    ],
)
def test_the_page_holds_every_defence_and_the_proofs_own_answers(root, claim, seat):
    proof = proof_by_solving(root)
    for position, (state, moves) in walk(proof.html(), root, claim).items():
        expected = [proof.move(position)] if position.turn == seat else position.moves()
        assert (sorted(moves), state["remark"]) == (sorted(expected), "")
        assert not position.is_over or 1 - seat not in position.winners


def test_the_tables_go_on_from_the_proof_and_give_each_defence_its_length():
    root = gc.load("checkers").position(FIRST_POSITION)
    gc.solve(root)
    found = walk(gc.Proof(root, "win", 4, {}).html(), root)
    for position, (_, moves) in found.items():
        assert moves or position.winners == (1,)
        if position.turn == 0:
            exact = {str(move): each.distance for move, each in gc.analyse(position)}
            assert {move: int(value.split()[2]) for move, value in moves.items()} == exact
            assert [exact[move] for move in moves] == sorted(exact.values(), reverse=True)


def test_with_no_tables_at_hand_a_line_ends_there_and_none_is_built(tmp_path):
    root = gc.load("checkers").position(FIRST_POSITION)
    html = gc.Proof(root, "win", 4, {}).html(solver=gc.Solver(cache=tmp_path))
    [(state, _)] = walk(html, root).values()
    assert state["remark"].startswith("This is left to the endgame tables, as a win for White")
    assert not list(tmp_path.rglob("*.gct"))


def test_a_large_proof_is_cut_short_but_for_its_main_line(monkeypatch):
    monkeypatch.setattr("gamechest.gui.defence_page.MOST_POSITIONS", 3)
    found = walk(proof_by_solving(CORNER).html(), CORNER)
    ends = {position: state["remark"] for position, (state, moves) in found.items() if not moves}
    assert any(position.is_over for position in ends)
    assert {"no room" in remark for at, remark in ends.items() if not at.is_over} == {True}
    after = CORNER.play(*found[CORNER][1])
    assert all(
        value == "loses" for move, value in found[after][1].items() if after.play(move) in ends
    )


def test_a_faulty_proof_says_so_where_it_fails():
    entries = entries_by_solving(CORNER)
    missing, _ = entries.popitem()
    assert (
        "faulty" in walk(gc.Proof(CORNER, "win", 0, entries).html(), CORNER)[missing][0]["remark"]
    )
    root = gc.solve(FIRST_POSITION).position
    html = gc.Proof(root, "loss", 4, {}).html(solver=small_solver())
    assert "faulty" in walk(html, root)[root][0]["remark"]


def test_solve_proves_what_the_tables_do_not_answer_or_says_that_it_could_not(
    tmp_path, monkeypatch
):
    words = ("solve", CORNER, "-g", "tic-tac-toe", "--html")
    output(*words, tmp_path / "won.html", "--time-limit", 3600)
    found = walk((tmp_path / "won.html").read_text("utf-8"), CORNER)
    assert {position.winners for position, (_, moves) in found.items() if not moves} == {(0,)}

    def too_slow(*arguments, **limits):
        raise TimeoutError("the time ran out")

    monkeypatch.setattr("gamechest.cli.solution_page.prove", too_slow)
    output(*words, tmp_path / "late.html")
    late = (tmp_path / "late.html").read_text("utf-8")
    assert "No defences to try, since the time ran out" in late
    assert "Try any defence" not in late


def test_the_reader_tries_defences(visit, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    proof = proof_by_solving(start := TIC_TAC_TOE.start())
    (tmp_path / "draw.html").write_text(proof.html(), "utf-8")
    page = visit(tmp_path / "draw.html")
    for defence in ("a1", "b2"):
        page.click(f'[data-square="{defence}"]')
        answer = page.locator(f'[data-square="{proof.move(start.play(defence))}"]')
        expect(answer).to_have_accessible_name(re.compile(", O$"), timeout=60_000)
        page.get_by_role("button", name="First position").click()
    page.get_by_label("The page plays").select_option("X")
    page.get_by_role("button", name="Last position").click()
    expect(page.locator(".gcb-status")).to_have_text(re.compile("A draw|X has won"), timeout=60_000)


def test_the_page_of_solve_leads_to_the_defences_and_back(visit, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    output("solve", FIRST_POSITION, "--html", tmp_path / "first.html", "--puzzle")
    page = visit(tmp_path / "first.html")
    assert not re.search("defence|wins", page.inner_text("body"))
    page.click("#reveal")
    page.get_by_role("button", name="Try any defence").click()
    line = page.get_by_role("toolbar", name="Line").get_by_role("button")
    expect(line).to_have_count(62, timeout=60_000)
    shown = [text.split()[-1] for text in line.all_inner_texts()[1:]]
    assert shown == list(map(str, gc.solve(FIRST_POSITION).line))
    page.get_by_role("button", name="Next move").click()
    page.get_by_label("Type a move").fill("28 24")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("27 to 20, taking 24", timeout=60_000)
    page.get_by_role("button", name="Back to the best line").click()
    expect(page.locator("#defend")).to_be_focused(timeout=60_000)
    assert page.inner_text("#caption").startswith("Start")
