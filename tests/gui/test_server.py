"""The local server, and `gamechest board`."""

import http.client
import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

import gamechest as gc
from board_user import FIRST_POSITION, proof_by_solving
from cli_runner import run
from gamechest.gui.server import LONGEST_COMMAND, BoardServer

MOVE = json.dumps({"do": "move", "value": "11-15"})


def request(url, body=None, path=None, **headers):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    headers = {"Content-Type": "application/json"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    connection.request("GET" if body is None else "POST", path or address.path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_its_own_page_is_answered_on_loopback(serve):
    server = serve(gc.load("checkers"), "study")
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert request(server.url)[0] == 200
    assert request(server.url, MOVE, Host="localhost:9", Origin="http://localhost:9")[0] == 200
    assert list(map(str, server.session.match().history)) == ["11-15"]


@pytest.mark.parametrize(
    ("body", "changes", "status"),
    [
        (MOVE, {"Host": "elsewhere.example"}, 403),
        (MOVE, {"Host": "localhost.elsewhere.example"}, 403),
        (None, {"Host": "elsewhere.example"}, 403),
        (MOVE, {"Origin": "http://elsewhere.example"}, 403),
        (MOVE, {"Origin": "http://127.0.0.1:1"}, 403),
        (MOVE, {"Origin": "null"}, 403),
        (MOVE, {"path": "/"}, 403),
        (None, {"path": "/board.js"}, 403),
        (MOVE, {"Content_Type": "text/plain"}, 415),
        ("", {"Content_Length": str(LONGEST_COMMAND + 1)}, 413),
        ("", {"Content_Length": "-1"}, 411),
        ("[" * 10_000, {}, 400),
        (b"\xff", {}, 400),
    ],
    ids=lambda value: str(value)[:40],
)
def test_any_other_request_is_refused_and_changes_nothing(serve, body, changes, status):
    server = serve(gc.load("checkers"), "study")
    assert request(server.url, body, **changes)[0] == status
    assert server.session.match().history == []


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The first view of `gamechest board`."""
    views = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        BoardServer,
        "serve_forever",
        lambda server: views.append(server.session.handle({"do": "look"})),
    )

    def first_view(*words):
        status, out, err = run("board", *words, "--no-browser", "--threads", 1)
        assert (status, err, "http://127.0.0.1:" in out) == (0, "", True)
        view = views.pop()["view"]
        return view | {each["label"]: each["value"] for each in view["controls"]}

    return first_view


def test_the_command_opens_positions_games_matches_and_proofs(opened, tmp_path):
    assert opened(FIRST_POSITION, "--level", 9)["Level"] == "9"
    assert opened("goban", "--players", 3)["You play"] == "0"
    assert opened("X.O/.../...", "-g", "tic-tac-toe")["text"] == "X.O/.../..."
    (tmp_path / "games").write_text('{Hi} 1. 11-15 *\n[Event "Bär"] 1. 9-14 *', "cp1252")
    assert opened("games", "--games", 2, "--encoding", "cp1252")["title"].endswith("Bär")
    run("play", "checkers", "--seats", "h,h", "--level", 2, "--save", "ours", typed="11-15\n")
    view = opened("ours")
    assert (view["ply"], view["You play"], view["Level"]) == (1, "01", "2")
    proof_by_solving(gc.load("tic-tac-toe").position("X.O/.../...")).save(tmp_path / "x.proof")
    assert opened("x.proof")["title"] == "Proof of a win for X"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.pdn"], "missing.pdn: No such file"),
        (["empty.pdn"], "no game or position"),
        (["empty.pdn", "--moves", "11-15"], "a file has its own"),
        (["rodeo"], "no board to click"),
        (["--port", 70_000], "--port must be"),
        (["--level", 0], "level must be"),
        (["--games", 1], "goes with a PDN file"),
    ],
)
def test_bad_input_is_one_line(opened, tmp_path, words, cause):
    (tmp_path / "empty.pdn").touch()
    status, _, err = run("board", *words, "--no-browser")
    assert (status, len(err.splitlines()), cause in err) == (2, 1, True)


def test_a_port_that_is_taken_is_named(serve):
    port = serve(FIRST_POSITION).server_address[1]
    status, _, err = run("board", "--port", port, "--no-browser")
    assert (status, f"port {port}" in err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="there Ctrl-C goes to a whole console")
def test_ctrl_c_in_the_middle_of_a_search_ends_it_cleanly():
    words = ["board", "--no-browser", "--threads", "1", "--time-limit", "3600"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "gamechest", *words], **pipes) as process:
        try:
            reply = request(process.stdout.readline().split()[-1], '{"do": "values"}')[1]
            assert json.loads(reply)["view"]["busy"]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
