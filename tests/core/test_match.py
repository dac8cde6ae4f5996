import copy
import pickle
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


def played(*moves, game="checkers"):
    match = gc.Match(game)
    for move in moves:
        match.play(move)
    return match


def test_the_side_to_move_resigns_unless_another_is_named():
    match = played("11-15")
    match.resign()
    assert (match.is_over, match.winners, match.resigned) == (True, (0,), 1)
    assert (match.ending, match.stall) == ("white resigned", None)
    assert match.undo() is None
    assert (match.is_over, match.resigned, len(match.history)) == (False, None, 1)
    match.resign(0)
    assert match.winners == (1,)


def test_before_a_roll_the_roller_resigns_and_the_rest_share_the_win():
    match = played("1", game=gc.load("rodeo", players=3))
    match.resign()
    assert match.winners == (0, 2)


def test_an_agreed_draw_has_no_winner_even_where_a_stall_would():
    match = match_at("corner-checkers", "B:WK32:BK1,K4")
    match.agree_draw()
    assert (match.is_over, match.winners, match.ending) == (True, (), "the draw was agreed")


def test_nothing_follows_a_resignation():
    match = gc.Match("checkers")
    match.resign()
    attempts = [match.resign, match.agree_draw, match.roll, lambda: match.play("11-15")]
    for attempt in [*attempts, lambda: gc.Solver().play(match)]:
        with pytest.raises(gc.IllegalMoveError, match="is over"):
            attempt()
    assert (match.winners, match.history) == ((1,), [])


@pytest.mark.parametrize("seat", [2, -1, "white", True])
def test_only_a_seat_can_resign(seat):
    match = gc.Match("checkers")
    with pytest.raises(ValueError, match="from 0 to 1"):
        match.resign(seat)
    assert not match.is_over


def test_redo_brings_back_moves_and_the_ending():
    match = played("11-15", "23-19")
    match.resign()
    undone = [match.undo() for _ in range(3)]
    assert (match.can_undo, match.can_redo) == (False, True)
    assert [match.redo() for _ in range(3)] == undone[::-1]
    assert (match.winners, match.can_undo, match.can_redo) == ((1,), True, False)
    with pytest.raises(gc.IllegalMoveError, match="no move to redo"):
        match.redo()


def test_only_a_legal_move_forgets_what_was_undone_and_not_in_a_copy():
    match = played("11-15")
    match.undo()
    twin = copy.copy(match)
    with pytest.raises(gc.IllegalMoveError):
        match.play("1-5")
    assert match.can_redo
    match.play("9-13")
    assert (match.can_redo, str(twin.redo())) == (False, "11-15")


def test_a_pickle_keeps_the_ending_and_what_was_undone():
    match = played("11-15")
    match.agree_draw()
    assert pickle.loads(pickle.dumps(match)).is_over
    match.undo()
    again = pickle.loads(pickle.dumps(match))
    again.redo()
    assert again.ending == "the draw was agreed"


def test_pdn_records_a_resignation():
    match = played("11-15")
    match.resign()
    record = gc.pdn.Record.from_match(match)
    assert (record.result, record.comments) == ("1-0", {1: ["White resigned."]})
