"""The program in docs/app.md, played through its own forms."""

import random
import re
import threading
from html import unescape
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener
from wsgiref import simple_server

import pytest

import gamechest as gc

PAGE = (Path(__file__).parents[2] / "docs" / "app.md").read_text("utf-8")
PROGRAM = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


class Visitor:
    def __init__(self, port):
        self.address, self.opener = f"http://127.0.0.1:{port}/", build_opener(ProxyHandler({}))
        self.load(None)

    def load(self, form):
        with self.opener.open(self.address, form) as response:
            self.page = response.read().decode()
        self.saved = unescape(re.search('name="match" value="(.*?)"', self.page, re.DOTALL)[1])
        self.buttons = re.findall('name="action" value="(.*?)"', self.page)
        return gc.Match.from_json(self.saved)

    def click(self, action):
        assert action in self.buttons
        # A browser sends a field's line breaks as CR LF.
        form = {"match": self.saved.replace("\n", "\r\n"), "action": action}
        return self.load(urlencode(form).encode())


@pytest.fixture
def visit(monkeypatch):
    """Runs the program, on a free port and in the background."""
    servers, make_server = [], simple_server.make_server

    class Background:
        def __init__(self, host, _, app):
            servers.append(make_server(host, 0, app))

        def serve_forever(self):
            threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()

    def visit(program):
        exec(program, {})
        return Visitor(servers[-1].server_port)

    monkeypatch.setattr(simple_server, "make_server", Background)
    yield visit
    for server in servers:
        server.shutdown()
        server.server_close()


def test_it_has_forty_lines():
    assert len(PROGRAM.splitlines()) <= 40


def test_undo_redo_and_resign(visit):
    visitor = visit(PROGRAM)
    played = visitor.click("11-15").history
    assert (len(played), "<svg" in visitor.page) == (2, True)
    assert visitor.click("undo").history == []
    assert visitor.click("redo").history == played
    visitor.click("resign")
    assert ("You lost" in visitor.page, visitor.buttons) == (True, ["undo"])
    assert visitor.click("undo").history == played
    assert "Your move" in visitor.page


@pytest.mark.parametrize(
    "settings", ['"checkers"), 3, 0', '"tic-tac-toe"), 3, 1', '"fox-and-geese"), 3, 0']
)
def test_a_whole_game(visit, settings):
    assert '"checkers"), 3, 0' in PROGRAM
    visitor, rng = visit(PROGRAM.replace('"checkers"), 3, 0', settings)), random.Random(1)
    while "resign" in visitor.buttons:
        match = visitor.click(rng.choice(visitor.buttons[: visitor.buttons.index("resign")]))
    assert match.is_over
    assert re.search("You won|You lost|A draw", visitor.page)
