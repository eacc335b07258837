"""Sizes and starting weights. Each rule returns weights (neurons, inputs) and biases (neurons,)."""

import numpy as np

from paraph.neural.checks import Array, count
from paraph.neural.errors import NetworkError

STARTS = ("nguyen-widrow", "glorot", "small")


def nguyen_widrow(
    neurons: int, inputs: int, span: tuple[float, float], rng: np.random.Generator
) -> tuple[Array, Array]:
    """Spread the neurons' steep regions over inputs that lie within `span`."""
    length = 0.7 * neurons ** (1 / inputs)
    weights = rng.uniform(-1, 1, (neurons, inputs))
    weights *= length / np.linalg.norm(weights, axis=1, keepdims=True)
    biases = rng.uniform(-length, length, neurons)
    low, high = span
    weights *= 2 / (high - low)
    return weights, biases - weights.sum(axis=1) * (low + high) / 2


def uniform(
    neurons: int, inputs: int, bound: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    return rng.uniform(-bound, bound, (neurons, inputs)), rng.uniform(-bound, bound, neurons)


def draw(
    start: str,
    shape: tuple[int, int],
    span: tuple[float, float],
    last: bool,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """One layer's start. Nguyen-Widrow is for hidden layers: the last gets ±2.4/fan-in."""
    neurons, inputs = shape
    if start == "glorot":
        return uniform(neurons, inputs, (6 / (neurons + inputs)) ** 0.5, rng)
    if start == "small":
        return uniform(neurons, inputs, 0.1, rng)
    if last:
        return uniform(neurons, inputs, 2.4 / inputs, rng)
    return nguyen_widrow(neurons, inputs, span, rng)


def neurons_to_memorise(samples: int, hidden_layers: int = 1) -> int:
    """Hidden neurons in all that suffice to fit this many samples: a bound, not advice."""
    count(samples, "samples")
    if hidden_layers not in (1, 2):
        raise NetworkError(f"The bound is known for 1 or 2 hidden layers, not {hidden_layers!r}.")
    return samples - 1 if hidden_layers == 1 else -(-samples // 2) + 3
