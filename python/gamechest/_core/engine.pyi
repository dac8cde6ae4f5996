from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.progress import Progress

class Answer(NamedTuple):
    """cpp/engine/backends/answer.hpp describes the fields. An outcome is 1, 0 or -1."""

    status: int
    method: str
    outcome: int | None
    distance: int | None
    score: int | None
    depth: int | None
    nodes: int | None
    best_moves: tuple[Move, ...]
    line: tuple[Move, ...]
    goes_on_in_tables: bool
    at_least: int
    at_most: int
    best_moves_complete: bool
    pending: int

class SharedMemory:
    def __init__(self, memory: int, /) -> None: ...

class Settings:
    build: bool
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
    def __init__(
        self, example: Position, settings: Settings, memory: SharedMemory | None = None, /
    ) -> None: ...
    def solve(self, position: Position, limits: Limits, progress: Progress, /) -> Answer: ...
    # The claim says whether it is the mover's, and whether it is to win or only not to lose.
    def decide(
        self,
        position: Position,
        claim: tuple[bool, bool] | None,
        limits: Limits,
        progress: Progress,
        /,
    ) -> Answer: ...
    def refine(
        self, position: Position, pending: int, nodes: int, progress: Progress, /
    ) -> Answer | None: ...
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
    def probe(self, position: Position, /) -> tuple[int, int | None] | None: ...
    def recall(self, position: Position, /) -> Answer | None: ...
    def recall_moves(self, position: Position, /) -> list[Answer] | None: ...
    def whole_line(
        self, position: Position, line: tuple[Move, ...], from_tables: bool, progress: Progress, /
    ) -> tuple[Move, ...]: ...
    def has_tables(self) -> bool: ...
    def look_up(
        self, rows: NDArray[np.uint32], may_build: bool, progress: Progress, /
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]: ...
    def release_memory(self) -> None: ...
    def release_last_probed(self) -> None: ...
    def is_stale(self) -> bool: ...
    def take_warnings(self) -> list[tuple[Literal["damaged", "unsaved"], bytes]]: ...
