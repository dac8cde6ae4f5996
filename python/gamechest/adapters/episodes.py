"""How long an episode may last and what it pays, which is the same in every adapter."""

from __future__ import annotations

from gamechest.core.checks import whole_number
from gamechest.core.game import Game
from gamechest.core.match import Match
from gamechest.core.registry import as_game

_PLIES_WITHOUT_CHANCE = 1000
_PLIES_WITH_CHANCE = 100_000
_MOST_PLIES = 10**9


def playable(game: Game | str) -> Game:
    """The game, if it has at least one turn."""
    game = as_game(game)
    if game.start().is_over:
        raise ValueError(f"{game.id} has no turns, so there is nothing to play")
    return game


def ply_limit(game: Game, max_plies: int | None) -> int:
    """The limit given, or one that ordinary play does not reach."""
    if max_plies is None:
        return _PLIES_WITH_CHANCE if game.has_chance else _PLIES_WITHOUT_CHANCE
    return whole_number("max_plies", max_plies, 1, _MOST_PLIES)


def payoffs(match: Match) -> list[float]:
    """1 for a sole winner, 0 in a draw, and a sum of 0. A lone player is paid the score."""
    players = match.game.players
    if not match.is_over:
        return [0.0] * players
    if players == 1:
        return [float(match.position.scores[0])]
    winners = match.winners or range(players)
    shares = [(seat in winners) / len(winners) for seat in range(players)]
    return [(players * share - 1) / (players - 1) for share in shares]
