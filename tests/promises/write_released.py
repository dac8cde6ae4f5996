"""Writes the fixtures in released/. Run it with release 0.1.0 (commit 5a2a5e4) installed:

    python tests/promises/write_released.py PATH_OF_THAT_COMMITS_CHECKOUT

The fixtures stand for what users have stored, so a later version must never rewrite them.
"""

import io
import json
import lzma
import os
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import gamechest as gc

FOLDER = Path(__file__).parent / "released"
BOARD = 'length = 20\n[white]\n4 = 9\n11 = "miss a turn"\n15 = "extra turn"\n18 = "start"\n'
PDN = """[Event "Caf\u00e9 \\"open\\""]
[Black "Ann"]
[White "Bo"]
[Result "1/2-1/2"]
{Before.} 1. 11-15 23-19 {Old Fourteenth.} 2. 8-11! (2. 9-14 22-17 (2... 27-23)) 22-17 $1 1/2-1/2

[FEN "B:W18,19,26,27:BK14,15"]
1. 15x24x31 18x9 *
"""


def command(*words, typed=""):
    words = [sys.executable, "-m", "gamechest", *words]
    options = {"cwd": FOLDER, "text": True, "capture_output": True, "check": True}
    return subprocess.run(words, input=typed, **options).stdout


def write_json(name, value):
    rows = (f" {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items())
    (FOLDER / name).write_text("{\n" + ",\n".join(rows) + "\n}\n")


def played(game, plies):
    match, rng = gc.Match(game, seed=1), random.Random(1)
    while not match.is_over and len(match.history) < plies:
        step(match, rng)
    return match


def step(match, rng):
    if match.position.turn == gc.CHANCE:
        match.roll()
    else:
        moves = match.position.moves()
        match.play(moves[int(rng.random() * len(moves))])


def stored_game(game):
    """Pickles of everything that a game gives out, each beside the text that it stands for."""
    match = played(game, 30)
    if match.is_over and match.history:
        match.undo()
    position, moves, actions = game.start(), [], []
    for move in match.history:
        moves += position.moves()
        actions.append(position.action(move))
        position = position.play(move)
    solution = gc.Solver(table_pieces=0).solve(position, node_limit=2000)
    things = {"game": game, "position": position, "match": match, "solution": solution}
    things |= {"moves": moves, "state": getattr(position, "state", None), "info": game.info}
    things["rules_class"] = type(game.rules) if hasattr(game, "rules") else None
    stored = {
        "pickles": {kind: pickle.dumps(each, 4) for kind, each in things.items()},
        "position": str(position),
        "history": [str(move) for move in match.history],
        "actions": actions,
        "moves": [str(move) for move in moves],
        "solution": solution.to_dict(),
    }
    rng = random.Random(2)
    for _ in range(10):
        if not match.is_over:
            step(match, rng)
    return stored | {"continued": str(match.position)}


def write_pickles():
    games = {info.id: stored_game(gc.load(info.id)) for info in gc.games()}
    others = {
        "game with options": gc.load("rodeo", players=3, board=FOLDER / "board.toml"),
        "proven solution": gc.solve("W:WK19,K23:B12,K28"),
        "record": next(iter(gc.pdn.read(io.StringIO(PDN)))),
    }
    others = {kind: pickle.dumps(each, 4) for kind, each in others.items()}
    # The outer pickle holds only plain values.
    data = pickle.dumps({"games": games, "others": others}, 4)
    (FOLDER / "pickles.xz").write_bytes(lzma.compress(data))


def pickled_classes():
    """What pickles of each game's `Rules` and of the states of a whole match name."""
    names = {}

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("gamechest"):
                names.setdefault(module, set()).add(name)
            return super().find_class(module, name)

    for game in (gc.load(info.id) for info in gc.games() if info.kind != "board"):
        position, things = game.start(), [game.rules]
        for move in played(game, 300).history:
            things += [position.state, position.moves()]
            position = position.play(move)
        Recorder(io.BytesIO(pickle.dumps(things))).load()
    return {module: sorted(names[module]) for module in sorted(names)}


def write_files(checkout):
    (FOLDER / "board.toml").write_text(BOARD)
    (FOLDER / "board.json").write_text(json.dumps(gc.load("stock-car-race").rules.default_board))
    card = (checkout / "python/gamechest/games/parts/spinner.toml").read_text()
    (FOLDER / "spinner.toml").write_text(card.replace("second_number = 4", "second_number = 1"))
    odds = {}
    for game, option, name in (
        ("rodeo", "board", "board.toml"),
        ("stock-car-race", "board", "board.json"),
        ("treasure-hunt", "spinner", "spinner.toml"),
    ):
        start = gc.load(game, **{option: FOLDER / name}).start()
        odds[name] = [game, option, gc.solve(start).win_chances]
    write_json("odds.json", odds)

    left_at = {}
    for name, words, typed in (
        ("saved_checkers.json", "checkers --seats h,h", "11-15\n22-18\n15x22\n"),
        ("saved_rodeo.json", "rodeo -o board=board.toml --real-dice", "4\n2\n"),
    ):
        (FOLDER / name).unlink(missing_ok=True)
        shown = command("play", *words.split(), "--seed", "1", "--save", name, typed=typed)
        left_at[name] = re.search("Left at (.*)", shown)[1]
    write_json("saved_positions.json", left_at)

    gc.pdn.write(gc.pdn.read(io.StringIO(PDN)), FOLDER / "written.pdn")
    for distances in (True, False):
        gc.tables.build("checkers", 3, cache=FOLDER / "tables", distances=distances)
    guard = [sys.executable, checkout / "benchmarks/movegen_guard.py", "save", "baseline.json"]
    subprocess.run(guard, cwd=FOLDER, env=os.environ | {"GAMECHEST_ISA": "plain"}, check=True)


if __name__ == "__main__":
    assert "gamechest.games.catalogue" in sys.modules, "this is not the release"
    write_files(Path(sys.argv[1]).absolute())
    write_pickles()
    write_json("pickled_classes.json", pickled_classes())
