"""Fitting a network to samples. cpp/training/fitting.hpp does the arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.core.progress import Progress
from gamechest.core.resources import Resources
from gamechest.training.weights import Layers, merged, packed, unpacked

SAMPLE = np.dtype([("inputs", "<u4", 4), ("value", "<f4"), ("phase", "<i4")])
"""As `Sample` in cpp/training/samples.hpp."""


def samples_of(made: bytes) -> NDArray[Any]:
    """The core's samples, sorted by phase."""
    rows: NDArray[Any] = np.frombuffer(made, SAMPLE)
    return rows[np.argsort(rows["phase"].astype(np.int8), kind="stable")]


def _by_phase(parts: Sequence[NDArray[Any]], phases: int) -> tuple[NDArray[Any], ...]:
    """Each part is sorted by phase."""
    split = (np.split(part, np.searchsorted(part["phase"], range(1, phases))) for part in parts)
    return tuple(np.concatenate(pieces) for pieces in zip(*split, strict=True))


def fit(
    weights: dict[str, Layers],
    parts: Sequence[NDArray[Any]],
    resources: Resources,
    *,
    steps: int,
    batch: int,
    rate: float,
    seed: int,
    target: training.Target = training.Target.VALUE,
) -> dict[str, Layers]:
    """The weights after so many steps of Adam, whose rate warms up and then falls to nearly 0."""
    given = packed(weights["shared"]) + packed(weights["own"])
    samples = _by_phase(parts, len(weights["own"]["input"]))
    with Progress("", resources.progress) as progress:
        order = (target, steps, batch, rate, seed, resources.threads)
        fitted = unpacked(training.fitted(given, samples, *order, progress))
    return {
        "shared": {name: layer[:1] for name, layer in fitted.items()},
        "own": {name: layer[1:] for name, layer in fitted.items()},
    }


def loss_on(weights: dict[str, Layers], samples: NDArray[Any]) -> float:
    """An evaluation's mean loss on the samples, which are sorted by phase."""
    layers, total = merged(weights), 0.0
    for phase, rows in enumerate(_by_phase([samples], len(layers["input"]))):
        given = packed({name: layer[phase : phase + 1] for name, layer in layers.items()})
        total += len(rows) * training.loss_and_gradient(given, rows, training.Target.VALUE)[0]
    return total / len(samples)
