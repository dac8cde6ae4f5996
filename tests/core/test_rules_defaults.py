from dataclasses import dataclass
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import gamechest as gc
from designers_games import PigState
from gamechest.core.plain_states import format_state, parse_state
from toy_games import Nim, Pig


@pytest.fixture
def pig():
    return gc.load(gc.register(Pig).id)


@dataclass(frozen=True)
class Hand:
    cards: frozenset
    last: int | None
    table: PigState


@pytest.mark.parametrize(
    "state",
    [
        7,
        (),
        (1, gc.Outcome.WIN),
        ((1, -2), (0.5, None), "ab"),
        Hand(frozenset({3, 1}), None, Pig().start()),
    ],
    ids=repr,
)
def test_plain_states_are_read_back_with_their_types(state):
    copy = parse_state(format_state(state), like=state)
    assert (copy, repr(copy)) == (state, repr(state))


def test_default_text_pictures_and_observation(pig):
    position = pig.start().play(4)
    assert str(position) == "((0, 0), 4, 0, False)"
    assert position.diagram().splitlines()[:2] == ["banked: (0, 0)", "pot: 4"]
    assert position.observation().tolist() == [0, 0, 4, 0, 0]
    assert eval(repr(position), {"gamechest": gc}) == position


def test_a_title_stays_text_in_the_default_picture():
    title = '<script>"Nim" & co</script>'
    game = gc.load(gc.register(type("Marked", (Nim,), {"title": title})).id)
    assert title in ElementTree.fromstring(game.start().svg()).itertext()


def test_default_scores_are_one_for_a_winner():
    start = gc.load(gc.register(Nim).id, heap=2, players=3).start()
    assert (start.scores, start.play(1).play(1).scores) == ((0, 0, 0), (0, 1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "7",
        "((0, 0), 4)",
        "((0, 0), 'four', 0, False)",
        "((0, 0), ..., 0, False)",
        "((0, 0), [4], 0, False)",
        "((0, 0), 1e999, 0, False)",
        "((0, 0), 4, 5, False)",
        "__import__('os')",
        "(" * 5000,
        "-" * 9000 + "1",
        "1" * 20_000,
        "\0",
        None,
    ],
    ids=lambda text: repr(text)[:30],
)
def test_bad_text_is_an_invalid_position(pig, text):
    with pytest.raises(gc.InvalidPositionError):
        pig.position(text)


def test_moves_are_read_from_text_and_checked(pig):
    start = pig.start()
    assert start.chances() == tuple((face, Fraction(1, 6)) for face in range(1, 7))
    assert start.play(" 4 ").play("HOLD") == start.play(4).play("hold")
    with pytest.raises(gc.IllegalMoveError, match="possible outcomes are 1, 2, 3, 4, 5, 6"):
        start.play(7)
    with pytest.raises(gc.InvalidMoveError, match="legal moves are roll, hold"):
        start.play(4).play("fold")
    with pytest.raises(gc.IllegalMoveError, match="game is over"):
        start.play(6).play("roll").play(6).play("hold").play(2)


@pytest.mark.parametrize("target", [10, 100])
def test_moves_are_numbered_without_all_moves(target):
    game = gc.load(gc.register(Pig).id, target=target)
    deciding = game.start().play(2)
    assert game.num_actions == 8
    assert (game.start().action(1), deciding.action("hold"), deciding.move(7)) == (0, 6, "roll")
    with pytest.raises(gc.IllegalMoveError, match=r"action 0 \(1\) is not legal"):
        deciding.move(0)
    with pytest.raises(ValueError, match="from 0 to 7"):
        deciding.move(-1)


def test_a_match_rolls_by_its_seed_and_takes_back(pig):
    def rolls(seed):
        match = gc.Match(pig, seed=seed)
        return [(match.roll(), match.undo())[0] for _ in range(30)]

    assert rolls(1) == rolls(1) != rolls(2)
    assert set(rolls(1)) == set(range(1, 7))
    with pytest.raises(gc.IllegalMoveError, match="seat 0 decides"):
        gc.Match(pig.start().play(2)).roll()
    with pytest.raises(gc.IllegalMoveError, match="no move to undo"):
        gc.Match(pig).undo()


def test_a_match_stalls_at_the_third_repetition_until_a_move_is_undone():
    endless = type("Endless", (Nim,), {"after": lambda self, state, move: (10, 1 - state[1])})
    match = gc.Match(gc.register(endless).id)
    assert [(match.play(1), match.is_over)[1] for _ in range(4)] == [False, False, False, True]
    assert match.winners == ()
    with pytest.raises(gc.IllegalMoveError, match="three times"):
        match.play(1)
    match.undo()
    assert not match.is_over
