"""Output functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError

#: A function's place here is its code in the kernels and in saved files.
NAMES = ("linear", "logistic", "tanh", "relu", "softmax", "step")
LINEAR, LOGISTIC, TANH, RELU, SOFTMAX, STEP = range(len(NAMES))


@dataclass(frozen=True)
class Activation:
    """A named function of `slope * net`."""

    name: str
    slope: float = 1.0

    def __post_init__(self) -> None:
        checks.choice(self.name, "An activation", NAMES)
        object.__setattr__(self, "slope", checks.positive(self.slope, "slope"))

    def __call__(self, net: ArrayLike) -> Array:
        z: Array = np.asarray(net)
        if self.slope != 1 or z.dtype.kind != "f":
            z = z * self.slope
        match self.name:
            case "logistic":
                z = 1 / (1 + np.exp(np.minimum(-z, 80)))
            case "tanh":
                z = np.tanh(z)
            case "relu":
                z = np.maximum(z, 0)
            case "softmax":
                z = np.exp(z - z.max(axis=-1, keepdims=True))
                z /= z.sum(axis=-1, keepdims=True)
            case "step":
                z = (z > 0).astype(z.dtype)
        return z

    def backward(self, net: Array, output: Array, gradient: Array) -> Array:
        """Turn a gradient with respect to the output into one with respect to `net`."""
        match self.name:
            case "logistic":
                gradient = gradient * output * (1 - output)
            case "tanh":
                gradient = gradient * (1 - output * output)
            case "relu":
                gradient = gradient * (net > 0)
            case "softmax":
                gradient = output * (gradient - (gradient * output).sum(axis=-1, keepdims=True))
            case "step":
                raise NetworkError("The step function has no gradient: train a Perceptron instead.")
        return gradient if self.slope == 1 else gradient * self.slope


@dataclass(frozen=True)
class Custom:
    """Any increasing function of an array of net inputs, with its derivative."""

    function: Callable[[Array], Array]
    derivative: Callable[[Array], Array]
    name = "custom"

    def __call__(self, net: ArrayLike) -> Array:
        return np.asarray(self.function(np.asarray(net)))

    def backward(self, net: Array, output: Array, gradient: Array) -> Array:
        """Turn a gradient with respect to the output into one with respect to `net`."""
        return np.asarray(gradient * self.derivative(net), gradient.dtype)


Function: TypeAlias = Activation | Custom


logistic = Activation("logistic")


def resolve(function: str | Function) -> Function:
    """The function itself, or the one of this name with slope 1."""
    return function if isinstance(function, Activation | Custom) else Activation(function)


def encode(function: Function) -> tuple[int, float]:
    """The code and slope that stand for a function in kernels and files."""
    if isinstance(function, Custom):
        raise NetworkError("A custom function is code, and cannot be saved or compiled.")
    return NAMES.index(function.name), function.slope


def decode(code: float, slope: float) -> Activation:
    """The inverse of `encode`."""
    return Activation(NAMES[checks.count(int(code), "A function's code", 0)], slope)
