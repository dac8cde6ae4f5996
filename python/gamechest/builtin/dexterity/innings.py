"""The rules of one half of an inning. The runners are a bit for each of the three bases."""

from __future__ import annotations

from gamechest.builtin.dexterity.diamond import HITS

OUTS, BALLS, STRIKES = 3, 4, 3
WALK, OUT = "walk", "out"
FULL_BASES = 0b111


def batter_result(balls: int, strikes: int, play: str) -> str | tuple[int, int]:
    """How one drop ends the batter's turn, or else the new count."""
    if play == "ball":
        return WALK if balls + 1 == BALLS else (balls + 1, strikes)
    if play == "strike":
        return OUT if strikes + 1 == STRIKES else (balls, strikes + 1)
    return play


def advance(runners: int, result: str) -> tuple[int, int]:
    """The runners after a hit or a walk, and the runs that it scores."""
    if result == WALK:
        # Adding 1 finds the first empty base, which the forced runners fill.
        runners |= runners + 1
    else:
        runners = (runners << 1 | 1) << HITS.index(result)
    return runners & FULL_BASES, (runners >> 3).bit_count()
