import random

import pytest

import gamechest as gc
from plain_model import GAMES, HOPPING, PlainGame, fen

SETTINGS = [(game_id, {}) for game_id in GAMES] + [(id, {"full_goal": True}) for id in HOPPING]
every_game = pytest.mark.parametrize(("game_id", "options"), SETTINGS)


def assert_agree(position, model, state):
    expected = {move: fen(after) for move, after in model.successors(state).items()}
    moves = position.moves()
    assert len(moves) == len(expected)
    assert {str(move): str(position.play(move)) for move in moves} == expected
    assert [position.parse_move(str(move)) for move in moves] == list(moves)
    winner = model.winner(state)
    assert position.winners == (() if winner is None else (winner,))
    assert position.turn == (state.turn if expected else None)
    assert position.side_to_move == state.turn


@every_game
def test_random_placements(game_id, options):
    game, model, rng = gc.load(game_id, **options), PlainGame(game_id, **options), random.Random(1)
    for _ in range(1000):
        state = model.random_state(rng)
        assert_agree(game.position(fen(state)), model, state)


@every_game
def test_random_games(game_id, options):
    game, model, rng = gc.load(game_id, **options), PlainGame(game_id, **options), random.Random(2)
    for _ in range(5):
        position, state = game.start(), model.start()
        for _ in range(120):
            assert_agree(position, model, state)
            if position.is_over:
                break
            move = rng.choice(position.moves())
            position, state = position.play(move), model.successors(state)[str(move)]
