"""Train a small network on the endgame tables, and grade its moves against perfect play.

    python examples/learn_an_ending.py

It needs only NumPy. The ending is a man and a king on each side.
"""

import numpy as np

import gamechest as gc

MATERIAL = (1, 1, 1, 1)
HIDDEN, BATCH, RATE, MOMENTUM = 96, 256, 0.1, 0.9


def features(rows):
    """The four planes of pieces, on the dark squares, from the side to move."""
    rows = np.where(rows[:, 3:] == 1, gc.flip(rows), rows)
    dark = np.indices((8, 8)).sum(axis=0) % 2 == 1
    return gc.observations(rows)[:, :4, dark].reshape(len(rows), -1)


class Network:
    """One hidden layer, from a position to its expected outcome."""

    def __init__(self, rng):
        self.first = rng.normal(0, 0.3, (128, HIDDEN)).astype(np.float32)
        self.second = rng.normal(0, 0.05, HIDDEN).astype(np.float32)
        self.velocities = [np.zeros_like(self.first), np.zeros_like(self.second)]

    def __call__(self, rows):
        return np.maximum(features(rows) @ self.first, 0) @ self.second

    def learn(self, rows, outcomes):
        inputs = features(rows)
        hidden = np.maximum(inputs @ self.first, 0)
        error = (hidden @ self.second - outcomes) / len(rows)
        slopes = inputs.T @ (np.outer(error, self.second) * (hidden > 0)), error @ hidden
        layers = self.first, self.second
        for weights, velocity, slope in zip(layers, self.velocities, slopes, strict=True):
            velocity[:] = MOMENTUM * velocity - RATE * slope
            weights += velocity


def share_of_outcomes_kept(value_of, rows):
    """How often the move to the child that looks worst for the opponent gives nothing away.

    Only the positions in which some move does give something away are counted.
    """
    children, parents, _ = gc.children(rows)
    keeps = gc.solve_many(children)[0] == -gc.solve_many(rows)[0][parents]
    order = np.lexsort((value_of(children), parents))
    chosen = order[np.unique(parents[order], return_index=True)[1]]
    can_err = np.bincount(parents, ~keeps)[parents[chosen]] > 0
    return keeps[chosen][can_err].mean()


def main(steps=20_000):
    rng = np.random.default_rng(0)
    unseen = gc.tables.sample("checkers", MATERIAL, 5_000, seed=1)
    # It judges positions after a move, so it learns from such, but from none that it is graded on.
    rows = gc.children(gc.tables.sample("checkers", MATERIAL, 100_000, seed=2))[0]
    rows = rows[~np.isin(rows.view("V16"), gc.children(unseen)[0].view("V16"))[:, 0]]
    outcomes, network = gc.solve_many(rows)[0], Network(rng)
    for _ in range(steps):
        batch = rng.integers(len(rows), size=BATCH)
        network.learn(rows[batch], outcomes[batch])
    players = {
        "random": lambda children: rng.random(len(children)),
        "network": network,
        "tables": lambda children: gc.solve_many(children)[0],
    }
    return {name: share_of_outcomes_kept(value_of, unseen) for name, value_of in players.items()}


if __name__ == "__main__":
    for name, share in main().items():
        print(f"{name:<8} keeps the outcome in {share:.1%} of the positions where it can be lost")
