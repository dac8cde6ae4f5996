"""Training the network of a contact race."""

import numpy as np
import pytest

import gamechest as gc

luck = pytest.importorskip("gamechest.training.luck")


def test_training_sees_the_network_that_plays():
    rules = gc.load("pachisi").rules
    arrays = rules.array_rules()
    texts = ("seat=0 men=-1,3,20,60/-1,-1,8,40", "seat=1 men=5,5,70,71/0,12,30,66")
    inputs = arrays.inputs(arrays.packed([rules.parse(text) for text in texts]), 0, 1)
    expected = arrays.network.log_odds(inputs)
    assert np.asarray(luck.log_odds(arrays.network, inputs)) == pytest.approx(expected, abs=1e-4)


def test_a_little_training_tells_who_is_ahead(monkeypatch):
    monkeypatch.setattr(luck, "GAMES", 1000)
    game = gc.load("piggy-back", board={"length": 7})
    arrays = luck.train(game, 8, np.random.default_rng(0))
    texts = ("seat=0 markers=6,7,7,7,7,7/0,0,0,0,0,3", "seat=0 markers=0,0,0,0,0,3/6,7,7,7,7,7")
    ahead, behind = arrays.standings(arrays.packed(list(map(game.rules.parse, texts))))[0]
    assert ahead > 0.65
    assert behind < 0.4
