"""Building, counting and checking endgame tables, for the checkers variants.

`build`, `estimate`, `summary` and `verify` take these keywords:
    threads: By default one for each core.
    cache: The folder. By default `GAMECHEST_CACHE` or the user's cache folder.
    memory: Bytes, or text such as `"4 GB"`. By default as for `Solver`.
    distances: With `False`, the far smaller WDL tables, which say only win, draw or loss.
    balanced: From eight pieces up, only the tables whose sides differ by at most one piece.
    progress: As for `Solver`.

Threads and processes may make any of these calls at once. A bad argument is a `ValueError`.
"""

from gamechest.tables.api import SummaryRow, build, estimate, summary, verify
from gamechest.tables.costs import Cost
from gamechest.tables.mining import find, sample

__all__ = ["Cost", "SummaryRow", "build", "estimate", "find", "sample", "summary", "verify"]
