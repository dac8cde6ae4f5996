"""Areas of the table, and the chance that a marker's centre lands in one.

The centre lands with a normal scatter about the aim. Points are complex numbers, x + iy.
"""

from __future__ import annotations

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chndtr, ndtr

from gamechest.builtin.dexterity.overlap import Floats

Points = NDArray[np.complex128]

_ROUGH_DIRECTIONS = 40
_NEGLIGIBLE_SCATTERS = 9


@cache
def _directions(count: int) -> Points:
    return np.asarray(1j * np.exp(2j * np.pi * np.arange(count) / count))


class Band(NamedTuple):
    """The points between two distances from a centre: a disc, if the inner one is 0."""

    centre: complex
    inner: float
    outer: float

    def chance(self, aims: Points, scatter: float, rough: bool = False) -> Floats:
        """The chance of landing here, for each aim."""
        apart = abs(aims - self.centre) / scatter

        def within(radius: float) -> Floats:
            reach = radius / scatter
            chance = (apart < reach).astype(float)
            near = abs(apart - reach) < _NEGLIGIBLE_SCATTERS
            chance[near] = chndtr(reach**2, 2, apart[near] ** 2)
            return chance

        return within(self.outer) - within(self.inner) if self.inner else within(self.outer)


class Rosette(NamedTuple):
    """The points within a reach of a centre, where the reach depends on the direction."""

    centre: complex
    reaches: Floats
    """For directions that go evenly round from straight up."""

    @property
    def inner(self) -> float:
        return 0.0

    @property
    def outer(self) -> float:
        return float(self.reaches.max())

    def chance(self, aims: Points, scatter: float, rough: bool = False) -> Floats:
        """The chance of landing here, for each aim: exact along each ray, summed round them."""
        reaches = self.reaches[:: len(self.reaches) // _ROUGH_DIRECTIONS if rough else 1] / scatter
        offsets = (aims - self.centre) / scatter
        near = abs(offsets) < reaches.max() + _NEGLIGIBLE_SCATTERS
        turned = offsets[near, None] * _directions(len(reaches)).conj()
        along, across = turned.real, turned.imag
        rays = np.exp(-(across**2) / 2) * (
            np.exp(-(along**2) / 2)
            - np.exp(-((reaches - along) ** 2) / 2)
            + math.sqrt(2 * math.pi) * along * (ndtr(reaches - along) - ndtr(-along))
        )
        chance = np.zeros(len(aims))
        chance[near] = rays.mean(axis=1)
        return chance


class Field(NamedTuple):
    """A rectangle about (0, 0), or a square that stands on a corner."""

    width: float
    height: float
    diamond: bool = False

    def _squared_up(self, points: Points) -> Points:
        return points * complex(1, -1) / math.sqrt(2) if self.diamond else points

    def margin(self, points: Points) -> Floats:
        """How far inside the edge each point is."""
        points = self._squared_up(points)
        return np.minimum(self.width / 2 - abs(points.real), self.height / 2 - abs(points.imag))

    def chance(self, aims: Points, scatter: float) -> Floats:
        """The chance of landing on the field, for each aim."""
        aims = self._squared_up(aims)

        def between(half: float, aim: Floats) -> Floats:
            return np.asarray(ndtr((half - aim) / scatter) - ndtr((-half - aim) / scatter))

        return between(self.width / 2, aims.real) * between(self.height / 2, aims.imag)

    def grid(self, steps: int) -> Points:
        """Points spread evenly over the field."""
        line = np.linspace(-0.5, 0.5, steps)
        points = (self.width * line[:, None] + 1j * self.height * line).ravel()
        return points * complex(1, 1) / math.sqrt(2) if self.diamond else points
