"""Rules that give an impossible answer get an error, and never a result."""

import pickle

import numpy as np
import pytest

import gamechest as gc
from toy_games import Nim, Pig


def variant(base, **answers):
    members = {name: lambda self, state, given=given: given for name, given in answers.items()}
    return gc.load(gc.register(type("Variant", (base,), members)).id)


def play_through(game):
    match = gc.Match(game, seed=1)
    while not match.is_over:
        match.roll() if match.position.turn == gc.CHANCE else match.play(match.position.moves()[-1])
    return match.winners, match.position.scores


MISTAKES = [
    (Nim, {"winners": [2]}, "not all seats"),
    (Nim, {"winners": [-1]}, "not all seats"),
    (Nim, {"winners": ["red"]}, "not all seats"),
    (Nim, {"winners": [True, False]}, "not a value for each seat"),
    (Nim, {"winners": np.array([False, True])}, "not a value for each seat"),
    (Nim, {"winners": [1, 1]}, "a seat twice"),
    (Nim, {"winners": 1}, "must give a list"),
    (Nim, {"winners": None}, "must give a list"),
    (Nim, {"turn": 2}, "turn 2 is no seat"),
    (Nim, {"moves": []}, "has no move"),
    (Pig, {"winners": [2]}, "not all seats"),
    (Pig, {"chances": [(1, 1.5), (6, -0.5)]}, "from 0 to 1, not -0.5"),
    (Pig, {"chances": [(1, 0.2), (6, 0.5)]}, "sum to 0.7"),
    (Pig, {"chances": [(1, float("nan")), (6, 1)]}, "from 0 to 1, not nan"),
    (Pig, {"chances": []}, "sum to 0"),
    (Pig, {"chances": {1: 0.5, 6: 0.5}}, "pairs of an outcome and a number"),
    (Pig, {"scores": [1]}, "one for each seat"),
]


@pytest.mark.parametrize(("base", "answers", "cause"), MISTAKES)
def test_a_match_names_the_game_the_state_and_the_mistake(base, answers, cause):
    with pytest.raises(
        ValueError, match=rf"rules of {base.id} are mistaken at .*{cause}"
    ) as caught:
        play_through(variant(base, **answers))
    # As it would come back from a worker.
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("base", "answers", "winners"),
    [
        (Nim, {"winners": [True]}, (1,)),
        (Nim, {"winners": np.array([1])}, (1,)),
        (Nim, {"winners": {0, 1}}, (0, 1)),
        (Pig, {"chances": [(6, 0.9999999), (1, 0)]}, (0,)),
    ],
)
def test_loose_but_meaningful_answers_still_play(base, answers, winners):
    assert play_through(variant(base, **answers))[0] == winners
