"""Competitive learning: only the winner learns."""

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.history import Callback, History
from paraph.neural.single_layer import SingleLayer
from paraph.neural.training import Stopping, pieces


class Competitive(SingleLayer, kind="competitive"):
    """Neurons whose weights start random and sum to 1. The winner's move towards the sample.

    By the rule "net" the largest net input wins, which suits samples that each sum to 1. By
    "nearest" the closest weights win, which suits any.
    """

    _RULES = ("net", "nearest")

    def __init__(
        self, inputs: int, neurons: int, rule: str = "net", *, seed: int | None = None
    ) -> None:
        super().__init__(inputs, neurons, rule, seed)
        self._weights[:] = abs(self._weights) / abs(self._weights).sum(axis=1, keepdims=True)

    def _compete(self, x: Array, runs: list[Array], rate: float) -> tuple[Array, float]:
        from paraph.neural.kernels.single_layer import compete

        winners, nearest = np.empty(len(x), np.int64), self.rule == "nearest"
        weights = self._weights if rate else self._weights.copy()  # they may be mapped read-only
        error = sum(compete(weights, x, order, rate, nearest, winners) for order in runs)
        return winners, error / len(x)

    def winners(self, x: ArrayLike) -> Array:
        """The index of each sample's winner, as (samples,)."""
        rows = self._questions(x)
        runs = [np.arange(*piece) for piece in pieces(len(rows), self._weights.size)]
        return self._compete(rows, runs, 0.0)[0]

    def predict(self, x: ArrayLike) -> Array:
        """1 for the winner and 0 for the others, as (samples, neurons)."""
        return np.asarray(self.winners(x)[:, None] == np.arange(self.neurons), np.int64)

    def train(
        self,
        x: ArrayLike,
        *,
        epochs: int = 20,
        rate: float = 0.1,
        shuffle: bool = True,
        target_error: float | None = None,
        callback: Callback | None = None,
    ) -> History:
        """An epoch's error is the mean of half the squared distances to the winners."""
        inputs = checks.samples(x, self.inputs)
        rate = checks.within(checks.positive(rate, "rate"), "rate", 0, 1)
        stopping = Stopping(epochs, target_error, callback)
        return self._learn(
            lambda runs: self._compete(inputs, runs, rate)[1], len(inputs), shuffle, stopping
        )
