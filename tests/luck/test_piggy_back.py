"""Piggy Back, a sentence of its rules at a time. START is 0 and FINISH is 30."""

from fractions import Fraction

import gamechest as gc
from luck_games import at, move_texts, played

AT_START = "0,0,0,0,0,0"


def rolled(red, blue, roll):
    return at("piggy-back", f"seat=0 markers={red}/{blue}").play(str(roll))


def red(position):
    return list(position.state.markers[0])


def test_each_player_has_six_markers_and_one_die():
    start = gc.load("piggy-back", players=4).start()
    assert start.state.markers == ((0,) * 6,) * 4
    assert list(start.chances()) == [(face, Fraction(1, 6)) for face in range(1, 7)]


def test_the_players_take_turns_to_move_by_their_roll():
    position = played(gc.load("piggy-back", players=3).start(), 4, "0 to 4", 2, "0 to 2")
    assert [max(own) for own in position.state.markers] == [4, 2, 0]
    assert position.state.seat == 2


def test_only_one_marker_starts_in_a_turn():
    assert red(rolled(AT_START, AT_START, 3).play("0 to 3")) == [0, 0, 0, 0, 0, 3]


def test_a_marker_rides_on_one_of_its_own_colour():
    assert red(rolled("0,0,0,0,2,5", AT_START, 3).play("2 to 5")) == [0, 0, 0, 0, 5, 5]


def test_no_more_than_three_share_a_space():
    assert "2 to 5" in move_texts(rolled("0,0,0,2,5,5", AT_START, 3))
    assert "2 to 5" not in move_texts(rolled("0,0,2,5,5,5", AT_START, 3))
    assert "2 to 5" not in move_texts(rolled("0,0,2,2,5,5", AT_START, 3))


def test_a_stack_moves_whole():
    assert red(rolled("0,0,0,5,5,5", AT_START, 4).play("5 to 9")) == [0, 0, 0, 9, 9, 9]


def test_another_colour_sends_a_marker_one_space_back():
    assert move_texts(rolled(AT_START, "0,0,0,0,0,4", 4)) == {"0 to 3"}


def test_it_goes_back_until_it_is_clear_of_other_colours():
    assert move_texts(rolled(AT_START, "0,0,0,0,3,4", 4)) == {"0 to 2"}
    assert red(rolled("0,0,0,0,0,2", "0,0,0,0,3,4", 4).play("0 to 2")) == [0, 0, 0, 0, 2, 2]


def test_going_back_to_where_it_began_is_no_move():
    position = rolled(AT_START, "0,0,0,0,1,2", 2)
    assert (position.state.seat, red(position)) == (1, [0] * 6)


def test_a_six_gives_another_turn_even_if_it_cannot_be_used():
    assert rolled(AT_START, AT_START, 6).play("0 to 6").state.seat == 0
    assert rolled(AT_START, AT_START, 5).play("0 to 5").state.seat == 1
    unused = rolled("28,30,30,30,30,30", AT_START, 6)
    assert (unused.turn, unused.state.seat) == (gc.CHANCE, 0)


def test_finish_needs_the_exact_number():
    assert move_texts(rolled("20,28,30,30,30,30", AT_START, 3)) == {"20 to 23"}
    assert "28 to 30" in move_texts(rolled("20,28,30,30,30,30", "0,0,0,0,0,30", 2))


def test_the_first_with_six_on_finish_wins():
    assert not rolled("20,28,30,30,30,30", AT_START, 2).play("28 to 30").is_over
    assert rolled("28,28,30,30,30,30", AT_START, 2).play("28 to 30").winners == (0,)
