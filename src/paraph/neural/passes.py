"""Forward and backward passes over many samples at once, through BLAS."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paraph.neural import checks
from paraph.neural.activations import Activation, Function
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError

Layers = Sequence[tuple[Array, Array]]


class Forward(NamedTuple):
    """Each layer's net inputs and outputs, as (samples, neurons)."""

    inputs: Array
    nets: list[Array]
    activations: list[Array]

    @property
    def output(self) -> Array:
        return self.activations[-1]


class Inspection(NamedTuple):
    """Everything that one step of learning computes, with one entry for each layer."""

    nets: list[Array]
    activations: list[Array]
    #: Each sample's δ = -dE/dnet.
    deltas: list[Array]
    #: Gradients of the mean error.
    weight_gradients: list[Array]
    bias_gradients: list[Array]
    error: float


def forward(layers: Layers, functions: Sequence[Function], x: Array) -> Forward:
    signal, passed = x, Forward(x, [], [])
    for (weights, biases), function in zip(layers, functions, strict=True):
        net = signal @ weights.T
        net += biases
        signal = function(net).astype(x.dtype, copy=False)
        passed.nets.append(net)
        passed.activations.append(signal)
    return passed


def backward(
    layers: Layers, functions: Sequence[Function], passed: Forward, delta: Array, into: Layers
) -> list[Array]:
    """From dE/dnet of the last layer, write the summed gradients; return every layer's dE/dnet."""
    deltas = [delta]
    for layer in reversed(range(len(layers))):
        below = passed.activations[layer - 1] if layer else passed.inputs
        np.matmul(delta.T, below, out=into[layer][0])
        np.matmul(np.ones(len(delta), delta.dtype), delta, out=into[layer][1])
        if layer:
            gradient = delta @ layers[layer][0]
            delta = functions[layer - 1].backward(passed.nets[layer - 1], below, gradient)
            deltas.insert(0, delta)
    return deltas


def uses_entropy(loss: str | None, function: Function, y: Array) -> bool:
    """Whether the loss is cross-entropy, which is the default for softmax alone."""
    loss = loss or ("cross-entropy" if function.name == "softmax" else "squared")
    if checks.choice(loss, "loss", ("squared", "cross-entropy")) == "squared":
        return False
    if function.name not in ("logistic", "softmax"):
        raise NetworkError(
            f"Cross-entropy needs a logistic or softmax output, not {function.name}."
        )
    if y.min() < 0 or y.max() > 1:
        raise NetworkError("Cross-entropy needs targets between 0 and 1.")
    if function.name == "softmax" and np.abs(y.sum(axis=1) - 1).max() > 1e-3:
        raise NetworkError("Cross-entropy with softmax needs each row of targets to sum to 1.")
    return True


def errors(function: Function, passed: Forward, y: Array, entropy: bool) -> Array:
    """Each sample's error."""
    if not (entropy and isinstance(function, Activation)):
        terms = 0.5 * (passed.output - y) ** 2
    elif function.name == "softmax":
        z = function.slope * (passed.nets[-1] - passed.nets[-1].max(axis=1, keepdims=True))
        terms = y * (np.log(np.exp(z).sum(axis=1, keepdims=True)) - z)
    else:
        z = function.slope * passed.nets[-1]
        terms = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))) - y * z
    return np.asarray(terms.sum(axis=1))


def blame(function: Function, passed: Forward, y: Array, entropy: bool) -> Array:
    """The gradient of each sample's error with respect to the last layer's net inputs."""
    miss: Array = passed.output - y
    if entropy and isinstance(function, Activation):
        return miss * function.slope
    return function.backward(passed.nets[-1], passed.output, miss)
