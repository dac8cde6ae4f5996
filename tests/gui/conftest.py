import threading

import pytest

from board_user import small_solver
from browser_fixture import browser, visit  # noqa: F401
from gamechest.gui.server import BoardServer
from gamechest.gui.session import Session
from registry_fixture import own_registry  # noqa: F401


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("gamechest.gui.computer._PAUSE", 0)


@pytest.fixture
def serve():
    """Start a server on a free port of loopback."""
    servers = []

    def start(at, mode=None, **limits):
        servers.append(server := BoardServer(Session(at, mode, 1, small_solver(), **limits)))
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
