import itertools
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import gamechest as gc
from gamechest.core.rules_game import RulesPosition
from toy_games import Nim, Pig


def variant(base, **members):
    return gc.load(gc.register(type("Variant", (base,), members)).id)


@pytest.mark.parametrize(
    ("rules", "options"),
    [(Nim, {}), (Nim, {"players": 4, "first": 3}), (Pig, {}), (Pig, {"target": 100})],
)
def test_sound_games_pass(rules, options):
    assert gc.check_game(gc.load(gc.register(rules).id, **options)) is None


def test_a_game_that_is_over_at_the_start_passes():
    game = variant(Nim, start=lambda self: (0, 0))
    assert gc.check_game(game) is None


def test_an_endless_game_passes():
    game = variant(Nim, after=lambda self, state, move: (state[0], 1 - state[1]))
    assert gc.check_game(game) is None


class Twin(int):
    def __str__(self):
        return "take"


class Unpicklable(tuple):
    def __reduce__(self):
        raise TypeError("holds a socket")


calls = itertools.count()


def shuffled_moves(self, state):
    return Nim.moves(self, state)[:: 1 if next(calls) % 3 else -1]


def secret_dice(self, state, move):
    return (max(state[0] - 1 - next(calls) % 2, 0), 1 - state[1])


def dice(*chances):
    return lambda self, state: list(enumerate(chances, start=1))


BROKEN = {
    "turn 7 is no seat": (Nim, {"turn": lambda self, state: 7}),
    "no move, yet the game is not over": (Nim, {"turn": lambda self, state: state[1]}),
    "listed twice": (Nim, {"moves": lambda self, state: [1, 1]}),
    "not in a fixed order": (Nim, {"moves": shuffled_moves}),
    "share a notation": (Nim, {"moves": lambda self, s: map(Twin, Nim.moves(self, s))}),
    "one position|plays another move": (Nim, {"after": secret_dice}),
    "unhashable": (Nim, {"start": lambda self: [10, 0]}),
    "can't be pickled": (Nim, {"start": lambda self: Unpicklable((10, 0))}),
    "ZeroDivisionError": (Nim, {"after": lambda self, state, move: 1 / 0}),
    "sum to 0.8333": (Pig, {"chances": dice(*[Fraction(1, 6)] * 5)}),
    "sum to 0.99": (Pig, {"chances": dice(0.5, 0.49)}),
    "from 0 to 1": (Pig, {"chances": dice(-0.5, 1.5)}),
    "more than 0": (Pig, {"chances": dice(0, 1)}),
    "sum to 0.999999": (Pig, {"chances": dice(0.5, 0.4999999)}),
    "not a value for each seat": (Nim, {"winners": lambda self, state: [True, False]}),
    "seats' numbers": (Nim, {"winners": lambda self, state: [not state[1]]}),
    "not all seats": (Nim, {"winners": lambda self, state: [2]}),
    "a seat twice": (Nim, {"winners": lambda self, state: [0, 0]}),
    "one for each seat": (Pig, {"scores": lambda self, state: [0]}),
    "finite numbers": (Pig, {"scores": lambda self, state: [0, float("nan")]}),
    "reading its text gives another": (Nim, {"format": lambda self, state: f"({state[0]}, 0)"}),
    "its own text is refused": (Nim, {"format": lambda self, state: "a heap"}),
    "one line": (Nim, {"format": lambda self, state: f"({state[0]},\n{state[1]})"}),
    "InvalidPositionError, but is accepted": (
        Nim,
        {"parse": lambda self, text: Nim.parse(self, text) if "(" in text else (10, 0)},
    ),
    "IllegalMoveError, but is accepted": (Nim, {"read_move": lambda self, state, text: 1}),
    "diagram": (Nim, {"diagram": lambda self, state: " "}),
    "well-formed": (Nim, {"svg": lambda self, state: "<svg>R & B</svg>"}),
    "xmlns": (Nim, {"svg": lambda self, state: "<svg/>"}),
    "not a Piece": (Nim, {"pieces": lambda self, state: {"a1": gc.Piece(5)}}),
    "has no number": (Nim, {"all_moves": lambda self: [1, 2]}),
    "one shape": (Nim, {"observation": lambda self, state: [1] * state[0]}),
    "not finite": (Nim, {"observation": lambda self, state: [float("inf")]}),
    "a name for each seat": (Nim, {"seat_names": lambda self: ["solo"]}),
}


@pytest.mark.parametrize("complaint", BROKEN)
def test_broken_rules_are_caught(complaint):
    base, members = BROKEN[complaint]
    with pytest.raises(AssertionError, match=complaint):
        gc.check_game(variant(base, **members))


@pytest.mark.parametrize(
    ("complaint", "name", "member"),
    [
        ("setting position.state", "__setattr__", object.__setattr__),
        ("another hash", "__hash__", object.__hash__),
        ("equal to something", "__eq__", lambda self, other: str(self) == str(other)),
        ("is_over disagrees", "is_over", False),
        ("winners, yet the game is not over", "winners", (0,)),
        ("must be empty", "chances", lambda self: [(1, 1)]),
        ("share an action", "action", lambda self, move: 0),
        ("not below num_actions", "action", lambda self, move: move),
        ("not its action's move", "move", lambda self, action: 1),
    ],
)
def test_broken_positions_are_caught(monkeypatch, complaint, name, member):
    monkeypatch.setattr(RulesPosition, name, member)
    with pytest.raises(AssertionError, match=complaint):
        gc.check_game(variant(Nim))


def test_the_message_names_the_game_and_the_position():
    with pytest.raises(AssertionError, match=r"^toy-nim at '\(0, [01]\)': the winners"):
        gc.check_game(variant(Nim, winners=lambda self, state: [9]))


def test_faults_are_caught_when_python_drops_asserts():
    program = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1] / 'support')!r})\n"
        "import gamechest as gc, toy_games\n"
        "toy_games.Nim.winners = lambda self, state: [9]\n"
        "gc.check_game(gc.register(toy_games.Nim).id)"
    )
    run = subprocess.run([sys.executable, "-O", "-c", program], capture_output=True, text=True)
    assert "AssertionError: toy-nim at" in run.stderr
