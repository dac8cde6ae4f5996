"""Copies go their own way, and what a game holds can be pickled."""

import copy
import pickle

import pytest

import gamechest as gc

each_way = pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])


@each_way
def test_a_copied_match_counts_its_own_repetitions(copied):
    match = gc.Match(gc.load("checkers").position("B:WK32:BK1"))
    round_trip = ["1-5", "32-28", "5-1", "28-32"]
    for each in (copied(match), copied(match), match):
        assert each.history == []
        for move in round_trip:
            each.play(move)
        assert not each.is_over


@each_way
def test_a_copied_match_has_its_own_dice(copied):
    match = gc.Match("rodeo", seed=3)
    twin = copied(match)
    assert [twin.roll() for _ in range(8)] == [match.roll() for _ in range(8)]


@each_way
def test_a_copied_batch_is_reset_alone(copied):
    batch = gc.Batch("checkers", 2)
    batch.step(batch.legal_mask().argmax(axis=1))
    before = batch.packed()
    copied(batch).reset()
    assert (batch.packed() == before).all()


@pytest.mark.parametrize(
    "game", [gc.load("checkers"), gc.load("rodeo", board={"length": 30, "white": {4: 9}})]
)
def test_options_pickle_and_stay_fixed(game):
    for options in (
        game.options,
        pickle.loads(pickle.dumps(game.options)),
        copy.copy(game.options),
    ):
        assert gc.load(game.id, **options) == game
        assert (options | {"first": 1})["first"] == 1
        with pytest.raises(TypeError, match="can't be changed"):
            options["first"] = 1
