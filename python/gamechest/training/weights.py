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
# A phase, in the file and as `FloatWeights` in cpp/training/fitting.hpp.
_PADDING = ("padding", "V60")
_INTEGERS = np.dtype(
    [*((name, kind, shape) for name, (shape, _, kind) in LAYERS.items()), _PADDING]
)
_FLOATS = np.dtype([*((name, "f4", shape) for name, (shape, _, _) in LAYERS.items()), _PADDING])
_HEADER = struct.Struct("<8sI24sIII")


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


def packed(layers: Layers) -> bytes:
    """The floats as the core takes them."""
    return _records(layers, _FLOATS)


def unpacked(data: bytes) -> Layers:
    """The reverse of `packed`."""
    records = np.frombuffer(data, _FLOATS)
    return {name: records[name] for name in LAYERS}


def file_bytes(network_id: str, layers: Layers) -> bytes:
    """The contents of a `.nnue` file."""
    body = _records({name: _integers(name, layers[name]) for name in LAYERS}, _INTEGERS)
    fields = (training.VERSION, network_id.encode(), WIDTH, len(layers["input"]), zlib.crc32(body))
    return _HEADER.pack(b"GCNNUE\n", *fields) + body


def weights_in_file(data: bytes) -> dict[str, Layers]:
    """Weights that give the same scores as a sound `.nnue` file. Their mean is what they share."""
    records = np.frombuffer(data, _INTEGERS, offset=_HEADER.size)
    shared, own = {}, {}
    for name, (shape, scale, _) in LAYERS.items():
        floats = np.empty((len(records), *shape), np.float32)
        floats.reshape(len(records), -1)[:, _file_order(name)] = (
            records[name].reshape(len(records), -1) / scale
        )
        shared[name] = floats.mean(0, keepdims=True)
        own[name] = floats - shared[name]
    return {"shared": shared, "own": own}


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


def _records(layers: Layers, kind: np.dtype[Any]) -> bytes:
    records = np.zeros(len(layers["input"]), kind)
    for name in LAYERS:
        records[name] = layers[name]
    return records.tobytes()


def _file_order(name: str) -> NDArray[Any]:
    """For each of a layer's numbers in the file, its place in the flattened matrix."""
    places = np.arange(np.prod(LAYERS[name][0]))
    # One vector instruction takes four products, or a unit and its square, for every output.
    if name == "first":
        side_by_side = places.reshape(2, -1, FIRST_UNITS).swapaxes(0, 1)
        return side_by_side.reshape(-1, 4, FIRST_UNITS).swapaxes(1, 2).ravel()
    if name == "second":
        return places.reshape(2, FIRST_UNITS, SECOND_UNITS).transpose(1, 2, 0).ravel()
    return places


def _integers(name: str, floats: NDArray[np.float32]) -> NDArray[Any]:
    _, scale, kind = LAYERS[name]
    ordered = floats.reshape(len(floats), -1)[:, _file_order(name)].reshape(floats.shape)
    most = np.iinfo(kind).max
    integers: NDArray[Any] = np.clip(np.rint(ordered.astype(np.float64) * scale), -most, most)
    return integers.astype(kind)
