"""Learning to describe scans: the patch network, then the projection that gives the summary."""

import math
import os
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraph.kinds import Arrays, Hand
from paraph.neural import Network
from paraph.scans.encoding import OUTPUTS, Encoding
from paraph.scans.episodes import another_script, episodes, some, wobble
from paraph.scans.kind import encode
from paraph.scans.losses import loss_and_gradient
from paraph.scans.patches import FEATURES, patches_of

_HIDDEN = (256, 128)
_STEPS_A_WRITER = 25
_MOST_STEPS = int(os.environ.get("STEPS", 6000))
_RATE = 2e-3

_SUMMARY = 96
#: Each writer is also shown to the projection in this many other scripts.
_SCRIPTS = 3


def learn(hands: Sequence[Hand], seed: int, start: Arrays | None = None) -> dict[str, NDArray[Any]]:
    """Learn from the centre lines of several writers, from nothing or going on from `start`."""
    rng = np.random.default_rng(seed)
    steps = min(_STEPS_A_WRITER * len(hands), _MOST_STEPS)
    if start is None:
        network = Network(
            [FEATURES, *_HIDDEN, OUTPUTS], "relu", "linear", seed=seed, start="glorot"
        )
        _teach(network, hands, steps, _RATE, rng)
    else:
        network = Network.from_arrays(start, "network.")
        _teach(network, hands, steps // 4, _RATE / 8, rng)
    return network.to_arrays("network.") | _projection(network, hands, rng)


def _teach(
    network: Network, hands: Sequence[Hand], steps: int, rate: float, rng: np.random.Generator
) -> None:
    for step, (lines, pairs) in enumerate(islice(episodes(hands, rng), steps)):
        patches = [patches_of(line) for line in lines]
        passed = network.forward(np.concatenate([each.features for each in patches]))
        outputs = np.split(passed.output, np.cumsum([len(each.points) for each in patches[:-1]]))
        encodings = [Encoding.of(*each) for each in zip(lines, patches, outputs, strict=True)]
        _, gradient = loss_and_gradient(encodings, passed.output, pairs)
        done = (step + 0.5) / steps
        network.step(
            passed, gradient, rate=rate * min(done / 0.08, math.cos(done * math.pi / 2) ** 2)
        )


def _projection(
    network: Network, hands: Sequence[Hand], rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """The directions in which writers differ most, set against how each varies (Fisher's)."""
    writers = []
    for hand in hands:
        for script in (np.eye(2), *(another_script(rng) for _ in range(_SCRIPTS))):
            lines = [line.warped(wobble(rng) @ script) for line in some(hand.genuine, 6, rng)]
            writers.append(np.array([encode(network, line).layout(line) for line in lines], float))
    means = np.array([layouts.mean(axis=0) for layouts in writers])
    residuals = np.concatenate(
        [layouts - mean for layouts, mean in zip(writers, means, strict=True)]
    )
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    whitening = axes / np.sqrt(variances + 0.5 * variances.mean())
    centre = means.mean(axis=0)
    _, _, directions = np.linalg.svd(
        (np.concatenate(writers) - centre) @ whitening, full_matrices=False
    )
    projection = whitening @ directions[:_SUMMARY].T
    return {
        "summary.centre": centre.astype(np.float32),
        "summary.projection": projection.astype(np.float32),
    }
