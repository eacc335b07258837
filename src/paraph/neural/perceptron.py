"""Rosenblatt's perceptron."""

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.checks import Array
from paraph.neural.errors import NetworkError
from paraph.neural.history import Callback, History, Step
from paraph.neural.single_layer import SingleLayer
from paraph.neural.training import Stopping

#: A net input this near 0 counts as 0, so that 0.1 + 0.2 - 0.3 behaves as it does on paper.
TIE = 1e-12

#: Numbers that a step-by-step record may hold.
MAX_RECORD = 5_000_000


class Perceptron(SingleLayer, kind="perceptron"):
    """Step neurons with a bias input fixed at -1, whose weight comes first in each row."""

    _BIASES = 1
    _RULES = ("perceptron",)

    def __init__(
        self,
        inputs: int,
        neurons: int = 1,
        *,
        weights: ArrayLike | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(inputs, neurons, "perceptron", seed)
        if weights is not None:
            self.set_weights(weights)

    def net_input(self, x: ArrayLike) -> Array:
        """The weighted sums, as (samples, neurons)."""
        return np.asarray(self._questions(x) @ self._weights[:, 1:].T - self._weights[:, 0])

    def predict(self, x: ArrayLike) -> Array:
        """1 where the net input is above 0, else 0, as (samples, neurons)."""
        return (self.net_input(x) > TIE).astype(np.int64)

    def train(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        epochs: int = 100,
        rate: float = 0.1,
        shuffle: bool = False,
        record: bool = False,
        callback: Callback | None = None,
    ) -> History:
        """Correct the weights at each wrong answer, until an epoch has none.

        An epoch's error is its share of wrong samples. With `record`, `history.steps` lists every
        step.
        """
        from paraph.neural.kernels.single_layer import perceptron

        single = isinstance(x, np.ndarray) and x.dtype == np.float32
        inputs = checks.samples(x, self.inputs, np.float32 if single else np.float64)
        given = checks.targets(y, len(inputs), self.neurons)
        wanted = given == 1
        if (wanted != given).any():
            raise NetworkError("A perceptron's targets must be 0 or 1.")
        rate, rows = checks.positive(rate, "rate"), len(inputs)
        stopping = Stopping(epochs, 0.5 / rows, callback)
        if record and epochs * rows * (self._weights.size + 8) > MAX_RECORD:
            raise NetworkError("Too many steps to record: use fewer samples or epochs.")
        steps: list[Step] = []

        def epoch(runs: list[Array]) -> float:
            wrong = 0
            for order in runs:
                log = np.empty((len(order) if record else 0, self.neurons, self.inputs + 2))
                wrong += perceptron(self._weights, inputs, wanted, order, rate, TIE, log)
                for sample, lines in zip(order[: len(log)].tolist(), log.tolist(), strict=True):
                    shown = tuple(inputs[sample].tolist())
                    for neuron, (net, *weights) in enumerate(lines):
                        answer = int(wanted[sample, neuron]), net, int(net > TIE)
                        steps.append(
                            Step(self.epochs + 1, sample, neuron, shown, *answer, (*weights,))
                        )
            return wrong / rows

        history = self._learn(epoch, rows, shuffle, stopping)
        history.steps = steps
        return history
