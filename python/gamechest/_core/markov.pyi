from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

class MarkovSampler:
    def __init__(self, starts: ArrayLike, steps: ArrayLike, chances: ArrayLike, /) -> None: ...
    def play(
        self, nodes: ArrayLike, last_loses: bool, most_plies: int, games: int, seed: int, /
    ) -> tuple[NDArray[np.uint32], NDArray[np.int32]]: ...

class _Watcher(Protocol):
    def report(self, task: str, done: float, total: float) -> None: ...

def iterate_values(
    players: int,
    turns: ArrayLike,
    starts: ArrayLike,
    targets: ArrayLike,
    chances: ArrayLike,
    rows: NDArray[np.float64],
    errors: NDArray[np.float64],
    choices: NDArray[np.int32],
    solved: NDArray[np.bool_],
    progress: _Watcher,
    /,
) -> None: ...
