"""A game as OpenSpiel sees it."""

from __future__ import annotations

import ast
from copy import copy
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel  # type: ignore[import-not-found]

from gamechest.adapters.episodes import payoffs, playable, ply_limit
from gamechest.core.checks import quoted
from gamechest.core.game import Game, changed_options
from gamechest.core.match import Match
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.registry import load

_DEFAULTS = {"game": "checkers", "options": "", "max_plies": 0}
_LARGEST_SCORE = 1e9
_END = 0

# An option that is no Python literal can't be read back from its text, so games are kept by it.
_adapted: dict[tuple[str, str], Game] = {}


def adapted(game: Game | str, max_plies: int | None) -> SpielGame:
    """The game, under parameters from which `pyspiel.load_game` can make it again."""
    game = playable(game)
    options = changed_options(game)
    text = quote(repr(options), safe="") if options else ""
    _adapted[game.id, text] = game
    return SpielGame({"game": game.id, "options": text, "max_plies": ply_limit(game, max_plies)})


def _game_named(game_id: str, options: str) -> Game:
    if (game_id, options) in _adapted:
        return _adapted[game_id, options]
    try:
        values = dict(ast.literal_eval(unquote(options) or "{}"))
    except (SyntaxError, TypeError, ValueError):
        raise ValueError(
            f"the options {quoted(unquote(options))} are not plain values: "
            "load the game in this process and pass it to gamechest.adapters.open_spiel first"
        ) from None
    return playable(load(game_id, **values))


def _game_type(title: str, has_chance: bool, players: range) -> Any:
    kinds = pyspiel.GameType
    modes = kinds.ChanceMode
    return kinds(
        short_name="gamechest",
        long_name=title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if has_chance else modes.DETERMINISTIC,
        information=kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.GENERAL_SUM if 1 in players else kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """`game` is the gamechest game inside."""

    def __init__(self, params: dict[str, Any]) -> None:
        game = _game_named(params["game"], params["options"])
        max_plies = ply_limit(game, params["max_plies"] or None)
        players, alone = game.players, game.players == 1
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=game.num_actions if game.has_chance else 0,
            num_players=players,
            min_utility=-_LARGEST_SCORE if alone else -1 / (players - 1),
            max_utility=_LARGEST_SCORE if alone else 1.0,
            utility_sum=None if alone else 0.0,
            max_game_length=max_plies,
        )
        kind = _game_type(game.info.title, game.has_chance, range(players, players + 1))
        super().__init__(kind, info, {k: v for k, v in params.items() if v != ""})
        self.game, self.max_plies = game, max_plies

    def new_initial_state(self, text: str | None = None) -> SpielState:
        """The start of the game, or the position that a text describes."""
        start = self.game.start() if text is None else self.game.position(text)
        return SpielState(self, start, owes_an_action=text is None)

    def max_chance_nodes_in_history(self) -> int:
        return self.max_plies if self.game.has_chance else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        return Observer(
            self.game,
            with_history=isinstance(kind, pyspiel.IIGObservationType) and kind.perfect_recall,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return adapted, (self.game, self.max_plies)


class _ClonableMatch(Match):
    """OpenSpiel clones a state by `deepcopy`, which must not copy each position of its past."""

    def __deepcopy__(self, memo: object) -> _ClonableMatch:
        clone = object.__new__(_ClonableMatch)
        for name, value in vars(self).items():
            setattr(clone, name, copy(value) if isinstance(value, (list, dict)) else value)
        return clone

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.start, self.max_plies, [str(move) for move in self.history])


def _replayed(start: Position, max_plies: int, moves: list[Move]) -> _ClonableMatch:
    match = _ClonableMatch(start, seed=0, max_plies=max_plies)
    for move in moves:
        match.play(move)
    return match


class SpielState(pyspiel.State):  # type: ignore[misc]
    """`position` is the gamechest position inside.

    `rl_environment` needs a player to act in every episode. So if chance alone has taken a game
    from its start to its end, player 0 ends it with the one action `_END`.
    """

    _owes_an_action = False

    def __init__(self, game: SpielGame, start: Position, owes_an_action: bool) -> None:
        super().__init__(game)
        self._match = _replayed(start, game.max_plies, [])
        self._owes_an_action = owes_an_action

    @property
    def position(self) -> Position:
        return self._match.position

    @property
    def start(self) -> Position:
        return self._match.start

    def current_player(self) -> Any:
        if self._match.is_over:
            return 0 if self._owes_an_action else pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if self.position.turn == CHANCE else self.position.turn

    def is_terminal(self) -> bool:
        return self._match.is_over and not self._owes_an_action

    def returns(self) -> list[float]:
        return payoffs(self._match) if self.is_terminal() else [0.0] * self._match.game.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        position = self.position
        return sorted((position.action(move), float(share)) for move, share in position.chances())

    def _legal_actions(self, player: int) -> list[int]:
        if self._match.is_over:
            return [_END]
        return sorted(map(self.position.action, self.position.moves()))

    def _apply_action(self, action: int) -> None:
        is_end = action == _END and self._owes_an_action and self._match.is_over
        is_players = is_end or self.position.turn != CHANCE
        if not is_end:
            self._match.play(self.position.move(action))
        self._owes_an_action &= not is_players

    def _action_to_string(self, player: int, action: int) -> str:
        if action == _END and self._owes_an_action and self._match.is_over:
            return "end"
        try:
            return str(self.position.move(action))
        except ValueError:
            # OpenSpiel also asks about actions that belong to other positions.
            return f"action {action}"

    def __str__(self) -> str:
        return str(self.position)


class Observer:
    """Everything is in the open, so every player sees the same."""

    def __init__(self, game: Game, with_history: bool) -> None:
        self._with_history = with_history
        self._usual_start = game.start()
        view = np.zeros(game.start().observation().shape, np.float32)
        self.tensor = None if with_history else view.reshape(-1)
        self.dict = {} if with_history else {"observation": view}

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._with_history:
            self.dict["observation"][...] = state.position.observation()

    def string_from(self, state: SpielState, player: int) -> str:
        if not self._with_history:
            return str(state.position)
        history = str(state.history_str())
        # Programs key their tables by this, so from the usual start it is the history alone.
        return history if state.start == self._usual_start else f"{state.start}\n{history}"


pyspiel.register_game(_game_type("gamechest", True, range(1, 13)), SpielGame)
