"""Fitting a network to samples. cpp/training/fitting.hpp does the arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.core.files import replacing
from gamechest.core.progress import Progress
from gamechest.core.resources import Resources
from gamechest.training.weights import Layers, Shape, merged, packed, unpacked

_MOST_SAMPLES_IN_LOSS = 100_000


def sample_type(inputs: int) -> np.dtype[Any]:
    """A sample, as cpp/training/samples.hpp lays it out."""
    return np.dtype([("inputs", "<u4", inputs // 32), ("value", "<f4"), ("phase", "<i4")])


def samples_of(made: bytes, inputs: int) -> NDArray[Any]:
    """The core's samples, sorted by phase."""
    rows: NDArray[Any] = np.frombuffer(made, sample_type(inputs))
    return rows.take(np.argsort(rows["phase"].astype(np.int8), kind="stable"))


def save_samples(path: Path, samples: NDArray[Any]) -> None:
    """The `.npy` file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, keep_old=False) as file:
        np.save(file.buffer, samples)


def _by_phase(parts: Sequence[NDArray[Any]], phases: int) -> tuple[NDArray[Any], ...]:
    """Each part is sorted by phase. The records lose their fields, which are slow to copy."""
    later = np.arange(1, phases, dtype=np.int32)
    split = (
        np.split(part.view(f"V{part.itemsize}"), np.searchsorted(part["phase"], later))
        for part in parts
    )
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
    shape, samples = Shape.of(weights["own"]), _by_phase(parts, len(weights["own"]["input"]))
    with Progress("", resources.progress) as progress:
        order = (given, samples, target, steps, batch, rate, seed, resources.threads, progress)
        fitted = unpacked(training.fitted(shape.inputs, shape.width, *order), shape)
    return {
        "shared": {name: layer[:1] for name, layer in fitted.items()},
        "own": {name: layer[1:] for name, layer in fitted.items()},
    }


def loss_on(weights: dict[str, Layers], samples: NDArray[Any]) -> float:
    """An evaluation's mean loss on an even spread of the samples, which are sorted by phase."""
    samples = samples[:: len(samples) // _MOST_SAMPLES_IN_LOSS + 1]
    layers, total = merged(weights), 0.0
    for phase, rows in enumerate(_by_phase([samples], len(layers["input"]))):
        given = packed({name: layer[phase : phase + 1] for name, layer in layers.items()})
        loss, _ = training.loss_and_gradient(*Shape.of(layers), given, rows, training.Target.VALUE)
        total += len(rows) * loss
    return total / len(samples)
