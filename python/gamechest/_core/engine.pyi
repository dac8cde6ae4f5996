from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.progress import Progress

_Number: TypeAlias = int | None
_Moves: TypeAlias = tuple[Move, ...]

# Status, method, outcome, distance, score, depth, nodes, best moves, line, whether it came from
# tables, the two bounds, and whether the best moves are complete.
Answer: TypeAlias = tuple[
    int, str, _Number, _Number, _Number, _Number, _Number, _Moves, _Moves, bool, int, int, bool
]

class TableCache:
    def __init__(self, memory: int, /) -> None: ...
    def reserve(self, size: int, /) -> None: ...

class Settings:
    table_cache: TableCache | None
    pieces_built_unasked: int
    disk: int
    most_disk: int
    most_narrow_moves: int
    def __init__(
        self,
        cache: bytes,
        threads: int,
        memory: int,
        table_pieces: int,
        machine_memory: int,
        networks: bytes,
        /,
    ) -> None: ...

class Analysis: ...

class Engine:
    def __init__(self, example: Position, settings: Settings, /) -> None: ...
    def solve(self, position: Position, limits: Limits, progress: Progress, /) -> Answer: ...
    def analyse(
        self, position: Position, limits: Limits, progress: Progress, /
    ) -> list[Answer]: ...
    def play(
        self, position: Position, past: list[Position], limits: Limits, progress: Progress, /
    ) -> Answer: ...
    def analysis(
        self,
        position: Position,
        past: list[Position],
        moves: list[Move],
        lines: int,
        limits: Limits,
        /,
    ) -> Analysis: ...
    def deepen(self, analysis: Analysis, progress: Progress, /) -> list[Answer]: ...
    def probe(self, position: Position, /) -> tuple[int, _Number] | None: ...
    def recall(self, position: Position, /) -> Answer | None: ...
    def recall_moves(self, position: Position, /) -> list[Answer] | None: ...
    def whole_line(
        self, position: Position, line: _Moves, from_tables: bool, progress: Progress, /
    ) -> _Moves: ...
    def has_tables(self) -> bool: ...
    def look_up(
        self, rows: NDArray[np.uint32], may_build: bool, progress: Progress, /
    ) -> tuple[NDArray[np.int8], NDArray[np.int16], bool]: ...
    def release_memory(self) -> None: ...
    def release_last_probed(self) -> None: ...
    def uncounted_memory(self) -> int: ...
    def is_stale(self) -> bool: ...
    def take_warnings(self) -> list[tuple[Literal["damaged", "unsaved"], bytes]]: ...
