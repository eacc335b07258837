"""Elman's recurrent network, trained by back-propagation through time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from paraph.neural import checks, passes
from paraph.neural.activations import Activation, encode
from paraph.neural.checks import Array
from paraph.neural.course import Adaptive
from paraph.neural.errors import NetworkError, require_trained
from paraph.neural.history import Callback, History
from paraph.neural.layered import Layered
from paraph.neural.layout import ROWS, aligned_zeros
from paraph.neural.training import Stopping, batch_size_for, order_of, pieces

#: Steps times weights of one sequence. Past this, one pass takes too long to wait for.
MAX_SEQUENCE_WORK = 1_000_000_000


class Elman(Layered, kind="elman"):
    """A hidden layer that also reads its own last output, and an output layer.

    `sizes` is (inputs, hidden, outputs). `weights[0]` is (hidden, inputs + hidden): the inputs'
    columns, then the feedback's. Data is (sequences, steps, inputs), or one (steps, inputs). The
    hidden layer starts each sequence at zero.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: str | Activation = "tanh",
        output: str | Activation = "logistic",
        *,
        seed: int | None = None,
        dtype: DTypeLike = np.float32,
    ) -> None:
        if np.shape(sizes) != (3,):
            raise NetworkError("sizes must count the inputs, the hidden neurons and the outputs.")
        inputs, hidden, outputs = (checks.count(size, "A layer's size") for size in sizes)
        super().__init__([inputs + hidden, hidden, outputs], [activation, output], dtype, seed)
        self._draw("glorot", (-1.0, 1.0))

    @property
    def sizes(self) -> tuple[int, ...]:
        below, hidden, outputs = self._layout.sizes
        return below - hidden, hidden, outputs

    def _sequences(self, x: ArrayLike) -> Array:
        self._require_gradients()
        inputs = checks.numbers(x, "x", self.dtype)
        if inputs.ndim not in (2, 3) or inputs.shape[-1] != self.sizes[0]:
            wanted = f"(sequences, steps, {self.sizes[0]})"
            raise NetworkError(f"x has shape {inputs.shape}, but must have shape {wanted}.")
        if inputs.shape[-2] * self._layout.parameters > MAX_SEQUENCE_WORK:
            raise NetworkError("A sequence is too long for this network: cut it into shorter ones.")
        return inputs

    def _examples(self, x: ArrayLike, y: ArrayLike, loss: str | None) -> tuple[Array, Array, bool]:
        inputs, wanted = self._sequences(x), checks.numbers(y, "y", self.dtype)
        every, last = (*inputs.shape[:-1], self.sizes[2]), (*inputs.shape[:-2], self.sizes[2])
        if wanted.shape not in (every, last):
            raise NetworkError(
                f"y has shape {wanted.shape}, but must have shape {every}, or {last} for the last "
                "step alone."
            )
        inputs = inputs.reshape(-1, *inputs.shape[-2:])
        entropy = passes.uses_entropy(loss, self.functions[-1], wanted.reshape(-1, self.sizes[2]))
        return inputs, wanted.reshape(len(inputs), -1, self.sizes[2]), entropy

    def _unroller(
        self, x: Array, y: Array, entropy: bool
    ) -> tuple[Callable[[Array], float], Array, Array]:
        """A function from an order of sequences to their error, with its nets and gradient."""
        from paraph.neural.kernels.through_time import unroll

        layout, steps = self._layout, x.shape[1]
        functions = np.array([encode(function) for function in self.functions])
        work = aligned_zeros(steps * ROWS * layout.signals, self.dtype).reshape(steps, -1)
        nets = np.empty((len(x), steps, self.sizes[2]), self.dtype)
        live, gradient = layout.live(self.dtype), aligned_zeros(layout.parameters, self.dtype)
        fixed = self._parameters, layout.places, functions, entropy, x, y

        def run(order: Array) -> float:
            runs = pieces(len(order), steps * layout.parameters)
            return sum(unroll(*fixed, order[a:b], work, live, nets, gradient) for a, b in runs)

        return run, nets, gradient

    def predict(self, x: ArrayLike) -> Array:
        """The outputs at every step, shaped as x but for the last axis."""
        require_trained(self, self._ready)
        given = self._sequences(x)
        inputs = given.reshape(-1, *given.shape[-2:])
        run, nets, _ = self._unroller(inputs, np.empty((len(inputs), 0, 0), self.dtype), False)
        run(np.arange(len(inputs)))
        return self.functions[-1](nets).reshape(*given.shape[:-1], -1)

    def _measure(self, x: Array, y: Array, entropy: bool) -> tuple[float, Array]:
        run, _, gradient = self._unroller(x, y, entropy)
        scored = y.shape[0] * y.shape[1]
        return run(np.arange(len(x))) / scored, gradient / scored

    def error(self, x: ArrayLike, y: ArrayLike, loss: str | None = None) -> float:
        """The mean error over the steps that have a target."""
        return self._measure(*self._examples(x, y, loss))[0]

    def gradients(
        self, x: ArrayLike, y: ArrayLike, loss: str | None = None
    ) -> tuple[list[Array], list[Array]]:
        """The gradients of `error`, shaped as `weights` and as `biases`."""
        layers = self._layout.split(self._measure(*self._examples(x, y, loss))[1])
        return [weights for weights, _ in layers], [biases for _, biases in layers]

    def train(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        epochs: int = 200,
        rate: float | Sequence[float] | None = 0.01,
        batch_size: int = 16,
        optimizer: str = "adam",
        momentum: float | None = None,
        adaptive: Adaptive | bool = False,
        loss: str | None = None,
        weight_decay: float = 0.0,
        clip: float | None = 5.0,
        shuffle: bool = True,
        target_error: float | None = None,
        callback: Callback | None = None,
    ) -> History:
        """Learn y at every step, or (sequences, outputs) at the last step alone.

        Settings are those of `Network.train`. A gradient longer than `clip` is shortened to it.
        """
        from paraph.neural.kernels.descent import close_epoch

        inputs, wanted, entropy = self._examples(x, y, loss)
        size = batch_size_for(None, batch_size, optimizer, len(inputs))
        longest = np.inf if clip is None else checks.positive(clip, "clip")
        stopping = Stopping(
            epochs, target_error, callback, lambda: self._measure(inputs, wanted, entropy)[0]
        )
        course = self._resume()
        course.set(optimizer, rate, momentum, weight_decay, adaptive)
        course.begin(self.seed, self.epochs, size, shuffle, entropy, target_error)
        state = course.states[0]
        run, _, gradient = self._unroller(inputs, wanted, entropy)

        def advance(_: int) -> list[float]:
            order = order_of(len(inputs), self.seed, state["epoch"], shuffle)
            for first in range(0, len(order), size):
                batch = order[first : first + size]
                gradient[:] = 0
                state["error"] += run(batch)
                length = float(np.vdot(gradient, gradient)) ** 0.5
                self._update(gradient, 1 / max(len(batch) * wanted.shape[1], length / longest))
            return [close_epoch(course.states, course.rates, len(order) * wanted.shape[1])]

        return self._descend(stopping, advance)

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        network = super()._restore(arrays)
        checks.count(network.sizes[0], "The saved network's count of inputs")
        return network
