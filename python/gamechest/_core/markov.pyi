import numpy as np
from numpy.typing import ArrayLike, NDArray

class MarkovSampler:
    def __init__(self, starts: ArrayLike, steps: ArrayLike, chances: ArrayLike, /) -> None: ...
    def play(
        self, nodes: ArrayLike, last_loses: bool, most_plies: int, games: int, seed: int, /
    ) -> tuple[NDArray[np.uint32], NDArray[np.int32]]: ...
