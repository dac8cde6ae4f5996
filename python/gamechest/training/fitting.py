"""Fitting a network to samples, with JAX. It uses an accelerator if JAX finds one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax  # type: ignore[import-untyped]
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.training.weights import FIRST_SCALE, Layers, merged

SAMPLE = np.dtype([("inputs", "<u4", 4), ("value", "<f4"), ("phase", "<i4")])
"""As `Sample` in cpp/training/samples.hpp."""

Errors = Callable[[Any, Any], Any]
"""The loss of each score, given the samples' values."""

# Values hardly change with a score past a piece or so, so a little of the loss is on the score.
_SCORE_LOSS = 0.004
_OWN_WEIGHT_DECAY = 0.05
_SHARED_WEIGHT_DECAY = 0.005
_HIGHEST_SCORE = 700


class _Dataset(NamedTuple):
    """The samples, phase after phase."""

    inputs: Any
    values: Any
    starts: Any
    sizes: Any


def scores(layers: Layers, inputs: Any) -> Any:
    """In pieces, for inputs of the shape `(phases, n, 4)`."""
    bits = (inputs[..., None] >> jnp.arange(32, dtype=jnp.uint32)) & 1
    board = bits.reshape(*inputs.shape[:-1], -1).astype(jnp.float32)

    def dense(values: Any, name: str, matrix: Any) -> Any:
        return values @ matrix + layers[f"{name}_bias"][:, None]

    sums = jnp.clip(dense(board, "input", layers["input"]), 0, 255 / 256)
    a, b, c, d = jnp.split(sums, 4, axis=-1)
    # This layer has only a byte for each weight, so it is trained as it will be rounded.
    exact = layers["first"]
    rounded = jnp.clip(jnp.round(exact * FIRST_SCALE), -127, 127) / FIRST_SCALE
    first = exact + jax.lax.stop_gradient(rounded - exact)
    products = jnp.concatenate([a * b, c * d], -1)
    products += jax.lax.stop_gradient(jnp.floor(products * 128) / 128 - products)
    units = jnp.clip(dense(products, "first", first), 0, 1)
    both = jnp.concatenate([units, units**2], -1)
    units = jnp.clip(dense(both, "second", layers["second"]), 0, 1)
    linear = board @ layers["linear"][..., None]
    return (dense(units, "output", layers["output"][..., None]) + linear)[..., 0]


def _value_of(pieces: Any) -> Any:
    return sum(weight * jnp.tanh(100 * pieces / scale) for weight, scale in training.VALUE_CURVE)


def value_errors(found: Any, wanted: Any) -> Any:
    """For an evaluation, whose samples are expected results."""
    grid = jnp.linspace(-_HIGHEST_SCORE, _HIGHEST_SCORE, 281) / 100
    wanted_scores = jnp.interp(wanted, _value_of(grid), grid)
    errors = (_value_of(found) - wanted) ** 2
    return errors + _SCORE_LOSS * optax.huber_loss(found, wanted_scores, delta=0.5)


def size_errors(found: Any, wanted: Any) -> Any:
    """For the sizes of proofs, whose samples are doublings."""
    return optax.huber_loss(found, wanted, delta=4)


def _loss(weights: dict[str, Layers], data: _Dataset, key: Any, batch: int, errors: Errors) -> Any:
    """Every phase gets the same share of a batch, and then counts by how common it is."""
    shape = (len(data.sizes), batch // len(data.sizes))
    rows = data.starts[:, None] + jax.random.randint(key, shape, 0, data.sizes[:, None])
    found, wanted = scores(merged(weights), data.inputs[rows]), data.values[rows]
    return errors(found, wanted).mean(1) @ (data.sizes / data.sizes.sum())


@partial(jax.jit, static_argnames=("batch", "errors"))
def _descend(
    weights: dict[str, Layers],
    data: _Dataset,
    key: Any,
    steps: Any,
    rate: Any,
    batch: int,
    errors: Errors,
) -> Any:
    adam = optax.scale_by_adam(b2=0.99)
    decay = {"shared": _SHARED_WEIGHT_DECAY, "own": _OWN_WEIGHT_DECAY}

    def step(number: Any, state: Any) -> Any:
        weights, moments = state
        gradients = jax.grad(_loss)(weights, data, jax.random.fold_in(key, number), batch, errors)
        directions, moments = adam.update(gradients, moments)
        done = (number + 1) / steps
        size = rate * jnp.minimum(20 * done, 1.02 - done)
        moved = {
            part: {
                name: layer - size * (directions[part][name] + decay[part] * layer)
                for name, layer in layers.items()
            }
            for part, layers in weights.items()
        }
        return moved, moments

    return jax.lax.fori_loop(0, steps, step, (weights, adam.init(weights)))[0]


def samples_of(made: bytes) -> NDArray[Any]:
    """The core's samples, sorted by phase."""
    rows: NDArray[Any] = np.frombuffer(made, SAMPLE)
    return rows[np.argsort(rows["phase"].astype(np.int8), kind="stable")]


def _dataset(parts: Sequence[NDArray[Any]], phases: int) -> _Dataset:
    """Each part is sorted by phase."""
    total = sum(map(len, parts))
    # JAX compiles anew for each size of array, so there are few sizes.
    room = 8 ** ((total.bit_length() + 2) // 3) // 2
    room *= 2 if room < total else 1
    inputs, values = np.zeros((room, 4), np.uint32), np.zeros(room, np.float32)
    edges = [np.searchsorted(part["phase"], np.arange(phases + 1)) for part in parts]
    starts, filled = [], 0
    for phase in range(phases):
        starts.append(filled)
        for part, edge in zip(parts, edges, strict=True):
            rows = part[edge[phase] : edge[phase + 1]]
            inputs[filled : filled + len(rows)] = rows["inputs"]
            values[filled : filled + len(rows)] = rows["value"]
            filled += len(rows)
    return _Dataset(*map(jnp.asarray, (inputs, values, starts, np.diff([*starts, total]))))


def fit(
    weights: dict[str, Layers],
    parts: Sequence[NDArray[Any]],
    *,
    steps: int,
    batch: int,
    rate: float,
    seed: int,
    errors: Errors = value_errors,
) -> dict[str, Layers]:
    """The weights after so many steps of Adam, whose rate warms up and then falls to nearly 0."""
    data = _dataset(parts, len(weights["own"]["input"]))
    fitted: dict[str, Layers] = jax.device_get(
        _descend(weights, data, jax.random.key(seed), steps, rate, batch, errors)
    )
    return fitted


def loss_on(weights: dict[str, Layers], samples: NDArray[Any]) -> float:
    """The loss on a fixed draw from the samples, which are sorted by phase."""
    data = _dataset([samples], len(weights["own"]["input"]))
    return float(_measured_loss(weights, data, jax.random.key(0), 1 << 16, value_errors))


_measured_loss = jax.jit(_loss, static_argnames=("batch", "errors"))
