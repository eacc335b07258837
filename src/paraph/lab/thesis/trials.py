"""Training every person's network in one way, under every seed, and measuring the result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from paraph.evaluation.metrics import eer
from paraph.lab.thesis.findings import by_seed
from paraph.lab.thesis.sample import Sample, Split, splits
from paraph.neural import MinMax, Network, unit_length
from paraph.neural.checks import Array

TARGET_ERROR = 0.001
MAX_EPOCHS = 2000

EPOCHS, REACHED, SATURATED = "Epochs", "Reached the target, %", "Saturated, %"
SKILLED, RANDOM = "EER skilled, %", "EER random, %"

SCALINGS: dict[str, Callable[[Split], Callable[[Array], Array]]] = {
    "unit length": lambda split: unit_length,
    "the person's bounds": lambda split: MinMax.of_person(split.x),
    "the population's bounds": lambda split: MinMax.of_population(split.population),
}


@dataclass(frozen=True)
class Recipe:
    """How a network is built and trained. The defaults are the thesis's."""

    hidden: tuple[int, ...] = (26,)
    rates: tuple[float, ...] = (1.0, 0.1)
    scaling: str = "the population's bounds"
    start: str = "nguyen-widrow"
    mode: str = "incremental"
    adaptive: bool = False


class Trial(NamedTuple):
    figures: dict[str, Array]
    #: (MAX_EPOCHS,) The median error after each epoch, over people and seeds.
    curve: Array


def trier(sample: Sample, seeds: int) -> Callable[[Recipe], Trial]:
    """A function that tries recipes on the same splits, and remembers the results."""
    every = [splits(sample, seed) for seed in range(seeds)]

    @cache
    def attempt(recipe: Recipe) -> Trial:
        runs = [_run(recipe, people, seed) for seed, people in enumerate(every)]
        curves = [curve for _, run in runs for curve in run]
        return Trial(by_seed([figures for figures, _ in runs]), np.median(curves, axis=0))

    return attempt


def _run(recipe: Recipe, people: list[Split], seed: int) -> tuple[dict[str, float], list[Array]]:
    histories, saturated, scores = [], [], []
    for index, split in enumerate(people):
        scale = SCALINGS[recipe.scaling](split)
        x = scale(split.x)
        network = Network(
            [x.shape[1], *recipe.hidden, 1],
            seed=seed * len(people) + index,
            start=recipe.start,
            input_range=(-1, 1) if recipe.scaling == "unit length" else (0, 1),
        )
        history = network.train(
            x,
            split.y,
            epochs=MAX_EPOCHS,
            rate=recipe.rates,
            mode=recipe.mode,
            adaptive=recipe.adaptive,
            target_error=TARGET_ERROR,
        )
        histories.append(history)
        saturated.append((abs(network.forward(x).activations[0] - 0.5) > 0.45).mean())
        held_out = (split.genuine, split.skilled, split.random)
        scores.append([network.net_input(scale(rows))[:, 0] for rows in held_out])
    genuine, skilled, random = (np.concatenate(each) for each in zip(*scores, strict=True))
    figures = {
        EPOCHS: float(np.mean([history.epochs for history in histories])),
        REACHED: 100 * float(np.mean([history.converged for history in histories])),
        SATURATED: 100 * float(np.mean(saturated)),
        SKILLED: 100 * eer(genuine, skilled),
        RANDOM: 100 * eer(genuine, random),
    }
    return figures, [np.pad(h.errors, (0, MAX_EPOCHS - h.epochs), "edge") for h in histories]
