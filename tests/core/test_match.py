import random

import pytest

import gamechest as gc


def match_at(game, text, **options):
    return gc.Match(gc.load(game).position(text), **options)


def wander(match, rng):
    """Move kings near their own ends to positions not seen before, until the match stops."""
    seen = {match.position}
    while not match.is_over:
        position = match.position
        after = {move: position.play(move) for move in position.moves()}
        quiet = [
            move
            for move, each in after.items()
            if position.pieces[move.start].king
            and each not in seen
            and (move.end <= 12 or move.end > 20)
        ]
        seen.add(match.play(rng.choice(quiet)))


def test_undo_reopens_a_finished_match():
    match = match_at("checkers", "W:W9:B6")
    match.play("9x2")
    assert (match.is_over, match.winners) == (True, (1,))
    assert str(match.undo()) == "9x2"
    assert (str(match.position), match.is_over, match.history) == ("W:W9:B6", False, [])
    with pytest.raises(gc.IllegalMoveError, match="no move to undo"):
        match.undo()


@pytest.mark.parametrize(("game", "winners"), [("checkers", ()), ("corner-checkers", (0,))])
def test_the_third_repetition_stops_a_match(game, winners):
    match = match_at(game, "B:WK32:BK1,K4")
    for move in ["1-5", "32-28", "5-1", "28-32"] * 2:
        assert not match.is_over
        match.play(move)
    assert (match.is_over, match.winners) == (True, winners)
    with pytest.raises(gc.IllegalMoveError, match="three times"):
        match.play("1-5")
    match.undo()
    assert not match.is_over


@pytest.mark.parametrize(("game", "plies"), [("checkers", 83), ("corner-checkers", 80)])
def test_eighty_plies_without_progress_stop_a_match(game, plies):
    """The move of a man starts the count again, except in Corner Checkers."""
    match = match_at(game, "B:WK30,K31,K32:BK1,K2,4")
    for move in ("1-5", "32-28", "4-8"):
        match.play(move)
    wander(match, random.Random(1))
    assert (len(match.history), match.winners, match.position.is_over) == (plies, (), False)


def test_max_plies():
    match = gc.Match("checkers", max_plies=1)
    match.play("11-15")
    assert (match.is_over, match.winners) == (True, ())


def test_a_game_of_chance_may_repeat():
    match = gc.Match("jumping-jiminy")
    for _ in range(10):
        match.play("1")
    assert not match.is_over


def test_a_seed_fixes_the_rolls():
    def rolls(seed):
        match = gc.Match("snake-dice", seed=seed)
        return [match.roll() for _ in range(12)]

    assert rolls(1) == rolls(1) != rolls(2)
    with pytest.raises(gc.IllegalMoveError, match="nothing to roll"):
        gc.Match("checkers").roll()


def test_an_illegal_move_changes_nothing():
    match = gc.Match("checkers")
    with pytest.raises(gc.IllegalMoveError):
        match.play("1-5")
    assert (match.history, match.position) == ([], match.start)
