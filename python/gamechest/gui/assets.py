"""The front end's files, and the pages that hold them."""

from __future__ import annotations

from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files


@cache
def asset(name: str) -> str:
    """The text of one of this folder's files."""
    return files("gamechest.gui").joinpath(name).read_text(encoding="utf-8")


def script(host: str) -> str:
    """The front end with the file that connects it: `served.js`, `widget.js` or `replay.js`."""
    return f"{asset('grid.js')}\n{asset('board.js')}\n{asset(host)}"


def board_html(host: str, data: str = "") -> str:
    """A board for a page's body. `data` is for the host's script, and must be safe in HTML."""
    return (
        f"<style>{asset('board.css')}</style>\n"
        f'<div id="gamechest-board" data-board="{data}">'
        "<noscript>This board needs JavaScript.</noscript></div>\n"
        f'<script type="module">{script(host)}</script>\n'
    )


@cache
def policy(host: str) -> str:
    """The Content-Security-Policy of `page_html`: its own script and style, and nothing more."""
    code, style = (
        b64encode(sha256(text.encode()).digest()).decode()
        for text in (script(host), asset("board.css"))
    )
    return (
        f"default-src 'none'; script-src 'sha256-{code}'; style-src 'sha256-{style}'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


def page_html(title: str, host: str, data: str = "") -> str:
    """A page that is all board."""
    return (
        '<!doctype html>\n<html lang="en" class="gcb-page"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy(host)}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title></head>\n'
        f"<body><main>{board_html(host, data)}</main></body></html>\n"
    )
