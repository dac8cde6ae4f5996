"""The tables against an independent implementation's answers."""

import random

import pytest

import gamechest as gc
from reference import rows

GAMES = ["checkers", "help-yourself", "corner-checkers"]
MATERIAL = ["men", "kings", "opponent_men", "opponent_kings"]
slow = pytest.mark.slow


def as_text(value):
    return "" if value is None else str(value)


def reference_summary(game, pieces):
    return [row for row in rows("tables", game) if sum(int(row[n]) for n in MATERIAL) <= pieces]


def summary_text(game, pieces, **options):
    found = gc.tables.summary(game, pieces, **options)
    return [{name: as_text(value) for name, value in row._asdict().items()} for row in found]


def endgames(game_id, least, most):
    game = gc.load(game_id)
    found = [(game.position(row["position"]), row) for row in rows("endgames", game_id)]
    return [(position, row) for position, row in found if least <= len(position.pieces) <= most]


def played(position, moves):
    for move in moves:
        position = position.play(move)
    return position


@pytest.mark.parametrize("game", GAMES)
def test_four_piece_counts_on_every_code_path(game, instruction_set, tmp_path):
    assert summary_text(game, 4, cache=tmp_path) == reference_summary(game, 4)


@slow
@pytest.mark.parametrize("game", GAMES[:2])
def test_five_piece_counts_on_every_code_path(game, instruction_set, tmp_path):
    assert summary_text(game, 5, cache=tmp_path) == reference_summary(game, 5)


@slow
def test_six_piece_counts():
    found = summary_text("checkers", 6, memory="2 GB")
    assert [row for row in reference_summary("checkers", 6) if row not in found] == []
    assert sum(int(row[n]) for row in found for n in ("wins", "draws", "losses")) > 2_500_000_000


@pytest.mark.parametrize("pieces", [4, pytest.param(6, marks=slow)])
@pytest.mark.parametrize("game", GAMES)
def test_every_value_follows_from_its_successors(game, pieces):
    gc.tables.build(game, pieces, memory="2 GB")
    assert gc.tables.estimate(game, pieces).files == 0
    gc.tables.verify(game, pieces, memory="2 GB")


@pytest.mark.parametrize("game", GAMES)
def test_tables_of_outcomes_alone_agree(game, tmp_path):
    expected = [row | {"longest": ""} for row in reference_summary(game, 4)]
    assert summary_text(game, 4, cache=tmp_path, distances=False) == expected
    gc.tables.verify(game, 4, cache=tmp_path, distances=False)
    solver = gc.Solver(cache=tmp_path)
    for position, row in endgames(game, 2, 4):
        assert solver.probe(position) == (row["outcome"], 0 if position.is_over else None)


@pytest.mark.parametrize(
    ("game", "least", "most"),
    [
        *((game, 2, 4) for game in GAMES),
        pytest.param("checkers", 5, 6, marks=slow),
        pytest.param("help-yourself", 5, 5, marks=slow),
    ],
)
def test_endgames(game, least, most):
    solver = gc.Solver()
    cases = endgames(game, least, most)
    assert len(cases) > 100
    for position, row in cases:
        solution = solver.solve(position)
        assert (solution.status, solution.outcome) == ("proven", row["outcome"]), position
        if game != "corner-checkers":
            assert as_text(solution.distance) == row["distance"], position
        if solution.distance is not None:
            mover = position.side_to_move
            assert len(solution.line) == solution.distance
            winner = mover if solution.outcome == "win" else 1 - mover
            assert played(position, solution.line).winners == (winner,)


@pytest.mark.parametrize("game", GAMES)
def test_a_new_solver_reads_the_same_from_the_files(game):
    gc.tables.build(game, 4)
    solver = gc.Solver()
    for position, row in endgames(game, 2, 4):
        outcome, distance = solver.probe(position)
        assert outcome == row["outcome"]
        assert game == "corner-checkers" or as_text(distance) == row["distance"]


@pytest.mark.parametrize("game", GAMES[:2])
def test_analyse_values_each_move_for_its_maker(game):
    for position, _ in random.Random(1).sample(endgames(game, 3, 4), 60):
        ranked = gc.analyse(position)
        assert sorted(str(move) for move, _ in ranked) == sorted(map(str, position.moves()))
        for move, solution in ranked:
            reply = gc.solve(position.play(move))
            assert solution.outcome == reply.outcome.opposite
            assert solution.distance == (None if reply.distance is None else reply.distance + 1)
            assert solution.line[0] == move
        best = gc.solve(position)
        as_good = {m for m, s in ranked if (s.outcome, s.distance) == (best.outcome, best.distance)}
        assert set(best.best_moves) == as_good
        assert not ranked or ranked[0][0] in as_good


def test_a_corner_win_gets_ahead_whatever_the_defence():
    def lead(position, seat):
        return sum(1 if piece.seat == seat else -1 for piece in position.pieces.values())

    rng = random.Random(2)
    level = [
        position
        for position, row in endgames("corner-checkers", 2, 4)
        if row["outcome"] == "win" and lead(position, position.side_to_move) <= 0
    ]
    assert len(level) > 30
    for position in level:
        winner, seen = position.side_to_move, set()
        while not position.is_over and (position.turn != winner or lead(position, winner) <= 0):
            assert position not in seen
            seen.add(position)
            solution = gc.solve(position)
            assert solution.outcome == ("win" if position.turn == winner else "loss")
            careless = position.turn != winner and rng.random() < 0.2
            position = position.play(
                rng.choice(position.moves() if careless else solution.best_moves)
            )
        assert position.game.stall_winners(position) == (winner,) or position.winners == (winner,)


@slow
def test_fourth_position():
    solver = gc.Solver(table_pieces=7)
    assert solver.solve("B:W30,K31,K32:BK20,21,K22,K23").outcome == "win"
    assert solver.solve("W:W30,K31,K32:BK20,21,K22,K23").outcome == "draw"
