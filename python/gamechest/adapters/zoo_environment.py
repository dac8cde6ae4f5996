"""A game as PettingZoo sees it."""

from __future__ import annotations

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from gamechest.adapters.episodes import payoffs, playable, ply_limit
from gamechest.core.capabilities import BoundedObservations, capability
from gamechest.core.checks import quoted, whole_number
from gamechest.core.errors import IllegalMoveError
from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.position import CHANCE, Position

_RENDER_MODES = ["ansi", "human"]


def _observation_box(game: Game) -> Any:
    """As tight as the game can say. An infinite bound is Gymnasium's word for none."""
    shape = game.start().observation().shape
    bounded = capability(game, BoundedObservations)
    bounds = (-np.inf, np.inf) if bounded is None else bounded.observation_bounds()
    low, high = (np.broadcast_to(bound, shape).astype(np.float32) for bound in bounds)
    return spaces.Box(low, high, shape, np.float32)


class Environment(AECEnv):  # type: ignore[misc]
    """Seat n is the agent `player_n`, and chance outcomes are drawn inside `step`.

    An episode can't be over before its first step, yet many games of chance have no decision. So
    a game that opens with chance waits for `player_0` to play the extra action `roll_action`.
    """

    def __init__(self, game: Game | str, max_plies: int | None, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode must be 'ansi' or 'human', not {quoted(render_mode)}")
        self.game = playable(game)
        self.max_plies = ply_limit(self.game, max_plies)
        self.render_mode = render_mode
        self.metadata = {
            "name": f"gamechest_{self.game.id.replace('-', '_')}_v0",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        start = self.game.start()
        self.roll_action = self.game.num_actions if start.turn == CHANCE else None
        self._action_count = self.game.num_actions + (start.turn == CHANCE)
        self.state_space = _observation_box(self.game)
        self.action_spaces = {
            agent: spaces.Discrete(self._action_count) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_observation_box(self.game),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seeds = random.Random()
        self.reset()

    @property
    def position(self) -> Position:
        """The gamechest position inside."""
        return self._match.position

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(whole_number("seed", seed, 0))
        self._match = Match(self.game, self._seeds.getrandbits(64), self.max_plies)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select_agent()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        position, mask = self.position, np.zeros(self._action_count, np.int8)
        if agent == self.agent_selection and not self._match.is_over:
            if position.turn == CHANCE:
                mask[self.roll_action] = 1
            else:
                mask[[position.action(move) for move in position.moves()]] = 1
        return {"observation": position.observation(), "action_mask": mask}

    def state(self) -> NDArray[Any]:
        return self.position.observation()

    def step(self, action: int | None) -> None:
        match = self._match
        if not self.agents:
            raise IllegalMoveError("the episode is over: call reset() to begin another")
        if match.is_over:
            self._was_dead_step(action)
            return
        if match.position.turn != CHANCE:
            match.play(match.position.move(whole_number("an action", action, 0)))
        elif action != self.roll_action:
            raise IllegalMoveError(f"the only legal action is {self.roll_action}, which rolls")
        while not match.is_over and match.position.turn == CHANCE:
            match.roll()
        if match.is_over:
            self._finish()
        else:
            self._select_agent()
        if self.render_mode == "human":
            self.render()

    def _select_agent(self) -> None:
        self.agent_selection = self.possible_agents[max(self.position.turn or 0, 0)]

    def _finish(self) -> None:
        cut_short = not self.position.is_over and len(self._match.history) >= self.max_plies
        self.truncations = dict.fromkeys(self.agents, cut_short)
        self.terminations = dict.fromkeys(self.agents, not cut_short)
        self.rewards = dict(zip(self.agents, payoffs(self._match), strict=True))
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position.diagram())
        return self.position.diagram() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
