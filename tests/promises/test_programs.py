"""A program that follows the release's docs keeps working. write_released_later.py listed the
names, keywords and flags that those docs show."""

import inspect
import json
import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from cli_runner import output

RELEASED = Path(__file__).parent / "released"
NAMES = json.loads((RELEASED / "documented_names.json").read_text())
FLAGS = json.loads((RELEASED / "documented_flags.json").read_text())


def bind(function, needed, keywords):
    """Raises `TypeError` unless a call fits with those keywords, and without them."""
    inspect.signature(function).bind_partial(*range(needed), **dict.fromkeys(keywords))
    inspect.signature(function).bind(*range(needed))


@pytest.mark.parametrize("name", NAMES)
def test_a_documented_name_is_there_and_takes_its_arguments(name):
    module, _, path = name.partition(":")
    found = reduce(getattr, path.split("."), import_module(module))
    if NAMES[name] is not None:
        bind(found, *NAMES[name])


@pytest.mark.parametrize(
    "changed", [lambda at: None, lambda *, at, depth=1: None, lambda at, depth=1, *, more: None]
)
def test_a_changed_signature_is_noticed(changed):
    bind(lambda at, depth=1, *, more=0: None, 1, ["depth"])
    with pytest.raises(TypeError):
        bind(changed, 1, ["depth"])


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_has_its_flags(command):
    shown = re.findall(r"(?:^  |, )(--?[a-z-]+)", output(*command.split(), "--help"), re.MULTILINE)
    assert set(FLAGS[command]) <= set(shown)


def test_a_path_that_never_existed_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        import_module("gamechest.games.board.chess")
