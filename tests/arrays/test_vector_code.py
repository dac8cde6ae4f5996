"""A checkers batch's vector code, on each instruction set, against single positions."""

from contextlib import suppress
from functools import cache

import numpy as np
import pytest

import gamechest as gc
from gamechest import _core

GAMES = ["checkers", "help-yourself", "corner-checkers"]


def random_rows(size):
    """Scattered pieces, with more kings, long jumps and finished games than play gives."""
    rng = np.random.default_rng(0)
    filled = rng.random((size, 32)) < rng.uniform(0, 0.8, (size, 1))
    is_black, crowned = rng.random((size, 32)) < 0.5, rng.random((size, 32)) < rng.random((size, 1))
    sets = np.stack([filled & is_black, filled & ~is_black, filled & crowned], axis=1)
    return np.column_stack([sets @ (1 << np.arange(32)), rng.integers(2, size=size)])


@cache
def scattered(game):
    positions = []
    for row in random_rows(2000):
        with suppress(gc.InvalidPositionError):
            positions += gc.unpack([row], game)
    return positions[:613]  # The last vector is not full.


def batch_of(positions):
    batch = gc.Batch(positions[0].game, len(positions))
    batch.reset(positions=gc.pack(positions))
    return batch


@pytest.mark.parametrize("game", GAMES)
def test_masks_observations_and_steps(game, instruction_set):
    positions = scattered(game)
    batch = batch_of(positions)
    mask = batch.legal_mask(out=np.ones((len(batch), batch.game.num_actions), bool))
    legal = [[each.action(move) for move in each.moves()] for each in positions]
    assert [np.flatnonzero(row).tolist() for row in mask] == legal
    assert mask.view(np.uint8).max() == 1
    assert np.array_equal(batch.observations(), [each.observation() for each in positions])

    batch = batch_of([each for each in positions for _ in each.moves()])
    rewards, done = batch.step(np.nonzero(mask)[1])
    after = [each.play(move) for each in positions for move in each.moves()]
    assert gc.unpack(batch.packed(), game) == after
    assert done.tolist() == [each.is_over for each in after]
    assert (rewards == 1).tolist() == [[seat in each.winners for seat in (0, 1)] for each in after]


@pytest.mark.parametrize("game", GAMES)
def test_every_other_action_is_refused(game, instruction_set):
    for position in [each for each in scattered(game) if not each.is_over][:12]:
        rows, legal = gc.pack([position]), set(map(position.action, position.moves()))
        for action in range(-1, position.game.num_actions + 1):
            result = _core.arrays.step(position, rows, np.array([action]), None)
            assert isinstance(result, tuple) == (action in legal)


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_gives_the_plain_codes_legal_actions(game, instruction_set):
    batch = batch_of([each for each in scattered(game) if not each.is_over])
    actions = batch.random_actions(1)
    assert batch.legal_mask()[np.arange(len(batch)), actions].all()
    _core.use_instruction_set("plain")
    assert np.array_equal(batch.random_actions(1), actions)


@pytest.mark.parametrize("game", GAMES)
def test_the_rows_refused_are_those_that_unpack_refuses(game, instruction_set):
    def refusal(call, rows):
        try:
            call(rows, game)
        except gc.InvalidPositionError as error:
            return str(error)

    start = gc.load(game).start().bitboards
    malformed = [[16, 16, 0, 0], [16, 32, 64, 0], [16, 32, 0, 2], [0, 0, 0, 0]]
    for row in [*malformed, *random_rows(300)]:
        assert refusal(gc.observations, [start, row]) == refusal(gc.unpack, [start, row])
