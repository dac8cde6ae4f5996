"""A designer's questions about a game of luck: its course, and its whole strategy."""

from gamechest.solvers.statistics.api import Statistics, statistics
from gamechest.solvers.statistics.strategy_table import strategy

__all__ = ["Statistics", "statistics", "strategy"]
