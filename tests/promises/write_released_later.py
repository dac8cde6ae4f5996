"""Writes the fixtures that the second release adds. Run it with commit 8857c1a installed:

    python tests/promises/write_released_later.py PATH_OF_THAT_COMMITS_CHECKOUT

The fixtures stand for what users have stored, so a later version must never rewrite them.
"""

import inspect
import io
import json
import lzma
import os
import pickle
import re
import sys
from importlib import import_module
from pathlib import Path

from write_released import FOLDER, PDN, command, stored_game, write_json

import gamechest as gc

MODULES = ["", ".tables", ".pdn", ".adapters", ".crossing", ".core.structure", ".core.course"]
COMMANDS = ["games", "rules", "show", "solve", "analyse", "perft", "odds", "simulate", "play"]
COMMANDS += ["annotate", "check", "engine", "match", "bench"]
COMMANDS += [f"tables {each}" for each in ("build", "estimate", "summary", "verify", "status")]
COMMANDS += ["tables clear"]
FOR_DEVELOPERS = {"architecture.md", "benchmarks.md", "development.md"}


def documented_words(checkout):
    """The names and flags that the users' pages set as code."""
    pages = [checkout / "README.md", *(checkout / "docs").glob("*.md")]
    text = "\n".join(page.read_text() for page in pages if page.name not in FOR_DEVELOPERS)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    return {*re.findall(r"\w+", code), *re.findall(r"(?<![\w-])--?[a-z][a-z-]*", code)}


def call(function, words):
    """How many arguments a call needs, and the documented keywords that it may have."""
    if not callable(function) or hasattr(function, "__members__"):
        return None
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    named = [each for each in found if not each.kind.name.startswith("VAR_")]
    needed = [p for p in named if p.default is p.empty and p.kind is not p.KEYWORD_ONLY]
    return [len(needed), [p.name for p in named if p not in needed and p.name in words]]


def documented_api(words):
    found = {}
    for path in (f"gamechest{each}" for each in MODULES):
        module = import_module(path)
        own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == path]
        for name in sorted(words.intersection(getattr(module, "__all__", own))):
            value = getattr(module, name)
            is_made_by_users = not isinstance(value, type) or name in ("Solver", "Match", "Batch")
            found[f"{path}:{name}"] = call(value, words) if is_made_by_users else None
            for member in sorted(
                words.intersection(vars(value) if isinstance(value, type) else ())
            ):
                if not member.startswith("_"):
                    found[f"{path}:{name}.{member}"] = call(getattr(value, member), words)
    return found


def documented_flags(words):
    helps = {each: command(*each.split(), "--help") for each in COMMANDS}
    return {
        each: sorted(words.intersection(re.findall(r"(?:^  |, )(--?[a-z-]+)", text, re.M)))
        for each, text in helps.items()
    }


def write_pickles():
    [record] = gc.pdn.read(io.StringIO('[FEN "W:W14,K25:B5,K30"] 1... 25-21 0-1'))
    rodeo = gc.load("rodeo")
    others = {
        "record": next(iter(gc.pdn.read(io.StringIO(PDN)))),
        "annotated": gc.pdn.annotate(record),
        "checked": gc.pdn.check(record),
        "simulation": gc.simulate(rodeo, 20, seed=1),
        "statistics": gc.statistics(rodeo),
        "summary": gc.tables.summary("checkers", 2),
    }
    games = {info.id: stored_game(gc.load(info.id)) for info in gc.games()}
    others = {kind: pickle.dumps(each, 4) for kind, each in others.items()}
    data = pickle.dumps({"games": games, "others": others}, 4)
    (FOLDER / "later_pickles.xz").write_bytes(lzma.compress(data))


def write_files():
    gc.tables.build("checkers", 3, cache=FOLDER / "later_tables", distances=False)
    (FOLDER / "later_tables/checkers/outcomes-v3").rename(FOLDER / "tables/checkers/outcomes-v3")
    os.removedirs(FOLDER / "later_tables/checkers")
    sizes = Path(gc.__file__).parent / "networks/checkers.sizes"
    (FOLDER / "checkers.sizes.xz").write_bytes(lzma.compress(sizes.read_bytes()))
    match = ["match", "depth=1", "depth=3", "--pairs", "2", "--save", "match.jsonl", "--json"]
    write_json("match_report.json", json.loads(command(*match)))
    os.environ["GAMECHEST_ISA"] = "plain"
    command("bench", "save", "bench_baseline.json")


if __name__ == "__main__":
    write_files()
    write_pickles()
    words = documented_words(Path(sys.argv[1]))
    write_json("documented_names.json", documented_api(words))
    write_json("documented_flags.json", documented_flags(words))
