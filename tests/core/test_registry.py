import pickle

import pytest

import gamechest as gc
from toy_games import Nim, Pig


@pytest.mark.parametrize("spelling", ["Tic-Tac-Toe", "tic_tac_toe", " TIC TAC TOE ", "tictactoe"])
def test_case_spaces_and_underscores_in_an_id_do_not_matter(spelling):
    assert gc.load(spelling) is gc.load("tic-tac-toe")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("chekers", {}, "no game 'chekers'; the nearest are checkers"),
        ("draughts", {}, "the nearest is checkers$"),
        ("English", {}, "the nearest is checkers$"),
        ("giveaway", {}, "the nearest is help-yourself$"),
        ("noughts and crosses", {}, "the nearest is tic-tac-toe$"),
        ("backgammon", {}, "list them$"),
        ("fox", {}, "fox-and-geese"),
        ("x" * 10**6, {}, r"^there is no game '.{50,70}; gamechest"),
        (None, {}, "id is text"),
        (["goban"], {}, "id is text"),
        ("goban", {"marker": 6}, "no option 'marker'; the nearest is markers"),
        ("goban", {"players": 5}, "from 2 to 4, not 5"),
        ("goban", {"players": 2.0}, "whole number"),
        ("goban", {"players": True}, "whole number"),
        ("goban", {"first": 2}, "from 0 to 1, not 2"),
        ("fox-and-geese", {"first": None}, "from 0 to 1, not None"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_id_or_option_names_what_is_allowed(name, options, message):
    with pytest.raises(ValueError, match=message):
        gc.load(name, **options)


def test_games_are_equal_when_their_options_are():
    game = gc.load("goban", players=3)
    assert dict(game.options) == {"players": 3, "markers": 5, "after_placing": "lift", "first": 0}
    assert game == gc.load("goban", players=3, markers=5) == pickle.loads(pickle.dumps(game))
    assert game != gc.load("goban")
    assert gc.load("goban", markers=6).start() != gc.load("goban").start()
    assert repr(game) == "gamechest.load('goban', players=3)"
    with pytest.raises(TypeError):
        game.options["players"] = 4


def test_a_registered_game_is_described_by_its_class():
    assert gc.register(Pig) is Pig
    assert gc.load("Toy Pig").info == ("toy-pig", "Pig", "luck", range(2, 3), Pig.__doc__, ())
    assert gc.load(gc.register(Nim).id).info.kind == "board"


def test_registering_again_replaces_the_rules():
    gc.register(Nim)
    assert gc.load("toy-nim").start().moves() == (1, 2, 3)
    gc.register(type("Single", (Nim,), {"moves": lambda self, state: [1]}))
    assert gc.load("toy-nim").start().moves() == (1,)


def test_a_pickled_position_brings_its_rules_to_a_process_that_lacks_them(monkeypatch):
    position = gc.load(gc.register(Pig).id, target=20).start().play(4)
    data = pickle.dumps(position)
    monkeypatch.setattr("gamechest.core.registry._registered", {})
    assert pickle.loads(data) == position


def test_options_are_copied():
    class Listed(Nim):
        def __init__(self, heaps=(10,)):
            super().__init__(heaps[0])
            self.heaps = heaps

    heaps = [5]
    game = gc.load(gc.register(Listed).id, heaps=heaps)
    heaps.append(6)
    assert game.rules.heaps == game.options["heaps"] == [5]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"id": "Checkers"}, "taken by the game checkers"),
        ({"id": "--"}, "class attribute id"),
        ({"title": None}, "class attribute title"),
        ({"player_counts": 2}, "must be a range"),
        ({"player_counts": range(3)}, "1 or more"),
        ({"after": gc.Rules.after}, "must define after"),
    ],
)
def test_incomplete_rules_are_refused(members, message):
    with pytest.raises(ValueError, match=message):
        gc.register(type("Broken", (Nim,), members))


def test_only_a_class_of_rules_is_registered():
    with pytest.raises(TypeError, match="subclass"):
        gc.register(Nim())


def test_an_option_without_a_default_is_asked_for():
    gc.register(type("Sized", (Nim,), {"__init__": lambda self, heap: Nim.__init__(self, heap)}))
    with pytest.raises(ValueError, match="needs the option heap"):
        gc.load("toy-nim")


def test_a_gap_in_the_player_counts_is_kept():
    gc.register(type("Even", (Nim,), {"player_counts": (2, 4)}))
    with pytest.raises(ValueError, match="one of 2, 4, not 3"):
        gc.load("toy-nim", players=3)
