"""A board to click: in a notebook, from a local server, and on a page that holds a proof.

`board.js` draws a *view*, which is JSON, and sends back *commands*. It knows no game. A `Session`
answers it in the widget and the server, and `replay.js` on a page that stands alone.
"""
