"""Playing less well on purpose, by short sight and loose judgement."""

from gamechest.solvers.levels.ladders import TOP_LEVEL, checked_level

__all__ = ["TOP_LEVEL", "checked_level"]
