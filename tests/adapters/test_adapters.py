"""Every playable game, under the other library's own checker."""

import sys

import pytest

import gamechest as gc

PLAYABLE = [info for info in gc.games() if info.kind != "picture"]
SEATINGS = [(info.id, n) for info in PLAYABLE for n in sorted({info.players[0], info.players[-1]})]
every_game = pytest.mark.parametrize(("game", "players"), SEATINGS)


@every_game
def test_open_spiels_checker(game, players):
    pyspiel = pytest.importorskip("pyspiel")
    adapted = gc.adapters.open_spiel(gc.load(game, players=players), max_plies=300)
    pyspiel.random_sim_test(adapted, num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("game", [info.id for info in PLAYABLE])
def test_open_spiels_learning_environment_plays_an_episode(game):
    learning = pytest.importorskip("open_spiel.python.rl_environment")
    env = learning.Environment(gc.adapters.open_spiel(game, max_plies=200))
    env.seed(1)
    step = env.reset()
    while not step.last():
        player = step.observations["current_player"]
        assert player in range(env.num_players)
        step = env.step([step.observations["legal_actions"][player][-1]])
    assert step.rewards == env.get_state.returns()


def test_a_game_that_chance_decides_ends_with_one_action():
    pytest.importorskip("pyspiel")
    game = gc.adapters.open_spiel("regatta")
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[-1][0])
    assert (state.current_player(), state.legal_actions(), state.returns()) == (0, [0], [0, 0])
    assert state.action_to_string(0) == "end"
    with pytest.raises(gc.IllegalMoveError):
        state.apply_action(1)
    state.apply_action(0)
    assert state.is_terminal()
    assert state.returns()[state.position.winners[0]] == 1
    assert game.new_initial_state(str(state.position)).is_terminal()


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_pettingzoos_checkers(game, players):
    checkers = pytest.importorskip("pettingzoo.test")

    def environment():
        return gc.adapters.pettingzoo(gc.load(game, players=players), max_plies=300)

    checkers.api_test(environment(), num_cycles=50)
    checkers.seed_test(environment, num_cycles=20)


def test_both_use_the_librarys_numbering_and_pay_the_winner():
    pytest.importorskip("pyspiel")
    pytest.importorskip("pettingzoo")
    position = gc.load("tic-tac-toe").start()
    state = gc.adapters.open_spiel("tic-tac-toe").new_initial_state()
    env = gc.adapters.pettingzoo("tic-tac-toe")
    env.reset()
    for move in ("a1", "b1", "a2", "b2", "c3", "b3"):
        legal = sorted(map(position.action, position.moves()))
        assert state.legal_actions() == legal
        assert env.last()[0]["action_mask"].nonzero()[0].tolist() == legal
        state.apply_action(position.action(move))
        env.step(position.action(move))
        position = position.play(move)
    assert state.position == env.position == position
    assert state.returns() == list(env.rewards.values()) == [-1, 1]


@pytest.mark.parametrize(
    ("game", "options", "highs"),
    [
        ("checkers", {}, [1] * 5),
        ("tic-tac-toe", {}, [1] * 3),
        ("goban", {"players": 4}, [1] * 4 + [3]),
    ],
)
def test_the_planes_of_a_board_game_have_tight_bounds(game, options, highs):
    pytest.importorskip("pettingzoo")
    env = gc.adapters.pettingzoo(gc.load(game, **options))
    for box in (env.observation_space("player_0")["observation"], env.state_space):
        assert not box.low.any()
        assert [set(plane.flat) for plane in box.high] == [{high} for high in highs]


@every_game
def test_every_observation_lies_in_a_finite_box(game, players):
    pytest.importorskip("pettingzoo")
    game = gc.load(game, players=players)
    box, match = gc.adapters.pettingzoo(game).state_space, gc.Match(game, seed=1, max_plies=150)
    assert box.is_bounded()
    while not match.is_over:
        match.roll() if match.position.turn == gc.CHANCE else match.play(match.position.moves()[-1])
        assert box.contains(match.position.observation())


def test_information_strings_tell_starting_positions_apart():
    pytest.importorskip("pyspiel")
    game = gc.adapters.open_spiel("tic-tac-toe")
    states = [game.new_initial_state(text) for text in (None, "X.O/.../...", "O.X/.../...")]
    assert len({state.information_state_string(0) for state in states}) == 3
    for state in states:
        state.apply_action(4)
    strings = [state.clone().information_state_string(1) for state in states]
    assert strings == ["4", "X.O/.../...\n4", "O.X/.../...\n4"]


def test_open_spiel_sees_the_true_chances():
    pytest.importorskip("pyspiel")
    state = gc.adapters.open_spiel("snake-dice").new_initial_state()
    chances = {str(state.position.move(action)): p for action, p in state.chance_outcomes()}
    assert (chances["2"], chances["7"]) == pytest.approx((1 / 36, 1 / 6))


@pytest.mark.parametrize(
    ("module", "extra", "call"),
    [
        ("pyspiel", "openspiel", lambda: gc.adapters.open_spiel("checkers")),
        ("pettingzoo", "pettingzoo", lambda: gc.adapters.pettingzoo("checkers")),
        ("matplotlib.figure", "plot", lambda: gc.simulate("regatta", 5).plot()),
    ],
)
def test_a_missing_extra_names_its_install_command(monkeypatch, module, extra, call):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        call()
