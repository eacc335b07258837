"""What the networks that learn by gradient descent share: layers, their state and their saving."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from paraph.neural import checks, starts
from paraph.neural.activations import Function, decode, encode, resolve
from paraph.neural.checks import Array
from paraph.neural.course import Course
from paraph.neural.errors import Diverged, NetworkError
from paraph.neural.history import History
from paraph.neural.layout import aligned_zeros, layout_of
from paraph.neural.storage import Stored
from paraph.neural.training import Stopping


class Layered(Stored):
    """Fully connected layers, each with its function."""

    def __init__(
        self,
        sizes: Sequence[int],
        functions: Sequence[str | Function],
        dtype: DTypeLike,
        seed: int | None,
    ) -> None:
        counts = tuple(checks.count(size, "A layer's size") for size in sizes)
        self.functions = tuple(resolve(function) for function in functions)
        if len(counts) < 2:
            raise NetworkError("sizes must count at least the inputs and the outputs.")
        if len(functions) != len(counts) - 1:
            raise NetworkError(f"Give one activation, or one for each of {len(sizes) - 1} layers.")
        if any(function.name == "softmax" for function in self.functions[:-1]):
            raise NetworkError("Softmax is for the output layer only: give it as `output`.")
        if dtype not in (np.float32, np.float64, "float32", "float64", float):
            raise NetworkError(f"dtype must be float32 or float64, not {dtype!r}.")
        checks.weight_count(sum(a * b for a, b in pairwise(counts)))
        self.seed, self.dtype = checks.seed_or_random(seed), np.dtype(dtype)
        #: Epochs trained so far, over all calls.
        self.epochs = 0
        self._layout = layout_of(counts)
        self._parameters = aligned_zeros(self._layout.parameters, dtype)
        self._course: Course | None = None
        self._ready = False

    def _draw(self, start: str, span: tuple[float, float]) -> None:
        rng, layers = np.random.default_rng(self.seed), self._layers
        for index, (weights, biases) in enumerate(layers):
            last = index == len(layers) - 1
            weights[:], biases[:] = starts.draw(start, weights.shape, span, last, rng)
            span = (0, 1) if self.functions[index].name in ("logistic", "step") else (-1, 1)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.sizes)}, {[f.name for f in self.functions]})"

    @property
    def sizes(self) -> tuple[int, ...]:
        """The count of inputs, then of each layer's neurons."""
        return self._layout.sizes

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

    def _require_gradients(self) -> None:
        if any(function.name == "step" for function in self.functions):
            raise NetworkError("The step function has no gradient: train a Perceptron instead.")

    def _resume(self) -> Course:
        self._course = self._course or Course(self._parameters, len(self.functions))
        return self._course

    def _update(self, gradient: Array, scale: float) -> None:
        from paraph.neural.kernels.descent import update

        course, places = self._resume(), self._layout.places
        update(
            self._parameters, gradient, course.memory, places, course.rates, course.states, scale
        )

    def _descend(self, stopping: Stopping, advance: Callable[[int], list[float]]) -> History:
        course, ready, self._ready = self._resume(), self._ready, True
        try:
            return stopping.run(advance, self._parameters, course.memory)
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
        Layered.__init__(network, sizes, functions, weights[0].dtype, seed)
        network.set_weights(weights, [arrays[f"{index}.biases"] for index in range(len(functions))])
        network.epochs, network._ready = checks.count(epochs, "epochs", 0), bool(ready)
        return network
