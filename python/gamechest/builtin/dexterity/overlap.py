"""How much of a shape a marker covers, and so how near its centre must land. Sizes are inches."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gamechest.render.drawing import polar

Floats = NDArray[np.float64]

STAR_DIRECTIONS = 20480
"""Enough for a game's odds to 1e-10. A multiple of 10, for the star's symmetry."""

_HALVINGS = 52
_RING_SAMPLES = 512


def lens_area(radius: float, other: float, apart: float) -> float:
    """The area that two discs share."""
    if apart >= radius + other:
        return 0.0
    if apart <= abs(radius - other):
        return math.pi * min(radius, other) ** 2

    def segment(own: float, far: float) -> float:
        cosine = (apart**2 + own**2 - far**2) / (2 * apart * own)
        angle = math.acos(max(-1.0, min(1.0, cosine)))
        return own**2 * (angle - math.sin(2 * angle) / 2)

    return segment(radius, other) + segment(other, radius)


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


@lru_cache(maxsize=256)
def circle_reach(radius: float, marker: float) -> float:
    """How far off centre a marker of radius `marker` still covers over half of a circle, or 0."""
    half = math.pi * radius**2 / 2
    return _edge(lambda apart: lens_area(radius, marker, apart) > half, 0.0, radius + marker)


def ring_spans(inner: float, outer: float, marker: float) -> list[tuple[float, float]]:
    """The distances from the centre at which at least half of the marker is in a ring."""
    half = math.pi * marker**2 / 2

    def holds(apart: float) -> bool:
        return lens_area(outer, marker, apart) - lens_area(inner, marker, apart) >= half

    samples = np.linspace(max(0.0, inner - marker), outer + marker, _RING_SAMPLES).tolist()
    edges = [samples[0]] if holds(samples[0]) else []
    for near, far in pairwise(samples):
        if holds(near) != holds(far):
            edges.append(_edge(holds, near, far) if holds(near) else _edge(holds, far, near))
    return list(zip(edges[::2], edges[1::2], strict=True))


def covered_area(
    corners: NDArray[np.complex128], centres: NDArray[np.complex128], radius: float
) -> Floats:
    """The area of an anticlockwise polygon under a disc at each centre. Points are x + iy."""
    start = corners - centres[:, None]
    side = np.roll(corners, -1) - corners
    # Seen from the centre, a side sweeps a triangle where it is inside the disc, else a sector.
    nearest = -(start * side.conj()).real / abs(side) ** 2
    half_chord = np.sqrt(np.maximum(radius**2 - abs(start + nearest * side) ** 2, 0)) / abs(side)
    enters = start + np.clip(nearest - half_chord, 0, 1) * side
    leaves = start + np.clip(nearest + half_chord, 0, 1) * side
    sectors = np.angle(enters * start.conj()) + np.angle((start + side) * leaves.conj())
    area: Floats = ((leaves * enters.conj()).imag + radius**2 * sectors).sum(axis=1) / 2
    return area


@lru_cache(maxsize=64)
def star_reaches(radius: float, marker: float) -> Floats:
    """How far off centre the marker still covers over half of a star, in each direction.

    The directions go evenly round from straight up. All are 0 if the star is too large.
    """
    # The star of `drawing.star`. With y upward its corners go anticlockwise.
    corners = -np.array(
        [complex(*polar(0, 0, radius * (0.4 if at % 2 else 1), at / 10)) for at in range(10)]
    )
    half = (np.roll(corners, -1) * corners.conj()).imag.sum() / 4
    tenth = STAR_DIRECTIONS // 10
    directions = 1j * np.exp(2j * np.pi * np.arange(tenth + 1) / STAR_DIRECTIONS)
    inside, outside = np.zeros(tenth + 1), np.full(tenth + 1, radius + marker)
    for _ in range(40):
        middle = (inside + outside) / 2
        holds = covered_area(corners, middle * directions, marker) > half
        inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
    return np.tile(np.concatenate([inside, inside[-2:0:-1]]), 5)
