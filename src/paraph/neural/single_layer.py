"""What the perceptron and the Hebbian and competitive layers share."""

from collections.abc import Callable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import Diverged, require_trained
from paraph.neural.history import History
from paraph.neural.storage import Stored
from paraph.neural.training import Stopping, order_of, pieces


class SingleLayer(Stored):
    """One row of weights for each neuron, in double precision."""

    #: Columns of weights that come before the inputs' own.
    _BIASES = 0
    #: The rules that a subclass offers. A rule's place here is its code in saved files.
    _RULES: tuple[str, ...]

    def __init__(self, inputs: int, neurons: int, rule: str, seed: int | None) -> None:
        self.inputs, self.neurons = checks.count(inputs, "inputs"), checks.count(neurons, "neurons")
        checks.weight_count(self.inputs * self.neurons)
        self.rule = checks.choice(rule, "rule", self._RULES)
        self.seed = checks.seed_or_random(seed)
        #: Epochs trained so far, over all calls.
        self.epochs = 0
        shape = (self.neurons, self._BIASES + self.inputs)
        self._weights = np.random.default_rng(self.seed).uniform(-1, 1, shape)
        self._ready = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.inputs}, {self.neurons})"

    @property
    def weights(self) -> Array:
        """A copy of the weights, one row for each neuron."""
        return checks.frozen(self._weights)

    def set_weights(self, weights: ArrayLike) -> None:
        """Replace the weights. A single neuron's may be a flat list."""
        rows = np.atleast_2d(checks.numbers(weights, "weights"))
        self._weights[:] = checks.shaped(rows, "weights", self._weights.shape)
        self._ready = True

    def _questions(self, x: ArrayLike) -> Array:
        require_trained(self, self._ready)
        return checks.samples(x, self.inputs)

    def _learn(
        self, epoch: Callable[[list[Array]], float], rows: int, shuffle: bool, stopping: Stopping
    ) -> History:
        """Train by `epoch`, which takes the samples' order in runs and returns the error."""
        order = np.arange(rows)

        def advance(_: int) -> list[float]:
            if shuffle:
                order[:] = order_of(rows, self.seed, self.epochs, shuffle)
            error = epoch([order[first:last] for first, last in pieces(rows, self._weights.size)])
            self.epochs += 1
            return [error]

        before, self._ready = (self.epochs, self._ready), True
        try:
            return stopping.run(advance, self._weights)
        except Diverged:
            self.epochs, self._ready = before
            raise

    def _state(self) -> dict[str, Array]:
        progress = [self.seed, self.epochs, self._ready, self._RULES.index(self.rule)]
        return {"progress": np.array(progress, np.int64), "weights": self._weights}

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        seed, epochs, ready, rule = (checks.count(n, "progress", 0) for n in arrays["progress"])
        neurons, columns = arrays["weights"].shape
        layer = cls.__new__(cls)
        SingleLayer.__init__(layer, columns - cls._BIASES, neurons, cls._RULES[rule], seed)
        layer.set_weights(arrays["weights"])
        layer.epochs, layer._ready = epochs, bool(ready)
        return layer
