"""Trains the network of Pachisi or Piggy Back by self-play with TD(lambda), and saves it.

It needs the `train` extra: python -m gamechest.training.luck pachisi --generations 80
"""

import argparse
from typing import Any

import jax
import numpy as np
import optax  # type: ignore[import-untyped]
from numpy.random import Generator
from numpy.typing import NDArray

from gamechest.builtin.contact.network import Inputs, JudgedArrays, Network, weights_path
from gamechest.core.array_rules import States
from gamechest.core.files import replacing
from gamechest.core.registry import load
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Arrayed
from gamechest.solvers.odds.array_play import after_policies

WIDTHS = (32, 16)
GAMES, BATCH = 2000, 512
LAMBDA = 0.6
EXPLORATION = 0.03
FIRST_RATE, LAST_RATE = 4e-3, 1e-4
_ADAM = optax.scale_by_adam()


def untrained(arrays: JudgedArrays, start: Any, rng: Generator) -> Network:
    features = len(arrays.inputs(arrays.packed([start]), 0, 1).features)
    first, second = WIDTHS
    shapes: list[Any] = [(arrays.piece_rows, first), (features, first), WIDTHS, second, second]
    scales = [0.02, 0.25, 0.25, 0.05, 0.25]
    layers = (rng.normal(0, scale, shape) for scale, shape in zip(scales, shapes, strict=True))
    return Network(*(layer.astype(np.float32) for layer in layers))


def self_play(arrays: JudgedArrays, start: Any, rng: Generator) -> tuple[States, NDArray[Any]]:
    """Settled states, and for each the lambda-return of the seat that rolls."""
    states, history = arrays.packed([start]).repeat(GAMES, axis=1), []
    while count := states.shape[1]:
        rolled = arrays.rolled(states, rng.choice(arrays.ways, count))
        greedy = after_policies(arrays, rolled, ["greedy"] * 2, rng)[0]
        strays = rng.random(count) < EXPLORATION
        after = np.where(strays, after_policies(arrays, rolled, ["random"] * 2, rng)[0], greedy)
        goes_on = ~arrays.is_over(after)
        history.append((states, arrays.standings(greedy)[0], goes_on, strays))
        states = after.compress(goes_on, axis=1)
    later, targets = np.zeros(0), []
    for states, next_value, goes_on, strays in reversed(history):
        returns = next_value.copy()
        # What followed a random move says nothing about the greedy one.
        returns[goes_on] += LAMBDA * ~strays[goes_on] * (later - next_value[goes_on])
        targets.append(np.where(states[0] == 0, returns, 1 - returns))
        later = returns
    return np.concatenate([each[0] for each in history], axis=1), np.concatenate(targets[::-1])


def log_odds(network: Network, inputs: Inputs) -> Any:
    """`Network.log_odds`, in the form that JAX can differentiate."""
    first = network.by_piece[inputs.rows].sum(axis=0) + inputs.features.T @ network.by_feature
    return jax.nn.relu(jax.nn.relu(first) @ network.second + network.second_bias) @ network.output


@jax.jit
def _step(network: Network, moments: Any, inputs: Inputs, targets: Any, rate: float) -> Any:
    def loss(network: Network) -> Any:
        return optax.sigmoid_binary_cross_entropy(log_odds(network, inputs), targets).mean()

    directions, moments = _ADAM.update(jax.grad(loss)(network), moments)
    return jax.tree.map(lambda layer, way: layer - rate * way, network, directions), moments


def train(game: RulesGame, generations: int, rng: Generator) -> JudgedArrays:
    rules, start = game.rules, game.rules.start()
    assert isinstance(rules, Arrayed)
    arrays = rules.array_rules()
    assert isinstance(arrays, JudgedArrays)
    arrays.network = network = untrained(arrays, start, rng)
    moments = _ADAM.init(network)
    for generation, rate in enumerate(np.geomspace(FIRST_RATE, LAST_RATE, generations).tolist()):
        states, targets = self_play(arrays, start, rng)
        for batch in rng.choice(len(targets), (len(targets) // BATCH, BATCH), replace=False):
            inputs = arrays.inputs(states.take(batch, axis=1), 0, 1)
            network, moments = _step(network, moments, inputs, targets[batch], rate)
        arrays.network = jax.device_get(network)
        print(f"generation {generation + 1}: {len(targets) / GAMES:.1f} rolls a game", flush=True)
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["pachisi", "piggy-back"])
    parser.add_argument("--generations", type=int, default=80)
    args = parser.parse_args()
    game = load(args.game)
    assert isinstance(game, RulesGame)
    arrays = train(game, args.generations, np.random.default_rng(0))
    layers = {name: layer.astype(np.float16) for name, layer in arrays.network._asdict().items()}
    with replacing(weights_path(arrays.weights_name)) as file:
        np.savez_compressed(file.buffer, **layers)


if __name__ == "__main__":
    main()
