"""The pages of `solve --html` and `annotate --html`, in headless Chromium."""

import pytest

import gamechest as gc
from cli_runner import output

FIRST_POSITION = "W:WK19,K23:B12,K28"
MARKUP = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "first.html"
    output("solve", FIRST_POSITION, "--html", path)
    return path


def squares_on(page):
    pieces = page.locator("#board .piece").all()
    return sorted(int(piece.get_attribute("data-square")) for piece in pieces)


def test_keys_and_buttons_step_through_the_line(visit, solved):
    solution, page = gc.solve(FIRST_POSITION), visit(solved)
    positions = gc.pdn.Line(start=solution.position, moves=list(solution.line)).positions()
    steps = [
        (lambda: page.keyboard.press("ArrowLeft"), 0),
        (lambda: page.keyboard.press("ArrowRight"), 1),
        (lambda: page.click("#forward"), 2),
        (lambda: page.keyboard.press("End"), 61),
        (lambda: page.click("#back"), 60),
        (lambda: page.click("#moves button >> nth=9"), 10),
        (lambda: page.click("#first"), 0),
    ]
    for act, ply in steps:
        act()
        assert squares_on(page) == sorted(positions[ply].pieces)
    assert "White wins in 61 plies" in page.inner_text("header")


def test_light_and_dark(visit, solved):
    def brightness(scheme, part):
        page = visit(solved, color_scheme=scheme)
        colour = page.evaluate(f"getComputedStyle(document.body).{part}")
        return sum(int(each) for each in colour.strip("rgb()").split(",")[:3]) / 3

    assert brightness("light", "backgroundColor") > 200 > 80 > brightness("light", "color")
    assert brightness("dark", "color") > 200 > 80 > brightness("dark", "backgroundColor")


def test_the_board_and_its_buttons_fit_a_phone(visit, solved):
    page = visit(solved, viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    board, button = (page.locator(each).bounding_box() for each in ("#board svg", "#last"))
    assert 250 < board["width"] <= 320
    assert button["y"] + button["height"] <= 640
    assert min(button["width"], button["height"]) >= 40


def test_a_picture_that_is_too_wide_shrinks_in_proportion(visit, tmp_path):
    svg = gc.load("checkers").start().svg()
    (tmp_path / "a.html").write_text(f'<!doctype html><div style="width:200px">{svg}</div>')
    box = visit(tmp_path / "a.html").locator("svg").bounding_box()
    assert (box["width"], box["height"]) == (200, 200)


def test_an_annotated_file_has_its_games_and_variations_and_its_text_stays_text(visit, tmp_path):
    mistake = gc.analyse(FIRST_POSITION)[-1][0]
    (tmp_path / "games.pdn").write_text(
        f'[Event "{MARKUP}"]\n[White "{MARKUP}"]\n1. 11-15 {{{MARKUP}}} *\n\n'
        f'[FEN "{FIRST_POSITION}"]\n1... {mistake} *\n'
    )
    output("annotate", tmp_path / "games.pdn", "--html", tmp_path / "games.html", "--no-estimates")
    page = visit(tmp_path / "games.html")
    assert page.inner_text(".comment") == MARKUP
    assert page.locator("img").count() == 0
    page.keyboard.press("n")
    assert str(mistake) in page.inner_text(".mistake")
    page.click(".variation button >> nth=0")
    page.keyboard.press("End")
    assert page.locator("#board .piece.black").count() == 0


def test_the_graph_the_flip_and_the_heading(visit, tmp_path):
    (tmp_path / "games.pdn").write_text(
        f'[FEN "{FIRST_POSITION}"]\n1... 23-27 28-32 19-16 *\n[Event "Open"]\n11-15 23-19 *'
    )
    output("annotate", tmp_path / "games.pdn", "--html", tmp_path / "games.html", "--no-estimates")
    page = visit(tmp_path / "games.html")
    assert "3 judged by proof, 0 unjudged" in page.inner_text("header")
    assert page.locator("#graph .sure").count() == 1
    assert page.get_attribute("#graph .proven", "d").count("L") == 3
    page.click("#graph rect >> nth=2")
    assert squares_on(page) == [12, 19, 27, 32]
    assert "28-32" in page.inner_text("#moves [aria-current]")
    king = page.locator('#board [data-square="32"]')
    before = king.bounding_box()
    page.click("#flip")
    assert king.bounding_box()["y"] < before["y"] - 100
    page.keyboard.press("f")
    assert king.bounding_box() == before
    page.keyboard.press("n")
    assert "2 unjudged" in page.inner_text("header")
    assert page.get_attribute("#graph .band", "d") == ""


def test_a_puzzle_looks_the_same_whatever_its_answer_until_that_is_asked_for(visit, tmp_path):
    output("solve", FIRST_POSITION, "--html", tmp_path / "won.html", "--puzzle")
    unsolved = ("--table-pieces", 0, "--node-limit", 0)
    output("solve", FIRST_POSITION, "--html", tmp_path / "open.html", "--puzzle", *unsolved)
    page, other = visit(tmp_path / "won.html"), visit(tmp_path / "open.html")
    for key in ("n", "End", "ArrowRight"):
        page.keyboard.press(key)
    assert page.title() == other.title() == "White to move"
    assert page.inner_html("main") == other.inner_html("main")
    assert squares_on(page) == [12, 19, 23, 28]
    assert "wins" not in visit(tmp_path / "won.html", java_script_enabled=False).inner_text("main")
    page.click("#reveal")
    assert "White wins in 61 plies" in page.inner_text("header")
    page.keyboard.press("ArrowRight")
    assert squares_on(page) == [12, 19, 27, 28]
