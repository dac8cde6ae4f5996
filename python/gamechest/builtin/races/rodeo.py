"""Rodeo."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from numbers import Number
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.dice import Chances, chances_of
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.track import EXTRA_TURN, FINISHES, MISS_A_TURN, TrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)

_MOST_SIDES, _MOST_FACES = 100, 1296


def _read_die(entry: Entry) -> int | list[int]:
    """A number of sides, dice to add up such as `2d6`, or a list of equally likely results."""
    if not isinstance(entry.value, (str, Number)):
        return sorted(
            each.number(-_MOST_SIDES, _MOST_SIDES) for each in entry.items(1, _MOST_FACES)
        )
    if not (match := re.fullmatch(r"\s*([1-4]?)d([1-9][0-9]?)\s*", str(entry.value)[:20], re.I)):
        return entry.number(1, _MOST_SIDES)
    count, sides = int(match[1] or 1), int(match[2])
    if sides**count > _MOST_FACES:
        entry.refuse(f"may fall in up to {_MOST_FACES} ways, but {match[0]} has {sides**count}")
    return sides if count == 1 else sorted(map(sum, product(range(1, sides + 1), repeat=count)))


class Rodeo(TrackRace):
    """Roll one die a turn and ride that far, doing what a white space tells you if you stop on
    one. A roll that would overshoot the rodeo is lost, and the first rider to stop there wins.
    """

    id = "rodeo"
    title = "Rodeo"
    assumptions = (
        "The trail is a reconstruction: 40 spaces, six of them white; board= replaces it.",
        "With board=, die= (its sides, 2d6, or a list of faces) and finish= (exact, pass or "
        "bounce) it plays any game like Snakes and Ladders.",
        "A space acts only on a marker that a roll or spin has just moved onto it.",
    )
    default_board: ClassVar[Mapping[str, Any]] = {
        "length": 40,
        "white": {6: 10, 12: MISS_A_TURN, 19: 14, 25: EXTRA_TURN, 31: 22, 37: MISS_A_TURN},
    }

    def __init__(self, die: int | Sequence[int] = 6, finish: str = "exact", **options: Any) -> None:
        self._die = chances_of(range(1, die + 1) if isinstance(die, int) else die)
        self.finish = finish
        super().__init__(**options)

    @classmethod
    def resolve_options(cls, options: dict[str, Any]) -> dict[str, Any]:
        die, finish = Entry(options["die"], "die"), Entry(options["finish"], "finish")
        return super().resolve_options(
            options | {"die": _read_die(die), "finish": finish.word(FINISHES)}
        )

    def lane_chances(self, seat: int) -> Chances:
        return self._die

    def layout(self) -> Layout:
        return winding(self.length, 11)._replace(goal="RODEO")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [scenery.ground(layout, scenery.SAND), *scenery.between_rows(layout, scenery.cactus)]
