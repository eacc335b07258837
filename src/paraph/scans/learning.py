"""Learning to describe scans: the patch network, then the projection that gives the summary."""

import math
from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Arrays, Hand
from paraph.neural import Network
from paraph.scans.encoding import OUTPUTS, Encoding
from paraph.scans.episodes import another_script, episodes, some, wobble
from paraph.scans.kind import FLOORS, RECIPES, Recipe, ScanKind, encode
from paraph.scans.losses import loss_and_gradient
from paraph.scans.patches import FEATURES, patches_of

_HIDDEN = (256, 128)
_STEPS_A_WRITER = 25
_MOST_STEPS = 8000
_RATE = 2e-3

_SUMMARY = 160
#: Each writer is also shown to the projection in this many other scripts.
_SCRIPTS = 3


def learn(hands: Sequence[Hand], seed: int, start: Arrays | None = None) -> dict[str, NDArray[Any]]:
    """Learn from the centre lines of several writers, from nothing or going on from `start`."""
    rng = np.random.default_rng(seed)
    steps = min(_STEPS_A_WRITER * len(hands), _MOST_STEPS)
    recipe = RECIPES[-1] if start is None else Recipe.of(start)
    if start is None:
        network = Network(
            [FEATURES, *_HIDDEN, OUTPUTS], "relu", "linear", seed=seed, start="glorot"
        )
        _teach(network, recipe, hands, steps, _RATE, rng)
    else:
        network = Network.from_arrays(start, "network.")
        _teach(network, recipe, hands, steps // 4, _RATE / 8, rng)
    learned = network.to_arrays("network.") | _projection(network, recipe, hands, rng)
    learned["recipe"] = np.array([RECIPES.index(recipe)])
    return learned | _typical(learned, hands, rng)


def _teach(
    network: Network,
    recipe: Recipe,
    hands: Sequence[Hand],
    steps: int,
    rate: float,
    rng: np.random.Generator,
) -> None:
    for step, (lines, pairs) in enumerate(islice(episodes(hands, rng), steps)):
        patches = [patches_of(line, recipe.thin) for line in lines]
        passed = network.forward(np.concatenate([each.features for each in patches]))
        outputs = np.split(passed.output, np.cumsum([len(each.points) for each in patches[:-1]]))
        encodings = [Encoding.of(*each) for each in zip(lines, patches, outputs, strict=True)]
        _, gradient = loss_and_gradient(encodings, passed.output, pairs)
        done = (step + 0.5) / steps
        network.step(
            passed, gradient, rate=rate * min(done / 0.08, math.cos(done * math.pi / 2) ** 2)
        )


def _projection(
    network: Network, recipe: Recipe, hands: Sequence[Hand], rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """The directions in which writers differ most, set against how each varies (Fisher's)."""
    writers = []
    for hand in hands:
        for script in (np.eye(2), *(another_script(rng) for _ in range(_SCRIPTS))):
            lines = [line.warped(wobble(rng) @ script) for line in some(hand.genuine, 6, rng)]
            layouts = [encode(network, recipe, line).layout(line) for line in lines]
            writers.append(np.array(layouts, float))
    means = np.array([layouts.mean(axis=0) for layouts in writers])
    residuals = np.concatenate(
        [layouts - mean for layouts, mean in zip(writers, means, strict=True)]
    )
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    whitening = axes / np.sqrt(variances.clip(0) + 0.3 * variances.mean())
    centre = means.mean(axis=0)
    whitened = (np.concatenate(writers) - centre) @ whitening
    variances, axes = np.linalg.eigh(whitened.T @ whitened / len(whitened))
    # Each direction gets the same spread, or what a whole script shares would swamp the rest.
    projection = whitening @ axes[:, -_SUMMARY:] / np.sqrt(variances[-_SUMMARY:].clip(1))
    return {
        "summary.centre": centre.astype(np.float32),
        "summary.projection": projection.astype(np.float32),
    }


def _typical(
    learned: Arrays, hands: Sequence[Hand], rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """The usual size of each distance and trait.

    Training leaves their scale to chance. Dividing it out lets a judge that was fitted on the
    networks of the folds serve the final one.
    """
    unscaled = {
        "typical.distances": np.ones_like(FLOORS),
        "typical.traits": np.array([0, 1], np.float32),
    }
    kind = ScanKind({**learned, **unscaled})
    distances, traits = [], []
    for hand in hands:
        own = [kind.describe(line) for line in some(hand.genuine, 6, rng)]
        distances += [kind.align(*pair).distances - FLOORS for pair in combinations(own, 2)]
        traits += [description.traits for description in own]
    spread = np.std(traits, axis=0) + 1e-3
    return {
        "typical.distances": np.median(distances, axis=0) + 1e-4,
        "typical.traits": np.array([np.mean(traits, axis=0), spread], np.float32),
    }
