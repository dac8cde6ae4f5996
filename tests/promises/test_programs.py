"""A program written against release 0.1.0 keeps working. write_released.py listed its names."""

import inspect
import json
import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

import gamechest as gc
from cli_runner import output

RELEASED = Path(__file__).parent / "released"
API = json.loads((RELEASED / "api.json").read_text())
FLAGS = json.loads((RELEASED / "flags.json").read_text())
# These may become None, which does what the old default did and more.
WIDENED_DEFAULTS = {"table_pieces", "game"}
PROTOCOLS = (":Budget", ":Valued", ":Racing", ":Tallied", ":Counted", ":Guided", ":Sampled")


def broken_calls(released, function):
    """Why some call that fitted the released parameters would not fit these."""
    now = inspect.signature(function).parameters
    for index, (name, kind, default) in enumerate(released):
        if kind.startswith("VAR_"):
            if kind not in {each.kind.name for each in now.values()}:
                yield f"*{name} is gone"
        elif name not in now:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and (list(now).index(name), now[name].kind.name) != (
            index,
            kind,
        ):
            yield f"{name} has moved"
        elif default not in (None, repr(now[name].default)) and not (
            name in WIDENED_DEFAULTS and now[name].default is None
        ):
            yield f"{name} has another default"
    for name in now.keys() - {name for name, _, _ in released}:
        if now[name].default is now[name].empty and not now[name].kind.name.startswith("VAR_"):
            yield f"{name} is required"


@pytest.mark.parametrize("module", sorted({name.partition(":")[0] for name in API}))
def test_every_name_is_there_and_takes_the_same_arguments(module):
    faults = []
    for name, parameters in API.items():
        if name.startswith(f"{module}:"):
            found = reduce(getattr, name.partition(":")[2].split("."), import_module(module))
            # A protocol can't be called, so its signature binds nobody.
            if parameters is not None and not name.endswith(PROTOCOLS):
                faults += [f"{name}: {fault}" for fault in broken_calls(parameters, found)]
    assert faults == []


@pytest.mark.parametrize(
    ("function", "faults"),
    [
        (lambda at, depth=1, *, more=0: None, []),
        (lambda at: None, ["depth is gone"]),
        (lambda at, *, depth=1: None, ["depth has moved"]),
        (lambda at, depth=2: None, ["depth has another default"]),
        (lambda at, depth=1, *, more: None, ["more is required"]),
    ],
)
def test_a_changed_signature_is_noticed(function, faults):
    released = [["at", "POSITIONAL_OR_KEYWORD", None], ["depth", "POSITIONAL_OR_KEYWORD", "1"]]
    assert list(broken_calls(released, function)) == faults


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_has_its_flags(command):
    shown = re.findall(r"(?:^  |, )(--?[a-z-]+)", output(*command.split(), "--help"), re.MULTILINE)
    assert set(FLAGS[command]) <= set(shown)


@pytest.mark.parametrize(
    "place",
    [
        "gamechest.core.registry:restore_game",
        "gamechest.core.position:restore_position",
        "gamechest.core.rules_game:RulesPosition",
        "gamechest.games.board.dark:restore_move",
        "gamechest.solvers.simulation:Simulation",
        "gamechest._core:instruction_set",
    ],
)
def test_a_path_that_pickles_or_the_released_scripts_name_resolves(place):
    module, _, name = place.partition(":")
    assert callable(getattr(import_module(module), name))
    assert len(gc.games()) >= 44


def test_a_path_that_never_existed_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        import_module("gamechest.games.board.chess")
