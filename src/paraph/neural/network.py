"""The multilayer feed-forward network."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from paraph.neural import checks, passes, starts
from paraph.neural.activations import Function, decode, encode, resolve
from paraph.neural.checks import Array
from paraph.neural.course import Adaptive, Course
from paraph.neural.errors import Diverged, NetworkError, NotTrained
from paraph.neural.history import Callback, History, guarding
from paraph.neural.layout import aligned_zeros, layout_of
from paraph.neural.passes import Forward, Inspection
from paraph.neural.storage import Stored
from paraph.neural.training import Stopping, batch_size_for, importance_of

MAX_PARAMETERS = 200_000_000

#: Signals computed at once in prediction: few enough to stay in the cache.
_SIGNALS_AT_ONCE = 500_000


class Network(Stored, kind="network"):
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
        each = (
            activation if isinstance(activation, list | tuple) else [activation] * (len(sizes) - 1)
        )
        functions = [resolve(function) for function in each]
        if output is not None:
            functions[-1:] = [resolve(output)]
        self._build(sizes, functions, dtype, checks.seed_or_random(seed))
        checks.choice(start, "start", starts.STARTS)
        low, high = checks.shaped(input_range, "input_range", (2,))
        checks.positive(high - low, "The width of input_range")
        rng, span, layers = np.random.default_rng(self.seed), (low, high), self._layers
        for index, (weights, biases) in enumerate(layers):
            last = index == len(layers) - 1
            weights[:], biases[:] = starts.draw(start, weights.shape, span, last, rng)
            span = (0, 1) if functions[index].name in ("logistic", "step") else (-1, 1)

    def _build(
        self, sizes: Sequence[int], functions: Sequence[Function], dtype: DTypeLike, seed: int
    ) -> None:
        self.sizes = tuple(checks.count(size, "A layer's size") for size in sizes)
        if len(self.sizes) < 2:
            raise NetworkError("sizes must count at least the inputs and the outputs.")
        if len(functions) != len(self.sizes) - 1:
            raise NetworkError(f"Give one activation, or one for each of {len(sizes) - 1} layers.")
        if any(function.name == "softmax" for function in functions[:-1]):
            raise NetworkError("Softmax is for the output layer only: give it as `output`.")
        if dtype not in (np.float32, np.float64, "float32", "float64", float):
            raise NetworkError(f"dtype must be float32 or float64, not {dtype!r}.")
        if sum(a * b for a, b in zip(self.sizes, self.sizes[1:], strict=False)) > MAX_PARAMETERS:
            raise NetworkError(f"A network may have at most {MAX_PARAMETERS:,} weights.")
        self.functions, self.seed, self.dtype = tuple(functions), seed, np.dtype(dtype)
        #: Epochs trained so far, over all calls.
        self.epochs = 0
        self._layout = layout_of(self.sizes)
        self._parameters = aligned_zeros(self._layout.parameters, dtype)
        self._course: Course | None = None
        self._ready = False

    def __repr__(self) -> str:
        return f"Network({list(self.sizes)}, {[function.name for function in self.functions]})"

    @property
    def _layers(self) -> list[tuple[Array, Array]]:
        return self._layout.split(self._parameters)

    @property
    def weights(self) -> list[Array]:
        """A copy of each layer's weights, as (neurons, inputs)."""
        return [checks.frozen(weights) for weights, _ in self._layers]

    @property
    def biases(self) -> list[Array]:
        """A copy of each layer's biases, as (neurons,)."""
        return [checks.frozen(biases) for _, biases in self._layers]

    @property
    def rates(self) -> list[float]:
        """Each layer's learning rate as the last training left it."""
        return list(self._course.rates.tolist()) if self._course else []

    def set_weights(
        self, weights: Sequence[ArrayLike], biases: Sequence[ArrayLike] | None = None
    ) -> None:
        """Replace every layer's weights, and the biases if given."""
        layers, fresh = self._layers, []
        for part, (name, given) in enumerate((("weights", weights), ("biases", biases))):
            if given is not None and len(given) != len(layers):
                raise NetworkError(f"Give {name} for each of the {len(layers)} layers.")
            for index, values in enumerate(() if given is None else given):
                view = layers[index][part]
                fresh.append(
                    (view, checks.shaped(values, f"{name}[{index}]", view.shape, self.dtype))
                )
        for view, array in fresh:
            view[...] = array
        self._ready = True

    def predict(self, x: ArrayLike) -> Array:
        """The outputs (samples, outputs) for inputs (samples, inputs)."""
        return self._answer(x, lambda passed: passed.output)

    def net_input(self, x: ArrayLike) -> Array:
        """The output layer's sums before its function (the logits), as (samples, outputs)."""
        return self._answer(x, lambda passed: passed.nets[-1])

    def _answer(self, x: ArrayLike, read: Callable[[Forward], Array]) -> Array:
        if not self._ready:
            raise NotTrained("This network is not trained: call train or set_weights first.")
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

    def _resume(self) -> Course:
        self._course = self._course or Course(self._parameters, len(self.functions))
        return self._course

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
        from paraph.neural.kernels.descent import update

        slope = checks.shaped(gradient, "gradient", passed.output.shape, self.dtype)
        course, places = self._resume(), self._layout.places
        course.set(optimizer, rate, momentum, weight_decay)
        with guarding(self._parameters, course.memory) as check:
            delta = self.functions[-1].backward(passed.nets[-1], passed.output, slope)
            total, _ = self._backward(passed, delta)
            update(self._parameters, total, course.memory, places, course.rates, course.states, 1.0)
            check(0.0)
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

        if any(function.name == "step" for function in self.functions):
            raise NetworkError("The step function has no gradient: train a Perceptron instead.")
        inputs, wanted, entropy = self._examples(x, y, loss)
        importance = importance_of(sample_weight, inputs)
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
        engine = engine_for(
            Task(self._parameters, self._layout, self.functions, course, inputs, wanted, importance)
        )
        ready, self._ready = self._ready, True
        try:
            return stopping.run(engine, self._parameters, course.memory)
        except Diverged:
            course.states["epoch"], self._course, self._ready = self.epochs, None, ready
            raise
        finally:
            self.epochs = int(course.states["epoch"][0])

    def _state(self) -> dict[str, Array]:
        state = {
            "progress": np.array([self.seed, self.epochs, self._ready], np.int64),
            "functions": np.array([encode(function) for function in self.functions]),
        }
        for index, (weights, biases) in enumerate(self._layers):
            state[f"{index}.weights"], state[f"{index}.biases"] = weights, biases
        return state

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        functions = [decode(*pair) for pair in arrays["functions"].tolist()]
        weights = [arrays[f"{index}.weights"] for index in range(len(functions))]
        seed, epochs, ready = arrays["progress"].tolist()
        network = cls.__new__(cls)
        sizes = [weights[0].shape[1], *map(len, weights)]
        network._build(sizes, functions, weights[0].dtype, checks.count(seed, "seed", 0))
        network.set_weights(weights, [arrays[f"{index}.biases"] for index in range(len(functions))])
        network.epochs, network._ready = checks.count(epochs, "epochs", 0), bool(ready)
        return network
