"""Proof files as text, and a plain walk that says whether one is true."""

import gzip

import gamechest as gc


def write_text(path, text):
    path.write_bytes(gzip.compress(text.encode(), 1))
    return path


def proof_text(position, outcome, entries, tables=0, game="checkers"):
    lines = "".join(f"{at}\t{move}\n" for at, move in entries.items())
    header = f"game {game}\nposition {position}\noutcome {outcome}\ntables {tables}\n"
    return f"gamechest-proof 1\n{header}\n{lines}"


def entries_of(proof, folder):
    """Each entry's position and move, as text, in the file's order."""
    proof.save(path := folder / "entries.proof")
    body = gzip.decompress(path.read_bytes()).decode().split("\n\n")[1]
    path.unlink()
    return dict(line.split("\t") for line in body.splitlines())


def holds(proof):
    """By Python's positions and `solve`, with none of the code that makes or verifies proofs."""
    mover = proof.position.side_to_move
    claims = {
        "win": [(mover, 1)],
        "loss": [(1 - mover, 1)],
        "draw": [(0, 0), (1, 0)],
    }
    return all(_claim_holds(proof, *claim) for claim in claims[proof.outcome])


def _claim_holds(proof, holder, least):
    def is_enough(winners):
        return (holder in winners) - (1 - holder in winners) >= least

    links, waiting = {}, [proof.position]
    while waiting:
        if (position := waiting.pop()) in links:
            continue
        moves = []
        if position.is_over:
            is_sound = is_enough(position.winners)
        elif proof.tables and len(position.pieces) <= proof.tables:
            winners = {"win": [position.turn], "loss": [1 - position.turn], "draw": []}
            is_sound = is_enough(winners[gc.solve(position, prove=True).outcome])
        else:
            moves = [proof.move(position)] if position.turn == holder else position.moves()
            is_sound = moves != [None]
        if not is_sound:
            return False
        links[position] = [position.play(move) for move in moves]
        waiting += links[position]

    # Strike out each position that leads to none that is left. What remains leads to a cycle.
    doubtful = {at for at in links if not is_enough(at.game.stall_winners(at))}
    while ending := {at for at in doubtful if doubtful.isdisjoint(links[at])}:
        doubtful -= ending
    return not doubtful
