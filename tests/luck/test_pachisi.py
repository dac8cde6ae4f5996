"""Pachisi, a sentence of its rules at a time.

A man's place counts from his own starting point: -1 is waiting and 71 is HOME. Two players sit
opposite, so blue's place p is red's p + 34, and red's p is blue's p + 34.
"""

from fractions import Fraction

import pytest

import gamechest as gc
from luck_games import at, move_texts, played

WAITING = "-1,-1,-1,-1"


def rolled(red, blue, roll):
    return at("pachisi", f"seat=0 men={red}/{blue}").play(roll)


def men(position):
    return [list(own) for own in position.state.men]


def test_two_to_four_players_have_four_waiting_men_each():
    for players in (2, 3, 4):
        assert men(gc.load("pachisi", players=players).start()) == [[-1] * 4] * players
    with pytest.raises(ValueError, match="2 to 4"):
        gc.load("pachisi", players=5)


def test_a_turn_begins_with_two_dice():
    chances = {str(roll): chance for roll, chance in gc.load("pachisi").start().chances()}
    assert (len(chances), chances["2-2"], chances["2-5"]) == (21, Fraction(1, 36), Fraction(1, 18))


def test_any_seat_may_begin_and_play_goes_round():
    position, seats = gc.load("pachisi", players=4, first=2).start(), []
    for _ in range(5):
        seats.append(position.state.seat)
        position = position.play("1-2")
    assert seats == [2, 3, 0, 1, 2]


def test_a_man_enters_on_a_five_or_a_total_of_five():
    start = gc.load("pachisi").start()
    entering = {str(roll) for roll in start.moves() if start.play(roll).turn == 0}
    assert entering == {"1-4", "2-3", "1-5", "2-5", "3-5", "4-5", "5-5", "5-6"}
    assert men(played(start, "2-3", "enter"))[0] == [-1, -1, -1, 0]


def test_the_entering_man_may_use_the_other_die():
    assert move_texts(rolled(WAITING, WAITING, "5-3").play("enter")) == {"0 to 3"}


def test_only_one_man_enters_in_a_turn():
    position = rolled(WAITING, WAITING, "5-5").play("enter")
    assert move_texts(position) == {"0 to 5"}
    assert "enter" not in move_texts(played(position, "0 to 5", "5-2"))


def test_one_man_moves_the_total_or_two_move_a_die_each():
    position = rolled("10,20,71,71", WAITING, "2-4")
    assert move_texts(position) == {f"{s} to {s + n}" for s in (10, 20) for n in (2, 4, 6)}
    assert position.play("10 to 16").state.seat == 1
    assert move_texts(position.play("10 to 12")) == {"20 to 24"}
    assert move_texts(position.play("20 to 24")) == {"10 to 12"}


def test_both_dice_are_used_if_they_can_be_and_otherwise_either():
    assert move_texts(rolled("10,71,71,71", WAITING, "2-4")) == {"10 to 16"}
    assert move_texts(rolled("66,71,71,71", WAITING, "2-4")) == {"66 to 68", "66 to 70"}


def test_a_man_who_is_landed_on_starts_over_and_his_captor_gains_eight():
    position = rolled("37,71,71,71", "6,71,71,71", "1-2").play("37 to 40")
    assert men(position) == [[48, 71, 71, 71], [-1, 71, 71, 71]]


def test_passing_captures_nothing():
    position = rolled("37,71,71,71", "6,71,71,71", "2-4").play("37 to 43")
    assert men(position)[1] == [6, 71, 71, 71]


def test_the_eight_spaces_may_capture_again():
    position = rolled("37,71,71,71", "6,14,71,71", "1-2").play("37 to 40")
    assert men(position) == [[56, 71, 71, 71], [-1, -1, 71, 71]]


def test_a_blockade_denies_the_eight_spaces():
    position = rolled("37,71,71,71", "6,10,10,71", "1-2").play("37 to 40")
    assert men(position) == [[40, 71, 71, 71], [-1, 10, 10, 71]]


@pytest.mark.parametrize("diamond", [0, 7, 12])
def test_a_man_on_a_diamond_is_safe(diamond):
    space = diamond + 34
    position = rolled(f"{space - 3},71,71,71", f"{diamond},71,71,71", "1-2")
    assert men(position.play(f"{space - 3} to {space}")) == [
        [space, 71, 71, 71],
        [diamond, 71, 71, 71],
    ]


def test_an_entering_man_captures_on_his_starting_point():
    position = rolled("-1,71,71,71", "34,71,71,71", "2-3").play("enter")
    assert men(position) == [[8, 71, 71, 71], [-1, 71, 71, 71]]


def test_a_blockade_cannot_be_passed_or_captured():
    assert move_texts(rolled("37,71,71,71", "6,6,71,71", "2-4")) == {"37 to 39"}
    assert rolled("37,71,71,71", "6,6,71,71", "3-4").state.seat == 1


def test_a_blockade_stops_its_owners_and_entering_men_too():
    assert "10 to 14" not in move_texts(rolled("10,13,13,71", WAITING, "2-4"))
    assert "64 to 68" not in move_texts(rolled("64,66,66,71", WAITING, "1-4"))
    assert "enter" not in move_texts(rolled("-1,0,0,71", WAITING, "2-5"))
    assert rolled("-1,71,71,71", "34,34,71,71", "2-5").state.seat == 1


def test_two_colours_on_a_diamond_are_a_blockade():
    assert "39 to 43" not in move_texts(rolled("39,41,71,71", "7,71,71,71", "1-4"))


def test_only_the_first_pair_of_a_turn_earns_another_roll():
    position = rolled("10,71,71,71", WAITING, "2-2").play("10 to 14")
    assert (position.turn, position.state.seat) == (gc.CHANCE, 0)
    assert played(position, "3-3", "14 to 20").state.seat == 1


def test_a_pair_that_cannot_be_used_earns_its_roll():
    assert rolled(WAITING, WAITING, "2-2").state.seat == 0


def test_a_home_path_is_private():
    position = rolled("62,71,71,71", "31,71,71,71", "1-2").play("62 to 65")
    assert men(position) == [[65, 71, 71, 71], [31, 71, 71, 71]]


def test_home_needs_the_exact_count_and_four_men_there_win():
    assert rolled("69,71,71,71", WAITING, "3-4").state.seat == 1
    assert not rolled("60,69,71,71", WAITING, "2-4").play("69 to 71").is_over
    assert rolled("69,71,71,71", WAITING, "2-4").play("69 to 71").winners == (0,)


def test_three_players_sit_seventeen_spaces_apart():
    position = at("pachisi", f"seat=0 men=17,71,71,71/3,71,71,71/{WAITING}", players=3)
    assert men(played(position, "1-2", "17 to 20"))[1] == [-1, 71, 71, 71]
