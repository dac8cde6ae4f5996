"""The rulebooks' worked examples, and the printed rules that the reference odds don't reach."""

import pytest

import gamechest as gc
import reference
from gamechest.builtin.parts.spinner import Spinner
from luck_games import LUCK, at, move_texts, played


def card_with(*second_numbers):
    """The reference card, with other numbers on its second circle."""
    sectors = reference.rows("spinner")
    return [
        sector | {"second_number": second_numbers[index % len(second_numbers)]}
        for index, sector in enumerate(sectors)
    ]


def test_the_built_in_spinner_is_the_reference_card():
    sectors = [{name: str(value) for name, value in s._asdict().items()} for s in Spinner().sectors]
    expected = reference.rows("spinner")
    assert sectors == [{name: row[name] for name in sectors[0]} for row in expected]


def test_cover_ups_four_rounds():
    position = played(gc.load("cover-up", players=1).start(), "5-6", "5+6", "5-2")
    assert "2+5" not in move_texts(position)
    position = played(position, "7", "2-2")
    assert move_texts(position) == {"2"}
    position = played(position, "2", "6-2")
    assert move_texts(position) == {"8", "1+3+4"}
    position = position.play("3 + 1 + 4")
    assert str(position) == "turns=4 covered=1+2+3+4+5+6+7"
    assert position.scores == (7,)
    assert str(position.play("3-4")) == "turns=5 covered=1+2+3+4+5+6+7"


def test_tug_o_wars_example():
    """Point 1 on 2 and point 3 on 4: two circles toward red, then four toward blue."""
    assert str(gc.load("tug-o-war").start().play("2-4")) == "seat=1 marker=2"
    assert at("tug-o-war", "seat=0 marker=-5").play("2-4").winners == (0,)
    assert str(at("tug-o-war", "seat=1 marker=-5").play("2-4")) == "seat=0 marker=-3"


def test_pay_the_spinners_example():
    """Point 1 on 4 and point 3 on 1 collect three men."""
    assert gc.load("pay-the-spinner").start().play("4-1").scores == (13, 7)
    end = at("pay-the-spinner", "seat=1 men=2,18").play("4-1")
    assert (end.scores, end.winners) == ((0, 20), (1,))


def test_come_and_gos_example():
    position = gc.load("come-and-go").start().play("3 and 2")
    assert str(position) == "seat=1 hands=4,5 covered=5"
    position = played(position, 2, 12)
    assert str(position) == "seat=1 hands=3,4 covered=5 centre=2"
    position = position.play("7")
    assert str(position) == "seat=0 hands=3,6 covered=5"
    end = position.play("4-1")
    assert (end.scores, end.winners) == ((4, 6), (1,))


def test_snake_dice():
    position = gc.load("snake-dice").start().play("3-2")
    assert str(position) == "seat=0 sheets=5:0,-:0"
    assert str(position.play("5")) == "seat=1 sheets=5:0,-:0"
    assert str(position.play("7")) == "seat=1 sheets=5:1,-:0"
    end = played(position, *[7] * 14)
    assert (end.is_over, end.winners) == (True, ())


def test_yellow_needs_a_two_and_a_four_in_spin_a_heart():
    position = gc.load("spin-a-heart", players=3, first=2).start()
    assert not played(position, 2, 0, 0, 2).is_over
    assert played(position, 2, 0, 0, 4).winners == (2,)


def test_a_spin_of_zero_is_no_landing():
    position = played(gc.load("hunters-luck").start(), 3, 3)
    assert str(position) == "seat=1 spaces=3,3 points=4,2"
    assert str(position.play("0")) == "seat=0 spaces=3,3 points=4,2"


def test_ten_pins_scores_at_most_ten_a_turn():
    assert played(gc.load("ten-pins").start(), 6, 6, 2, 3).scores == (10, 5)


def test_the_first_star_of_turnabout_leads_back_to_the_finish():
    assert played(gc.load("turnabout").start(), 2, 1, 3).winners == (0,)


def test_picture_bingo_is_checked_when_everyone_has_acted():
    rules = gc.load("picture-bingo").rules
    roll = next(face for face in rules.all_moves() if all(face not in c for c in rules.cards[:2]))
    position = at("picture-bingo", "seat=0 marked=a3+b3+d3+e3,a3+b3+d3+e3").play(roll)
    assert move_texts(position) == {"c3", "pass"}
    assert not position.play("wild").is_over
    assert played(position, "c3", "c3").winners == (0, 1)
    assert played(position, "pass", "c3").winners == (1,)


def test_the_devil_is_paid_and_the_winner_takes_the_board():
    position = played(gc.load("the-devil-to-pay", devil_stake=5).start(), "1x1", "2x2")
    assert position.scores == (-1, -5)
    position = played(position, 2, 2)
    assert position.scores == (-2, -5)
    end = position.play("1x3")
    assert (end.scores, end.winners) == ((5, -5), (0,))


def test_the_winner_starts_the_next_game_of_a_series():
    position = played(gc.load("the-devil-to-pay", games=2, first=1).start(), 1, 1, 3, 1, 5)
    assert str(position).startswith("seat=1 rolled=-,-")
    assert not position.is_over


def test_a_users_spinner_changes_the_odds():
    """Every spin is a 4, so whoever starts is sure to win."""
    assert gc.solve(gc.load("regatta", spinner=card_with(4)).start()).win_chances == (1, 0)


@pytest.mark.parametrize("game", ["regatta", "hideout", "hunters-luck", "tug-o-war", "turnabout"])
def test_a_spinner_that_never_moves_is_reported(game):
    with pytest.raises(ValueError, match="can't be finished"):
        gc.load(game, spinner=card_with(0))


@pytest.mark.parametrize("info", LUCK, ids=lambda info: info.id)
def test_errors_say_what_is_allowed(info):
    with pytest.raises(ValueError, match=str(info.players[-1])):
        gc.load(info.id, players=info.players[-1] + 1)
    start = gc.load(info.id).start()
    with pytest.raises((gc.IllegalMoveError, gc.InvalidMoveError)) as caught:
        start.play("99")
    assert str(start.moves()[0]) in str(caught.value)


def test_the_illusions_give_their_answers_only_on_request():
    picture = gc.load("optical-illusions").start()
    assert (picture.is_over, list(picture.moves())) == (True, [])
    assert "equal" not in picture.svg() + picture.diagram()
    answered = gc.load("optical-illusions", answers=True).start()
    assert "brim and the crown are equal" in answered.svg()
    assert "6 blocks this way up, 7 upside down" in answered.diagram()
