from typing import Any

from gamechest.core.position import Position
from gamechest.solvers.searching import Request

class CheckersSearch:
    def __init__(self, memory: int) -> None: ...
    def forget(self) -> None: ...
    def solve(
        self, position: Position, request: Request, tables: object, table_pieces: int, /
    ) -> dict[str, Any]: ...

class HoppitySearch:
    def __init__(self, memory: int) -> None: ...
    def forget(self) -> None: ...
    def solve(self, position: Position, request: Request, /) -> dict[str, Any]: ...

HelpYourselfSearch = CheckersSearch
CornerSearch = CheckersSearch
PyramidsSearch = HoppitySearch
