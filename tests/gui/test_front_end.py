"""The front end in Chromium: from the server, and as the widget's module."""

import io
import sys

import pytest

import gamechest as gc
from board_user import FIRST_POSITION, MARKUP, small_solver
from gamechest.gui.assets import asset
from gamechest.render.layout import Figure, Layout

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

# The least of a notebook: anywidget's model, with messages that a test carries both ways.
NOTEBOOK = """async ({ esm, css, view }) => {
  const listeners = [];
  const emit = (name, value) => listeners.forEach(([to, hear]) => to === name && hear(value));
  const model = {
    get: (name) => ({ _view: view })[name],
    on: (name, hear) => listeners.push([name, hear]),
    off: (name, hear) => listeners.splice(listeners.findIndex((each) => each[1] === hear), 1),
    send: async (message) => {
      const [state, answer] = await kernel(message);
      view = state;
      emit("change:_view");
      emit("msg:custom", answer);
    },
  };
  document.head.appendChild(document.createElement("style")).textContent = css;
  const module = await import(URL.createObjectURL(new Blob([esm], { type: "text/javascript" })));
  const outputs = [...document.querySelectorAll("output")];
  const closers = outputs.map((el) => module.default.render({ model, el }));
  window.closeViews = () => (closers.forEach((close) => close()), listeners.length);
}"""


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def click(page, *names):
    for name in names:
        square(page, name).click()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, text):
    expect(page.get_by_label("Position", exact=True)).to_have_value(str(text))


def test_a_game_with_the_mouse(serve, visit):
    server = serve(gc.load("checkers"))
    page = visit(server.url)
    click(page, 1)
    expect(page.get_by_role("alert")).to_contain_text("No move starts on 1")
    click(page, 9, 11, 15)
    expect(page.locator(".gcb-line button")).to_have_count(3)
    shows(page, (match := server.session.match()).position)
    assert str(match.history[0]) == "11-15"
    assert square(page, 1).bounding_box()["y"] > square(page, 32).bounding_box()["y"]
    page.get_by_role("button", name="Take back").click()
    shows(page, match.start)
    square(page, 9).drag_to(square(page, 14))
    expect(page.locator(".gcb-line button").nth(2)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save PDN").click()
    assert str(next(gc.pdn.read(download.value.path())).moves[0]) == "9-14"


def test_jumps_with_a_choice_of_routes(serve, visit):
    position = gc.load("checkers").position("B:W6,7,14,15:B2")
    assert sorted(map(str, position.moves())) == ["2x11x18", "2x9x18"]
    page = visit(serve(position, "study").url)
    click(page, 2, 18)
    expect(page.get_by_role("alert")).to_contain_text("More than one route ends on 18")
    click(page, 11)
    expect(square(page, 11)).to_have_accessible_name("11, black man")
    click(page, 18)
    shows(page, position.play("2x11x18"))
    for way_round in ((2, 9, 18, 11, 2), (2, 11, 18, 9, 2)):
        page.get_by_label("Position", exact=True).fill("B:W6,7,14,15,32:BK2")
        press(page, "Enter")
        expect(square(page, 6)).to_have_accessible_name("6, white man")
        click(page, *way_round)
        shows(page, "W:W32:BK2")


def test_the_keyboard_alone_and_what_a_screen_reader_hears(serve, visit):
    page = visit(serve(FIRST_POSITION, "study").url)
    expect(page.get_by_role("gridcell")).to_have_count(32)
    focused, spoken = page.locator(":focus"), page.get_by_role("status")
    press(page, "Tab", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight")
    expect(focused).to_have_accessible_name("23, white king, can move")
    press(page, "Enter")
    expect(spoken).to_have_text("On 23. Go to 18 or 26 or 27.")
    press(page, "Escape", "Space", "ArrowDown")
    expect(focused).to_have_accessible_name("27, empty, can go here")
    press(page, "Enter")
    expect(spoken).to_have_text("23 to 27. Black to move.")
    press(page, "PageUp")
    shows(page, FIRST_POSITION)
    press(page, *["Tab"] * 10)
    expect(focused).to_have_text("Show values")
    press(page, "Space")
    expect(square(page, 23)).to_have_accessible_name(
        "23, white king, can move, wins in 61 plies, proven"
    )
    press(page, "Tab", "Tab", "Tab", "ArrowDown")
    expect(focused).to_have_accessible_name("23-26 wins in 65 plies proven")
    press(page, "Enter")
    expect(spoken).to_have_text("23 to 26. Black to move.")
    expect(page.locator(".gcb-choices:focus-within")).to_have_count(1)
    page.get_by_label("Type a move").focus()
    page.keyboard.type("28-32\n")
    shows(page, "W:WK19,K26:B12,K32")


def test_goban_markers_move_on_a_phone(serve, visit):
    position = gc.load("goban", players=3).start()
    for move in [f"{file}{rank}" for file in "abceg" for rank in (1, 3, 5)]:
        position = position.play(move)
    page = visit(serve(position, "study").url, viewport={"width": 320, "height": 640})
    click(page, "g1", "h8")
    shows(page, position.play("g1-h8"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_role("button", name="Set up").click()
    page.get_by_label("Game").select_option("tic-tac-toe")
    expect(page.get_by_role("gridcell")).to_have_count(9)
    click(page, "b2")
    page.get_by_role("button", name="Study").click()
    expect(page.get_by_role("toolbar", name="Moves for O").get_by_role("button")).to_have_count(8)


class Step(gc.Rules):
    """A man takes one step on the dark squares of a board of ten by ten."""

    id, title, kind, player_counts = "step", "Step", "board", (1,)

    def start(self):
        return "j10"

    def turn(self, state):
        return None if state == "i9" else 0

    def moves(self, state):
        return ["j10-i9"]

    def after(self, state, move):
        return "i9"

    def winners(self, state):
        return [0]

    def pieces(self, state):
        return {state: gc.Piece(0)}

    def layout(self):
        cells = [(x, y) for y in range(10) for x in range(10) if (x + y) % 2]
        squares = {f"{'abcdefghij'[x]}{10 - y}": (x, y) for x, y in cells}
        return Layout(10, 10, squares, {gc.Piece(0): Figure("man", '<circle r="18"/>')})

    def position_text(self, pieces, seat):
        return "".join(pieces)


@pytest.mark.usefixtures("own_registry")
def test_a_users_game_on_a_larger_board(serve, visit):
    gc.register(Step)
    page = visit(serve(gc.load("step"), "study").url)
    expect(page.get_by_role("gridcell")).to_have_count(50)
    top, bottom = (square(page, name).bounding_box() for name in ("j10", "a1"))
    for distance in (top["x"] - bottom["x"], bottom["y"] - top["y"]):
        assert distance == pytest.approx(9 * top["width"], abs=1)
    click(page, "j10", "i9")
    expect(page.get_by_role("status")).to_have_text("j10 to i9. Red has won.")


def test_a_records_text_stays_text(serve, visit):
    text = f'[Black "{MARKUP}"] [Site "{MARKUP}"] 1. 11-15 {{{MARKUP}}} *\n' * 2
    page = visit(serve(gc.pdn.read(io.StringIO(text))).url)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"1. {MARKUP}")
    for place in (".gcb-facts p", ".gcb-line i >> nth=1", "option >> nth=1"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("img:not(.gcb-piece)").count() == 0


def test_the_front_end_writes_no_markup_and_names_no_address():
    for name in ("grid.js", "board.js", "served.js", "widget.js", "replay.js", "board.css"):
        text = asset(name).replace("http://www.w3.org/2000/svg", "")
        assert not any(each in text for each in ("HTML", "://", "import ", "</script", "<!--"))


def test_the_widget_in_two_outputs(visit, tmp_path, monkeypatch):
    pytest.importorskip("anywidget")
    match = gc.Match("tic-tac-toe")
    widget, sent = gc.board(match, level=10, solver=small_solver()), []
    monkeypatch.setattr(widget, "send", sent.append)

    def kernel(message):
        widget._handle_custom_msg(message, [])
        return widget.get_state("_view")["_view"], sent.pop()

    (tmp_path / "notebook.html").write_text("<output></output><output></output>")
    page, state = visit(tmp_path / "notebook.html"), widget.get_state()
    page.expose_function("kernel", kernel)
    page.evaluate(NOTEBOOK, {"esm": state["_esm"], "css": state["_css"], "view": state["_view"]})
    first, second = page.locator("output").all()
    click(first, "a1")
    expect(square(second, "b2")).to_have_accessible_name("b2, O")
    assert (widget.match.history, match.history) == (["a1", "b2"], [])
    assert str(widget.position) == ".../.O./X.."
    assert page.evaluate("closeViews()") == 0
    widget.close()


def test_without_anywidget_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"anywidget is needed.*\[notebook\]"):
        gc.board()
