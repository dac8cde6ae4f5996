"""`statistics` and `strategy`, against seeded games and against a slow model of plain play."""

import json
import math
import random
from collections import defaultdict
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import gamechest as gc
import reference
from designers_games import PlainPig, Ur, loaded
from luck_games import at, random_game
from registry_fixture import own_registry  # noqa: F401

FOR_TWO = [row["game"] for row in reference.rows("odds") if row["players"] == "2"]
WITH_CHOICES = {
    "cover-up": "turns=9 covered=1+2+5+9,1+3+4+7 roll=2-6",
    "picture-tic-tac-toe": "seat=1 marked=a1+b2,c3",
    "climb-the-mountain": "seat=0 circles=0:0,0:0",
    "call-your-shots": "turns=9 scores=20,24 used=1",
    "pachisi": "seat=0 men=63,69,71,71/63,69,71,71",
    "piggy-back": "seat=0 markers=22,26,30,30,30,30/20,24,30,30,30,30",
}
LADDERS = {"length": 9, "white": {2: 6, 4: "miss a turn", 5: "extra turn", 8: 1}}


def assert_agrees(found, played):
    assert found.status == "converged"
    assert found.lengths.sum() == pytest.approx(1, abs=1e-9)
    below = np.bincount(played.lengths, minlength=len(found.lengths)).cumsum() / played.games
    # Kolmogorov and Smirnov's bound, which a right answer exceeds once in 10,000 times.
    assert abs(below - found.lengths.cumsum()).max() < 2.23 / math.sqrt(played.games)
    spread = math.sqrt(found.ties * (1 - found.ties) / played.games)
    assert played.ties == pytest.approx(found.ties, abs=4 * spread + 1e-9)


@pytest.mark.parametrize(
    ("game", "players"),
    [
        *((game, 2) for game in FOR_TWO if game not in WITH_CHOICES),
        *(("snake-dice", 1), ("poor-slowcome", 4), ("rodeo", 4), ("bullseye", 3)),
    ],
)
def test_games_without_choices_against_a_simulation(game, players):
    start, games = gc.load(game, players=players).start(), 900 if "devil" in game else 20_000
    assert_agrees(gc.statistics(start), gc.simulate(start, games, seed=3))


@pytest.mark.parametrize(("game", "text"), WITH_CHOICES.items())
def test_best_play_against_a_simulation(game, text):
    found = gc.statistics(at(game, text))
    assert found.policy == "best"
    assert_agrees(found, gc.simulate(found.position, 900, policies="best", seed=3))


def walked(start, look):
    """The chance of each length, and the expected total of what `look` yields for each ply."""
    here, lengths, totals = {start: 1.0}, [], defaultdict(float)
    while sum(here.values()) > 1e-13:
        lengths.append(sum(chance for position, chance in here.items() if position.is_over))
        after = defaultdict(float)
        for position, chance in here.items():
            for roll, odds in position.chances():
                after[position.play(roll)] += chance * odds
                for key in look(position, roll):
                    totals[key] += chance * odds
        here = after
    return lengths, totals


@pytest.mark.parametrize("finish", ["exact", "pass"])
def test_lengths_turns_and_landings_against_plain_play(finish):
    def look(position, roll):
        seat, lanes, _ = position.state
        space = min(lanes[seat] + roll, 9 if finish == "pass" else 99)
        if space != 5:
            yield "turns"
        if space <= 9:
            yield seat, space
        if space in (2, 8):
            yield seat, LADDERS["white"][space]

    start = gc.load("rodeo", board=LADDERS, finish=finish, die=3, first=1).start()
    found, (lengths, totals) = gc.statistics(start), walked(start, look)
    assert found.lengths[:40] == pytest.approx(lengths[:40], abs=1e-12)
    assert found.expected_length == pytest.approx(np.arange(len(lengths)) @ lengths)
    assert found.expected_turns == pytest.approx(totals["turns"])
    expected = [[totals[seat, space] for space in range(10)] for seat in (0, 1)]
    assert found.landings == pytest.approx(np.array(expected), abs=1e-10)


def test_landings_where_markers_meet_against_plain_play():
    def look(position, spin):
        seat, spaces, _ = position.state
        space = position.play(spin).state.spaces[seat]
        if space != spaces[seat]:
            yield seat, space
        if space in (spaces[seat], 4) or space not in spaces:
            yield "turns"

    start = gc.load("hunters-luck", board={"length": 4, "fox": [2]}).start()
    found, (_, totals) = gc.statistics(start), walked(start, look)
    assert found.expected_turns == pytest.approx(totals["turns"])
    expected = [[totals[seat, space] for space in range(5)] for seat in (0, 1)]
    assert found.landings == pytest.approx(np.array(expected), abs=1e-10)


def test_best_play_is_far_shorter_than_random_play_on_the_mountain():
    assert gc.statistics("climb-the-mountain").expected_length == pytest.approx(23.2, abs=0.05)


def test_a_users_turns_follow_the_seat_in_its_state():
    start, rng, turns = loaded(PlainPig, target=12).start(), random.Random(1), []
    for _ in range(500):
        game = random_game(start, rng, lambda position: gc.solve(position).best_move)
        turns.append(1 + sum(a.state.seat != b.state.seat for a, b in pairwise(game)))
    spread = np.std(turns) / math.sqrt(len(turns))
    assert gc.statistics(start).expected_turns == pytest.approx(np.mean(turns), abs=4 * spread)
    assert gc.statistics(loaded(Ur, pieces=1)).expected_turns is None


def test_a_large_game_is_sampled_and_names_its_policy():
    found = gc.statistics("piggy-back", time_limit=1.5)
    assert (found.status, found.policy, found.ties) == ("estimated", "greedy", 0)
    assert "sampled with greedy play" in ElementTree.fromstring(found.svg()).itertext()
    played = gc.simulate("piggy-back", 1000, policies="greedy", seed=1).lengths
    spread = played.std() * math.sqrt(1 / 1000 + 1 / found.games)
    assert found.expected_length == pytest.approx(played.mean(), abs=5 * spread)
    assert gc.statistics("pachisi", time_limit=0).status == "unknown"


def test_a_finished_game_has_no_length():
    found = gc.statistics(at("rodeo", "seat=none spaces=40,3"))
    assert (found.expected_length, found.expected_turns, found.ties) == (0, 0, 0)


@pytest.mark.parametrize("game", ["rodeo", "hideout", "lucky-five", "game-of-the-states"])
def test_the_heat_map_shows_each_spaces_landings(game):
    found = gc.statistics(game)
    texts = [each.text for each in ElementTree.fromstring(found.svg(size=300)).iter()]
    assert texts.count("0.00") < 8
    if game in ("rodeo", "hideout"):
        assert f"{found.landings[:, 10].sum():.2f}" in texts
    assert json.loads(json.dumps(found.to_dict()))["landings"] == found.landings.tolist()


def test_only_a_track_has_a_heat_map():
    with pytest.raises(ValueError, match="no track"):
        gc.statistics("ten-pins").svg()


@pytest.mark.parametrize(
    ("game", "text", "options"),
    [
        ("climb-the-mountain", "seat=0 circles=0:0,0:0", {"board": {"height": 2}}),
        ("cover-up", "turns=5 covered=1+2+5", {"players": 1}),
        ("call-your-shots", "turns=11 scores=30,24", {}),
        ("pachisi", "seat=0 men=66,69,71,71/67,69,71,71", {}),
        ("tic-tac-toe", None, {}),
    ],
)
def test_each_row_of_a_strategy_is_what_analyse_says(game, text, options):
    game = gc.load(game, **options)
    start, rng = game.position(text) if text else game.start(), random.Random(2)
    table = gc.strategy(start)
    rows = {row[0]: row[1:] for row in zip(*table.values(), strict=True)}
    assert list(table) == ["position", "best_move", "win_chance", "expected_score", "margin"]
    assert len(rows) == len(table["position"])
    met = [each for _ in range(12) for each in random_game(start, rng)]
    choices = [each for each in met if each.turn not in (None, gc.CHANCE) and each.moves()[1:]]
    assert choices
    for position in choices[:25]:
        move, chance, score, margin = rows[str(position)]
        seat, ranking = position.turn, dict(gc.analyse(position))
        worths = [
            (each.expected_scores if game.players == 1 else each.win_chances)[seat]
            for each in ranking.values()
        ]
        chosen = ranking[position.parse_move(move)]
        assert chance == pytest.approx(next(iter(ranking.values())).win_chances[seat])
        assert chance == pytest.approx(chosen.win_chances[seat])
        assert margin == pytest.approx(worths[0] - worths[1], abs=1e-9)
        assert score == (chosen.expected_scores and pytest.approx(chosen.expected_scores[seat]))


def test_a_game_without_choices_has_an_empty_strategy():
    assert gc.strategy("snake-dice")["position"] == []


@pytest.mark.parametrize("game", ["pachisi", "cover-up", "picture-bingo", "goban", "checkers"])
def test_a_strategy_that_is_too_large_is_refused_before_listing(game):
    with pytest.raises(ValueError, match="too large to list"):
        gc.strategy(game, time_limit=30)
