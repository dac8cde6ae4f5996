"""Lucky Drop."""

from __future__ import annotations

from gamechest.builtin.dexterity.diamond import DiamondGame
from gamechest.builtin.dexterity.scoring_drops import ScoringDrops

_POINTS = {"red": 1, "black": 2, "yellow": 3, "miss": 0, "off": -1}


class LuckyDrop(DiamondGame, ScoringDrops):
    """A turn is three markers dropped on the baseball field. One that hides more than half of a
    circle earns 1 point for red, 2 for black or 3 for yellow, and one that leaves the field costs
    a point. The highest total after ten rounds wins.
    """

    id = "lucky-drop"
    title = "Lucky Drop"
    assumptions = (
        "A score can go below zero.",
        "Equal top scores share the win.",
    )
    rounds = 10
    markers = 3
    result_entry = "colour"

    def points(self, result: str) -> int:
        return _POINTS[result]

    def label(self, result: str) -> str:
        return str(_POINTS[result])
