"""Random checkers positions, for the tests and the benchmarks."""

import numpy as np

import gamechest as gc


def random_rows(count, pieces, seed=1):
    """Packed positions: any split of the pieces, any squares, either side to move."""
    rng = np.random.default_rng(seed)
    squares = rng.random((count, 32), np.float32).argsort(axis=1, kind="stable")[:, :pieces]
    bits = np.uint32(1) << squares.astype(np.uint32)
    is_black = rng.random((count, pieces)) < 0.5
    is_black[:, 0], is_black[:, 1] = True, False
    is_king = (rng.random((count, pieces)) < 0.5) | np.where(is_black, squares >= 28, squares < 4)
    sets = [(bits * chosen).sum(axis=1) for chosen in (is_black, ~is_black, is_king)]
    return np.stack([*sets, rng.integers(0, 2, count)], axis=1).astype(np.uint32)


def random_positions(count, pieces, seed=1):
    return gc.unpack(random_rows(count, pieces, seed), "checkers")
