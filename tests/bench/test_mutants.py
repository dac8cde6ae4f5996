"""A plain generator passes the check in each game, and fails it with any one rule broken."""

import inspect
from functools import cache

import pytest

import gamechest as gc
import plain_model
from gamechest.bench import own_generator
from gamechest.bench.trials import trials

CROWNED = "crowned = path[0] not in state.kings and path[-1] in self.crowning_squares(state.turn)"
DIAGONALS = "() if crowned else self._diagonals(state, path[0])"
KEY = "(path[0], path[-1], frozenset(taken))"
PREY = "is_prey = over in state.sides[1 - state.turn] and over not in taken"
LEAST = 'least = max(most, 1) if self.id == "help-yourself" else 1'
LANDING = "if is_prey and landing and landing not in occupied:"
MOVED = "sides[state.turn] - {start} | {end}"
NEW = "is_new = landing and landing not in occupied and landing not in reached"

# Each is a piece of the plain model's source, and what takes its place.
JUMPS = {
    "a ring counts both ways round": (KEY, "tuple(path)"),
    "two routes to a square are one": (KEY, "(path[0], path[-1])"),
    "jumps that take the same men are one": (KEY, "frozenset(taken)"),
    "the square that a jump left is still full": (" - {path[0]}\n", "\n"),
    "no square is crossed twice": (LANDING, LANDING[:-1] + " and landing not in path[1:]:"),
    "a jump can't go on from its start": (CROWNED, CROWNED + " or path[0] in path[1:]"),
    "a jump has at most four hops": (CROWNED, CROWNED + " or len(taken) == 4"),
    "a jump has at most six hops": (CROWNED, CROWNED + " or len(taken) == 6"),
    "a king stops on the far row": (
        "path[0] not in state.kings and path[-1]",
        "taken and path[-1]",
    ),
    "a man can't take a king": (
        PREY,
        PREY + " and (path[0] in state.kings or over not in state.kings)",
    ),
    "taking a king ends the jump": (CROWNED, CROWNED + " or state.kings & set(taken)"),
    "a later hop may take one's own": (
        PREY,
        PREY + " or (taken and over in occupied - set(taken))",
    ),
    "a man's later hops go any way": (
        DIAGONALS,
        DIAGONALS.replace("self.", "DIAGONALS if taken else self."),
    ),
    "a ring loses the king that made it": (
        MOVED,
        MOVED.replace("- {start} | {end}", "^ ({start} ^ {end} or {end})"),
    ),
    "a taken king leaves its crown behind": (
        "state.kings - {start, *taken}",
        "state.kings - {start}",
    ),
    "a jump doesn't crown": ("or end in self.crowning", "or not taken and end in self.crowning"),
    "the fourth man taken stays": ("side - set(taken) for", "side - set(taken[:3]) for"),
    "one later hop is missing from a table": (
        PREY,
        PREY + " and not (taken and (path[-1], over) == (19, 24))",
    ),
    "one step is missing from a table": (
        "if end and end not in occupied",
        "if end and end not in occupied and (start, end) != (4, 8)",
    ),
}
ROWS = {
    "a new king jumps on": (DIAGONALS, "DIAGONALS if crowned else self._diagonals(state, path[0])"),
    "one square doesn't crown": ("{1, 2, 3, 4})[seat] if", "{1, 2, 3})[seat] if"),
}
HOPS = {
    "only the other side is hopped": (
        "beyond(square, diagonal) in occupied",
        "beyond(square, diagonal) in state.sides[1 - state.turn]",
    ),
    "a chain has few hops": (NEW, NEW + " and len(reached) < 5"),
    "one landing square is forgotten": (
        "for end in ends | set(reached)",
        "for end in ends | set(reached[:-1])",
    ),
    "a full goal ends nothing": ("if goal <= filling and goal & men:", "if False:"),
    "any full goal ends the game": ("if self.full_goal else men", "if not self.full_goal else men"),
}
MUTANTS = {
    "checkers": JUMPS
    | ROWS
    | {
        "the longest jump is forced": (LEAST, "least = max(most, 1)"),
        "the list holds 40 moves": (
            "for path, taken in moves\n",
            "for path, taken in moves[:40]\n",
        ),
    },
    "help-yourself": {name: JUMPS[name] for name in list(JUMPS)[:5]}
    | ROWS
    | {
        "any jump may be chosen": (LEAST, "least = 1"),
        "a jump of three is as good as any": (LEAST, "least = min(max(most, 1), 3)"),
    },
    "corner-checkers": {name: JUMPS[name] for name in list(JUMPS)[:5]}
    | {
        "the whole far row crowns": (
            "return ({29}, {4})[seat]",
            "return ({29, 30, 31, 32}, {1, 2, 3, 4})[seat]",
        ),
        "White is never crowned": ("return ({29}, {4})[seat]", "return ({29}, set())[seat]"),
    },
    "fox-and-geese": {
        "the fox hasn't arrived on 4": (
            "min(state.sides[WHITE]) <= 4",
            "min(state.sides[WHITE]) < 4",
        ),
        "the fox has arrived on 5": (
            "min(state.sides[WHITE]) <= 4",
            "min(state.sides[WHITE]) <= 5",
        ),
    },
    "hoppity-scoot": HOPS,
    "shifting-pyramids": HOPS,
}


@cache
def trials_from(start):
    return list(trials(start))


@pytest.fixture(autouse=True)
def trials_made_once(monkeypatch):
    monkeypatch.setattr(own_generator, "trials", trials_from)


def difference(game_id, old="", new=""):
    source, model = inspect.getsource(plain_model), {}
    assert not old or source.count(old) == 1
    exec(source.replace(old, new), model)
    rules = model["PlainGame"](game_id)
    count = own_generator.from_function(lambda fen, depth: rules.perft(model["parse"](fen), depth))
    return own_generator.first_difference(count, gc.load(game_id).start(), 1)


@pytest.mark.parametrize("game_id", MUTANTS)
def test_a_right_generator_passes(game_id):
    assert difference(game_id) is None


@pytest.mark.parametrize(("game_id", "fault"), [(g, f) for g in MUTANTS for f in MUTANTS[g]])
def test_a_planted_fault_is_caught(game_id, fault):
    assert difference(game_id, *MUTANTS[game_id][fault]) is not None
