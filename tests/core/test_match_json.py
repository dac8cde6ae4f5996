import json
import random
from fractions import Fraction

import pytest

import gamechest as gc


def step(match, rng):
    if match.position.turn == gc.CHANCE:
        match.roll()
    else:
        match.play(rng.choice(match.position.moves()))


def go_on(match, plies, seed=1):
    rng = random.Random(seed)
    for _ in range(plies):
        if not match.is_over:
            step(match, rng)
    return match


def facts(match):
    return match.game, match.start, match.history, match.max_plies, match.ending, match.winners


def unusual(game_id):
    """The game with every common option that it has changed, and with its board as a user's."""
    game = gc.load(game_id)
    options = {"players": game.info.players[-1]}
    if "first" in game.options:
        options["first"] = 1 - (game.options["first"] or 0) if options["players"] > 1 else 0
    for name in ("board", "spinner"):
        if name in game.options:
            options[name] = getattr(game.rules, f"default_{name}")
    return gc.load(game_id, **options)


WITH_OPTIONS = [
    gc.load("tic-tac-toe", rows=4, columns=6, in_a_row=4),
    gc.load("goban", markers=6, after_placing="step"),
    gc.load("hoppity-scoot", full_goal=True),
    gc.load("fox-and-geese", fox=31),
    gc.load("rodeo", die=(1, 1, 4), board={"length": 60, "white": {4: 9, 11: "miss a turn"}}),
    gc.load("lucky-drop", scatter=0.25),
]


@pytest.mark.parametrize("load", [gc.load, unusual])
@pytest.mark.parametrize("game_id", [info.id for info in gc.games()])
def test_every_game_comes_back_and_goes_on_alike(game_id, load):
    check_round_trip(load(game_id))


@pytest.mark.parametrize("game", WITH_OPTIONS, ids=lambda game: game.id)
def test_options_come_back(game):
    check_round_trip(game)


def check_round_trip(game):
    start = go_on(gc.Match(game, seed=1), 2).position
    match = go_on(gc.Match(start, seed=2, max_plies=30), 20)
    if match.history:
        match.undo()
    again = gc.Match.from_json(match.to_json())
    assert facts(again) == facts(match)
    assert again.to_json() == match.to_json()
    assert facts(go_on(again, 20)) == facts(go_on(match, 20))


def test_jumps_with_one_start_and_end_are_told_apart():
    start = gc.load("checkers").position("B:W6,7,14,15,32:B2")
    assert len(start.moves()) == 2
    for move in start.moves():
        (match := gc.Match(start)).play(move)
        assert gc.Match.from_json(match.to_json()).position == match.position


@pytest.mark.parametrize("end", [gc.Match.resign, gc.Match.agree_draw])
def test_an_ending_comes_back_whether_made_or_undone(end):
    end(match := go_on(gc.Match("checkers"), 3))
    ended = facts(match)
    assert facts(gc.Match.from_json(match.to_json())) == ended
    match.undo(), match.undo()
    again = gc.Match.from_json(match.to_json())
    assert (again.is_over, len(again.history)) == (False, 2)
    again.redo(), again.redo()
    assert facts(again) == ended


def test_without_a_seed_the_text_does_not_tell_the_next_rolls():
    text = gc.Match("snake-dice").to_json()
    assert len({str(go_on(gc.Match.from_json(text), 12).history) for _ in range(3)}) > 1


@pytest.mark.parametrize(
    "saved", [lambda text: "\ufeff" + text, lambda text: text.encode("utf-16"), str.encode]
)
def test_text_as_an_editor_saves_it(saved):
    match = go_on(gc.Match("checkers"), 3)
    assert facts(gc.Match.from_json(saved(match.to_json().replace("\n", "\r\n")))) == facts(match)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gamechest": 2}, "format 2 is unknown"),
        ({"game": "chess"}, "no game 'chess'"),
        ({"options": {"colour": 1}}, "no option 'colour'"),
        ({"start": "nowhere"}, "nowhere"),
        ({"moves": ["11-15", "11-15"]}, "move 2"),
        ({"moves": [{"by": "agreement"}]}, "move 1"),
        ({"moves": "11-15"}, '"moves" must be a list'),
        ({"ending": {"by": "time"}}, '"resignation" or "agreement"'),
        ({"ending": {"by": "resignation", "seat": 2}}, "the seat that resigned"),
        ({"ending": {"by": "agreement"}, "undone": ["11-15"]}, '"undone", step 1'),
        ({"rolled": 10**30}, '"rolled"'),
        ({"seed": True}, '"seed" must be a whole number'),
        ({"moves": ["11-15"] * 500_000}, "at most 4,000,000"),
    ],
)
def test_bad_json_names_its_cause(change, cause):
    fields = json.loads(gc.Match("checkers").to_json())
    with pytest.raises(ValueError, match=cause):
        gc.Match.from_json(json.dumps(fields | change))


@pytest.mark.parametrize("text", ["", "game.json", "[]", "{}", "[" * 100_000], ids=range(5))
def test_other_text_is_no_saved_game(text):
    with pytest.raises(ValueError, match="saved game"):
        gc.Match.from_json(text)


def test_the_text_can_not_name_a_file(tmp_path):
    (board := tmp_path / "board.toml").write_text("length = 9\n[white]\n2 = 8\n")
    fields = json.loads(gc.Match("rodeo").to_json()) | {"options": {"board": str(board)}}
    with pytest.raises(ValueError, match="holds its board itself"):
        gc.Match.from_json(json.dumps(fields))
    assert gc.load("rodeo", board=board).options["board"]["length"] == 9


class Countdown(gc.Rules):
    id, title = "countdown", "Countdown"

    def __init__(self, begin=5):
        self.begin = begin

    def start(self):
        return (int(self.begin), 0)

    def turn(self, state):
        return state[1] if state[0] > 0 else None

    def moves(self, state):
        return [1, 2]

    def after(self, state, move):
        return (state[0] - move, 1 - state[1])

    def winners(self, state):
        return [1 - state[1]]


def test_a_users_game_comes_back_or_is_refused_before_it_is_lost():
    gc.register(Countdown)
    check_round_trip(gc.load("countdown", begin=90))
    with pytest.raises(ValueError, match="so pickle it"):
        gc.Match(gc.load("countdown", begin=Fraction(9))).to_json()
