"""A network's weights as floats, and as the integers of its file.

cpp/nnue/network.hpp has the layers and the scale of each.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.core.files import write_bytes

INPUTS, WIDTH, FIRST_UNITS, SECOND_UNITS = training.SHAPE
FIRST_SCALE = 64

Layers: TypeAlias = dict[str, Any]
"""An array for each name in `LAYERS`, whose first axis is the phase."""

# Shape, the integer that stands for 1, and the type in the file. They are in the file's order.
LAYERS: dict[str, tuple[tuple[int, ...], int, str]] = {
    "input": ((INPUTS, WIDTH), 256, "<i2"),
    "input_bias": ((WIDTH,), 256, "<i2"),
    "first": ((WIDTH // 2, FIRST_UNITS), FIRST_SCALE, "i1"),
    "first_bias": ((FIRST_UNITS,), 128 * FIRST_SCALE, "<i4"),
    "second": ((2 * FIRST_UNITS, SECOND_UNITS), 1024, "<i2"),
    "second_bias": ((SECOND_UNITS,), 1024 * 1024, "<i4"),
    "output": ((SECOND_UNITS,), 1600, "<i4"),
    "linear": ((INPUTS,), 1600 * 1024, "<i4"),
    "output_bias": ((1,), 1600 * 1024, "<i4"),
}
_PADDING = bytes(60)


def initial_weights(phases: int, seed: int) -> dict[str, Layers]:
    """A network that scores everything near 0.

    A phase's weights are the sum of `shared` and its `own`, so each learns from the others' data.
    """
    rng = np.random.default_rng(seed)
    spreads = {"input": 0.08, "first": 0.12, "second": 0.25, "output": 0.02}
    means = {"input_bias": 0.25, "first_bias": 0.3, "second_bias": 0.2}
    shared, own = {}, {}
    for name, (shape, _, _) in LAYERS.items():
        drawn = rng.normal(means.get(name, 0), spreads.get(name, 0), (1, *shape))
        shared[name], own[name] = drawn.astype(np.float32), np.zeros((phases, *shape), np.float32)
    return {"shared": shared, "own": own}


def merged(weights: Mapping[str, Layers]) -> Layers:
    """Each phase's weights."""
    return {name: weights["shared"][name] + own for name, own in weights["own"].items()}


def file_bytes(network_id: str, layers: Layers) -> bytes:
    """The contents of a `.nnue` file."""
    phases = len(layers["input"])
    body = b"".join(
        b"".join(_integers(name, np.asarray(layers[name][phase])).tobytes() for name in LAYERS)
        + _PADDING
        for phase in range(phases)
    )
    fields = (training.VERSION, network_id.encode(), WIDTH, phases, zlib.crc32(body))
    return struct.pack("<8sI24sIII", b"GCNNUE\n", *fields) + body


def save(network: Path, state: Path, weights: Mapping[str, Layers]) -> None:
    """Write the `.nnue` file, and then the floats that `load` goes on from."""
    network.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(network, file_bytes(network.stem, merged(weights)))
    buffer = io.BytesIO()
    named = {f"{part}.{name}": each for part in weights for name, each in weights[part].items()}
    np.savez(buffer, **named)
    write_bytes(state, buffer.getvalue())


def load(state: Path) -> dict[str, Layers]:
    """The weights that `save` wrote."""
    weights: dict[str, Layers] = {"shared": {}, "own": {}}
    with np.load(state) as arrays:
        for key, array in arrays.items():
            part, name = key.split(".")
            weights[part][name] = array
    return weights


def _integers(name: str, floats: NDArray[np.float32]) -> NDArray[Any]:
    _, scale, kind = LAYERS[name]
    # One vector instruction takes four products, or a unit and its square, for every output.
    if name == "first":
        side_by_side = floats.reshape(2, -1, FIRST_UNITS).swapaxes(0, 1)
        floats = side_by_side.reshape(-1, 4, FIRST_UNITS).swapaxes(1, 2)
    elif name == "second":
        floats = floats.reshape(2, FIRST_UNITS, SECOND_UNITS).transpose(1, 2, 0)
    most = np.iinfo(kind).max
    return np.clip(np.rint(floats.astype(np.float64) * scale), -most, most).astype(kind)
