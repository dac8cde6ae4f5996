"""Estimates that say what they are, and exact endings in their place where those can be had."""

import random

import pytest

import gamechest as gc
from cli_runner import output
from designers_games import PigState, PlainPig, Ur, loaded
from gamechest.core.rules_game import RulesPosition
from gamechest.render.text import verdict
from luck_games import at, random_game
from registry_fixture import own_registry  # noqa: F401

ENDLESS_GRASS = {"length": 500, "green": list(range(4, 500, 5))}


def plain_copy(game):
    """The same readable rules with none of the game's structure, so its states are listed."""
    names = ("start", "turn", "moves", "chances", "after", "winners")
    methods = {name: staticmethod(getattr(game.rules, name)) for name in names}
    members = {"id": "plain-copy", "title": "Copy", "player_counts": [game.players], **methods}
    return loaded(type("Copy", (gc.Rules,), members))


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("seat=0 men=63,69,71,71/63,69,71,71", 0.57521),
        ("seat=0 men=60,62,64,71/66,70,71,71", 0.3115),
    ],
)
def test_published_pachisi_endings(text, chance):
    solution = gc.Solver(memory="20 MB").solve(at("pachisi", text))
    assert solution.status == "converged"
    assert solution.win_chances[0] == pytest.approx(chance, abs=5e-5)


@pytest.mark.parametrize(
    ("game", "text", "options"),
    [
        (
            "pachisi",
            "seat=1 men=3,29,29,29/9,29,29,29 dice=2,5",
            {"board": {"arm": 3, "start": 2, "diamonds": [3]}},
        ),
        ("pachisi", "seat=2 men=66,71,71,71/68,70,71,71/65,71,71,71", {"players": 3}),
        ("piggy-back", "seat=0 markers=22,26,30,30,30,30/23,25,25,30,30,30 roll=3", {}),
    ],
)
def test_endings_on_arrays_against_the_readable_rules(game, text, options):
    position = at(game, text, **options)
    found = gc.solve(position)
    listed = gc.solve(RulesPosition(plain_copy(position.game), position.state))
    assert found.status == listed.status == "converged"
    assert found.method != listed.method
    assert found.win_chances == pytest.approx(listed.win_chances, abs=1e-10)
    assert set(found.best_moves) == set(listed.best_moves)


def test_ur_has_its_published_value():
    assert gc.solve(loaded(Ur).start()).win_chances[0] == pytest.approx(0.51857291, abs=1e-8)


def test_greedy_play_of_an_ending_is_close_to_best_play():
    position = at("pachisi", "seat=0 men=60,62,64,71/66,70,71,71")
    rough = gc.Solver(memory="2 MB").solve(position, node_limit=200_000)
    assert rough.status == "estimated"
    assert rough.win_chances[0] == pytest.approx(0.3115, abs=0.015)


def test_a_game_with_no_heuristic_gets_a_fitted_one():
    """Best play has 0.752 here, and random play 0.9."""
    position = RulesPosition(loaded(PlainPig, target=60), PigState((0, 0), 30, 0, False))
    rough = gc.Solver(memory="16 MB").solve(position, node_limit=150_000)
    assert "greedy policy on values fitted" in rough.method
    assert rough.win_chances[0] == pytest.approx(0.752, abs=0.07)


@pytest.mark.parametrize("game", ["pachisi", "piggy-back", "picture-bingo"])
def test_analyse_agrees_with_solve(game):
    met = random_game(gc.load(game).start(), random.Random(8))
    choices = [each for each in met if each.turn not in (None, gc.CHANCE) and each.moves()[1:]]
    for position in choices[1 : len(choices) // 2 : len(choices) // 4]:
        ranking = gc.Solver().analyse(position, node_limit=40_000)
        chances = [solution.win_chances[position.turn] for _, solution in ranking]
        assert chances == sorted(chances, reverse=True)
        assert ranking[0][0] == gc.Solver().solve(position, node_limit=40_000).best_move


class IdleChoice(PlainPig):
    """The first move changes nothing that matters, and later there are no choices."""

    id = "idle-choice"

    def start(self):
        return PigState(rolling=False, pot=-1)

    def moves(self, state):
        return ["left", "right", "ahead"] if state.pot < 0 else ["hold"]

    def after(self, state, move):
        return PigState() if state.pot < 0 else super().after(state, move)


def test_moves_are_compared_on_the_same_dice():
    ranking = gc.Solver(memory="1 MB").analyse(
        loaded(IdleChoice, target=60).start(), node_limit=60_000
    )
    assert {solution.status for _, solution in ranking} == {"estimated"}
    assert len({solution.win_chances for _, solution in ranking}) == 1


@pytest.mark.parametrize(
    ("chances", "words"),
    [
        ((0.54, 0.46), "It is too close to call: Red has about 54.00% ±5.00% with greedy play"),
        ((0.44, 0.56), "Blue has the best chance, about 56.00% ±5.00% with greedy play"),
        ((0.4, 0.15, 0.45), "It is too close to call between Red and Yellow: Yellow has about"),
    ],
)
def test_a_favourite_is_named_only_beyond_the_interval(chances, words):
    start, method = gc.load("pachisi", players=len(chances)).start(), "with the greedy policy"
    solution = gc.Solution(start, gc.Status.ESTIMATED, method, win_chances=chances, error=0.05)
    assert verdict(solution).startswith(words)


def test_the_commands_show_intervals_and_whose_play_it_is():
    text = "seat=0 markers=0,0,0,2,5,9/0,0,0,1,3,4 roll=3"
    shown = output("analyse", "--game", "piggy-back", text, "--node-limit", 50_000)
    assert shown.count("±") == shown.count("estimated with greedy play") == 4
    shown = " ".join(output("odds", "climb-the-mountain").split())
    assert "23.2 plies" in shown
    assert "on average with best play" in shown


def test_games_that_are_cut_off_give_no_estimate():
    start = gc.load("keep-off-the-grass", board=ENDLESS_GRASS).start()
    solution = gc.Solver(memory="8 MB").solve(start, node_limit=3_000_000)
    assert (solution.status, solution.win_chances) == ("unknown", None)
    assert "cut off" in solution.method
    with pytest.warns(UserWarning, match="3 of 3 games .* were cut off"):
        played = gc.simulate(start, 3, seed=1)
    assert (played.unfinished, played.ties) == (3, 0)
    assert played.error > 0.5
