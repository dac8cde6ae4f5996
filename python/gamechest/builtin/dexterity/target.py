"""A field with its scoring zones: the chance of each result, and where to aim."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from gamechest.builtin.dexterity.overlap import Floats
from gamechest.builtin.dexterity.zones import Band, Field, Points, Rosette

Aim = tuple[float, float]
Worth = Callable[[dict[str, Floats]], Floats]

LEAST_CHANCE = 1e-15
"""No result is rarer than this, so that any real drop can be recorded."""

_GRID_STEPS = 25
_FINEST_STEP = 0.001
_WORTH_MOVING = 1e-9
_ZOOM = 3
_AROUND = np.array(sorted((complex(x, y) / 2 for x in range(-2, 3) for y in range(-2, 3)), key=abs))


class Zone(NamedTuple):
    """Where a marker's centre must land to score on one shape."""

    entry: str
    """The shape's place in the board, for errors."""
    result: str
    area: Band | Rosette


class Target:
    """Zones that lie on a field and apart. `miss` is the rest of the field; `off` is beyond it."""

    def __init__(self, field: Field, zones: Iterable[Any], miss: str, off: str) -> None:
        self.field, self.miss, self.off = field, miss, off
        self.zones = tuple(map(Zone._make, zones))
        self.results = tuple(dict.fromkeys([*(zone.result for zone in self.zones), miss, off]))
        self._known: dict[tuple[Aim, float], dict[str, float]] = {}
        self._aims: dict[tuple[float, str], Aim] = {}
        self._survey: tuple[float, dict[str, Floats]] = (0, {})
        for zone in self.zones:
            if zone.area.outer < _FINEST_STEP:
                raise ValueError(f"{zone.entry} is too large for the marker ever to score on it")
            if field.margin(np.array([zone.area.centre]))[0] < zone.area.outer:
                raise ValueError(f"{zone.entry} could be scored from off the field: move it in")
        for one, other in combinations(self.zones, 2):
            if _overlap(one.area, other.area):
                raise ValueError(
                    f"one marker could score on both {one.entry} and {other.entry}: move them apart"
                )

    def _chances(self, aims: Points, scatter: float, rough: bool) -> dict[str, Floats]:
        chances = {result: np.zeros(len(aims)) for result in self.results}
        on_field = self.field.chance(aims, scatter)
        chances[self.off] += 1 - on_field
        chances[self.miss] += on_field
        for zone in self.zones:
            chance = zone.area.chance(aims, scatter, rough)
            chances[zone.result] += chance
            chances[self.miss] -= chance
        floored = {result: np.maximum(each, LEAST_CHANCE) for result, each in chances.items()}
        total = sum(floored.values())
        return {result: chance / total for result, chance in floored.items()}

    def chances(self, aim: Aim, scatter: float) -> dict[str, float]:
        """The chance of each result."""
        if (aim, scatter) not in self._known:
            chances = self._chances(np.array([complex(*aim)]), scatter, rough=False)
            self._known[aim, scatter] = {result: float(each[0]) for result, each in chances.items()}
        return self._known[aim, scatter]

    def best_aim(self, scatter: float, purpose: str, worth: Worth) -> Aim:
        """The aim whose chances have the most worth, to a thousandth of an inch.

        The answer is remembered by `purpose`, which names the kind of worth.
        """
        if (scatter, purpose) not in self._aims:
            self._aims[scatter, purpose] = self._searched_aim(scatter, worth)
        return self._aims[scatter, purpose]

    def _searched_aim(self, scatter: float, worth: Worth) -> Aim:
        def best_of(aims: Points, chances: dict[str, Floats]) -> complex:
            values = worth(chances)
            # The first that is as good as any, so that rounding doesn't choose between equals.
            return complex(aims[np.argmax(values >= values.max() - _WORTH_MOVING)])

        middles = [_middle(zone.area) for zone in self.zones]
        aims = np.concatenate([middles, self.field.grid(_GRID_STEPS)])
        survey = self._survey
        if survey[0] != scatter:
            survey = self._survey = scatter, self._chances(aims, scatter, rough=True)
        aim = best_of(aims, survey[1])
        step = max(self.field.width, self.field.height) / _GRID_STEPS
        while step > _FINEST_STEP:
            aims = aim + step * _AROUND
            better = best_of(aims, self._chances(aims, scatter, rough=True))
            if abs(better - aim) < 0.9 * step:
                step /= _ZOOM
            aim = better
        return round(aim.real, 3) + 0.0, round(aim.imag, 3) + 0.0


def _middle(area: Band | Rosette) -> complex:
    return area.centre + ((area.inner + area.outer) / 2 if area.inner else 0)


def _overlap(one: Band | Rosette, other: Band | Rosette) -> bool:
    apart = abs(one.centre - other.centre) + 1e-9
    if apart >= one.outer + other.outer:
        return False
    nested = max(one.inner - other.outer, other.inner - one.outer)
    return abs(one.centre - other.centre) > nested + 1e-9
