"""Hebbian learning: a connection grows when both of its ends are active."""

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.history import Callback, History
from paraph.neural.single_layer import SingleLayer
from paraph.neural.training import Stopping


class Hebbian(SingleLayer, kind="hebbian"):
    """Linear neurons, whose weights start within ±0.1.

    The rules are "simple", `η·y·x`; "covariance", `η(x - x̄)(y - ȳ)` with means over the training
    set; and "oja", `η·y(x - y·w)`. Only Oja's keeps the weights bounded.
    """

    _RULES = ("simple", "covariance", "oja")

    def __init__(
        self, inputs: int, neurons: int = 1, rule: str = "oja", *, seed: int | None = None
    ) -> None:
        super().__init__(inputs, neurons, rule, seed)
        self._weights *= 0.1

    def predict(self, x: ArrayLike) -> Array:
        """The outputs, as (samples, neurons)."""
        return np.asarray(self._questions(x) @ self._weights.T)

    def train(
        self,
        x: ArrayLike,
        y: ArrayLike | None = None,
        *,
        epochs: int = 10,
        rate: float = 0.01,
        shuffle: bool = True,
        target_error: float | None = None,
        callback: Callback | None = None,
    ) -> History:
        """Learn from the neurons' own outputs, or associate x with outputs held at y.

        An epoch's error is how far it moved the weights.
        """
        from paraph.neural.kernels.single_layer import hebb

        inputs, rate = checks.samples(x, self.inputs), checks.positive(rate, "rate")
        held = np.empty((0, 0)) if y is None else checks.targets(y, len(inputs), self.neurons)
        if self.rule == "covariance":  # a linear neuron's output is centred if its inputs are
            inputs = inputs - inputs.mean(axis=0)
            held = held if y is None else held - held.mean(axis=0)

        def epoch(runs: list[Array]) -> float:
            before = self._weights.copy()
            for order in runs:
                hebb(self._weights, inputs, held, order, rate, self.rule == "oja")
            return float(np.linalg.norm(self._weights - before))

        # Growth is in the nature of these rules: only overflow counts as diverging.
        stopping = Stopping(epochs, target_error, callback, growth=np.inf)
        return self._learn(epoch, len(inputs), shuffle, stopping)
