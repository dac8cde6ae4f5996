"""Building, counting and checking endgame tables, for the checkers variants.

All but `sample` and `find` also take these keywords:
    cache: The folder. By default `GAMECHEST_CACHE` or the user's cache folder.
    memory: Bytes, or text such as `"4 GB"`. By default 1 GB, for each worker of an executor.
    distances: With `False`, the far smaller WDL tables, which say only win, draw or loss.
    balanced: From eight pieces up, only the tables whose sides differ by at most one piece.
    progress: As for `Solver`.
"""

from gamechest.tables.api import SummaryRow, build, estimate, summary, verify
from gamechest.tables.costs import Cost
from gamechest.tables.mining import find, sample

__all__ = ["Cost", "SummaryRow", "build", "estimate", "find", "sample", "summary", "verify"]
