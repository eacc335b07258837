"""The multilayer feed-forward network."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from paraph.neural import checks, passes, starts
from paraph.neural.activations import Function
from paraph.neural.checks import Array
from paraph.neural.course import Adaptive
from paraph.neural.errors import NetworkError, require_trained
from paraph.neural.history import Callback, History, guarding
from paraph.neural.layered import Layered
from paraph.neural.passes import Forward, Inspection
from paraph.neural.training import Stopping, batch_size_for, importance_of

#: Signals computed at once in prediction: few enough to stay in the cache.
_SIGNALS_AT_ONCE = 500_000


class Network(Layered, kind="network"):
    """Fully connected layers that learn by back-propagation.

    `sizes` counts the inputs, the neurons of each hidden layer and the outputs. `activation` is the
    function of every layer, or a list with one for each; `output` replaces the last. `start` names
    the rule for starting weights, and `input_range` tells Nguyen-Widrow where the inputs lie.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: str | Function | Sequence[str | Function] = "logistic",
        output: str | Function | None = None,
        *,
        seed: int | None = None,
        start: str = "nguyen-widrow",
        input_range: tuple[float, float] = (0.0, 1.0),
        dtype: DTypeLike = np.float32,
    ) -> None:
        if not isinstance(sizes, Sequence | np.ndarray):
            raise NetworkError("sizes must be a list, such as [26, 26, 1].")
        if isinstance(activation, str) or not isinstance(activation, Sequence):
            activation = [activation] * (len(sizes) - 1)
        functions = list(activation)
        if output is not None:
            functions[-1:] = [output]
        super().__init__(sizes, functions, dtype, seed)
        low, high = checks.shaped(input_range, "input_range", (2,))
        checks.positive(high - low, "The width of input_range")
        self._draw(checks.choice(start, "start", starts.STARTS), (low, high))

    def predict(self, x: ArrayLike) -> Array:
        """The outputs (samples, outputs) for inputs (samples, inputs)."""
        return self._answer(x, lambda passed: passed.output)

    def net_input(self, x: ArrayLike) -> Array:
        """The output layer's sums before its function (the logits), as (samples, outputs)."""
        return self._answer(x, lambda passed: passed.nets[-1])

    def _answer(self, x: ArrayLike, read: Callable[[Forward], Array]) -> Array:
        require_trained(self, self._ready)
        rows, layers = self._inputs(x), self._layers
        parts = [
            read(passes.forward(layers, self.functions, rows[at])) for at in self._pieces(rows)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _pieces(self, x: Array) -> list[slice]:
        step = max(256, _SIGNALS_AT_ONCE // self._layout.signals)
        return [slice(first, first + step) for first in range(0, len(x), step)]

    def _inputs(self, x: ArrayLike) -> Array:
        return checks.samples(x, self.sizes[0], self.dtype)

    def _examples(self, x: ArrayLike, y: ArrayLike, loss: str | None) -> tuple[Array, Array, bool]:
        inputs = self._inputs(x)
        wanted = checks.targets(y, len(inputs), self.sizes[-1], self.dtype)
        return inputs, wanted, passes.uses_entropy(loss, self.functions[-1], wanted)

    def error(self, x: ArrayLike, y: ArrayLike, loss: str | None = None) -> float:
        """The mean over samples of ½Σe², or of the cross-entropy."""
        return self._error(*self._examples(x, y, loss))

    def _error(self, x: Array, y: Array, entropy: bool, importance: Array | None = None) -> float:
        total, layers = 0.0, self._layers
        for at in self._pieces(x):
            passed = passes.forward(layers, self.functions, x[at])
            errors = passes.errors(self.functions[-1], passed, y[at], entropy)
            total += float(errors.sum() if importance is None else errors @ importance[at])
        return total / len(x)

    def forward(self, x: ArrayLike) -> Forward:
        """Every layer's net inputs and outputs. The network need not be trained."""
        return passes.forward(self._layers, self.functions, self._inputs(x))

    def inspect(self, x: ArrayLike, y: ArrayLike, loss: str | None = None) -> Inspection:
        """The activations, deltas and gradients of a step on these samples, without taking it."""
        inputs, wanted, entropy = self._examples(x, y, loss)
        passed, last = self.forward(inputs), self.functions[-1]
        gradient, deltas = self._backward(passed, passes.blame(last, passed, wanted, entropy))
        weights, biases = zip(*self._layout.split(gradient / len(inputs)), strict=True)
        error = float(passes.errors(last, passed, wanted, entropy).mean())
        deltas = [-delta for delta in deltas]
        return Inspection(passed.nets, passed.activations, deltas, [*weights], [*biases], error)

    def _backward(self, passed: Forward, delta: Array) -> tuple[Array, list[Array]]:
        gradient = np.zeros_like(self._parameters)
        into = self._layout.split(gradient)
        return gradient, passes.backward(self._layers, self.functions, passed, delta, into)

    def step(
        self,
        passed: Forward,
        gradient: ArrayLike,
        *,
        rate: float | Sequence[float] | None = None,
        optimizer: str = "adam",
        momentum: float | None = None,
        weight_decay: float = 0.0,
    ) -> None:
        """Take one step down a loss of your own, given its gradient at `passed.output`."""
        slope = checks.shaped(gradient, "gradient", passed.output.shape, self.dtype)
        course = self._resume()
        course.set(optimizer, rate, momentum, weight_decay)
        with guarding(self._parameters, course.memory) as check:
            delta = self.functions[-1].backward(passed.nets[-1], passed.output, slope)
            self._update(self._backward(passed, delta)[0], 1.0)
            check(0.0, np.inf)
        self._ready = True

    def train(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        epochs: int = 500,
        rate: float | Sequence[float] | None = None,
        mode: str | None = None,
        batch_size: int | None = None,
        optimizer: str | None = None,
        momentum: float | None = None,
        adaptive: Adaptive | bool = False,
        loss: str | None = None,
        weight_decay: float = 0.0,
        sample_weight: ArrayLike | None = None,
        shuffle: bool = True,
        target_error: float | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        patience: int | None = None,
        callback: Callback | None = None,
    ) -> History:
        """Learn to give y (samples, outputs) for x (samples, inputs), going on from the last call.

        `mode` is "incremental", "mini-batch" or "batch"; `optimizer` "sgd", "momentum", "adam" or
        "rprop"; `loss` "squared" or "cross-entropy". `rate` may list one rate for each layer.
        With `patience`, training stops that many epochs after the best error on `validation`, and
        the best weights are kept.
        """
        from paraph.neural.engines import Task, engine_for

        self._require_gradients()
        inputs, wanted, entropy = self._examples(x, y, loss)
        importance = importance_of(sample_weight, inputs)
        if validation is not None and len(validation) != 2:
            raise NetworkError("validation must be a pair (x, y).")
        held = None if validation is None else self._examples(*validation, loss)
        stopping = Stopping(
            epochs,
            target_error,
            callback,
            confirm=lambda: self._error(inputs, wanted, entropy, importance),
            validate=None if held is None else lambda: self._error(*held),
            patience=patience,
        )
        size, course = batch_size_for(mode, batch_size, optimizer, len(inputs)), self._resume()
        course.set(optimizer, rate, momentum, weight_decay, adaptive)
        course.begin(
            self.seed, self.epochs, size, shuffle and size < len(inputs), entropy, target_error
        )
        examples = inputs, wanted, importance
        task = Task(self._parameters, self._layout, self.functions, course, *examples, epochs)
        return self._descend(stopping, engine_for(task))
