"""Self-play and fitting in turns. Each step is saved, so a stopped run goes on from there."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamechest._core import training
from gamechest.core.files import write_bytes
from gamechest.core.game import Game
from gamechest.core.resources import Resources
from gamechest.tables.native import open_engine, watching
from gamechest.training.calibration import in_pieces
from gamechest.training.fitting import fit, loss_on, samples_of, save_samples
from gamechest.training.weights import (
    Layers,
    Shape,
    file_bytes,
    initial_weights,
    load,
    merged,
    resized,
    save,
    weights_in_file,
)

_LEAST_STEPS = 200
_RAMP_GENERATIONS = 8
_LAMBDA_FALL = 0.015
_LEAST_LAMBDA = 0.8


class Recipe(NamedTuple):
    """All that decides a run's result, but for its length."""

    seed: int
    samples: int
    nodes: int
    passes: float
    batch: int
    rate: float
    table_pieces: int
    outcome_pieces: int = 0


class Report(NamedTuple):
    """How one generation went. The losses are on its own samples, before and after fitting."""

    generation: int
    samples: int
    loss_before: float
    loss_after: float
    playing_seconds: float
    fitting_seconds: float


class Run:
    """One game's training, kept in a folder with a subfolder for each generation."""

    def __init__(
        self, game: Game, folder: Path, recipe: Recipe, resources: Resources, start: Path | None
    ) -> None:
        """`start` is a network to go on from, or its folder; without it, random weights."""
        self._game, self._folder, self._recipe = game, folder, recipe
        self._resources, self._is_from_nothing = resources, start is None
        self._engine = open_engine(game, self._resources)
        self._id, phases, self._inputs = training.network_of(self._engine)
        settings = {"game": game.id, **recipe._asdict()}
        if start is None:
            first, self._starts_trained = (
                initial_weights(Shape(self._inputs), phases, recipe.seed),
                False,
            )
        else:
            given = start if start.suffix == ".nnue" else start / f"{self._id}.nnue"
            network, self._starts_trained = self._read_start(given), given.stem == self._id
            first, settings["start"] = weights_in_file(network, self._inputs), zlib.crc32(network)
        path = folder / "recipe.json"
        if not path.exists():
            _save(path, json.dumps(settings).encode())
        elif Recipe._field_defaults | json.loads(path.read_bytes()) != settings:
            raise ValueError(f"{folder} holds a run with other settings: {path.read_text()}")
        if not self._weights_path(0).exists():
            self._save_weights(0, first)

    def network_path(self, generation: int) -> Path:
        """Where a generation's `.nnue` file is."""
        return self._folder / f"{generation:03}" / f"{self._id}.nnue"

    def train(self, generations: int) -> Iterator[Report]:
        """Make each generation that is not there yet."""
        for generation in range(1, generations + 1):
            if not self._weights_path(generation).exists():
                yield self._make(generation)

    def finish(self, generation: int, passes: float, keep: float, width: int | None) -> Path:
        """Fit a generation once more, for longer, and give the path of the result.

        `keep` is the share of the first weights in it. They were fitted to other games, so much of
        their error and the new weights' cancels.
        """
        window = self._window(generation)
        start, weights = load(self._weights_path(0)), load(self._weights_path(generation))
        if width is not None:
            start, weights = (resized(each, width, self._recipe.seed) for each in (start, weights))
        seen = passes * sum(map(len, window))
        weights = self._fit(weights, window, seen, self._recipe.rate, self._recipe.seed)
        path = self._folder / "final" / f"{self._id}.nnue"
        first, last = merged(start), merged(weights)
        layers = {name: keep * first[name] + (1 - keep) * last[name] for name in last}
        # Only the games with tables have captures, and so a side that can be a man up.
        if self._engine.has_tables():
            # The proof sizes that were learned beside a network rest on its scale.
            layers = in_pieces(layers, window[-1], first if self._starts_trained else None)
        _save(path, file_bytes(self._id, layers))
        return path

    def _read_start(self, path: Path) -> bytes:
        if not path.is_file():
            raise ValueError(
                f"--start must be a .nnue file, or a folder that holds {self._id}.nnue; "
                f"there is no {path}"
            )
        try:
            training.check_network(self._engine, bytes(path.parent), path.stem)
        except ValueError as error:
            if path.stem == self._id:
                raise
            # A network of another shape looks to the core like a damaged one.
            raise ValueError(
                f"{path} is not a sound network, named for its game, with the board and phases "
                f"of {self._game.id}"
            ) from error
        return path.read_bytes()

    def _window(self, generation: int) -> list[NDArray[Any]]:
        """The samples to fit. Unless the start knew the game, the first third are too weak."""
        kept = range(1 if self._starts_trained else generation // 3 + 1, generation + 1)
        return [np.load(self._samples_path(each), mmap_mode="r") for each in kept]

    def _fit(
        self,
        weights: dict[str, Layers],
        window: list[NDArray[Any]],
        seen: float,
        rate: float,
        seed: int,
    ) -> dict[str, Layers]:
        batch = self._recipe.batch
        steps = max(int(seen / batch), _LEAST_STEPS)
        return fit(weights, window, self._resources, steps=steps, batch=batch, rate=rate, seed=seed)

    def _make(self, generation: int) -> Report:
        recipe, began = self._recipe, time.monotonic()
        seed = int(np.random.SeedSequence([recipe.seed, generation]).generate_state(1)[0])
        if not self._samples_path(generation).exists():
            self._play(generation, seed)
        played = time.monotonic()
        window, before = self._window(generation), load(self._weights_path(generation - 1))
        rate = recipe.rate * min(_RAMP_GENERATIONS / generation, 1) ** 0.5
        after = self._fit(before, window, recipe.passes * len(window[-1]), rate, seed)
        self._save_weights(generation, after)
        losses = loss_on(before, window[-1]), loss_on(after, window[-1])
        return Report(
            generation, len(window[-1]), *losses, played - began, time.monotonic() - played
        )

    def _play(self, generation: int, seed: int) -> None:
        share, lambda_ = 1.0, _LEAST_LAMBDA
        if self._is_from_nothing:
            # The first generations know little, so they get fewer and quicker games, and their
            # labels come more from how the games ended than from their searches.
            share = min(generation / _RAMP_GENERATIONS, 1)
            lambda_ = max(1 - _LAMBDA_FALL * generation, _LEAST_LAMBDA)
        samples, nodes = self._recipe.samples * share, self._recipe.nodes * share
        networks = bytes(self.network_path(generation - 1).parent)
        with watching(self._engine, self._resources) as progress:
            order = (networks, int(samples), int(nodes) + 1, lambda_, seed)
            made = training.self_play(self._engine, *order, progress)
        save_samples(self._samples_path(generation), samples_of(made, self._inputs))

    def _samples_path(self, generation: int) -> Path:
        return self.network_path(generation).with_name("samples.npy")

    def _weights_path(self, generation: int) -> Path:
        return self.network_path(generation).with_name("weights.npz")

    def _save_weights(self, generation: int, weights: dict[str, Layers]) -> None:
        save(self.network_path(generation), self._weights_path(generation), weights)


def _save(path: Path, data: bytes) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, data)
