"""The board as a page on this machine, for this user alone."""

from __future__ import annotations

import json
import os
import re
import secrets
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from gamechest.gui.assets import page_html, policy
from gamechest.gui.session import Session

LONGEST_COMMAND = 16_384
_LOOPBACK = "127.0.0.1"
# Any port, since a tunnel may give it another. A name of another's that resolves here is refused.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")


class BoardServer(socketserver.ThreadingTCPServer):
    """Listens on loopback. Other users of the machine can reach that, so `url` holds a secret."""

    daemon_threads = True
    # On Windows this option would let another program take the port from under us.
    allow_reuse_address = os.name != "nt"

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session = session
        self.secret_path = f"/{secrets.token_urlsafe(16)}/"
        super().__init__((_LOOPBACK, port), _Handler)

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}{self.secret_path}"

    def server_close(self) -> None:
        super().server_close()
        self.session.close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # A tab that was closed.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: BoardServer
    timeout = 10

    def do_GET(self) -> None:
        if self._is_admitted():
            self._send(HTTPStatus.OK, page_html("gamechest", "served.js"), "text/html")

    def do_POST(self) -> None:
        if not self._is_admitted():
            return
        length = self.headers.get("Content-Length", "")
        if self.headers.get_content_type() != "application/json":
            return self._send(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a command is application/json")
        if not re.fullmatch("[0-9]{1,18}", length):
            return self._send(HTTPStatus.LENGTH_REQUIRED, "a command needs a Content-Length")
        if int(length) > LONGEST_COMMAND:
            cause = f"a command has at most {LONGEST_COMMAND:,} bytes"
            return self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        try:
            command = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            return self._send(HTTPStatus.BAD_REQUEST, "the command is not JSON")
        self._send(
            HTTPStatus.OK, json.dumps(self.server.session.handle(command)), "application/json"
        )

    def _is_admitted(self) -> bool:
        host = self.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            cause = "the board answers only to 127.0.0.1 and localhost"
        elif self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            cause = "the board answers only to its own page"
        elif not secrets.compare_digest(self.path.encode(), self.server.secret_path.encode()):
            cause = "open the whole address that gamechest board printed"
        else:
            return True
        self._send(HTTPStatus.FORBIDDEN, cause)
        return False

    def _send(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header(
            "Content-Security-Policy", f"{policy('served.js')}; frame-ancestors 'none'"
        )
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
