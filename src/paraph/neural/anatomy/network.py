"""Layers of anatomical neurons that learn by back-propagation."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from paraph.neural import checks
from paraph.neural.anatomy.parts import AnatomicalNeuron, Physiology
from paraph.neural.checks import Array
from paraph.neural.errors import Diverged, NetworkError, require_trained
from paraph.neural.history import Callback, History
from paraph.neural.network import Network
from paraph.neural.storage import Stored, pack, unpack
from paraph.neural.training import Stopping, order_of

#: Every part is a Python object, made to be looked at. Larger networks belong in `Network`.
MAX_SYNAPSES = 100_000


class AnatomicalNetwork(Stored, kind="anatomical-network"):
    """Fully connected layers of `AnatomicalNeuron`; `layers[0]` holds the input neurons.

    With the default physiology it equals a `Network` of the same sizes and seed, in its answers
    and in incremental learning. Each sample is one step in time.
    """

    def __init__(
        self, sizes: Sequence[int], physiology: Physiology | None = None, *, seed: int | None = None
    ) -> None:
        twin = Network(sizes, seed=seed, dtype=np.float64)
        if sum(weights.size for weights in twin.weights) > MAX_SYNAPSES:
            raise NetworkError(f"An anatomical network may have at most {MAX_SYNAPSES:,} synapses.")
        self.sizes, self.seed, self.physiology = twin.sizes, twin.seed, physiology or Physiology()
        self.layers = [
            [AnatomicalNeuron(physiology, location=(x, y - (size - 1) / 2)) for y in range(size)]
            for x, size in enumerate(self.sizes)
        ]
        for below, above in pairwise(self.layers):
            for source in below:
                for target in above:
                    source.connect(target, 0.0)
        self.set_weights(twin.weights, twin.biases)
        #: Epochs trained so far, over all calls.
        self.epochs = 0
        self._ready = False

    @property
    def weights(self) -> list[Array]:
        """A copy of each layer's dendrite weights, as (neurons, inputs)."""
        return [
            checks.frozen(np.array([[end.weight for end in n.dendrite.terminals] for n in layer]))
            for layer in self.layers[1:]
        ]

    @property
    def biases(self) -> list[Array]:
        """A copy of each layer's thresholds T."""
        return [
            checks.frozen(np.array([neuron.body.membrane.threshold for neuron in layer]))
            for layer in self.layers[1:]
        ]

    def set_weights(
        self, weights: Sequence[ArrayLike], biases: Sequence[ArrayLike] | None = None
    ) -> None:
        """Replace every layer's weights, and the thresholds if given."""
        checked = Network(self.sizes, seed=0, dtype=np.float64)
        checked.set_weights(weights, self.biases if biases is None else biases)
        neurons = chain(*self.layers[1:])
        for neuron, row, bias in zip(
            neurons, chain(*checked.weights), chain(*checked.biases), strict=True
        ):
            neuron.body.membrane.threshold = float(bias)
            for terminal, weight in zip(neuron.dendrite.terminals, row.tolist(), strict=True):
                terminal.weight = weight
        self._ready = True

    def _step(self, x: Array, y: Array | None = None, rate: float = 0.0) -> Array:
        for neuron, signal in zip(self.layers[0], x.tolist(), strict=True):
            neuron.propagate(signal)
        for neuron in chain(*self.layers[1:-1]):
            neuron.propagate()
        outputs = np.array([neuron.propagate() for neuron in self.layers[-1]])
        if y is not None:
            for neuron, error in zip(self.layers[-1], (y - outputs).tolist(), strict=True):
                neuron.accommodate(error, rate)
            for neuron in chain(*self.layers[-2:0:-1]):
                neuron.accommodate(rate=rate)
        for neuron in chain(*self.layers):
            neuron.recover()
        return outputs

    def run(self, x: ArrayLike) -> Array:
        """The outputs for these rows in turn. The network stays as tired as they leave it."""
        require_trained(self, self._ready)
        return np.array([self._step(row) for row in checks.samples(x, self.sizes[0])])

    def predict(self, x: ArrayLike) -> Array:
        """What `run` would give, leaving stores and clocks as they are."""
        before = self._snapshot()
        try:
            return self.run(x)
        finally:
            self._return_to(before)

    def train(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        epochs: int = 500,
        rate: float = 0.5,
        shuffle: bool = True,
        target_error: float | None = None,
        callback: Callback | None = None,
    ) -> History:
        """Learn incrementally, as `Network.train` does."""
        inputs, rate = checks.samples(x, self.sizes[0]), checks.positive(rate, "rate")
        wanted = checks.targets(y, len(inputs), self.sizes[-1])

        def mean_error(misses: Array) -> float:
            return float(0.5 * (misses**2).sum() / len(inputs))

        def advance(_: int) -> list[float]:
            order = order_of(len(inputs), self.seed, self.epochs, shuffle)
            misses = [wanted[i] - self._step(inputs[i], wanted[i], rate) for i in order]
            self.epochs += 1
            return [mean_error(np.array(misses)) if checks.finite(self._snapshot()) else np.nan]

        stopping = Stopping(
            epochs, target_error, callback, lambda: mean_error(wanted - self.predict(inputs))
        )
        start, before, self._ready = self._snapshot(), (self.epochs, self._ready), True
        try:
            return stopping.run(advance, start)
        except Diverged:
            self._return_to(start)
            self.epochs, self._ready = before
            raise

    def _lasting(self) -> list[tuple[object, str]]:
        """Every number that outlasts a step, as (part, attribute), neuron by neuron."""
        found: list[tuple[object, str]] = []
        for neuron in chain(*self.layers):
            found += [(neuron.body.membrane, "threshold"), (neuron.body, "clock")]
            found += [(terminal, "weight") for terminal in neuron.dendrite.terminals]
            for terminal in neuron.axon.terminals:
                found += [(terminal.membrane, "threshold"), (terminal, "store")]
        return found

    def _snapshot(self) -> Array:
        return np.array([getattr(part, name) for part, name in self._lasting()], np.float64)

    def _return_to(self, snapshot: Array) -> None:
        for (part, name), value in zip(self._lasting(), snapshot.tolist(), strict=True):
            setattr(part, name, int(value) if name == "clock" else value)

    def _state(self) -> dict[str, Array]:
        return {
            "sizes": np.array(self.sizes, np.int64),
            "physiology": pack(
                {name: np.array(n).item() for name, n in asdict(self.physiology).items()}
            ),
            "progress": np.array([self.seed, self.epochs, self._ready], np.int64),
            "parts": self._snapshot(),
        }

    @classmethod
    def _restore(cls, arrays: Mapping[str, Array]) -> Self:
        seed, epochs, ready = arrays["progress"].tolist()
        network = cls(
            arrays["sizes"].tolist(), Physiology(**unpack(arrays["physiology"])), seed=seed
        )
        network._return_to(checks.numbers(arrays["parts"], "parts"))
        network.epochs, network._ready = checks.count(epochs, "epochs", 0), bool(ready)
        return network
