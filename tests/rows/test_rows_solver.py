import random

import pytest

import gamechest as gc
from rows_model import Model, merit


def board(rows, columns, in_a_row):
    return gc.load("tic-tac-toe", rows=rows, columns=columns, in_a_row=in_a_row)


def played(position, moves):
    for move in moves.split() if isinstance(moves, str) else moves:
        position = position.play(move)
    return position


def assert_line_bears_out(solution):
    end, mover = played(solution.position, solution.line), solution.position.side_to_move
    assert end.is_over
    assert end.winners == {"win": (mover,), "loss": (1 - mover,), "draw": ()}[solution.outcome]
    assert solution.distance in (None, len(solution.line))


def assert_exact(solver, model, position):
    state, solution = model.state_of(position), solver.solve(position)
    values = model.move_values(state)
    assert solution.status == "proven"
    assert (solution.outcome, solution.distance) == model.value(state), position
    best = {move for move in values if values[move] == model.value(state)}
    assert set(solution.best_moves) == best, position
    assert_line_bears_out(solution)


def unfinished(game, plies, rng):
    """A position after random moves that avoid making a row."""
    while True:
        position = game.start()
        for _ in range(plies):
            options = map(position.play, rng.sample(position.moves(), len(position.moves())))
            if (position := next((each for each in options if not each.is_over), None)) is None:
                break
        else:
            return position


def crowded(game, plies, rng):
    """A goban position after random moves near the centre, where threats are common."""
    centre = {f"{file}{rank}" for file in "cdef" for rank in "23456"}
    while True:
        position = game.start()
        for _ in range(plies):
            moves = position.moves()
            position = position.play(rng.choice([m for m in moves if m[-2:] in centre] or moves))
            if position.is_over:
                break
        else:
            return position


def test_every_position_of_three_by_three():
    game, solver = gc.load("tic-tac-toe"), gc.Solver()
    model, layer, count = Model(game), {game.start()}, 0
    while layer:
        for position in sorted(layer, key=str):
            assert_exact(solver, model, position)
        count += len(layer)
        layer = {position.play(move) for position in layer for move in position.moves()}
    assert count == 5478


@pytest.mark.parametrize(
    "shape", [(1, 8, 2), (8, 1, 3), (2, 5, 3), (4, 3, 3), (4, 4, 3), (4, 4, 4), (5, 5, 4)], ids=str
)
def test_endings_on_other_boards(shape):
    game, rng = board(*shape), random.Random(0)
    model = Model(game)
    for _ in range(6):
        plies = max(shape[0] * shape[1] - rng.choice([6, 7]), 0)
        assert_exact(gc.Solver(), model, unfinished(game, plies, rng))


def test_analyse_values_and_ranks_every_move():
    position = played(board(3, 4, 3).start(), "a1 d1 d3 b1")
    model = Model(position.game)
    ranked = gc.analyse(position)
    values = {move: (solution.outcome, solution.distance) for move, solution in ranked}
    assert values == model.move_values(model.state_of(position))
    assert list(values.values()) == sorted(values.values(), key=merit, reverse=True)
    assert len(set(values.values())) > 1


def test_the_lines_of_analyse_reach_the_end():
    ranked = gc.analyse(played(board(3, 3, 3).start(), "b2"))
    assert [solution.outcome for _, solution in ranked] == ["draw"] * 4 + ["loss"] * 4
    for _, solution in ranked:
        assert_line_bears_out(solution)


@pytest.mark.parametrize(
    ("shape", "outcome"),
    [
        ((1, 1, 1), "win"),
        ((3, 3, 3), "draw"),
        ((3, 4, 3), "win"),
        ((4, 4, 3), "win"),
        ((4, 4, 4), "draw"),
        ((5, 5, 4), "draw"),
        ((5, 6, 4), "win"),
        ((6, 6, 5), "draw"),
        ((7, 7, 5), "draw"),
        ((6, 8, 5), "draw"),
        pytest.param((7, 8, 5), "draw", marks=pytest.mark.slow),
        pytest.param((4, 8, 4), "draw", marks=pytest.mark.slow),
        ((8, 8, 4), "win"),
        ((8, 8, 6), "draw"),
    ],
    ids=str,
)
def test_the_published_values_of_empty_boards(shape, outcome):
    solution = gc.Solver().solve(board(*shape).start(), node_limit=10**7)
    assert solution.outcome == outcome
    assert_line_bears_out(solution)


def test_every_first_move_of_a_drawn_board_draws():
    start = board(7, 7, 5).start()
    solution = gc.Solver().solve(start, node_limit=10**5)
    assert (set(solution.best_moves), solution.best_moves_complete) == (set(start.moves()), True)


def test_a_large_draw_is_proven_from_a_later_position_and_its_move_keeps_it():
    solver, position = gc.Solver(), played(board(8, 8, 5).start(), "d4 e5 e4 d5 c5 c4 f4")
    solution = solver.solve(position, node_limit=10**6)
    assert solution.outcome == "draw"
    assert solver.solve(position.play(solution.best_move), node_limit=10**6).outcome == "draw"


def test_a_large_draw_keeps_to_its_limit_and_carries_on_in_the_next_call():
    solver, start = gc.Solver(memory="4 MB"), board(7, 8, 5).start()
    found = [solver.solve(start, node_limit=30_000)]
    assert (found[0].status, found[0].outcome) == ("estimated", None)
    while found[-1].outcome is None and len(found) < 30:
        found.append(solver.solve(start, node_limit=30_000))
    assert found[-1].outcome == "draw"
    assert max(each.nodes for each in found) <= 30_000


def test_an_unfinished_proof_is_no_draw_and_keeps_to_its_limit():
    start = board(5, 5, 4).start()
    first, second = (gc.Solver().solve(start, node_limit=2000) for _ in range(2))
    assert (first.status, first.outcome, first.distance) == ("estimated", None, None)
    assert first.nodes <= 2000
    assert first.to_dict() == second.to_dict()


@pytest.mark.parametrize("rule", ["lift", "step", "draw"])
def test_goban_proves_a_forced_win(rule):
    position = played(gc.load("goban", after_placing=rule).start(), "c4 a1 d4 h1 e4 a8")
    solution = gc.solve(position)
    assert (solution.outcome, solution.distance) == ("win", 3)
    assert set(solution.best_moves) == {"b4", "f4"}
    assert_line_bears_out(solution)


@pytest.mark.parametrize(("rule", "distance"), [("lift", 1), ("step", 3)])
def test_goban_proves_a_win_by_moving_a_marker(rule, distance):
    start = gc.load("goban", after_placing=rule).start()
    solution = gc.solve(played(start, "a4 h1 b4 h3 c4 h6 d4 h8 e6 f1"))
    assert (solution.outcome, solution.distance) == ("win", distance)
    assert_line_bears_out(solution)


@pytest.mark.parametrize(("rule", "markers"), [("lift", 5), ("step", 7), ("draw", 9)])
def test_short_wins_in_goban_agree_with_the_model(rule, markers):
    game, rng = gc.load("goban", after_placing=rule, markers=markers), random.Random(5)
    model, distances = Model(game), []
    for _ in range(25):
        position = crowded(game, rng.randrange(6, 2 * markers + 4 * (rule != "draw")), rng)
        solution, state = gc.solve(position, node_limit=20_000), model.state_of(position)
        expected = next((plies for plies in (1, 3) if model.wins_within(state, plies)), None)
        is_short = solution.outcome == "win" and solution.distance in (1, 3)
        assert (solution.distance if is_short else None) == expected, position
        distances.append(expected)
        if solution.distance:
            assert_line_bears_out(solution)
    assert 3 in distances


def test_goban_that_ends_with_the_placing_is_a_draw():
    assert gc.solve(gc.load("goban", after_placing="draw").start()).outcome == "draw"


@pytest.mark.parametrize("rule", ["lift", "step"])
def test_the_search_beats_random_play_at_goban(rule):
    game, rng = gc.load("goban", after_placing=rule), random.Random(0)
    assert gc.solve(game.start(), node_limit=5000).status == "estimated"
    for seat in (0, 1, 0, 1):
        match = gc.Match(game, max_plies=100)
        while not match.is_over:
            position = match.position
            if position.turn == seat:
                match.play(gc.solve(position, node_limit=5000).best_move)
            else:
                match.play(rng.choice(position.moves()))
        assert match.winners == (seat,)


@pytest.mark.parametrize(("memory", "outcome"), [("200 MB", "draw"), ("4 MB", None)])
def test_a_move_with_no_limit_works_out_gobans_defence_if_it_fits(memory, outcome):
    start, solver = gc.load("goban").start(), gc.Solver(memory=memory)
    assert solver.play(start) in start.moves()
    assert solver.solve(start, node_limit=10_000).outcome == outcome


@pytest.fixture(scope="module", params=["lift", "step"])
def defended(request):
    """A game, and a solver whose first move has made it work out the defence."""
    game, solver = gc.load("goban", after_placing=request.param), gc.Solver(memory="2 GB")
    solver.play(game.start())
    return game, solver


@pytest.mark.slow
def test_goban_is_a_draw_and_other_games_do_not_push_that_out(defended):
    game, defender = defended
    defender.solve(board(3, 3, 3).start())
    solution = defender.solve(game.start(), node_limit=10_000)
    assert (solution.outcome, solution.best_move in {"d4", "e4", "d5", "e5"}) == ("draw", True)


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_the_weakest_play_by_the_defence_holds_against_a_search(defended, seat):
    """Without the defence, a search of one ply loses these games."""
    (game, defender), attacker, rng = defended, gc.Solver(), random.Random(seat)
    unaided = gc.Solver()

    def winners(solver):
        match = gc.Match(game, max_plies=60)
        while not match.is_over:
            if match.position.turn == seat:
                match.play(solver.play(match, depth=1))
            else:
                match.play(attacker.play(match, node_limit=rng.randrange(5_000, 20_000)))
        return match.winners

    assert any(winners(unaided) == (1 - seat,) for _ in range(4))
    assert all(winners(defender) != (1 - seat,) for _ in range(4))


@pytest.mark.parametrize(
    ("rule", "memory", "nodes"),
    [("lift", "4 MB", 50_000), ("step", "4 MB", 50_000), ("step", "300 MB", 800_000)],
)
def test_goban_is_only_estimated_where_the_defence_does_not_fit(rule, memory, nodes):
    start = gc.load("goban", after_placing=rule).start()
    solution = gc.Solver(memory=memory).solve(start, node_limit=nodes)
    assert (solution.status, solution.at_least, solution.at_most) == ("estimated", "loss", "win")


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("rule", ["lift", "step", "draw"])
def test_with_more_players_the_move_wins_or_blocks_when_one_does(players, rule):
    game, rng = gc.load("goban", players=players, after_placing=rule), random.Random(2)
    model, seen = Model(game), set()
    for _ in range(8):
        # Each seat fills a rank of its own, and is sometimes distracted.
        position = game.start()
        for ply in range(5 * players + 2):
            mover, moves = position.turn, position.moves()
            if ply >= 4 * players - 1:
                seen.add(assert_wins_or_blocks(model, position))
            wanted = f"{'abcd'[ply // players % 4]}{2 * mover + 1}"
            is_keen = wanted in moves and rng.random() < 0.75
            position = position.play(wanted if is_keen else rng.choice(moves))
            if position.is_over:
                break
    assert seen >= {"wins", "blocks"}


def assert_wins_or_blocks(model, position):
    solution, successors = gc.solve(position), model.successors(model.state_of(position))
    assert solution.outcome is None
    if wins := {move for move, state in successors.items() if model.winners(state)}:
        assert (solution.status, solution.distance) == ("proven", 1)
        assert (set(solution.best_moves), solution.win_chances[position.turn]) == (wins, 1)
        return "wins"
    assert (solution.status, solution.win_chances) == ("estimated", None)
    opponents = [(position.turn + step) % model.players for step in range(1, model.players)]

    def dangers(move):
        return [model.can_win_at_once(successors[move], seat) for seat in opponents]

    left = dangers(solution.best_move)
    assert not any(left) or left == min(map(dangers, successors)), position
    return "blocks" if not any(left) and any(dangers(position.moves()[-1])) else "neither"


def test_a_finished_game_of_three_is_shared_out():
    start = gc.load("goban", players=3, after_placing="draw").start()
    won = played(start, [f"{file}{rank}" for rank in range(1, 6) for file in "ace"][:13])
    drawn = played(start, start.moves()[:15])
    assert (gc.solve(won).win_chances, gc.solve(won).distance) == ((1, 0, 0), 0)
    assert gc.solve(drawn).win_chances == pytest.approx([1 / 3] * 3)
    assert gc.analyse(drawn) == []
