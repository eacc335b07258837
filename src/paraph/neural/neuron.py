"""The general neuron, static or dynamic."""

from collections.abc import Callable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.activations import Function, decode, encode, resolve
from paraph.neural.checks import Array
from paraph.neural.errors import Diverged, NetworkError
from paraph.neural.storage import Stored


class Neuron(Stored, kind="neuron"):
    """`net = Σ wᵢxᵢ`, then a new state from the old one and `net`, then an output from the state.

    With a number as `memory`, the new state is `memory * state + net`: at 0 the neuron is static.
    `memory` may instead be any function of (state, net). Positive weights excite, negative inhibit.
    """

    def __init__(
        self,
        weights: ArrayLike,
        activation: str | Function = "step",
        *,
        memory: float | Callable[[float, float], float] = 0.0,
        state: float = 0.0,
    ) -> None:
        self.weights = checks.numbers(weights, "weights").copy()
        if self.weights.ndim != 1:
            raise NetworkError(f"weights must be a flat list, not of shape {self.weights.shape}.")
        self.function = resolve(activation)
        if self.function.name == "softmax":
            raise NetworkError("Softmax compares several neurons: use a Network.")
        self.memory = memory if callable(memory) else checks.within(memory, "memory")
        self.state = checks.within(state, "state")

    @property
    def dynamic(self) -> bool:
        """Whether the output depends on earlier inputs."""
        return self.memory != 0

    def states(self, x: ArrayLike) -> Array:
        """The state after each row of x (steps, inputs), from the present one, which is kept."""
        states = checks.samples(x, len(self.weights)) @ self.weights
        state, memory = self.state, self.memory
        for step, net in enumerate(states.tolist() if self.dynamic else ()):
            states[step] = state = memory(state, net) if callable(memory) else memory * state + net
        if not checks.finite(states):
            raise Diverged("The neuron's state grew without bound.")
        return states

    def predict(self, x: ArrayLike) -> Array:
        """The outputs (steps, 1) that these rows would give in turn."""
        return self.function(self.states(x))[:, None]

    def step(self, x: ArrayLike) -> float:
        """Take one row of inputs, move to the new state, and return the output."""
        states = self.states(checks.shaped(x, "x", self.weights.shape))
        self.state = float(states[0])
        return float(self.function(states)[0])

    def _state(self) -> dict[str, Array]:
        if callable(self.memory):
            raise NetworkError("A custom memory is code, and cannot be saved.")
        settings = np.array([*encode(self.function), self.memory, self.state])
        return {"weights": self.weights, "settings": settings}

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        code, slope, memory, state = arrays["settings"].tolist()
        return cls(arrays["weights"], decode(code, slope), memory=memory, state=state)
